"""Join a notebook to its run: the notebook as a reader meets it, on the page or in Jupyter."""

from copy import deepcopy
from typing import Any

import nbformat
from nbformat import NotebookNode

from sitegen.course import ORIGINAL, Fault, Source, excerpt, has_tag
from sitegen.execution.kernel import EXPLORER, FIGURE
from sitegen.execution.runner import Run
from sitegen.pages.fields import fill, localised, require_same_values

NOT_RUN: dict[str, Any] = {"outputs": [], "values": {}}  # A starter is never executed.


def finished(
    source: Source, notebook: NotebookNode, run: Run, words: dict[str, Any]
) -> NotebookNode:
    """With its outputs and numbers, and without its hidden cells."""
    notebook = deepcopy(notebook)
    results = ((cell[source.language], cell[ORIGINAL]) for cell in run)
    values: dict[str, Any] = {}
    originals: dict[str, Any] = {}

    def with_numbers(text: str) -> str:
        require_same_values(text, values, originals)
        return fill(text, values, words)

    for cell in notebook.cells:
        try:
            if cell.cell_type == "code":
                result, original = next(results, (NOT_RUN, NOT_RUN))
                originals |= original["values"]
                values |= result["values"]
                cell.outputs = nbformat.from_dict(result["outputs"])
                _describe_figure(cell, with_numbers(cell.metadata.pop("alt", "")))
                _localise_controls(cell, words)
            else:
                cell.source = with_numbers(cell.source)
        except ValueError as error:
            raise Fault(
                source, f"in the cell that starts {excerpt(cell.source)}: {error}"
            ) from None
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "hide")]
    return notebook


def _describe_figure(cell: NotebookNode, alt: str) -> None:
    images = [
        output.data
        for output in cell.outputs
        if any(kind.startswith("image/") for kind in output.get("data", {}))
    ]
    if len(images) > 1 or (images and FIGURE not in images[0]):
        raise ValueError("a cell may show one figure, drawn with Matplotlib.")
    if images and not alt.strip():
        raise ValueError('its figure has no alt text. Start it with # %% alt="What it shows".')
    for image in images:
        image["text/plain"] = alt


def _localise_controls(cell: NotebookNode, words: dict[str, Any]) -> None:
    """A caption reads as prose, although code wrote it."""
    for data in (output.data for output in cell.outputs if EXPLORER in output.get("data", {})):
        data["text/plain"] = localised(data["text/plain"], words)
        for frame in data[EXPLORER].frames:
            frame.caption = localised(frame.caption, words)
        for control in data[EXPLORER].controls:
            control["values"] = [localised(value, words) for value in control["values"]]
