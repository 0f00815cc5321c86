"""What an import binds. The learner's own modules are traced on their first import."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from grader.intake.parsing import Source
from grader.intake.slicing import library
from grader.intake.slicing.bindings import Bindings
from grader.intake.slicing.memory import Memory
from grader.intake.slicing.model import (
    NOTHING,
    Binding,
    Kind,
    Module,
    Scope,
    Step,
    Thing,
    Value,
)
from grader.intake.slicing.names import Import, bound_name

Finder = Callable[[str], Source | None]


@dataclass
class Imports:
    memory: Memory
    bindings: Bindings
    terms: library.Terms
    find: Finder
    run_module: Callable[[Scope], None]
    helpers: dict[str, Thing | None] = field(default_factory=dict)

    def run(self, node: Import, scope: Scope) -> None:
        whole = self.memory.step
        for alias in node.names:
            self.memory.begin(alias, scope, whole)
            if isinstance(node, ast.Import):
                self._bind_import(
                    alias, alias.name, self.imported(node, alias, scope.module), scope
                )
                continue
            origin = scope.module.absolute(node)
            helper = self._helper(origin)
            if alias.name == "*":
                self._import_all(origin, helper, scope)
            else:
                value = self.imported(node, alias, scope.module)
                there = helper.scope.names.get(alias.name) if helper and helper.scope else None
                blank = there is not None and there.blank
                self._bind_import(alias, f"{origin}:{alias.name}", value, scope, blank)

    def _bind_import(
        self, alias: ast.alias, origin: str, value: Value, scope: Scope, blank: bool = False
    ) -> None:
        name = bound_name(alias)
        binding = Binding(self.memory.step, value, blank, imports=frozenset([origin]))
        before = scope.names.get(name)
        if before and value and before.value == value:
            if origin in before.imports:
                return  # experiments often repeat an import, which changes nothing
            # `import a.b` adds to `import a.c`.
            binding = replace(binding.either(before), imports=before.imports | binding.imports)
        self.bindings.bind(name, binding, scope, None)

    def _import_all(self, origin: str, helper: Thing | None, scope: Scope) -> None:
        if helper is None or helper.scope is None:
            installed = self.terms.is_installed(origin.partition(".")[0])
            scope.module.wildcards.append((self.memory.step, installed))
            # It may replace an earlier import, as `from torch import *` would `numpy.sqrt`.
            self.memory.spend(len(scope.names))
            for name, before in list(scope.names.items()):
                if installed and before.imports:
                    scope.names[name] = before.either(Binding(self.memory.step, NOTHING))
            return
        scope.module.wildcards += [
            (Step({self.memory.step, step}), installed)
            for step, installed in helper.scope.module.wildcards
        ]
        self.memory.spend(len(helper.scope.names) + len(scope.module.wildcards))
        for name, binding in list(helper.scope.names.items()):
            if not name.startswith("_"):
                self.bindings.bind(
                    name, replace(binding, step=Step({self.memory.step, binding.step})), scope, None
                )

    def imported(self, node: Import, alias: ast.alias, module: Module) -> Value:
        if isinstance(node, ast.Import):
            value = self._module(alias.name)
            return value if alias.asname else self._module(bound_name(alias))
        origin = module.absolute(node)
        if not origin:
            return self._module(alias.name)
        helper = self._helper(origin)
        if helper and helper.scope and alias.name not in helper.scope.names:
            self._helper(f"{origin}.{alias.name}")
        return self.memory.attribute(self._module(origin), alias.name)

    def _module(self, name: str) -> Value:
        helper = self._helper(name)
        return frozenset([helper]) if helper else self.memory.library(name)

    def _helper(self, name: str) -> Thing | None:
        """The learner's module of that name, traced on its first import."""
        if name not in self.helpers:
            self.helpers[name] = None
            package, _, last = name.rpartition(".")
            parent = self._helper(package) if package else None
            allowed = parent if package else name and name not in self.terms.provided
            if allowed and (source := self.find(name)):
                self._load(name, source)
            if (helper := self.helpers[name]) and parent and parent.scope:
                parent.scope.names[last] = Binding(Step(), frozenset([helper]))
        helper = self.helpers[name]
        if helper and helper.scope:
            self.memory.step.needs.add(Step(module=helper.scope.module))
        return helper

    def _load(self, name: str, source: Source) -> None:
        importer, in_answer = self.memory.step, self.memory.in_answer
        scope = Scope(Module(source, name, importer))
        self.helpers[name] = Thing(Kind.MODULE, scope=scope)
        self.memory.in_answer = False
        self.run_module(scope)
        self.memory.in_answer = in_answer
        self.memory.enter(importer)
