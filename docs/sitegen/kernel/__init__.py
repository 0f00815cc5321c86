"""What runs in a notebook's own process. A change to any file here runs every notebook again."""

from dataclasses import dataclass

FIGURE = "image/svg+xml"
EXPLORER = "application/vnd.rnnlab.explorer+json"


@dataclass(frozen=True)
class Step:
    """One code cell, in every language; the original comes first."""

    code: dict[str, str]
    hidden: bool


class CellFailed(Exception):
    """Its arguments are the language, the cell's code and what went wrong."""
