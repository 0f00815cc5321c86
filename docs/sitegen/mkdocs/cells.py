"""Code cells as HTML, rendered by mkdocs-jupyter."""

import json
import logging
import re
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from sitegen.cache import digest, file_digests, remember
from sitegen.course import has_tag
from sitegen.execution.kernel import EXPLORER, FIGURE
from sitegen.pages.edition import FIGURE_SLOT, Page

RENDERERS = ("mkdocs-jupyter", "nbconvert", "pygments", "beautifulsoup4")
# Names, punctuation, operators and spaces need no colour, and their tags would treble a page.
PLAIN_TOKEN = re.compile(r'<span(?: class="(?:n|nn|p|o|w)")?>([^<]*)</span>')


def render(pages: list[Page], cache: Path) -> None:
    """Pass the whole site's pages at once: a conversion is slow to start, and many cells repeat."""
    bare = [_bare(cell) for page in pages for cell in page.code]
    distinct = {digest(cell): cell for cell in bare}
    this_file = file_digests(Path(__file__).parent, Path(__file__).name)
    key = digest(sorted(distinct), this_file, [version(name) for name in RENDERERS])
    html = remember(
        cache / "cells" / f"{key}.gz",
        lambda: dict(zip(distinct, _convert(list(distinct.values())), strict=True)),
    )
    rendered = (html[digest(cell)] for cell in bare)
    for page in pages:
        page.take_cells(rendered)


def _bare(cell: NotebookNode) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"tags": ["hide-input"] if has_tag(cell, "hide-input") else []},
        "source": cell.source,
        "outputs": [_slot(o) for o in cell.outputs if EXPLORER not in o.get("data", {})],
    }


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
    page = BeautifulSoup(PLAIN_TOKEN.sub(r"\1", html), "html.parser")
    return [_tidy(cell) for cell in page.select(".jp-Cell:not(.jp-Cell .jp-Cell)")]


def _tidy(cell: Any) -> str:
    parts = []
    code = cell.select_one(".highlight-ipynb pre")
    if code and "celltag_hide-input" not in cell["class"]:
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
