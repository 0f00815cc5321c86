"""What runs in a notebook's own process. A change to any file here runs every notebook again."""

from dataclasses import dataclass

FIGURE = "image/svg+xml"
BITMAP = "image/png"
PLOTTED = "application/vnd.rnnlab.plotted+json"
EXPLORER = "application/vnd.rnnlab.explorer+json"

WHY_TWICE = (
    "The cell runs once for each language, because it has translated strings or reads a name set "
    "by a cell that has. Compute in one cell, and display in another."
)


@dataclass(frozen=True)
class Step:
    """One code cell, in every language; the original comes first."""

    code: dict[str, str]
    hidden: bool


class CellFailed(Exception):
    """Its arguments are the language, the cell's code and what went wrong."""
