"""Grades one submission: from stored results where it can, and under pytest where it must."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from grader.checks.stored import Store, Stored
from grader.course import Exercise, chosen, exercises, preload_for
from grader.defaults import TIMEOUT
from grader.results import ExerciseResult, Progress, Report
from grader.submission import Answer, Submission
from grader.worker import Workers

# These would print, write files, change the calling process, or only take time to load.
UNWANTED_PLUGINS = (
    "terminal cacheprovider stepwise capture logging warnings faulthandler unraisableexception "
    "threadexception assertion tmpdir legacypath doctest junitxml pastebin unittest "
    "debugging monkeypatch recwarn setuponly setupplan subtests"
)


def grade(
    submission: Submission,
    workers: Workers,
    *,
    exercise_ids: Sequence[str] | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    jobs: int = 1,
    store: Store | None = None,
    on_event: Callable[[Progress], None] | None = None,
) -> Report:
    """Grade the exercises named, or else the default ones and any other that is attempted.

    `jobs` trainings run at a time. Results are taken from `store` and added to it. Like
    `pytest.main`, this is not for two threads at once.
    """
    stored = Stored({} if store is None else store, conditions(workers, seed, timeout))
    run = Run(workers, seed, timeout, jobs, stored, on_event)
    _, results = run.best_of(submission, counted(submission, exercise_ids))
    all_pass = all(result.status == "passed" for result in results)  # nothing unread could add
    return Report(results, list(submission.notes), [] if all_pass else list(submission.doubts))


def counted(submission: Submission, ids: Sequence[str] | None) -> list[Exercise]:
    attempted = [name for name in exercises() if name in submission.answers]
    return chosen(ids or [*(exercise.id for exercise in chosen(None)), *attempted])


def conditions(workers: Workers, seed: int, timeout: float) -> Any:
    return str(seed), float(timeout), workers.conditions


@dataclass
class Run:
    workers: Workers
    seed: int
    timeout: float
    jobs: int
    stored: Stored
    on_event: Callable[[Progress], None] | None = None

    def best_of(
        self, submission: Submission, wanted: list[Exercise]
    ) -> tuple[Submission, list[ExerciseResult]]:
        """An answer that fails is tried as it stood earlier too. Returns those that count."""
        answers, results = dict(submission.answers), self.results(submission, wanted)
        earlier = {
            name: before
            for name, result in results.items()
            if result.status == "failed" and (before := answers[name].earlier)
        }
        retried = [exercise for exercise in wanted if exercise.id in earlier]
        for name, result in self.results(Submission(earlier), retried).items():
            if result.score is None or result.score > (results[name].score or 0):
                answers[name], results[name] = earlier[name], result
            else:  # the notes say what changed, which may well be why it fails
                answers[name] = replace(answers[name], notes=earlier[name].notes)
                results[name] = replace(results[name], notes=result.notes)
        return replace(submission, answers=answers), list(results.values())

    def results(self, submission: Submission, wanted: list[Exercise]) -> dict[str, ExerciseResult]:
        # PyTorch is the longest wait, so it starts to load before NumPy and pytest do.
        attempted = [exercise for exercise in wanted if exercise.id in submission.answers]
        self.workers.preload |= preload_for(attempted)
        if any(self._is_new(exercise, submission.answers[exercise.id]) for exercise in attempted):
            self.workers.warm_up()
        from grader.checks.ledger import Ledger

        ledger = Ledger(submission, self.stored)
        if unsettled := [exercise for exercise in wanted if not ledger.settle(exercise)]:
            from grader.checks.plugin import Plugin
            from grader.checks.trials import Trials

            trials = Trials(submission, self.workers, self.seed, self.timeout, self.jobs)
            _run_pytest(Plugin(unsettled, ledger, trials, self.on_event))
        return {exercise.id: ledger.result(exercise) for exercise in wanted}

    def _is_new(self, exercise: Exercise, answer: Answer) -> bool:
        return any(
            name in exercise.functions
            and not program.problem
            and not self.stored.entry(self.stored.key(exercise, answer, name))
            for name, program in answer.programs.items()
        )


def _run_pytest(plugin: object) -> None:
    import pytest

    from grader.checks.plugin import SUITE

    options = [
        *(f"-pno:{name}" for name in UNWANTED_PLUGINS.split()),
        *("--noconftest", "--disable-plugin-autoload", "--import-mode=importlib"),
        *("-c", str(SUITE), f"--confcutdir={SUITE.parent}", str(SUITE)),
    ]
    with _without_pytest_settings():
        if pytest.main(options, plugins=[plugin]) == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt


@contextmanager
def _without_pytest_settings() -> Iterator[None]:
    settings = {name: os.environ.pop(name) for name in list(os.environ) if name[:7] == "PYTEST_"}
    try:
        yield
    finally:
        os.environ.update(settings)
