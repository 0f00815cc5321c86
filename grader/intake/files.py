"""The files of one submission: which may hold answers, and which an import refers to."""

import os
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from grader.intake import limits, magics
from grader.intake.documents import Cell, Document, read_document
from grader.intake.entries import (
    CODE_SUFFIXES,
    Entry,
    check_totals,
    clean_name,
    is_ignored,
    open_entries,
)
from grader.intake.parsing import Source, parse, parsing_cost
from grader.messages import Message, Unusable, say
from grader.submission import KERNEL

# Files that a learner may mistake for a submission. Any other kind is taken for data.
MISTAKES = {".pdf": "pdf", ".html": "html", ".htm": "html"} | dict.fromkeys(
    [".doc", ".docx", ".odt", ".rtf", ".pages", ".rar", ".7z", ".gz", ".tar"], "not_code"
)
DATA = re.compile(r"\.(csv|tsv|json|npy|pkl|pt)\.gz$", re.IGNORECASE)
OWN_PAGE = b'<meta name="generator" content="grader">'

LOOKS_LIKE_CODE = re.compile(r"^(def \w+\(|[A-Z_]+ *=)", re.MULTILINE)


class Files(ExitStack):
    """Keeps a submission's zips open until it exits."""

    def __init__(self) -> None:
        super().__init__()
        self.documents: dict[str, Document] = {}
        self.problems: list[Message] = []  # one for each file that could not be used
        self.written: dict[str, str] = {}  # the notebook that writes each `%%writefile` file
        self._folders: dict[str, Sequence[Path]] = {}  # where files named one by one import from
        self._sources: dict[str, Source] = {}
        self._by_part: dict[str, list[str]] = {}  # by file name, and by name of folder
        self.budget = limits.Budget()
        self._bytes = self._listed = self._listed_bytes = 0

    def add_path(self, path: Path, name: str, prefix: str) -> None:
        entry = None if path.is_dir() else Entry.from_path(name, path)
        if entry is None or (entry.suffix not in MISTAKES and zipfile.is_zipfile(path)):
            entries = self.enter_context(open_entries(path, name))
            self.add([replace(each, name=prefix + each.name) for each in entries])
        else:
            self._folders[name] = [path.parent]
            self._add(entry, named=True, nested=False)

    def note(self, problem: Message) -> None:
        """Once, although a file is traced for each group of exercises."""
        if problem not in self.problems:
            self.problems.append(problem)

    def add_session(self, cells: Sequence[Cell], folders: Sequence[Path]) -> None:
        self._folders[KERNEL] = folders
        self._add_with_written_files(Document(KERNEL, tuple(cells)))

    def add(self, entries: Collection[Entry], nested: bool = False) -> None:
        for entry in entries:
            self._add(entry, len(entries) == 1, nested)

    def _add(self, entry: Entry, named: bool, nested: bool) -> None:
        """A file that was named, or is alone, is meant as the answer whatever it is called."""
        if entry.suffix in MISTAKES and (named or not _is_harmless(entry)):
            self.problems.append(say(f"intake.{MISTAKES[entry.suffix]}", file=entry.name))
        if entry.suffix in MISTAKES or not (named or entry.wanted):
            return
        meant = named or entry.suffix == ".zip" or any(s in entry.name for s in CODE_SUFFIXES)
        if entry.size <= limits.FILE_BYTES:
            self._count(entry)
        try:
            data = entry.read()
            if not data.startswith((b"PK\3\4", b"PK\5\6")):
                self._add_document(entry, data, meant)
                return
            if nested:
                raise Unusable(say("intake.nested_zip", file=entry.name))
            inner = self.enter_context(open_entries(data, entry.name))
        except Unusable as error:
            if meant:
                self.problems.append(error.message)
                self._sources[entry.name] = Source(entry.name, problem=error.message)
            return
        self._listed += len(inner)
        self._listed_bytes += sum(each.size for each in inner)
        check_totals(self._listed, self._listed_bytes, entry.name)
        self.add([replace(e, name=f"{entry.name}/{e.name}") for e in inner], nested=True)

    def _count(self, entry: Entry) -> None:
        self._bytes += entry.size
        if self._bytes > limits.SUBMISSION_BYTES:
            raise Unusable(say("intake.big_submission", limit=limits.SUBMISSION_BYTES >> 20))

    def _add_document(self, entry: Entry, data: bytes, meant: bool) -> None:
        if entry.name.endswith("__init__.py") and not data.strip():
            return
        document = read_document(entry.name, data)
        if not meant and not any(LOOKS_LIKE_CODE.search(cell.text) for cell in document.cells):
            return
        self._add_with_written_files(document)

    def _add_with_written_files(self, document: Document) -> None:
        self._register(document)
        for name, text, appends in _written_files(document):
            name = clean_name(f"{PurePosixPath(document.name).parent}/{name}")
            if appends and name in self.written:
                text = self.documents[name].cells[0].text.removesuffix("\n") + "\n" + text
            self.written.pop(name, None)
            self._register(Document(name, (Cell(text, None),)))
            self.written[name] = document.name
            self._sources.pop(name, None)

    def _register(self, document: Document) -> None:
        if document.name in self.written:
            return  # the notebook's version is the newer
        self.documents[document.name] = document
        path = PurePosixPath(document.name)
        for part in {path.name, path.parent.name}:
            self._by_part.setdefault(part, []).append(document.name)

    def source(self, name: str) -> Source:
        if name not in self._sources:
            document = self.documents[name]
            self.budget.spend(sum(parsing_cost(cell.text) for cell in document.cells), name)
            try:
                self._sources[name] = parse(document, self.budget)
            except Unusable as error:
                if self.budget.left < 0:
                    raise
                self._sources[name] = Source(name, problem=error.message)
        return self._sources[name]

    def module(
        self, importer: str, is_installed: Callable[[str], bool], dotted: str
    ) -> Source | None:
        """The file that an import means: beside the importer, or else anywhere among these."""
        stem = dotted.replace(".", "/").replace(magics.DASH, "-")
        home = clean_name(str(PurePosixPath(importer).parent))
        for tail in (f"{stem}/__init__.py", f"{stem}.py", f"{stem}.ipynb"):
            if tail.endswith(".ipynb") and is_installed(dotted):
                continue
            beside = clean_name(f"{home}/{tail}")
            if not self._has(beside) and (path := self._neighbour(importer, tail)):
                self._add(Entry.from_path(beside, path), named=True, nested=True)
            # Learners add folders to `sys.path`, so a module may be anywhere.
            others = [] if is_installed(dotted) else self._by_part.get(tail.rpartition("/")[2], [])
            self.budget.spend(len(others), importer)
            for name in [beside, *(name for name in others if f"/{name}".endswith(f"/{tail}"))]:
                if self._has(name) and name != importer:
                    return self.source(name)
        inside = self._by_part.get(stem.rpartition("/")[2], [])
        self.budget.spend(len(inside), importer)
        holds_code = any(
            f"/{name}".rpartition("/")[0].endswith(f"/{stem}") and name.endswith(".py")
            for name in inside
        )
        is_package = holds_code or self._neighbour(importer, stem)
        return Source(f"{stem}/__init__.py") if is_package and not is_installed(dotted) else None

    def _has(self, name: str) -> bool:
        return name in self.documents or name in self._sources

    def _neighbour(self, importer: str, tail: str) -> Path | None:
        """Something on the disk beside a file that was named, unless a link leads elsewhere."""
        for folder in self._folders.get(self.written.get(importer, importer), ()):
            path = folder / tail
            inside = os.path.realpath(path) == str(folder.resolve() / tail)
            if inside and not is_ignored(tail) and os.access(path, os.R_OK):
                return path
        return None


def _is_harmless(entry: Entry) -> bool:
    """Compressed data, or the page that `--html` wrote."""
    if entry.suffix in (".html", ".htm"):
        with suppress(Unusable):
            return OWN_PAGE in entry.read(1000)
    return entry.suffix == ".gz" and bool(DATA.search(entry.name))


def _written_files(document: Document) -> Iterator[tuple[str, str, bool]]:
    for cell in document.cells:
        match magics.cell_magic(cell.text):
            case ("writefile" | "file", arguments, body) if arguments:
                words = arguments.split()
                name = words[-1].strip("\"'").removeprefix("/content/")
                if name.endswith(".py"):
                    yield name, body, bool({"-a", "--append"} & set(words))
