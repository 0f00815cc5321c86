"""Traces one file, and the helper modules that it imports, to find the steps behind each name."""

from grader.intake.limits import Budget
from grader.intake.parsing import Source
from grader.intake.slicing import library
from grader.intake.slicing.bindings import Bindings
from grader.intake.slicing.calls import Calls
from grader.intake.slicing.expressions import Expressions
from grader.intake.slicing.imports import Finder, Imports
from grader.intake.slicing.memory import Memory
from grader.intake.slicing.model import Module, Scope, Step
from grader.intake.slicing.reach import steps_before
from grader.intake.slicing.statements import Statements


class Tracer:
    def __init__(self, source: Source, find: Finder, terms: library.Terms, budget: Budget) -> None:
        self.file, self.graded = source.name, terms.graded
        # Python is recursive in three places, where a part has to call on one that is made later.
        memory = Memory(source.name, budget, lambda *alias: self.imports.imported(*alias))
        bindings = Bindings(memory, terms.graded)
        calls = Calls(memory, terms, lambda *body: self.statements.run_body(*body))
        imports = Imports(memory, bindings, terms, find, lambda s: self.statements.run_module(s))
        expressions = Expressions(memory, calls, bindings)
        self.statements: Statements = Statements(memory, bindings, calls, expressions, imports)
        self.imports: Imports = imports
        self.memory = memory
        self.main = Scope(Module(source, ""))
        self._positions = {statement: n for n, statement in enumerate(source.statements)}
        self._done = 0

    def run(self, until: int | None = None) -> None:
        """Goes on through the file's top-level statements, to its end or up to a position."""
        for statement in self.main.module.source.statements[self._done : until]:
            self.statements.run_top_level(statement, self.main)
            self._done += 1

    def position(self, step: Step) -> int:
        """Of the top-level statement that holds a step; -1 if that is not in this file."""
        return self._positions.get(step.statement, -1) if step.statement else -1

    def is_attempted(self, name: str) -> bool:
        return name in self.main.names and not self.main.names[name].blank

    def lender(self, name: str) -> str | None:
        """The helper file whose definition of a name this file merely imports."""
        own = self.main.names[name]
        for scope in self.helper_scopes:
            if name in scope.names and scope.names[name].value == own.value:
                return scope.module.source.name
        return None

    @property
    def helper_scopes(self) -> list[Scope]:
        return [helper.scope for helper in self.imports.helpers.values() if helper and helper.scope]

    def steps_behind(self, name: str) -> set[Step]:
        """Every step that must run for a name to be, and to behave, as it does at this point."""
        self.memory.enter(Step())
        self.memory.use(self.memory.look_up(name, self.main), past_logs=False)
        if name in self.graded:
            self.memory.use(self.memory.library(library.DEFAULTS))
        return steps_before(self.memory.step, self.memory.spend)
