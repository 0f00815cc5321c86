"""One student's grading, complete in itself: it can be sent to a machine that shares no files."""

import hashlib
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from grader.checks.ledger import ungraded
from grader.checks.run import conditions
from grader.checks.versions import digest, version_of
from grader.course import chosen
from grader.intake import Entry
from grader.messages import Message, Unusable, say
from grader.results import Report
from grader.worker import Workers


@dataclass(frozen=True)
class Rules:
    """What is the same for the whole class."""

    version: str
    exercise_ids: list[str]
    timeout: float
    sandbox: bool
    private: list[str]  # paths to hide even if they lie among the files that a worker needs
    seed: int = field(repr=False)  # Dask logs the arguments of a task that fails


@dataclass(frozen=True)
class File:
    name: str
    size: int
    content: bytes | Message = field(repr=False)  # or why it could not be read

    def entry(self) -> Entry:
        """An unreadable file counts against a student only if intake wants to read it."""
        return Entry(self.name, self.size, self._open)

    def _open(self) -> IO[bytes]:
        if isinstance(self.content, Message):
            raise Unusable(self.content)
        return io.BytesIO(self.content)


@dataclass(frozen=True)
class Job:
    rules: Rules
    files: list[File]
    newest_first: bool  # whether the files are in a known order of upload
    cores: int = 1
    stored: dict[str, Any] = field(
        default_factory=dict, repr=False
    )  # this student's, and no other's

    def fingerprint(self) -> str:
        """Changes whenever the grade might."""
        rules = self.rules
        terms = rules.version, conditions(Workers("off"), rules.seed, rules.timeout), rules.sandbox
        summary = hashlib.sha256(ascii((terms, self.newest_first)).encode())
        for file in self.files:
            summary.update(ascii((file.name, file.size)).encode())
            summary.update(file.content if isinstance(file.content, bytes) else b"unread")
        return summary.hexdigest()


@dataclass(frozen=True)
class Graded:
    report: Report
    stored: dict[str, Any]  # what the student's next job can start from


def grading_version(exercise_ids: list[str]) -> str:
    """Changes with these exercises, and with the rule for which of a student's uploads counts."""
    uploads = Path(__file__).with_name("uploads.py").read_text(encoding="utf-8")
    return digest(uploads, *map(version_of, chosen(exercise_ids)))


def graders_fault(job: Job, cause: str) -> Graded:
    """A report with no score, which the next run will try to replace."""
    report = ungraded(chosen(job.rules.exercise_ids), say("class.crashed", cause=cause))
    return Graded(report, job.stored)
