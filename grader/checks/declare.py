"""How a check is declared: a pytest test that also has an id, points and prerequisites."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from grader.checks.limit import Limit
from grader.exercise import Exercise
from grader.messages import Message, say

if TYPE_CHECKING:
    from grader.checks.learner import Learner
    from grader.checks.trials import Outcome

# Trains the learner's model on the data of one seed, and measures it.
Trial = Callable[["Learner", int], "Outcome"]


@dataclass(frozen=True)
class Check:
    id: str
    points: int
    of: str  # the name, in the learner's code, that is checked
    # Checks that must pass first. One of another function counts only if `of` uses that function.
    needs: tuple[str, ...] = ()
    trial: Trial | None = None  # checks with the same trial share its trainings
    limit: Limit | None = None

    def __call__(self, test: Callable[..., None]) -> Callable[..., None]:
        vars(test)["check"] = self
        return test

    def title(self, exercise: Exercise) -> Message:
        return say("checks.conclusion" if self.id == "conclusion" else f"{exercise.id}.{self.id}")


def check_of(test: Any) -> Check:
    return test.check


def checks_of(exercise: Exercise) -> dict[str, Check]:
    """An exercise's checks by id, in the order in which they are written."""
    members = vars(importlib.import_module(exercise.module))
    found = [check_of(test) for name, test in members.items() if name.startswith("test_")]
    return {check.id: check for check in found}
