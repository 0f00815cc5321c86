"""Runs the trainings, several at a time, and gives bad luck a second chance."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any

from grader.checks.declare import Check
from grader.checks.failure import Failed, as_failure
from grader.checks.learner import Learner
from grader.checks.limit import NARROW
from grader.checks.outcome import Outcome
from grader.checks.seeds import derive
from grader.course import Exercise
from grader.messages import Message, say
from grader.submission import Program, Submission
from grader.worker import Worker, Workers


def train_once(
    exercise: Exercise, check: Check, program: Program, worker: Worker, seed: int, timeout: float
) -> Outcome:
    """Run a check's trial, and end the worker."""
    assert check.trial
    with worker:
        learner = Learner(exercise.course, check.of, program, worker, seed, timeout)
        try:
            learner.load()
            outcome = check.trial(learner, seed)
        except Exception as error:
            if not (failure := as_failure(error, exercise.course.folder)):
                raise
            failure.output, failure.curve = learner.finish(), learner.curve
            raise failure from None
        if not isinstance(outcome, Outcome):
            raise TypeError(f"the trial of {check.id!r} must return an Outcome")
        return replace(
            outcome,
            metrics={name: float(value) for name, value in outcome.metrics.items()},
            output=learner.finish(),
            curve=learner.curve,
            tips=[say(f"checks.tip_{habit}") for habit in learner.habits],
        )


class Trials:
    """Each training is a thread that waits on a worker."""

    def __init__(
        self, submission: Submission, workers: Workers, seed: int, timeout: float, jobs: int
    ) -> None:
        self.submission, self.workers, self.seed, self.timeout = submission, workers, seed, timeout
        # An exercise's quick checks pass one worker along, and on to its first training: a new one
        # costs a twentieth of a training, or seconds where there is no `fork`.
        self.idle: dict[str, Worker] = {}
        self.pool = ThreadPoolExecutor(jobs)
        self.started: dict[tuple[Any, ...], Future[Outcome]] = {}

    def start(self, exercise: Exercise, check: Check, attempt: int = 0) -> Future[Outcome]:
        key = exercise.id, check.of, check.trial, attempt
        if key not in self.started:
            worker = self.idle.pop(exercise.id, None)
            self.started[key] = self.pool.submit(self._run, exercise, check, attempt, worker)
        return self.started[key]

    def _run(
        self, exercise: Exercise, check: Check, attempt: int, worker: Worker | None
    ) -> Outcome:
        seed = derive(self.seed, f"{exercise.id}/attempt {attempt}")
        program = self.submission.answers[exercise.id].programs[check.of]
        worker = worker or self.workers.start()
        return train_once(exercise, check, program, worker, seed, self.timeout)

    def close(self) -> None:
        self.pool.shutdown(wait=False, cancel_futures=True)
        for worker in self.idle.values():
            worker.close()


class Training:
    """One check's view of its trial. `result` is what to report if the check raises nothing."""

    def __init__(self, trials: Trials, exercise: Exercise, check: Check) -> None:
        self.trials, self.exercise, self.check = trials, exercise, check
        self.result = check.result(exercise, "passed", say("checks.passed"))

    def must_succeed(self) -> Outcome:
        outcome = _outcome_of(self.trials.start(self.exercise, self.check))
        self._show(outcome)
        return outcome

    def must_meet_limit(self) -> None:
        limit = self.check.limit
        if not limit:
            raise TypeError(f"the check {self.check.id!r} has no limit")
        outcomes = [self.must_succeed()]
        if limit.deserves_retraining(limit.level(outcomes[0].metrics)):
            again = [self.trials.start(self.exercise, self.check, attempt) for attempt in (1, 2)]
            outcomes += map(_outcome_of, again)
        median = sorted(outcomes, key=lambda o: limit.level(o.metrics))[len(outcomes) // 2]
        level, scale = limit.level(median.metrics), limit.scale(median.metrics)
        self._show(median)

        value, needed = median.metrics[limit.metric], limit.requirement(scale, digits=3)
        metric, baseline = limit.names(self.exercise.id)
        fact = say("checks.measured", metric=metric, value=value, needed=needed)
        if baseline:
            fact = say("checks.with_baseline", fact=fact, baseline=baseline, value=scale)
        if len(outcomes) > 1:
            fact = say("checks.retrained", fact=fact)
        narrow = len(outcomes) > 1 or limit.is_within(NARROW, level)
        self.result = replace(
            self.result,
            fact=fact,
            value=value,
            threshold=limit.nearest_bound(level) * scale,
            baseline=scale if baseline else None,
            baseline_name=baseline,
            tips=[*median.tips, *[say("checks.tip_narrow")] * narrow],
        )
        if not limit.holds(level):
            raise Failed(fact, median.advice or _general_advice(median))

    def _show(self, seen: Outcome) -> None:
        self.result = replace(
            self.result,
            plot=seen.plot,
            output=seen.output,
            curve=seen.curve,
            trained=bool(seen.trained),
            tips=seen.tips,
        )


def _outcome_of(future: Future[Outcome]) -> Outcome:
    # A wait without end can sleep through an interrupt, and on Windows always does.
    while not wait([future], timeout=0.25).done:
        pass
    return future.result()


def _general_advice(outcome: Outcome) -> Message | None:
    return say("checks.train_better") if outcome.curve else None
