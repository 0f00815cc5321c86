"""Keeps each result under all that can change it, so that no answer trains twice."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from grader.checks.places import Spot
from grader.checks.versions import digest, version_of
from grader.course import Exercise
from grader.results import CheckResult, as_json
from grader.submission import Answer


class Store(Protocol):
    """Plain JSON by key. A `dict` is one, and so is a learner's `Cache`."""

    def get(self, key: str, /) -> Any: ...

    def __setitem__(self, key: str, value: Any, /) -> None: ...


@dataclass
class Stored:
    """Results by check id: one entry for an exercise's functions, and one for its conclusion.

    The functions' checks share a worker, where one could spoil another. So their code is one key.
    """

    store: Store
    conditions: Any  # the seed and the limits
    entries: dict[str, dict[str, Any]] = field(default_factory=dict)  # those of this grading

    def key(self, exercise: Exercise, answer: Answer, name: str) -> str:
        names = exercise.functions if name in exercise.functions else [name]
        code = [
            (each, [statement.source for statement in program.statements], program.helpers)
            for each in names
            if (program := answer.programs.get(each))
        ]
        return digest(exercise.id, version_of(exercise), self.conditions, code)

    def entry(self, key: str) -> dict[str, Any]:
        if key not in self.entries:
            found = self.store.get(key)
            self.entries[key] = found if isinstance(found, dict) else {}
        return self.entries[key]

    def recall(self, key: str, check_id: str) -> tuple[CheckResult, Spot | None] | None:
        with suppress(LookupError, TypeError, ValueError, AttributeError):  # absent or damaged
            result, spot = self.entry(key)[check_id]
            return CheckResult.from_json(result), spot and tuple(spot)
        return None

    def keep(self, key: str, result: CheckResult, spot: Spot | None) -> None:
        if result.status in ("passed", "failed") and result.lasting:
            self.entry(key)[result.id] = [as_json(result), spot]
            self.store[key] = self.entry(key)
