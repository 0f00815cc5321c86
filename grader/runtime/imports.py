"""The imports that an answer may use: the same on every machine, whatever else is installed."""

import builtins
import sys
from collections.abc import Callable, Collection
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

# Notebooks mention these, but they have nothing to do while an answer is graded.
INERT = ("google", "grader")


class Refused(ModuleNotFoundError):
    """An import that is not on the course's list."""


class Unavailable(BaseException):
    """A package on the course's list is not installed. That is no learner's fault."""


class Importer:
    """Imports the learner's own modules from memory, and refuses packages that are not allowed."""

    def __init__(self, run: Callable[[str, str, ModuleType], None]) -> None:
        self.run = run
        self.sources: dict[str, list[str]] = {}  # dotted name: [filename, source]
        self.packages: set[str] = set()
        self.allowed: Collection[str] = ()
        self.plain_import = builtins.__import__

    def offer(self, sources: dict[str, list[str]], allowed: Collection[str]) -> None:
        """Put these modules in place of the last program's."""
        earlier = self.sources.keys() | self.packages
        self.sources, self.allowed = sources, allowed
        self.packages = {n[:at] for n in sources for at, sign in enumerate(n) if sign == "."}
        for name in earlier | sources.keys() | self.packages:
            sys.modules.pop(name, None)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
            vars(builtins).update(__import__=self.guarded_import)

    def owns(self, name: str) -> bool:
        return name in self.sources or name in self.packages

    def guarded_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        package = name.partition(".")[0]
        caller = (globals or {}).get("__name__", "")
        by_learner = caller == "__main__" or self.owns(caller)
        if by_learner and level == 0 and not self.owns(package):
            if package in INERT:
                return MagicMock()
            if package not in self.allowed and package not in sys.stdlib_module_names:
                raise Refused(f"No module named {package!r}", name=package)
            if package in self.allowed and package not in sys.modules and not find_spec(package):
                raise Unavailable(f"No module named {package!r}")
        return self.plain_import(name, globals, locals, fromlist, level)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not self.owns(name):
            return None
        return ModuleSpec(name, self, is_package=name in self.packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        filename, source = self.sources.get(module.__name__, ["", ""])
        module.__file__ = filename
        self.run(filename, source, module)
