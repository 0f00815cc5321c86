"""Keeps each result under all that can change it, so that no answer trains twice."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from grader.checks.places import Spot
from grader.checks.versions import digest, version_of
from grader.course import Exercise
from grader.results import CheckResult, as_json
from grader.submission import Program


class Store(Protocol):
    """Plain JSON by key. A `dict` is one, and so is a learner's `Cache`."""

    def get(self, key: str, /) -> Any: ...

    def __setitem__(self, key: str, value: Any, /) -> None: ...


@dataclass
class Stored:
    """One entry for each graded name, holding the results of its checks by id."""

    store: Store
    conditions: Any  # the seed and the limits
    entries: dict[str, dict[str, Any]] = field(default_factory=dict)  # those of this grading

    def has_seen(self, exercise: Exercise, name: str, program: Program) -> bool:
        return self.store.get(self._key(exercise, name, program)) is not None

    def recall(
        self, exercise: Exercise, name: str, program: Program, check_id: str
    ) -> tuple[CheckResult, Spot | None] | None:
        with suppress(LookupError, TypeError, ValueError, AttributeError):  # absent or damaged
            result, spot = self._entry(exercise, name, program)[check_id]
            return CheckResult.from_json(result), spot and tuple(spot)
        return None

    def keep(
        self,
        exercise: Exercise,
        name: str,
        program: Program,
        result: CheckResult,
        spot: Spot | None = None,
    ) -> None:
        entry = self._entry(exercise, name, program)
        # What is not kept still leaves an entry: a blocked answer needs no PyTorch next time.
        if result.status in ("passed", "failed") and result.lasting:
            entry[result.id] = [as_json(result), spot]
        self.store[self._key(exercise, name, program)] = entry

    def _entry(self, exercise: Exercise, name: str, program: Program) -> dict[str, Any]:
        key = self._key(exercise, name, program)
        if key not in self.entries:
            found = self.store.get(key)
            self.entries[key] = found if isinstance(found, dict) else {}
        return self.entries[key]

    def _key(self, exercise: Exercise, name: str, program: Program) -> str:
        code = [statement.source for statement in program.statements], program.helpers
        return digest(exercise.id, version_of(exercise), self.conditions, name, code)
