"""What an exercise is. Each `checks/test_*.py` module declares one."""

import importlib
import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from grader import checks
from grader.messages import Unusable, say


@dataclass(frozen=True)
class Exercise:
    id: str
    number: int
    functions: tuple[str, ...]
    conclusion: str

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that a learner defines."""
        return (*self.functions, self.conclusion)

    @property
    def module(self) -> str:
        return f"{checks.__name__}.test_{self.id.replace('-', '_')}"


@cache
def exercises() -> dict[str, Exercise]:
    """All the exercises by id, in the order of the course."""
    found = [
        importlib.import_module(f"{checks.__name__}.{module.name}").EXERCISE
        for module in pkgutil.iter_modules(checks.__path__)
        if module.name.startswith("test_")
    ]
    return {exercise.id: exercise for exercise in sorted(found, key=lambda e: e.number)}


def chosen(ids: Sequence[str] | None) -> list[Exercise]:
    """The exercises named, in the order of the course; all of them when none is named."""
    known = exercises()
    wanted = {name.strip().lower().replace("_", "-") for name in ids or known}
    if unknown := sorted(wanted - known.keys()):
        raise Unusable(say("cli.unknown_exercise", id=unknown[0], known=", ".join(known)))
    return [exercise for exercise in known.values() if exercise.id in wanted]
