"""How a check is declared: a pytest test that also has an id, points and prerequisites."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from grader.checks.learner import Learner
from grader.checks.limit import Limit
from grader.checks.outcome import Outcome
from grader.course import Exercise, slip
from grader.messages import DEFAULT_LANGUAGE, Message, Unusable, entry, say
from grader.results import CheckResult, Status

# Trains the learner's model on the data of one seed, and measures it.
Trial = Callable[[Learner, int], Outcome]


@dataclass(frozen=True)
class Check:
    id: str
    points: int
    of: str  # the name, in the learner's code, that is checked
    # Checks that must pass first. One of another function counts only if `of` uses that function.
    needs: Sequence[str] = ()
    trial: Trial | None = None  # checks with the same trial share its trainings
    limit: Limit | None = None
    after: Sequence[str] = ()  # trainings, of which one must have run, however well it did

    def __call__(self, test: Callable[..., None]) -> Callable[..., None]:
        vars(test)["check"] = self
        return test

    @property
    def stage(self) -> int:
        """Quick checks come first, then trainings, then what waits for those."""
        return 2 if self.after else 1 if self.trial else 0

    def title(self, exercise: Exercise) -> Message:
        return say("checks.conclusion" if self.id == "conclusion" else f"{exercise.id}.{self.id}")

    def result(self, exercise: Exercise, status: Status, fact: Message, **more: Any) -> CheckResult:
        return CheckResult(self.id, self.title(exercise), status, self.points, fact, **more)


def module_of(exercise: Exercise) -> ModuleType:
    file = exercise.folder / "checks.py"
    if not file.exists():
        raise Unusable(say("course.no_checks", file=str(file)))
    try:
        return importlib.import_module(exercise.module)
    except Exception as error:
        raise Unusable(slip(error, exercise.course.folder, file)) from None


@cache
def checks_of(exercise: Exercise) -> dict[str, Check]:
    """An exercise's checks by id, as they are written. An author's slip raises `Unusable`."""
    file = str(exercise.folder / "checks.py")
    checks: dict[str, Check] = {}
    for name, test in vars(module_of(exercise)).items():
        check = getattr(test, "__dict__", {}).get("check") if callable(test) else None
        if isinstance(check, Check) != (name.startswith("test_") and callable(test)):
            raise Unusable(say("course.not_a_check", file=file, name=name))
        if isinstance(check, Check):
            if fault := _fault_in(check, exercise, checks):
                raise Unusable(say(f"course.{fault}", file=file, id=check.id, name=check.of))
            checks[check.id] = check
            for message in _messages_needed(check, exercise):
                entry(message.key, DEFAULT_LANGUAGE)
    if not checks:
        raise Unusable(say("course.no_checks", file=file))
    return checks


def _fault_in(check: Check, exercise: Exercise, above: dict[str, Check]) -> str | None:
    awaited = [above.get(name) for name in (*check.needs, *check.after)]
    faults = {
        "same_id": check.id in above,
        "unknown_name": check.of not in exercise.names,
        "bad_points": type(check.points) is not int or check.points < 0,
        "unknown_need": any(not other or other.stage > check.stage for other in awaited),
        "limit_without_trial": check.limit and not check.trial,
    }
    return next((name for name, applies in faults.items() if applies), None)


def _messages_needed(check: Check, exercise: Exercise) -> list[Message]:
    names = check.limit.names(exercise.id) if check.limit else ()
    return [say(f"{exercise.id}.title"), check.title(exercise), *filter(None, names)]
