"""The folder `copies/` of a class, with a page for each flagged student, and a cache beside it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.classroom.copies.finder import Flag, find_copies, references
from grader.classroom.copies.page import Author, page, reason, solution
from grader.classroom.files import Outputs, replacing, sha
from grader.course import exercises
from grader.messages import catalogue_files
from grader.starters import fingerprints
from grader.starters.fingerprints import Fingerprint

COPIES = "copies"
CACHE = ".copies.json"


@dataclass
class Cache:
    version: str  # of all but the students: this code, the language, the lessons and the solutions
    authors: str = ""  # a digest of the whole class
    prints: dict[str, tuple[str, list[int]]] = field(default_factory=dict)  # by digest of the code
    pages: dict[str, str] = field(default_factory=dict)  # a digest of what each shows
    reasons: dict[str, str] = field(default_factory=dict)


def page_of(student: str) -> str:
    return f"{COPIES}/{student}.html"


def review_copies(files: Outputs, authors: Mapping[str, Author], language: str) -> dict[str, str]:
    """Why to look at each flagged student. A student's key must do as a file's name."""

    def is_there(student: str) -> bool:
        return page_of(student) in files.earlier and (files.folder / page_of(student)).exists()

    def reduce(sources: Sequence[str]) -> Fingerprint:
        key = _digest(sources)
        if not (known := new.prints.get(key) or old.prints.get(key)):
            made = fingerprints.fingerprint(sources)
            known = made.whole, sorted(made.lines)
        new.prints[key] = known
        return Fingerprint(known[0], frozenset(known[1]))

    new = Cache(_version(authors, language), _digest(authors))
    old = _load(files.folder / CACHE, new.version)
    if old.authors == new.authors and all(map(is_there, old.pages)):
        for student in old.pages:
            files.leave(page_of(student))
        return old.reasons

    works = {student: author.work for student, author in authors.items()}
    for student, flags in find_copies(works, reduce).items():
        new.reasons[student] = reason(flags, authors, language)
        new.pages[student] = _digest(_shown(student, flags, authors))
        if new.pages[student] == old.pages.get(student) and is_there(student):
            files.leave(page_of(student))
        else:
            (files.folder / COPIES).mkdir(mode=0o700, exist_ok=True)
            files.write(page_of(student), page(student, flags, authors, language))
    with replacing(files.folder / CACHE, mode=0o600) as file:
        file.write(json.dumps(vars(new)).encode())
    return new.reasons


def _load(path: Path, version: str) -> Cache:
    with suppress(FileNotFoundError, ValueError, TypeError):
        cache = Cache(**json.loads(path.read_bytes()))
        if cache.version == version:
            return cache
    return Cache(version)


def _shown(student: str, flags: list[Flag], authors: Mapping[str, Author]) -> list[object]:
    shown: list[object] = []
    for flag in flags:
        match = flag.match
        shown += [flag.exercise_id, sorted(match.shared), match.identical]
        shown += [authors[key].work[flag.exercise_id] for key in (student, match.other) if key]
        shown += [key and authors[key].label for key in (student, match.other, *flag.others)]
    return shown


def _version(authors: Mapping[str, Author], language: str) -> str:
    own = [Path(fingerprints.__file__), *sorted(Path(__file__).parent.glob("*.*"))]
    parts: list[object] = [path.read_bytes() for path in [*own, *catalogue_files("copies")]]
    for id in sorted({id for author in authors.values() for id in author.work}):
        parts += [references(exercises()[id].course).to_json(), solution(id, language)]
    return _digest([language, parts])


def _digest(value: object) -> str:
    return sha(ascii(value).encode())
