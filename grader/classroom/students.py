"""Who handed in what: from the paths of a download, read by a layout, to students."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath

from grader.classroom.files import FEEDBACK
from grader.classroom.layouts import Layout
from grader.intake.entries import WANTED_SUFFIXES

Fields = dict[str, str]  # what a layout's groups matched in one path


@dataclass(frozen=True)
class Upload:
    path: str  # in the download
    name: str  # as the student knows it
    when: str = ""  # sorts as the files arrived, where that is known
    size: int = 0
    digest: str = ""  # of its content, if that was read


@dataclass
class Student:
    name: str
    id: str = ""
    platform: str | None = None
    late: bool = False
    time: str = ""  # of the latest attempt, where the download gives it
    folder: str = ""  # where Moodle expects this student's feedback
    is_stray: bool = False  # whether the files do not fit the instructor's pattern
    places: list[str] = field(default_factory=list)  # the folders above a name that has no id
    label: str = ""  # the name, and the id too if someone else has that name
    uploads: list[Upload] = field(default_factory=list)
    work: str = ""  # a digest of the files. Empty if they are not kept
    answered: list[str] = field(default_factory=list)  # the checks that earlier work attempted

    @property
    def key(self) -> tuple[str, str]:
        return self.name.casefold(), self.id

    @property
    def when(self) -> str:
        return max((upload.when for upload in self.uploads), default="")

    @cached_property
    def stem(self) -> str:
        """A file name that is safe on any system, and that no other student has."""
        whole = ascii((self.name, self.id)).encode()
        letters = unicodedata.normalize("NFKD", self.name).encode("ascii", "ignore").decode()
        words = re.findall(r"[a-z0-9]+", f"{letters[:50]} {self.id[:20]}".lower())
        return "-".join([*words, hashlib.sha256(whole).hexdigest()[:10]])

    @property
    def page(self) -> str:
        """Where this student's feedback goes, inside the output folder."""
        return f"{FEEDBACK}/{self.stem}.html"


def matches(layout: Layout, paths: Iterable[str]) -> dict[str, Fields]:
    found = ((path, layout.regex.fullmatch(path)) for path in paths)
    return {path: match.groupdict("") | {"place": _place(match)} for path, match in found if match}


def _place(match: re.Match[str]) -> str:
    """The folders above the name. One that numbers an attempt tells no two students apart."""
    groups = match.groupdict()
    above = match.string[: match.start("name")] if groups.get("name") else ""
    if groups.get("when") and match.end("when") <= len(above):
        above = f"{above[: match.start('when')]}*{above[match.end('when') :]}"
    return above.rpartition("/")[0] + "/"


def students_of(layout: Layout, matched: dict[str, Fields]) -> list[Student]:
    """A path that ends in "/" is an empty folder: it has an owner, but is no upload."""
    students: dict[tuple[str, str], Student] = {}
    for path, fields in sorted(matched.items()):
        id = fields.get("id", "")
        owner = Student(fields.get("name") or id, id, layout.platform)
        student = students.setdefault(owner.key, owner)
        when = layout.order(fields.get("when", ""))
        student.late |= bool(fields.get("late"))
        student.time = max(student.time, when) if layout.dates else ""
        if not id and fields["place"] not in student.places:
            student.places.append(fields["place"])
        if folder := fields.get("folder"):
            student.folder = student.folder or folder + "_" * (f"{folder}/" not in path)
        if not path.endswith("/") and not fields.get("receipt"):
            name = fields.get("file") or path.rpartition("/")[2]
            student.uploads.append(Upload(path, name, when))
    for student in students.values():
        student.uploads = _current(student.uploads, layout)
    return list(students.values())


def labelled(students: Iterable[Student]) -> list[Student]:
    """In order, each with its label."""
    ordered = sorted(students, key=lambda student: student.stem)
    namesakes = Counter(student.name for student in ordered)
    for student in ordered:
        shared = student.id and namesakes[student.name] > 1
        name = re.sub(r"\s", " ", student.name)  # a line break could forge a line of the output
        student.label = f"{name} ({student.id})" if shared else name
    return ordered


def may_be_code(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in WANTED_SUFFIXES


def _current(uploads: list[Upload], layout: Layout) -> list[Upload]:
    """Newest first. Of an earlier attempt, only code that no later one replaces is left."""
    ordered = sorted(uploads, key=lambda upload: upload.when, reverse=True)
    newest: dict[str, str] = {}
    seen: Counter[str] = Counter()
    current = []
    for upload in ordered:
        latest = newest.setdefault(upload.name, upload.when)
        rival = latest if may_be_code(upload.name) else ordered[0].when
        if layout.has_attempts and "" < upload.when < rival:
            continue
        # A second file of one name goes in a folder of its own.
        prefix = f"{seen[upload.name]}/" if seen[upload.name] else ""
        seen[upload.name] += 1
        current.append(replace(upload, name=prefix + upload.name))
    return current
