"""One student's grading, complete in itself: it can be sent to a machine that shares no files."""

import io
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from grader.checks.run import conditions
from grader.checks.versions import digest, version_of
from grader.course import chosen
from grader.intake import Entry
from grader.messages import Message, Unusable, say
from grader.results import Report
from grader.submission import Statement
from grader.worker import Workers

Code = dict[str, list[Statement]]  # by exercise: all that was run of a student's files


@dataclass(frozen=True)
class Rules:
    """What is the same for the whole class."""

    version: str
    exercise_ids: list[str]
    timeout: float
    sandbox: bool
    private: list[str]  # paths to hide even if they lie among the files that a worker needs
    seed: int = field(repr=False)  # Dask logs the arguments of a task that fails

    def fingerprint(self, work: str, preferred: list[str]) -> str:
        """Changes whenever the grade of these files might."""
        return digest(self._terms, work, preferred)

    @cached_property
    def _terms(self) -> str:
        # What the engine keeps each result under. Only the lanes need be able to confine.
        engines = self.version, conditions(Workers("off"), self.seed, self.timeout)
        return digest(engines, self.sandbox)


@dataclass(frozen=True)
class File:
    name: str
    size: int
    content: bytes | Message = field(repr=False)  # or why it could not be read
    when: str = ""  # sorts as the files arrived, where that is known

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
    preferred: list[str] = field(default_factory=list)  # the files that the instructor chose
    stored: dict[str, Any] = field(default_factory=dict, repr=False)  # this student's checks
    cores: int = 1


@dataclass(frozen=True)
class Graded:
    report: Report
    code: Code
    stored: dict[str, Any]  # what the student's next job can start from


def grading_version(exercise_ids: list[str]) -> str:
    """Changes with these exercises, and with the rule for which of a student's uploads counts."""
    uploads = Path(__file__).with_name("uploads.py").read_text(encoding="utf-8")
    return digest(uploads, *map(version_of, chosen(exercise_ids)))


def max_score(exercise_ids: list[str]) -> int:
    from grader.checks.declare import checks_of  # it loads NumPy, which a rerun can do without

    return sum(check.points for each in chosen(exercise_ids) for check in checks_of(each).values())


def graders_fault(job: Job, cause: str) -> Graded:
    """A report with no score, which the next run will try to replace."""
    from grader.checks.ledger import ungraded

    report = ungraded(chosen(job.rules.exercise_ids), say("class.crashed", cause=cause))
    return Graded(report, {}, job.stored)
