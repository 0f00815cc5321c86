"""Works out whose files are whose in a plain folder, a Canvas download or a Moodle download."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.course import exercises

FEEDBACK = "feedback"
# Canvas keeps a name's word characters. For it those include the vowel signs of Hindi or Thai.
CANVAS = re.compile(
    r"(?:(?P<name>[\w\x80-\U0010ffff]*?)_)??(?P<late>LATE_)?(?P<id>anon_[^\W_]+|\d+)_"
    r"(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?P<page>(?:text|link)\.html))",
    re.DOTALL,
)
MOODLE = re.compile(
    r"(?P<folder>(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z0-9]+)(?:_(?P<file>.*))?", re.DOTALL
)
EXTENSION = re.compile(r"(?:\.ipynb|\.py)?\.[a-z]\w*$", re.IGNORECASE)
WINDOWS_CLUTTER = ("Thumbs.db", "desktop.ini")

Parts = tuple[str, ...]  # a path; that of a folder ends with ""


@dataclass(frozen=True)
class Upload:
    path: str  # in the download
    name: str  # as the student knows it
    number: int = 0  # Canvas numbers uploads as they arrive


@dataclass
class Student:
    name: str
    id: str = ""
    platform: str | None = None
    late: bool = False
    folder: str = ""  # where Moodle expects this student's feedback
    label: str = ""  # the name, and the id too if someone else has that name
    uploads: list[Upload] = field(default_factory=list)

    @property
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


def find_students(paths: Iterable[str], source_name: str) -> list[Student]:
    """The owners of `paths`, by name. A path that ends in "/" is a folder, perhaps empty."""
    listing = {path: tuple(path.split("/")) for path in paths}
    listing = {path: parts for path, parts in listing.items() if parts[-1] not in WINDOWS_CLUTTER}
    while _is_wrapped(set(listing.values()), source_name):
        listing = {path: parts[1:] for path, parts in listing.items() if parts[1]}
    canvas = _is_canvas(set(listing.values()))

    students: dict[tuple[str, str], Student] = {}
    for path, parts in sorted(listing.items()):
        owner, upload = _owner(path, parts, canvas)
        student = students.setdefault((owner.name, owner.id), owner)
        student.late |= owner.late
        if parts[-1]:
            student.uploads.append(upload)

    namesakes = Counter(student.name for student in students.values())
    for student in students.values():
        shared = student.id and namesakes[student.name] > 1
        name = re.sub(r"\s", " ", student.name)  # a line break could forge a line of the output
        student.label = f"{name} ({student.id})" if shared else name
        _separate_equal_names(student)
    return sorted(students.values(), key=lambda student: (student.stem, student.name))


def _owner(path: str, parts: Parts, canvas: bool) -> tuple[Student, Upload]:
    top, *inside = parts
    if found := MOODLE.fullmatch(top):
        folder = top if inside else f"{found['folder']}_"
        student = Student(found["name"], found["id"], "Moodle", folder=folder)
        return student, Upload(path, "/".join(inside) or found["file"] or top)
    if canvas and (found := CANVAS.fullmatch(top)):
        student = Student(found["name"] or found["id"], found["id"], "Canvas", bool(found["late"]))
        name = "/".join([found["file"] or found["page"], *inside])
        return student, Upload(path, name, int(found["upload"] or 0))
    if inside:
        return Student(top), Upload(path, "/".join(inside))
    return Student(EXTENSION.sub("", top)), Upload(path, top)


def _separate_equal_names(student: Student) -> None:
    """Puts the newest upload first. An older one with its name goes in a folder of its own."""
    seen: defaultdict[str, int] = defaultdict(int)
    uploads = []
    for upload in sorted(student.uploads, key=lambda upload: -upload.number):
        prefix = f"{seen[upload.name]}/" if seen[upload.name] else ""
        seen[upload.name] += 1
        uploads.append(Upload(upload.path, prefix + upload.name, upload.number))
    student.uploads = uploads


def _is_platform_name(name: str) -> bool:
    return bool(MOODLE.fullmatch(name) or CANVAS.fullmatch(name))


def _is_canvas(listing: set[Parts]) -> bool:
    """One file called `ana_2027_1_final.py` does not make a plain folder a Canvas download."""
    tops = {parts[0] for parts in listing}
    return 2 * sum(bool(CANVAS.fullmatch(top)) for top in tops) >= len(tops)


def _is_wrapped(listing: set[Parts], source_name: str) -> bool:
    """Whether all lies in one folder that holds the class, as opposed to a class of one."""
    tops = {parts[0] for parts in listing}
    if len(tops) != 1 or any(len(parts) == 1 for parts in listing):
        return False
    (top,) = tops
    children = {parts[1] for parts in listing} - {""}
    if not children or MOODLE.fullmatch(top):
        return False
    if top == EXTENSION.sub("", source_name) or any(map(_is_platform_name, children)):
        return True
    if any(EXTENSION.sub("", child) in exercises() for child in children):
        return False
    bundles = {parts[1] for parts in listing if len(parts) > 2 or parts[1].endswith(".zip")}
    # Zipping a folder keeps the folder, so a zip needs less evidence.
    return len(children if source_name.lower().endswith(".zip") else bundles) > 1
