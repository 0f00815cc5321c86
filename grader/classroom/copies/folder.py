"""The folder `copies/` of a class: a page for each flagged student, and a cache."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.classroom.copies.finder import Flag, find_copies
from grader.classroom.copies.page import Author, page, reason, solution
from grader.classroom.store import replacing
from grader.messages import catalogue_files
from grader.starters import fingerprints
from grader.starters.fingerprints import Fingerprint

COPIES = "copies"
CACHE = ".cache.json"


def review_copies(out: Path, authors: Mapping[str, Author], language: str) -> dict[str, str]:
    """Why to look at each flagged student. A student's key is also the name of their page."""
    folder = out / COPIES
    folder.mkdir(mode=0o700, exist_ok=True)
    before = _load(folder / CACHE)
    after: dict[str, Any] = {"version": _version(), "prints": {}, "pages": {}}

    def reduce(sources: Sequence[str]) -> Fingerprint:
        key = _digest(sources)
        if not (known := after["prints"].get(key) or before["prints"].get(key)):
            made = fingerprints.fingerprint(sources)
            known = [made.whole, sorted(made.lines)]
        after["prints"][key] = known
        return Fingerprint(known[0], frozenset(known[1]))

    flagged = find_copies({key: author.work for key, author in authors.items()}, reduce)
    for student, flags in flagged.items():
        path = folder / f"{student}.html"
        stamp = after["pages"][student] = _stamp(student, flags, authors, language)
        if stamp != before["pages"].get(student) or not path.exists():
            with replacing(path) as file:
                file.write(page(student, flags, authors, language).encode(errors="replace"))
    for student in authors.keys() - flagged.keys():
        (folder / f"{student}.html").unlink(missing_ok=True)
    if after != before:
        with replacing(folder / CACHE) as file:
            file.write(json.dumps(after).encode())
    return {student: reason(flags, authors, language) for student, flags in flagged.items()}


def _load(path: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        cache = json.loads(path.read_bytes())
        if cache["version"] == _version():
            return cache
    return {"prints": {}, "pages": {}}


def _stamp(student: str, flags: list[Flag], authors: Mapping[str, Author], language: str) -> str:
    """Changes whenever the student's page would."""
    shown: list[object] = [language]
    for flag in flags:
        id, match = flag.exercise_id, flag.match
        shown += [id, sorted(match.shared), match.identical, authors[student].work[id]]
        shown += [authors[match.other].work[id] if match.other else solution(id, language)]
        shown += [authors[key].label for key in (student, match.other, *flag.others) if key]
    return _digest(shown)


def _version() -> str:
    files = [Path(fingerprints.__file__), *sorted(Path(__file__).parent.glob("page.*"))]
    return _digest([path.read_bytes() for path in [*files, *catalogue_files("copies")]])


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]
