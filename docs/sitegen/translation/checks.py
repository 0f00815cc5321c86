"""Is a translation there, with the original's code, and made from the original's present words?"""

import ast
import hashlib
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from nbformat import NotebookNode

from sitegen.course import ORIGINAL, Fault, Source, code_cells, excerpt
from sitegen.syntax import skeleton
from sitegen.translation.wording import passages


def require_same_code(original: Source, translation: Source) -> None:
    if not translation.path.exists():
        raise Fault(translation, f"is missing. Start it with: python -m sitegen sync {original}")
    if not original.is_notebook:
        return
    require_python(original)
    require_python(translation)
    for ours, theirs in zip_longest(original.notebook.cells, translation.notebook.cells):
        if ours is None or theirs is None or cell_shape(ours) != cell_shape(theirs):
            raise Fault(
                translation,
                f"differs from {original} in its cells, tags or code, first at "
                f"{excerpt((ours or theirs).source)}. "
                f"Carry the code over with: python -m sitegen sync {original}",
            )


def require_python(source: Source) -> None:
    for cell in code_cells(source.notebook) if source.is_notebook else []:
        try:
            ast.parse(cell.source)
        except SyntaxError as error:
            raise Fault(source, f"{error.msg}, at {excerpt(error.text or cell.source)}") from None


def cell_shape(cell: NotebookNode) -> tuple[str, ...]:
    """What a cell has in common with its translation."""
    code = skeleton(cell.source) if cell.cell_type == "code" else ""
    return (cell.cell_type, code, *sorted(cell.metadata.get("tags", [])))


def staleness(original: Source, translation: Source) -> str | None:
    """A warning, if the original's words have changed since the translation was marked current."""
    texts, before = passages(original), record(translation)
    now = [fingerprint(text) for text in texts]
    if now == before:
        return None
    advice = f"When it is up to date, run: python -m sitegen mark {translation}"
    if not before:
        return f"{translation}: has never been marked as a current translation. {advice}"
    changes = [
        f"\n  changed: {excerpt(text)}"
        for kind, _, _, start, end in SequenceMatcher(None, before, now, False).get_opcodes()
        if kind != "equal"
        for text in texts[start:end]
    ]
    found = "".join(changes) or "\n  a passage was removed"
    return f"{translation}: is stale, because {original} was edited.{found}\n{advice}"


def mark_current(translation: Source) -> None:
    original = translation.translated(ORIGINAL)
    require_same_code(original, translation)
    path = record_path(translation)
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [f"{fingerprint(text)}\n" for text in passages(original)]
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


def record(translation: Source) -> list[str]:
    """A fingerprint of each passage of the original, as it stood when it was translated."""
    path = record_path(translation)
    return path.read_text(encoding="utf-8").split() if path.exists() else []


def record_path(translation: Source) -> Path:
    folder = translation.root / "docs" / "translations" / translation.language
    return folder / translation.folder / f"{translation.stem}.txt"


def fingerprint(text: str) -> str:
    """Wrapping a paragraph afresh does not change it."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]
