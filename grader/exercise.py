"""What an exercise is. Each `checks/test_*.py` module declares one."""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cache

from grader import checks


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
