"""Opens the class's folder or zip, and reads one student's files at a time. Nothing is unpacked."""

import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from grader.classroom.files import GRADES, SETTINGS, SUMMARY
from grader.classroom.finding import Found, find_students
from grader.classroom.folders import Clues, holds_class
from grader.classroom.job import File
from grader.classroom.layouts import PLATFORMS
from grader.classroom.students import Student, matches
from grader.course import exercises
from grader.intake import Entry, limits, open_entries
from grader.intake.entries import CODE_SUFFIXES, clean_name
from grader.messages import Message, Unusable, say

WINDOWS_CLUTTER = ("Thumbs.db", "desktop.ini")
# With more zips than this, they are the students' own, and none is opened to look for a class.
MOST_CLASS_ZIPS = 12


@dataclass(frozen=True)
class Download:
    found: Found
    entries: dict[str, Entry]
    ignored: list[str]  # the output folders of other runs

    def files(self, student: Student) -> list[File]:
        files, room = [], limits.SUBMISSION_BYTES
        for upload in student.uploads:
            entry = self.entries[upload.path]
            content: bytes | Message = b""  # intake will not look inside data, such as weights
            if entry.wanted or len(student.uploads) == 1:
                content = _read(entry, room)
                room -= len(content) if isinstance(content, bytes) else 0
            files.append(File(upload.name, entry.size, content, upload.when))
        return files


@contextmanager
def open_download(
    source: Path, own: list[Path], known: Collection[str], layout: str | None, assignment: str
) -> Iterator[Download]:
    """`own` are the instructor's files, which may lie in the same folder."""
    root = source.resolve()
    skipped = [
        clean_name(path.relative_to(root).as_posix()) + "/"
        for path in map(Path.resolve, own)
        if path.is_relative_to(root)
    ]
    with ExitStack() as stack:
        if source.is_file() and not _is_archive(source):
            if source.suffix.lower() not in CODE_SUFFIXES:
                raise Unusable(say("class.not_a_class", source=str(source)))
            listed = [Entry.from_path(clean_name(source.name), source)]
        else:
            listed = stack.enter_context(open_entries(source, folders=True))
        entries = {e.name: e for e in listed if not f"{e.name}/".startswith(tuple(skipped))}
        name = root.name if source.is_dir() else ""  # a zip may be named after its one student
        clues = Clues(name or root.stem, known, lambda path: _answers(entries[path]))
        _open_class_zips(source, entries, clues, stack)
        ignored = _output_folders(entries)
        paths = [path for path in _leaves(entries) if not path.startswith(tuple(ignored))]
        if not paths:
            raise Unusable(say("class.no_students", source=str(source)))
        yield Download(find_students(paths, clues, layout, assignment), entries, ignored)


def _is_archive(source: Path) -> bool:
    return source.suffix.lower() == ".zip" or zipfile.is_zipfile(source)


def _leaves(paths: Collection[str]) -> list[str]:
    """The files, and the folders that hold none."""
    wanted = [path for path in paths if path.rpartition("/")[2] not in WINDOWS_CLUTTER]
    parents = {path[: mark.end()] for path in wanted for mark in re.finditer("/(?=.)", path)}
    return sorted(path for path in wanted if path not in parents)


def _output_folders(paths: Collection[str]) -> list[str]:
    folders = (path.removesuffix(SETTINGS) for path in paths if path.endswith(SETTINGS))
    return [each for each in folders if each + GRADES in paths and each + SUMMARY in paths]


def _open_class_zips(
    source: Path, entries: dict[str, Entry], clues: Clues, stack: ExitStack
) -> None:
    """A zip that holds a class, and not one student's work, is listed as a folder."""
    zips = [entry for entry in entries.values() if entry.suffix == ".zip"]
    if len(zips) > MOST_CLASS_ZIPS or _are_a_platforms([entry.name for entry in zips]):
        return
    for entry in zips:
        with suppress(Unusable):  # if it is a student's, it will be held with the cause
            content = source / entry.name if source.is_dir() else entry.read()
            listed = stack.enter_context(open_entries(content, entry.name, folders=True))
            inner = {f"{entry.name}/{e.name}": e for e in listed}
            entries.update({path: replace(e, name=path) for path, e in inner.items()})
            paths = _leaves(inner)
            is_class = paths and (_are_a_platforms(paths) or holds_class(paths, clues))
            for path in [entry.name] if is_class else inner:
                del entries[path]


def _are_a_platforms(paths: list[str]) -> bool:
    return any(2 * len(matches(layout, paths)) > len(paths) for layout in PLATFORMS.values())


def _answers(entry: Entry) -> set[str]:
    """A glance, to tell folders apart. Intake is what reads answers."""
    functions = "|".join(name for each in exercises().values() for name in each.functions)
    with suppress(Unusable):
        contents = [entry.read()] if entry.wanted and not entry.name.endswith("/") else []
        if entry.suffix == ".zip" and contents:
            with open_entries(contents.pop(), entry.name) as inner:
                contents = [e.read() for e in inner[:20] if e.suffix in CODE_SUFFIXES]
        found = re.findall(rf"def +({functions})\b".encode(), b"\n".join(contents))
        return {name.decode() for name in found}
    return set()


def _read(entry: Entry, room: int) -> bytes | Message:
    if entry.size > room and entry.size <= limits.FILE_BYTES:
        return say("intake.big_submission", limit=limits.SUBMISSION_BYTES >> 20)
    try:
        return entry.read()
    except Unusable as error:
        return error.message
