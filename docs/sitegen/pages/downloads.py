"""The `.ipynb` behind a page's download button."""

import json
import sys
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import nbformat
from nbformat import NotebookNode

from sitegen.course import code_cells, has_tag
from sitegen.execution.kernel import EXPLORER, FIGURE, PLOTTED
from sitegen.syntax import imports

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# Jupyter hides SVG in a notebook that came from elsewhere. Each figure has a PNG too.
FOR_THE_SITE = (FIGURE, EXPLORER, PLOTTED)
COMES_WITH_THE_COURSE = {"rnnlab", "grader", "torch", "numpy", "matplotlib", "IPython", "tqdm"}

# A plain folder called `rnnlab` can be imported too, but it has no origin.
INSTALL = """\
# {comment}
def install_missing(packages):
    import importlib.metadata, importlib.util, os, subprocess, sys

    def present(name):
        return getattr(importlib.util.find_spec(name), "origin", None)

    missing = [source for name, source in packages.items() if not present(name)]
    for source in missing:
        if source.endswith(".whl") and not ("://" in source or os.path.exists(source)):
            raise FileNotFoundError({no_wheel} + source)
    if missing:
        print({installing})
        version = importlib.metadata.version
        keep = [f"{{name}}=={{version(name)}}" for name in ("torch", "numpy") if present(name)]
        pip = [sys.executable, "-m", "pip", "install", *missing, *keep]
        done = subprocess.run(pip, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise RuntimeError(done.stderr)
        importlib.invalidate_caches()


install_missing({packages})"""


def download(
    notebook: NotebookNode, package: str, words: dict[str, Any], relink: Callable[[str], str]
) -> str:
    notebook = deepcopy(notebook)
    notebook.cells.insert(0, install_cell(notebook, package, words))
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # Not random, so that two builds give the same bytes.
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source)
        if has_tag(cell, "hide-input"):
            cell.metadata.jupyter = {"source_hidden": True}
        for key in ("tags", "lines_to_next_cell", "lines_to_end_of_cell_marker"):
            cell.metadata.pop(key, None)
        for output in cell.get("outputs", []):
            for kind in FOR_THE_SITE:
                output.get("data", {}).pop(kind, None)
    notebook.metadata.pop("jupytext", None)
    notebook.metadata.kernelspec = KERNEL
    notebook.nbformat_minor = 5
    return json.dumps(notebook, ensure_ascii=False, sort_keys=True)


def install_cell(notebook: NotebookNode, package: str, words: dict[str, Any]) -> NotebookNode:
    imported = {name for cell in code_cells(notebook) for name in imports(cell.source)}
    extras = sorted(imported - COMES_WITH_THE_COURSE - sys.stdlib_module_names)
    packages = {"rnnlab": package} | {name: name for name in extras}
    source = INSTALL.format(
        comment=words["install_comment"],
        installing=json.dumps(words["installing"], ensure_ascii=False),
        no_wheel=json.dumps(words["no_wheel"], ensure_ascii=False),
        packages=json.dumps(packages, indent=4),
    )
    return nbformat.v4.new_code_cell(source)
