"""The pytest plugin that grades one submission: it orders, blocks and records the checks."""

import re
from collections.abc import Callable, Generator
from typing import Any

import numpy as np
import pytest

from grader.checks.data import random_for
from grader.checks.declare import Check, check_of, checks_of
from grader.checks.failure import Failed
from grader.checks.learner import Learner
from grader.checks.trials import Training, Trials
from grader.exercise import Exercise
from grader.messages import say
from grader.results import CheckResult, ExerciseResult, Progress, Status
from grader.submission import Program, Submission
from grader.worker import Workers


class Grading:
    def __init__(
        self,
        submission: Submission,
        workers: Workers,
        seed: int,
        timeout: float,
        jobs: int,
        on_event: Callable[[Progress], None] | None = None,
    ) -> None:
        self.submission, self.workers = submission, workers
        self.root_seed, self.timeout = seed, timeout
        self.on_event = on_event or (lambda progress: None)
        self.trials = Trials(submission, workers, seed, timeout, jobs)
        self.planned: list[tuple[Exercise, Check]] = []
        self.results: dict[tuple[str, str], CheckResult] = {}
        self.found: dict[str, Any] = {}  # fields of the running check's result

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items.sort(key=lambda item: (bool(declared(item)[1].trial), declared(item)[0].number))
        self.planned = [declared(item) for item in items]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        exercise, check = declared(item)
        self.found = {}
        if self.not_run(exercise, check):
            pytest.skip()
        if check.trial:
            # The quick checks are over: set going every training that they did not block.
            for pair in self.planned:
                if pair[1].trial and not self.not_run(*pair):
                    self.trials.start(*pair)
            self.announce(exercise, check, None)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        exercise, check = declared(item)
        error = call.excinfo.value if call.excinfo else None
        if error or call.when == "call":
            result = self.not_run(exercise, check) or self.conclude(exercise, check, error)
            self.results[exercise.id, check.id] = result
            self.announce(exercise, check, result)
        if isinstance(error, Failed):
            # Formatting a traceback is slow, and ours would tell the learner nothing.
            call.excinfo = pytest.ExceptionInfo.from_exception(_without_traceback())
        return (yield)

    def pytest_sessionfinish(self) -> None:
        self.trials.close()

    @pytest.fixture
    def seed(self) -> int:
        return self.root_seed

    @pytest.fixture
    def random(self) -> np.random.Generator:
        return random_for(self.root_seed)

    @pytest.fixture
    def learner(self, request: pytest.FixtureRequest) -> Learner:
        exercise, check = declared(request.node)
        program = self.submission.answers[exercise.id].programs[check.of]
        worker = self.trials.idle.pop(exercise.id, None) or self.workers.start()
        learner = Learner(check.of, program, worker, self.root_seed, self.timeout)
        self.found["learner"] = learner
        learner.load(function=check.of in exercise.functions)
        return learner

    @pytest.fixture
    def training(self, request: pytest.FixtureRequest) -> Training:
        return Training(self.trials, *declared(request.node), self.found)

    def not_run(self, exercise: Exercise, check: Check) -> CheckResult | None:
        """The result of a check that has no answer to try, or that another check blocks."""
        if absent := not_attempted(self.submission, exercise, check):
            return absent
        program = self.submission.answers[exercise.id].programs[check.of]
        for needed in map(checks_of(exercise).__getitem__, check.needs):
            earlier = self.results.get((exercise.id, needed.id))
            relies = needed.of == check.of or uses(program, needed.of)
            if earlier and earlier.status != "passed" and relies:
                status: Status = "error" if earlier.status == "error" else "blocked"
                return result_of(exercise, check, status, say("checks.blocked", by=earlier.title))
        return None

    def conclude(
        self, exercise: Exercise, check: Check, error: BaseException | None
    ) -> CheckResult:
        found: dict[str, Any] = {"fact": say("checks.passed"), "output": ""} | self.found
        learner = found.pop("learner", None)
        if learner and (error or learner.printed):
            found["output"] = learner.finish()
        elif learner:
            self.trials.idle[exercise.id] = learner.worker
        if error is None:
            return result_of(exercise, check, "passed", **found)
        if isinstance(error, Failed):
            found.update(fact=error.fact, advice=error.advice, place=error.place)
            found["output"] = found["output"] or error.output
            return result_of(exercise, check, "failed", **found)
        return result_of(exercise, check, "error", say("checks.our_fault", detail=repr(error)))

    def announce(self, exercise: Exercise, check: Check, result: CheckResult | None) -> None:
        done, total = len(self.results), len(self.planned)
        self.on_event(Progress(exercise.id, check.title(exercise), result, done, total))

    def result(self, exercise: Exercise) -> ExerciseResult:
        """A check that never reported is the grader's fault, not a pass and not a zero."""
        checks = [
            self.results.get((exercise.id, check.id))
            or self.not_run(exercise, check)
            or result_of(exercise, check, "error", say("checks.never_ran"))
            for check in checks_of(exercise).values()
        ]
        answer = self.submission.answers.get(exercise.id)
        return ExerciseResult(exercise.id, checks, list(answer.notes) if answer else [])


def declared(item: Any) -> tuple[Exercise, Check]:
    return item.module.EXERCISE, check_of(item.function)


def result_of(
    exercise: Exercise, check: Check, status: Status, fact: Any, **details: Any
) -> CheckResult:
    return CheckResult(check.id, check.title(exercise), status, check.points, fact, **details)


def not_attempted(submission: Submission, exercise: Exercise, check: Check) -> CheckResult | None:
    """The result of a check that has no answer to try."""
    answer = submission.answers.get(exercise.id)
    if answer and check.of in answer.programs:
        return None
    return result_of(exercise, check, "not_attempted", say("checks.absent", name=check.of))


def uses(program: Program, name: str) -> bool:
    sources = [statement.source for statement in program.statements] + [*program.helpers.values()]
    return name.encode() in program.pickled or any(re.search(rf"\b{name}\b", s) for s in sources)


def _without_traceback() -> BaseException:
    try:
        pytest.fail(pytrace=False)
    except pytest.fail.Exception as failure:
        return failure
