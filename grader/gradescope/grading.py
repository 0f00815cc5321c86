"""One submission on one seed, against the clock, with a whole report at every moment."""

import os
import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

from grader.checks.ledger import Ledger
from grader.checks.run import grade
from grader.course import chosen
from grader.gradescope.results import OUT_OF_TIME
from grader.results import CheckResult, Report
from grader.submission import Submission
from grader.worker import Workers


class Grading:
    def __init__(
        self,
        submission: Submission,
        exercise_ids: list[str],
        seed: int,
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        self.submission, self.seed, self.on_change = submission, seed, on_change
        ledger = Ledger(submission)
        self.exercises = {
            e.id: ledger.result(e, "failed", OUT_OF_TIME) for e in chosen(exercise_ids)
        }
        self.report = Report([*self.exercises.values()], [*submission.notes], [*submission.doubts])
        self.stored: dict[str, Any] = {}  # so that a second try goes on where the first stopped

    def run_until(self, deadline: float) -> None:
        # An endless loop in one exercise must not starve the rest, so each gets its share of the
        # time. Those that need more try again with what the others have left.
        waiting = [name for name in self.exercises if name in self.submission.answers]
        for _ in range(2):
            waiting = [
                name
                for done, name in enumerate(waiting)
                if not self._grade(name, (deadline - time.monotonic()) / (len(waiting) - done))
            ]

    def _grade(self, name: str, seconds: float) -> bool:
        """False if the time ran out."""
        if seconds <= 0:
            return False
        late = threading.Event()

        def record(check: CheckResult | None) -> None:
            if check and not (late.is_set() and check.status == "error"):
                self._update(name, check)

        with Workers(user=_unprivileged_user()) as workers:

            def stop() -> None:
                late.set()
                workers.close()

            alarm = threading.Timer(seconds, stop)
            alarm.daemon = True
            alarm.start()
            report = grade(
                self.submission,
                workers,
                exercise_ids=[name],
                seed=self.seed,
                store=self.stored,
                on_event=lambda event: record(event.result),
            )
            alarm.cancel()
        (result,) = report.exercises
        self.exercises[name].notes[:] = result.notes
        for check in result.checks:
            record(check)
        return not late.is_set()

    def _update(self, name: str, check: CheckResult) -> None:
        checks = self.exercises[name].checks
        checks[[each.id for each in checks].index(check.id)] = check
        self.on_change()


def _unprivileged_user() -> int | None:
    """An arbitrary one, since containers on one host may share each user's count of processes."""
    return 20_000 + secrets.randbelow(40_000) if os.geteuid() == 0 else None
