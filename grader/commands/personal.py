"""Grading one's own work, as `grader check`, `--watch` and `check()` all do it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.checks.cache import Cache
from grader.checks.run import grade
from grader.course import course_faults
from grader.defaults import cores
from grader.messages import say
from grader.results import Progress, Report
from grader.submission import Submission
from grader.worker import Workers


@dataclass
class Personal:
    workers: Workers
    cache: Cache
    named: Sequence[str] | None
    seed: int
    timeout: float

    def grade(self, submission: Submission, on_event: Callable[[Progress], None] | None) -> Report:
        report = grade(
            submission,
            self.workers,
            exercise_ids=self.named,
            seed=self.seed,
            timeout=self.timeout,
            jobs=cores(),
            store=self.cache,
            on_event=on_event,
        )
        self.cache.trim()
        report.notes.extend(course_faults())
        if not self.workers.confined:
            report.notes.append(say("cli.unconfined"))
        return report
