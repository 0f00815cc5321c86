"""Runs the statements that define one answer."""

import __future__

import ast
import builtins
import pickle
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any
from unittest.mock import MagicMock

from grader.learner.imports import INERT, Refused, is_allowed


def define(name: str, program: dict[str, Any], errors: list[BaseException]) -> Any:
    """What `name` stands for once the program has run.

    As in a notebook, a statement that raises does not stop the next: its error joins `errors`.
    """
    importer.offer(program["helpers"])
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = "answers.py"
    if program["pickled"]:
        return pickle.loads(program["pickled"])
    for filename, line, source in program["statements"]:
        try:
            exec(_compile(source, filename, line), vars(main))
        except (Exception, SystemExit) as error:
            errors.append(error)
    if name not in vars(main):
        raise errors[-1] if errors else NameError(f"name {name!r} is not defined")
    return vars(main)[name]


def _compile(source: str, filename: str, line: int = 1) -> CodeType:
    tree = ast.increment_lineno(ast.parse(source, filename), line - 1)
    # Annotations are never evaluated, so a name that only they use need not exist.
    return compile(tree, filename, "exec", __future__.annotations.compiler_flag)


class Importer:
    """Imports the learner's own modules from memory, and refuses packages that are not allowed."""

    def __init__(self) -> None:
        self.sources: dict[str, list[str]] = {}  # dotted name: [filename, source]
        self.packages: set[str] = set()
        self.plain_import = builtins.__import__

    def offer(self, sources: dict[str, list[str]]) -> None:
        """Put these modules in place of the last program's."""
        earlier = self.sources.keys() | self.packages
        self.sources = sources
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
            if not is_allowed(name):
                raise Refused(f"No module named {package!r}", name=package)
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
        exec(_compile(source, filename), vars(module))


importer = Importer()
