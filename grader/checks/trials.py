"""Runs the trainings, several at a time, and gives bad luck a second chance."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

from grader.checks.data import derive
from grader.checks.declare import Check
from grader.checks.failure import Failed
from grader.checks.learner import Learner
from grader.exercise import Exercise
from grader.messages import Message, say
from grader.results import Plot
from grader.submission import Program, Submission
from grader.worker import Worker, Workers


@dataclass(frozen=True)
class Outcome:
    """What one training measured."""

    metrics: dict[str, float] = field(default_factory=dict)  # the model's, and the baselines'
    advice: Message | None = None  # the likely cause, should a threshold be missed
    plot: Plot | None = None
    output: str = ""


def train_once(
    check: Check, program: Program, worker: Worker, seed: int, timeout: float
) -> Outcome:
    """Run a check's trial, and end the worker."""
    assert check.trial
    with worker:
        learner = Learner(check.of, program, worker, seed, timeout)
        try:
            learner.load(function=True)
            return replace(check.trial(learner, seed), output=learner.finish())
        except Failed as failure:
            failure.output = learner.finish()
            raise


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
        self.started: dict[tuple[Any, int], Future[Outcome]] = {}

    def start(self, exercise: Exercise, check: Check, attempt: int = 0) -> Future[Outcome]:
        key = check.trial, attempt
        if key not in self.started:
            worker = self.idle.pop(exercise.id, None)
            self.started[key] = self.pool.submit(self._run, exercise, check, attempt, worker)
        return self.started[key]

    def _run(
        self, exercise: Exercise, check: Check, attempt: int, worker: Worker | None
    ) -> Outcome:
        seed = derive(self.seed, f"{exercise.id}/attempt {attempt}")
        program = self.submission.answers[exercise.id].programs[check.of]
        return train_once(check, program, worker or self.workers.start(), seed, self.timeout)

    def close(self) -> None:
        self.pool.shutdown(wait=False, cancel_futures=True)
        for worker in self.idle.values():
            worker.close()


class Training:
    """One check's view of its trial. `found` gathers the fields of its result."""

    def __init__(self, trials: Trials, exercise: Exercise, check: Check, found: dict[str, Any]):
        self.trials, self.exercise, self.check, self.found = trials, exercise, check, found

    def must_succeed(self) -> Outcome:
        return self.trials.start(self.exercise, self.check).result()

    def must_meet_limit(self) -> None:
        limit = self.check.limit
        assert limit
        outcomes = [self.must_succeed()]
        if limit.deserves_retraining(limit.level(outcomes[0].metrics)):
            again = [self.trials.start(self.exercise, self.check, attempt) for attempt in (1, 2)]
            outcomes += [future.result() for future in again]
        median = sorted(outcomes, key=lambda o: limit.level(o.metrics))[len(outcomes) // 2]
        level, scale = limit.level(median.metrics), limit.scale(median.metrics)

        value, area = median.metrics[limit.metric], self.exercise.id
        fact = say(
            "checks.measured",
            metric=say(f"{area}.metric_{limit.metric}"),
            value=value,
            needed=limit.requirement(scale, digits=3),
        )
        if limit.per:
            baseline = say(f"{area}.baseline_{limit.per}")
            fact = say("checks.with_baseline", fact=fact, baseline=baseline, value=scale)
            self.found.update(baseline=scale, baseline_name=baseline)
        if len(outcomes) > 1:
            fact = say("checks.retrained", fact=fact)
        self.found.update(
            fact=fact,
            value=value,
            threshold=limit.nearest_bound(level) * scale,
            plot=median.plot,
            output=median.output,
        )
        if not limit.holds(level):
            raise Failed(fact, median.advice or say("checks.train_better"))
