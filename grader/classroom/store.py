"""The output folder's memory: the class's seed, and each student's result.

Format 1, which every later release must open:

    class.json          {"format": 1, "seed": "<decimal digits>", "column": <title or null>}
    results/NAME.json   {"format": 1, "student": ..., "fingerprint": ..., "report": ...}

A report is laid out as in `grader.results`, but each message in it is {"key": ..., "text":
{"en": ..., "es": ...}}. It carries its own words, so it outlives changes to the catalogues.
"""

import gzip
import json
import math
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from grader.classroom.students import Student
from grader.messages import DEFAULT_LANGUAGE, Message, Unusable, languages, say
from grader.results import Report

FORMAT = 1
SETTINGS = "class.json"
RESULTS = "results"


@dataclass(frozen=True)
class Result:
    fingerprint: str  # of the files, and of all else that the grade depends on
    report: Report


@dataclass
class Store:
    folder: Path
    seed: int
    column: str | None = None  # the Canvas assignment that was last filled in

    def save_settings(self) -> None:
        # The seed is text because many JSON readers would round so large a number.
        settings = {"format": FORMAT, "seed": str(self.seed), "column": self.column}
        with replacing(self.folder / SETTINGS, mode=0o600) as file:
            file.write(json.dumps(settings, indent=2).encode())
            # Results can be computed again after a power cut. The seed cannot.
            file.flush()
            os.fsync(file.fileno())

    def save(self, student: Student, result: Result, entries: dict[str, Any]) -> None:
        # Not before: a run that was refused should not bind the folder to a seed.
        if not (self.folder / SETTINGS).exists():
            self.save_settings()
        record = {
            "format": FORMAT,
            "student": student.label,
            "fingerprint": result.fingerprint,
            "report": _spell_out(result.report.to_json()),
        }
        (self.folder / RESULTS).mkdir(exist_ok=True)
        (self.folder / RESULTS).chmod(0o700)
        with replacing(self._path(student).with_suffix(".gz"), mode=0o600) as file:
            file.write(gzip.compress(json.dumps(entries).encode(), 1))
        with replacing(self._path(student), mode=0o600) as file:
            file.write(json.dumps(record).encode())

    def entries(self, student: Student) -> dict[str, Any]:
        """The student's checks as the engine stores them. Damage fails gzip's checksum."""
        with suppress(OSError, EOFError, ValueError, zlib.error):
            return json.loads(gzip.decompress(self._path(student).with_suffix(".gz").read_bytes()))
        return {}

    def load(self, student: Student, language: str) -> Result | None:
        """None if there is no result, or only a damaged one."""

        def read_message(data: dict[str, Any]) -> dict[str, Any]:
            if data.keys() != {"key", "text"}:
                return data
            text = data["text"].get(language) or data["text"][DEFAULT_LANGUAGE]
            return {"key": "class.stored", "values": {"text": text, "key": data["key"]}}

        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            record = json.loads(self._path(student).read_bytes(), object_hook=read_message)
            if record["format"] == FORMAT:
                return Result(record["fingerprint"], Report.from_json(record["report"]))
        return None

    def stems(self) -> set[str]:
        """Everyone who was ever graded into this folder."""
        return {path.stem for path in (self.folder / RESULTS).glob("*.json")}

    def _path(self, student: Student) -> Path:
        return self.folder / RESULTS / f"{student.stem}.json"


def original_key(message: Message) -> str:
    """The key that a loaded message had when it was saved."""
    return message.values["key"]


@contextmanager
def open_store(folder: Path, seed: int | None) -> Iterator[Store]:
    """The store in `folder`, new if need be, held against other runs."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise Unusable(say("class.out_in_use", folder=str(folder))) from None
    with lock:
        if (folder / SETTINGS).exists():
            store = _existing(folder)
        else:
            store = Store(folder, secrets.randbits(128) if seed is None else seed)
        if seed not in (None, store.seed):
            raise Unusable(say("class.other_seed", file=str(folder / SETTINGS)))
        yield store


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole, or not at all."""
    path.parent.mkdir(exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    try:
        part.touch(mode)
        with part.open("wb") as file:
            yield file
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def _existing(folder: Path) -> Store:
    path = folder / SETTINGS
    try:
        settings = json.loads(path.read_bytes())
        if settings["format"] > FORMAT:
            raise Unusable(say("class.newer_format", file=str(path)))
        return Store(folder, int(str(settings["seed"])), settings.get("column"))
    except (ValueError, LookupError, TypeError):
        raise Unusable(say("class.settings_damaged", file=str(path))) from None


def _spell_out(data: Any) -> Any:
    """Plain JSON: messages in words, and null for NaN."""
    match data:
        case {"key": str(key), "values": dict()}:
            message = Message.from_json(data)
            return {"key": key, "text": {lang: message.text(lang) for lang in languages()}}
        case {"truth": list()} if not all(
            math.isfinite(value)
            for line in ("truth", "forecast", "low", "high")
            for value in data[line] or ()
        ):
            return None
        case dict():
            return {name: _spell_out(value) for name, value in data.items()}
        case list():
            return [_spell_out(value) for value in data]
        case float() if not math.isfinite(data):
            return None
    return data
