"""The pytest plugin that grades one submission: it collects, orders and records the checks."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from grader.checks.conclusion import Conclusion, written_out
from grader.checks.declare import Check, module_of
from grader.checks.failure import Failed, as_failure
from grader.checks.learner import Learner
from grader.checks.ledger import Ledger
from grader.checks.seeds import random_for
from grader.checks.trials import Training, Trials
from grader.course import Exercise, slip
from grader.messages import DEFAULT_LANGUAGE, Unusable, say
from grader.results import CheckResult, Progress
from grader.worker import WorkerFault

SUITE = Path(__file__).with_name("pytest.ini")
EXERCISE = pytest.StashKey[Exercise]()


class Suite(pytest.File):
    """The exercises' checks, wherever their packages are installed."""

    exercises: list[Exercise]

    def collect(self) -> Iterator[pytest.Module]:
        for exercise in self.exercises:
            path = exercise.folder / "checks.py"
            node = pytest.Module.from_parent(self, path=path, name=exercise.id, nodeid=exercise.id)
            node.obj, node.stash[EXERCISE] = module_of(exercise), exercise
            yield node


class Plugin:
    def __init__(
        self,
        exercises: list[Exercise],
        ledger: Ledger,
        trials: Trials,
        on_event: Callable[[Progress], None] | None = None,
    ) -> None:
        self.exercises, self.ledger, self.trials = exercises, ledger, trials
        self.on_event = on_event or (lambda progress: None)
        self.planned: list[tuple[Exercise, Check]] = []
        self.done = 0
        # Of the check that is running:
        self.known: CheckResult | None = None
        self.lent: Learner | None = None
        self.trained: Training | None = None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Suite | None:
        if file_path != SUITE:
            return None
        suite = Suite.from_parent(parent, path=file_path)
        suite.exercises = self.exercises
        return suite

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if item.parent and EXERCISE in item.parent.stash]
        items.sort(key=lambda item: declared(item)[1].stage)
        self.planned = [declared(item) for item in items]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        exercise, check = declared(item)
        self.known, self.lent, self.trained = self.ledger.known(exercise, check), None, None
        if self.known:
            pytest.skip()
        if check.trial:
            # The quick checks are over: set going every training that they did not block.
            for pair in self.planned[self.done :]:
                if pair[1].trial and not self.ledger.known(*pair):
                    self.trials.start(*pair)
            self.announce(exercise, check, None)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        exercise, check = declared(item)
        error = call.excinfo.value if call.excinfo else None
        failure = as_failure(error, exercise.course.folder) if error else None
        if self.known and call.when == "setup":
            self.done += 1
            self.ledger.results[exercise.id, check.id] = self.known
        elif call.when == "call" or error and call.when == "setup":
            self.done += 1
            result = self.conclude(exercise, check, failure or error)
            result = self.ledger.record(exercise, check, result, failure.spot if failure else None)
            self.announce(exercise, check, result)
        if failure:
            # Formatting a traceback is slow, and ours would tell the learner nothing.
            call.excinfo = pytest.ExceptionInfo.from_exception(_without_traceback())
        return (yield)

    def pytest_sessionfinish(self) -> None:
        self.trials.close()

    @pytest.fixture
    def seed(self) -> int:
        return self.trials.seed

    @pytest.fixture
    def random(self) -> np.random.Generator:
        return random_for(self.trials.seed)

    @pytest.fixture
    def learner(self, request: pytest.FixtureRequest) -> Learner:
        (exercise, check), trials = declared(request.node), self.trials
        program = trials.submission.answers[exercise.id].programs[check.of]
        worker = trials.idle.pop(exercise.id, None) or trials.workers.start()
        self.lent = Learner(exercise.course, check.of, program, worker, trials.seed, trials.timeout)
        self.lent.load(function=check.of in exercise.functions)
        return self.lent

    @pytest.fixture
    def training(self, request: pytest.FixtureRequest) -> Training:
        self.trained = Training(self.trials, *declared(request.node))
        return self.trained

    @pytest.fixture
    def conclusion(self, request: pytest.FixtureRequest) -> Conclusion:
        exercise, check = declared(request.node)
        text = written_out(self.trials.submission.answers[exercise.id].programs[check.of])
        return Conclusion(exercise, text or request.getfixturevalue("learner").value["text"])

    def conclude(
        self, exercise: Exercise, check: Check, error: BaseException | None
    ) -> CheckResult:
        passed = check.result(exercise, "passed", say("checks.passed"))
        result = self.trained.result if self.trained else passed
        if self.lent and (error or self.lent.printed):
            result = replace(result, output=self.lent.finish())
        elif self.lent:
            self.trials.idle[exercise.id] = self.lent.worker
        if isinstance(error, Failed):
            result = replace(
                result,
                status="failed",
                fact=error.fact,
                advice=error.advice,
                output=error.output or result.output,
                curve=error.curve or result.curve,
                trained=result.trained or bool(error.curve),
                tips=[],
                lasting=error.lasting,
            )
        elif error:
            return _our_fault(exercise, check, error)
        try:
            result.message(DEFAULT_LANGUAGE)
        except Exception as wordless:  # its author gave a message no text, or too few values
            return _our_fault(exercise, check, wordless)
        return result

    def announce(self, exercise: Exercise, check: Check, result: CheckResult | None) -> None:
        title = check.title(exercise)
        self.on_event(Progress(exercise.id, title, result, self.done, len(self.planned)))


def declared(item: Any) -> tuple[Exercise, Check]:
    return item.parent.stash[EXERCISE], item.function.check


def _our_fault(exercise: Exercise, check: Check, error: BaseException) -> CheckResult:
    if isinstance(error, Unusable | WorkerFault):
        detail = error.message
    else:
        detail = slip(error, exercise.course.folder, exercise.folder / "checks.py")
    return check.result(exercise, "error", say("checks.our_fault", detail=detail))


def _without_traceback() -> BaseException:
    try:
        pytest.fail(pytrace=False)
    except pytest.fail.Exception as failure:
        return failure
