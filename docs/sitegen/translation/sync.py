"""Carry the original's cells and code over to a translation, keeping the translated words."""

import json
import re
from collections.abc import Hashable, Iterator, Sequence
from copy import deepcopy
from difflib import SequenceMatcher

import jupytext
from nbformat import NotebookNode

from sitegen.course import Source
from sitegen.syntax import skeleton
from sitegen.translation.checks import cell_shape, fingerprint, record, record_path, require_python
from sitegen.translation.wording import paragraphs, tokens

ALT = re.compile(r'^(# %%.*? alt=)("(?:[^"\\]|\\.)*")', re.M)


def sync(original: Source, translation: Source) -> list[str]:
    """Rewrite the translation. Returns the translated prose that no longer has a place in it."""
    if not translation.path.exists():
        translation.path.parent.mkdir(parents=True, exist_ok=True)
        translation.path.write_text(original.read(), encoding="utf-8", newline="\n")
        record_path(translation).unlink(missing_ok=True)  # A fresh copy is not a translation yet.
        return []
    if not original.is_notebook:
        return []
    require_python(original)
    require_python(translation)
    untranslated = set(record(translation))
    merged, old = deepcopy(original.notebook), translation.notebook.cells
    kept = dict(pair_cells(merged.cells, old, untranslated))
    for ours, theirs in kept.items():
        carry_words(merged.cells[ours], old[theirs], untranslated)
    translation.path.write_text(as_text(merged), encoding="utf-8", newline="\n")
    dropped = [cell for index, cell in enumerate(old) if index not in kept.values()]
    return [cell.source for cell in dropped if cell.cell_type == "markdown"]


def as_text(notebook: NotebookNode) -> str:
    """As a person would write it: without Jupytext's own header, and with accents unescaped."""
    options = notebook.metadata.setdefault("jupytext", {})
    options.setdefault("notebook_metadata_filter", "kernelspec,-jupytext")
    return ALT.sub(
        lambda alt: f"{alt[1]}{json.dumps(json.loads(alt[2]), ensure_ascii=False)}",
        jupytext.writes(notebook, fmt="py:percent"),
    )


def pair_cells(
    ours: list[NotebookNode], theirs: list[NotebookNode], known: set[str]
) -> Iterator[tuple[int, int]]:
    """Unchanged code anchors the pairing; the cells between two anchors pair off by kind."""
    left, right = (
        [i for i, cell in enumerate(cells) if cell.cell_type == "code"] for cells in (ours, theirs)
    )
    shapes = [cell_shape(ours[i]) for i in left], [cell_shape(theirs[j]) for j in right]
    anchors = [(left[i], right[j]) for i, j in matches(*shapes)]
    yield from anchors
    edges = [(-1, -1), *anchors, (len(ours), len(theirs))]
    for (top, their_top), (end, their_end) in zip(edges, edges[1:], strict=False):
        for kind in ("code", "markdown"):
            new = [i for i in range(top + 1, end) if ours[i].cell_type == kind]
            old = [j for j in range(their_top + 1, their_end) if theirs[j].cell_type == kind]
            # Where cells were added, they are those with the least in common with the old ones.
            scores = {i: familiarity(ours[i], [theirs[j] for j in old], known) for i in new}
            survivors = sorted(new, key=scores.__getitem__, reverse=True)[: len(old)]
            yield from zip(sorted(survivors), old, strict=False)


def familiarity(cell: NotebookNode, candidates: list[NotebookNode], known: set[str]) -> float:
    if cell.cell_type == "markdown":
        return any(fingerprint(text) in known for text in paragraphs(cell.source))
    ratios = [SequenceMatcher(None, cell.source, other.source).ratio() for other in candidates]
    return max(ratios, default=0)


def carry_words(cell: NotebookNode, old: NotebookNode, untranslated: set[str]) -> None:
    if "alt" in cell.metadata and "alt" in old.metadata:
        cell.metadata.alt = old.metadata.alt
    is_code = cell.cell_type == "code"
    cell.source = merge_code(cell.source, old.source, untranslated) if is_code else old.source


def merge_code(code: str, translated: str, untranslated: set[str]) -> str:
    """`code`, with the comments and strings of `translated` wherever they still fit.

    A string that the translator left as it was, such as "lstm", is code: it follows the original.
    """
    ours, theirs = tokens(code), tokens(translated)
    shape = skeleton(code)
    # Where the code is the same, the translation keeps its own layout.
    is_same = skeleton(translated) == shape
    merged = translated if is_same else code
    # From the end, so that the positions still to come stay true.
    for i, j in reversed(matches([t.shape for t in ours], [t.shape for t in theirs])):
        if ours[i].is_wording:
            place = theirs[j] if is_same else ours[i]
            words = ours[i] if fingerprint(theirs[j].text) in untranslated else theirs[j]
            attempt = merged[: place.start] + words.text + merged[place.end :]
            if attempt != merged and skeleton(attempt) == shape:  # An f-string holds code too.
                merged = attempt
    return merged


def matches(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[tuple[int, int]]:
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return [(i + step, j + step) for i, j, size in blocks for step in range(size)]
