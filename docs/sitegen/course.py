"""Where the course's sources are. Everything is found from the files; nothing is listed."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import jupytext
from nbformat import NotebookNode, from_dict

from grader.messages import DEFAULT_LANGUAGE as ORIGINAL
from grader.messages import entry
from sitegen.cache import digest, remember

CATALOGUE = "site.toml"
SOURCES = {"docs": "*.md", "lessons": "*.py", "solutions": "*.py"}


class Fault(Exception):
    """Something wrong in a source file. It stops the build."""

    def __init__(self, where: object, problem: str) -> None:
        super().__init__(f"{where}: {problem}")


@dataclass(frozen=True)
class Source:
    """One page or notebook in one language, such as `lessons/es/02-forecasting.py`."""

    root: Path
    folder: str
    language: str
    name: str

    def __str__(self) -> str:
        return f"{self.folder}/{self.language}/{self.name}"

    @property
    def path(self) -> Path:
        return self.root / str(self)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def is_notebook(self) -> bool:
        return self.name.endswith(".py")

    def translated(self, language: str) -> "Source":
        return Source(self.root, self.folder, language, self.name)

    def read(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise Fault(self, "is not UTF-8 text. Save it as UTF-8.") from None

    @cached_property
    def notebook(self) -> NotebookNode:
        text = self.read()
        path = Course(self.root).cache / "parsed" / f"{digest(text, jupytext.__version__)}.gz"
        return from_dict(remember(path, lambda: jupytext.reads(text, fmt="py:percent")))


@dataclass(frozen=True)
class Course:
    root: Path

    @property
    def cache(self) -> Path:
        return self.root / ".cache" / "site"

    @cached_property
    def languages(self) -> list[str]:
        """The original, then every other folder of `docs` that has a catalogue."""
        found = {path.parent.name for path in self.root.glob(f"docs/*/{CATALOGUE}")}
        return [ORIGINAL, *sorted(found - {ORIGINAL})]

    def sources(self, language: str = ORIGINAL) -> list[Source]:
        return [
            Source(self.root, folder, language, path.name)
            for folder, pattern in SOURCES.items()
            for path in sorted((self.root / folder / language).glob(pattern))
            if not path.name.startswith(".")
        ]

    def catalogue(self, language: str) -> dict[str, Any]:
        """The site's own words: headings, buttons, the install cell."""
        words, original = self._read_catalogue(language), self._read_catalogue(ORIGINAL)
        if missing := sorted(original.keys() - words.keys()):
            raise Fault(f"docs/{language}/{CATALOGUE}", f"lacks {', '.join(missing)}.")
        return words | {"decimal_mark": entry("report.decimal_mark", language)}

    def _read_catalogue(self, language: str) -> dict[str, Any]:
        name = f"docs/{language}/{CATALOGUE}"
        try:
            return tomllib.loads((self.root / name).read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise Fault(name, str(error)) from None


def prefix(language: str) -> str:
    """Where a language's pages are, below the site's root."""
    return "" if language == ORIGINAL else f"{language}/"


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def excerpt(text: str) -> str:
    """Enough of a cell or a paragraph to find it by."""
    return repr(text.strip().partition("\n")[0][:60])
