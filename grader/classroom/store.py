"""The output folder's memory. Format 2, which every later release must open:

    class.json                  {"format": 2, "seed": "<decimal digits>"} and the fields of `Terms`
    results/NAME.json           a student's result: see `records`
    results/NAME.gz             that student's checks as the engine stores them; only saves time
    results/files/DIGEST.gz     each file that was handed in
    results/class/memory.json   the fields of `Memory`
    results/class/roster.csv    the last roster

Format 1 had only the seed and `column` in `class.json`, and the students' results.
"""

import gzip
import json
import secrets
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from grader.checks.versions import digest
from grader.classroom import records
from grader.classroom.files import RESULTS, SETTINGS, replacing, sha
from grader.classroom.job import File, Graded
from grader.classroom.students import Student, Upload
from grader.classroom.upgrade import recover
from grader.course import chosen
from grader.defaults import TIMEOUT
from grader.messages import Message, Unusable, say

FORMAT = 2
MEMORY = f"{RESULTS}/class/memory.json"
ROSTER = f"{RESULTS}/class/roster.csv"
DAMAGE = (OSError, EOFError, ValueError, zlib.error)


@dataclass
class Terms:
    """What the instructor said once, and need not repeat."""

    exercises: list[str] = field(default_factory=list)
    named: bool = False  # whether they were asked for, and are not just the default ones
    timeout: float = TIMEOUT
    due: str = ""
    column: str | None = None  # the title of the gradebook's column
    assignment: str = ""  # what the download's names call it


@dataclass
class Memory:
    students: list[Student] = field(default_factory=list)
    decided: dict[str, str] = field(default_factory=dict)  # see `Members.date_decisions`
    export: str = ""  # which export the last roster was
    cells: dict[str, Any] = field(default_factory=dict)  # a `cells.Cell` for each person
    outcomes: dict[str, str] = field(default_factory=dict)  # of the last run, by stem
    matched: dict[str, str] = field(default_factory=dict)  # to whom, in the last run, by stem
    written: dict[str, str] = field(default_factory=dict)  # a digest of each output


@dataclass
class Store:
    folder: Path
    seed: int
    terms: Terms = field(default_factory=Terms)
    memory: Memory = field(default_factory=Memory)

    def save_memory(self) -> None:
        # The seed is text because many JSON readers would round so large a number.
        settings = {"format": FORMAT, "seed": str(self.seed), **asdict(self.terms)}
        self.write(SETTINGS, json.dumps(settings, indent=2).encode(), durable=True)
        (self.folder / RESULTS).mkdir(exist_ok=True)
        (self.folder / RESULTS).chmod(0o700)
        self.write(MEMORY, json.dumps(self.memory, default=_fields).encode(), durable=True)

    def write(self, name: str, content: bytes, durable: bool = False) -> None:
        with replacing(self.folder / name, 0o600, durable) as file:
            file.write(content)

    def save(self, student: Student, fingerprint: str, graded: Graded) -> None:
        entries = gzip.compress(json.dumps(graded.stored).encode(), 1)
        self.write(f"{RESULTS}/{student.stem}.gz", entries)
        result = records.Result(fingerprint, graded.report, graded.code)
        self.write(f"{RESULTS}/{student.stem}.json", records.written(result, student.label))

    def load(self, student: Student, language: str) -> records.Result | None:
        """None if there is no result, or only a damaged one."""
        return records.read(self.folder / RESULTS / f"{student.stem}.json", language)

    def entries(self, student: Student) -> dict[str, Any]:
        with suppress(*DAMAGE):  # an altered file fails gzip's checksum
            return json.loads(self._unzipped(f"{RESULTS}/{student.stem}.gz"))
        return {}

    def keep_files(self, files: list[File]) -> None:
        for file in files:
            content = _content(file)
            self.write(f"{RESULTS}/files/{sha(content)}.gz", gzip.compress(content, 1))

    def files(self, student: Student) -> list[File]:
        """As they were handed in."""
        files = []
        for upload in student.uploads:
            content: bytes | Message
            try:
                kind, _, content = self._unzipped(f"{RESULTS}/files/{upload.digest}.gz").partition(
                    b":"
                )
            except DAMAGE:
                raise Unusable(say("class.file_lost", student=student.label)) from None
            if kind == b"unread":
                content = Message.from_json(json.loads(content))
            files.append(File(upload.name, upload.size, content, upload.when))
        return files

    def _unzipped(self, name: str) -> bytes:
        return gzip.decompress((self.folder / name).read_bytes())


def with_digests(student: Student, files: list[File]) -> Student:
    uploads = [
        replace(upload, size=file.size, digest=sha(_content(file)))
        for upload, file in zip(student.uploads, files, strict=True)
    ]
    work = digest([(upload.name, upload.when, upload.size, upload.digest) for upload in uploads])
    return replace(student, uploads=uploads, work=work)


@contextmanager
def open_store(folder: Path, seed: int | None = None, to_write: bool = True) -> Iterator[Store]:
    """The store in `folder`, new if need be. To write, it is held against other runs."""
    with ExitStack() as stack:
        if to_write:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / ".lock").acquire(blocking=False))
            except Timeout:
                raise Unusable(say("class.out_in_use", folder=str(folder))) from None
        store = _existing(folder) if (folder / SETTINGS).exists() else None
        # A run that ended before its first result binds the folder to nothing.
        if not store or not any((folder / RESULTS).glob("*.json")) and not store.memory.written:
            drawn = store.seed if store else secrets.randbits(128)
            store = Store(folder, drawn if seed is None else seed)
        if seed not in (None, store.seed):
            raise Unusable(say("class.other_seed", file=str(folder / SETTINGS)))
        yield store


def _existing(folder: Path) -> Store:
    path = folder / SETTINGS
    try:
        settings = json.loads(path.read_bytes())
        if settings.pop("format") > FORMAT:
            raise Unusable(say("class.newer_format", file=str(path)))
        store = Store(folder, int(str(settings.pop("seed"))), Terms(**settings))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unusable(say("class.settings_damaged", file=str(path))) from None
    if not (folder / MEMORY).exists():
        old = recover(folder, folder / RESULTS)
        store.terms.exercises = store.terms.exercises or old.exercises
        store.terms.named |= old.exercises != [exercise.id for exercise in chosen(None)]
        store.memory = Memory(old.students, outcomes=old.outcomes, written=old.written)
        return store
    try:
        store.memory = Memory(**json.loads((folder / MEMORY).read_bytes()))
        store.memory.students = list(map(_student, store.memory.students))
    except (ValueError, LookupError, TypeError):
        raise Unusable(say("class.memory_damaged", file=str(folder / MEMORY))) from None
    return store


def _student(data: Any) -> Student:
    return Student(**data | {"uploads": [Upload(**upload) for upload in data["uploads"]]})


def _fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}


def _content(file: File) -> bytes:
    if isinstance(file.content, Message):
        return b"unread:" + json.dumps(asdict(file.content)).encode()
    return b"read:" + file.content
