"""Code cells as HTML, rendered by mkdocs-jupyter."""

import json
import logging
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from sitegen.cache import digest, file_digests, remember
from sitegen.course import has_tag
from sitegen.kernel import EXPLORER, FIGURE

FIGURE_SLOT = "<figure></figure>"
RENDERERS = ("mkdocs-jupyter", "nbconvert", "pygments", "beautifulsoup4")
# Names, punctuation, operators and spaces need no colour, and their tags would treble a page.
PLAIN_TOKENS = "span.n, span.nn, span.p, span.o, span.w, span:empty"


def render(cells: list[NotebookNode], cache: Path) -> list[str]:
    """One piece of HTML for each cell, with `FIGURE_SLOT` where its figure goes."""
    bare = [
        {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {"tags": ["hide-input"] if has_tag(cell, "hide-input") else []},
            "source": cell.source,
            "outputs": [_slot(o) for o in cell.outputs if EXPLORER not in o.get("data", {})],
        }
        for cell in cells
    ]
    this_file = file_digests(Path(__file__).parent, Path(__file__).name)
    key = digest(bare, this_file, [version(name) for name in RENDERERS])
    return remember(cache / "cells" / f"{key}.gz", lambda: _convert(bare)) if cells else []


def _slot(output: NotebookNode) -> dict[str, Any]:
    is_figure = FIGURE in output.get("data", {})
    return {**output, "data": {"text/html": FIGURE_SLOT}} if is_figure else output


def _convert(cells: list[dict[str, Any]]) -> list[str]:
    # Slow to import, and not needed after an edit to prose.
    from bs4 import BeautifulSoup
    from mkdocs_jupyter.convert import nb2html

    logging.getLogger("mkdocs.mkdocs-jupyter").setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cells.ipynb")
        notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
        path.write_text(json.dumps(notebook), encoding="utf-8")
        html = nb2html(str(path), allow_errors=False, no_prompt=True)
    # Keep the cells, and leave out the half megabyte of styles and scripts that comes with them.
    page = BeautifulSoup(html, "html.parser")
    return [_tidy(cell) for cell in page.select(".jp-CodeCell.jp-Cell:not(.jp-Cell .jp-Cell)")]


def _tidy(cell: Any) -> str:
    parts = []
    code = cell.select_one(".highlight-ipynb pre")
    if code and "celltag_hide-input" not in cell["class"]:
        for token in code.select(PLAIN_TOKENS):
            token.unwrap()
        text = code.decode_contents().rstrip()
        parts.append(f'<div class="highlight"><pre><code>{text}</code></pre></div>')
    for output in cell.select(".jp-OutputArea-output"):
        for style in output.select("style"):
            style.decompose()
        for table in output.select("table"):
            table.attrs = {}  # So that the theme styles it.
        shown = output.decode_contents().strip()
        box = f'<div class="output" tabindex="0">{shown}</div>'
        parts.append(shown if shown == FIGURE_SLOT else box)
    return f'<div class="cell">{"".join(parts)}</div>'
