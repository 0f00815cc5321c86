"""Gives names their values. A graded function is never replaced by a mere result."""

import ast
from collections.abc import Collection
from dataclasses import dataclass, replace

from grader.intake.parsing import Broken
from grader.intake.slicing.memory import Memory
from grader.intake.slicing.model import (
    NOTHING,
    Binding,
    Kind,
    Scope,
    Step,
    Thing,
    Value,
    of_kind,
)


@dataclass
class Bindings:
    memory: Memory
    graded: Collection[str]

    def bind(self, name: str, binding: Binding, scope: Scope, node: ast.AST | None) -> None:
        self.memory.spend(len(binding.value))
        if name in scope.declared and scope.parent:
            scope = scope.parent.owner(name)
            if self.memory.in_answer and scope.parent is None:
                binding = Binding(Step(guesses={self.memory.step}), NOTHING)
            binding = binding.either(scope.names.get(name))
        before = scope.names.get(name)
        if scope.parent is None and name in self.graded:
            if self._is_callable(binding.value, node, before):
                for thing in binding.value:
                    thing.answer = "" if thing.kind is Kind.LIBRARY else name
            elif before and self._is_callable(before.value, None, None) and node:
                scope.module.ignored[node] = self.memory.step.statement
                return
            else:
                binding = replace(binding, blank=True)
        self._set(name, binding, scope, self.memory.step)

    def _set(self, name: str, binding: Binding, scope: Scope, step: Step) -> None:
        scope.names[name] = binding
        if scope.parent is None:
            scope.module.bound.setdefault(name, []).append(step)

    def _is_callable(self, value: Value, node: ast.AST | None, before: Binding | None) -> bool:
        if of_kind(value, Kind.LIBRARY):
            # Something of a library may as well be `np.nan`, or a package of the same name.
            assigned = isinstance(node, ast.Name) and before is not None and not before.blank
            return not assigned and all("." in t.path for t in of_kind(value, Kind.LIBRARY))
        return any(
            thing.kind in (Kind.FUNCTION, Kind.CLASS)
            or self.memory.inherited(thing.classes, "__call__")
            or self.memory.inherited(thing.classes, "forward")
            for thing in value
        )

    def bind_broken(self, broken: Broken, scope: Scope) -> None:
        step = Step(statement=broken, module=scope.module)
        for name in broken.definitions:
            self._set(name, Binding(step, frozenset([Thing(Kind.FUNCTION)])), scope, step)
        for name in set(broken.variables).difference(self.graded):
            self._set(name, Binding(step, NOTHING), scope, step)
