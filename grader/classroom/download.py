"""Opens the class's folder or zip, and packs one student's files at a time. Nothing is unpacked."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.job import File, Job, Rules
from grader.classroom.students import Student, find_students
from grader.intake import Entry, limits, open_entries
from grader.intake.entries import clean_name, is_ignored
from grader.messages import Message, Unusable, say


@dataclass(frozen=True)
class Download:
    students: list[Student]
    entries: dict[str, Entry]

    def job(self, student: Student, rules: Rules) -> Job:
        files, room = [], limits.SUBMISSION_BYTES
        for upload in student.uploads:
            entry = self.entries[upload.path]
            content: bytes | Message = b""  # intake will not look inside data, such as weights
            if entry.wanted or len(student.uploads) == 1:
                content = _read(entry, room)
                room -= len(content) if isinstance(content, bytes) else 0
            files.append(File(upload.name, entry.size, content))
        return Job(rules, files, newest_first=student.platform == "Canvas")


@contextmanager
def open_download(source: Path, not_submissions: list[Path]) -> Iterator[Download]:
    """`not_submissions` are the instructor's own files, which may lie in the same folder."""
    if source.is_file() and source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source):
        raise Unusable(say("class.not_a_class", source=str(source)))
    root = source.resolve()
    own = tuple(
        clean_name(path.relative_to(root).as_posix()) + "/"
        for path in map(Path.resolve, not_submissions)
        if path.is_relative_to(root)
    )
    with open_entries(source, folders=True) as listed:
        entries = {entry.name: entry for entry in listed}
        paths = [path for path in [*entries, *_links(source)] if not f"{path}/".startswith(own)]
        if not (students := find_students(paths, root.name)):
            raise Unusable(say("class.no_students", source=str(source)))
        yield Download(students, entries)


def _read(entry: Entry, room: int) -> bytes | Message:
    if entry.size > room and entry.size <= limits.FILE_BYTES:
        return say("intake.big_submission", limit=limits.SUBMISSION_BYTES >> 20)
    try:
        return entry.read()
    except Unusable as error:
        return error.message


def _links(source: Path) -> list[str]:
    """Intake follows none. As empty folders, they at least get their students a row."""
    names = [clean_name(path.name) for path in source.glob("*") if path.is_symlink()]
    return [f"{name}/" for name in names if not is_ignored(name)]
