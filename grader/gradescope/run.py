"""Grades the submission in Gradescope's container, keeping `results.json` up to date."""

import json
import os
import secrets
import sys
import threading
import time
from pathlib import Path
from typing import Any

from grader.checks.ledger import Ledger
from grader.checks.run import grade
from grader.course import chosen
from grader.gradescope.package import SETTINGS
from grader.gradescope.results import results, without_score
from grader.intake import read_submission
from grader.messages import Unusable, say
from grader.results import CheckResult, Report
from grader.submission import Submission
from grader.worker import Workers

# Gradescope gives no marks to a run that it has to stop, so we stop first.
USABLE_SHARE = 0.95


class Run:
    def __init__(self, root: Path, minutes: float) -> None:
        self.root, self.started = root, time.monotonic()
        self.deadline = self.started + 60 * minutes * USABLE_SHARE
        settings = json.loads((root / "source" / SETTINGS).read_text(encoding="utf-8"))
        self.seed, self.language = settings["seed"], settings["language"]
        self.exercise_ids = settings["exercises"]
        self.report = Report([])
        self.stored: dict[str, Any] = {}  # so that a second try goes on where the first stopped

    def grade(self) -> int:
        try:
            submission = read_submission([self.root / "submission"])
        except Unusable as problem:
            self.write(without_score(problem.message, self.language) | {"score": 0})
            return 0
        self.report = unfinished(submission, self.exercise_ids)
        self.save()
        # An endless loop in one exercise must not starve the rest, so each gets its share of the
        # time. Those that need more try again with what the others have left.
        waiting = [name for name in self.exercise_ids if name in submission.answers]
        for _ in range(2):
            waiting = [
                name
                for done, name in enumerate(waiting)
                if not self.grade_exercise(submission, name, share=1 / (len(waiting) - done))
            ]
        return 3 if self.report.score is None else 0

    def grade_exercise(self, submission: Submission, name: str, share: float) -> bool:
        """False if its share of the remaining time ran out."""
        seconds = share * (self.deadline - time.monotonic())
        if seconds <= 0:
            return False
        late = threading.Event()

        def record(check: CheckResult | None) -> None:
            if check and not (late.is_set() and check.status == "error"):
                self.update(name, check)

        with Workers(user=unprivileged_user()) as workers:

            def stop() -> None:
                late.set()
                workers.close()

            alarm = threading.Timer(seconds, stop)
            alarm.daemon = True
            alarm.start()
            report = grade(
                submission,
                workers,
                exercise_ids=[name],
                seed=self.seed,
                store=self.stored,
                on_event=lambda event: record(event.result),
            )
            alarm.cancel()
        (result,) = report.exercises
        self.report.exercises[self.exercise_ids.index(name)].notes[:] = result.notes
        for check in result.checks:
            record(check)
        return not late.is_set()

    def update(self, name: str, check: CheckResult) -> None:
        (checks,) = (exercise.checks for exercise in self.report.exercises if exercise.id == name)
        checks[[each.id for each in checks].index(check.id)] = check
        self.save()

    def save(self) -> None:
        self.write(results(self.report, self.language))

    def write(self, content: dict[str, Any]) -> None:
        content["execution_time"] = round(time.monotonic() - self.started)
        draft = self.root / "results" / "results.draft"
        draft.write_text(json.dumps(content), encoding="utf-8")
        draft.replace(draft.with_suffix(".json"))


def unfinished(submission: Submission, exercise_ids: list[str]) -> Report:
    """The report as it stands if time runs out before any check ends."""
    ledger, late = Ledger(submission), say("gradescope.out_of_time")
    exercises = [ledger.result(exercise, "failed", late) for exercise in chosen(exercise_ids)]
    return Report(exercises, list(submission.notes))


def unprivileged_user() -> int | None:
    """An arbitrary one, since containers on one host may share each user's count of processes."""
    return 20_000 + secrets.randbelow(40_000) if os.geteuid() == 0 else None


if __name__ == "__main__":
    sys.exit(Run(Path(sys.argv[1]), float(sys.argv[2])).grade())
