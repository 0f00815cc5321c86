"""Writes into the output folder: each file whole or not at all, and never over a person's edits."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from grader.messages import Message, say

SETTINGS = "class.json"
RESULTS = "results"
GRADES = "grades.csv"
SUMMARY = "summary.html"
UPLOAD = "roster-graded.csv"
FEEDBACK = "feedback"
MOODLE_FEEDBACK = "feedback.zip"
KEPT = "kept"
CLASS_OUTPUTS = (GRADES, SUMMARY, UPLOAD, MOODLE_FEEDBACK)


class Outputs:
    """`earlier` has a digest of each file as the last run wrote it."""

    def __init__(self, folder: Path, earlier: dict[str, str]) -> None:
        self.folder, self.earlier = folder, earlier
        self.written: dict[str, str] = {}
        self.kept: list[str] = []
        days = (f"{KEPT}/{time.strftime('%Y-%m-%d')}-{n}" for n in count(1))
        self.keep_in = next(folder / day for day in days if not (folder / day).exists())

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        self.written[name], present = sha(data), self._digest(name)
        if present != self.written[name]:
            self._keep_if_edited(name, present)
            with replacing(self.folder / name) as file:
                file.write(data)

    def leave(self, name: str) -> None:
        if name in self.earlier:
            self.written[name] = self.earlier[name]

    def remove_the_rest(self) -> None:
        for name in sorted(self.earlier.keys() - self.written.keys()):
            self._keep_if_edited(name, self._digest(name))
            (self.folder / name).unlink(missing_ok=True)

    def notes(self) -> list[Message]:
        listed = ", ".join(sorted(self.kept, key=len)[:3]) + "…" * bool(self.kept[3:])
        return [say("class.kept", files=listed, folder=str(self.keep_in))] if self.kept else []

    def _digest(self, name: str) -> str | None:
        try:
            return sha((self.folder / name).read_bytes())
        except FileNotFoundError:
            return None

    def _keep_if_edited(self, name: str, present: str | None) -> None:
        if present not in (None, self.earlier.get(name)):
            (self.keep_in / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).rename(self.keep_in / name)
            self.kept.append(name)


def sha(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@contextmanager
def replacing(path: Path, mode: int = 0o666, durable: bool = False) -> Iterator[IO[bytes]]:
    """A file that replaces `path` once it is whole. A durable one outlives a power cut."""
    path.parent.mkdir(exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    try:
        part.touch(mode)
        with part.open("wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        part.replace(path)
    except BaseException:
        part.unlink(missing_ok=True)
        raise
