"""Traces one file, and the helper modules that it imports, to find the steps behind each name."""

import ast
from collections.abc import Callable, Collection
from dataclasses import replace

from grader.intake import library
from grader.intake.limits import Budget
from grader.intake.model import NOTHING, Binding, Kind, Module, Scope, Step, Thing, Value
from grader.intake.names import Import, bound_name
from grader.intake.parsing import Broken, Parsed, Source
from grader.intake.reach import steps_before
from grader.intake.statements import Statements

Finder = Callable[[str], Source | None]


class Tracer(Statements):
    def __init__(
        self, source: Source, find: Finder, graded: Collection[str], budget: Budget
    ) -> None:
        super().__init__(source.name, budget, graded)
        self.find = find
        self.helpers: dict[str, Thing | None] = {}
        self.main = Scope(Module(source, ""))
        self._run_module(self.main)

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
        return [helper.scope for helper in self.helpers.values() if helper and helper.scope]

    def steps_behind(self, name: str) -> set[Step]:
        """Every step that must run for a name to be, and to behave, as it does after them all."""
        self.enter(Step())
        self.use(self.look_up(name, self.main), past_logs=False)
        if name in self.graded:
            self.use(self.library(library.DEFAULTS))
        return steps_before(self.step, self.spend)

    def _run_module(self, scope: Scope) -> None:
        if scope.module.source.problem:
            scope.module.wildcards.append((Step(module=scope.module), False))
        for statement in scope.module.source.statements:
            if isinstance(statement, Broken):
                self._bind_broken(statement, scope)
            elif not statement.tentative or self._adds_a_name(statement, scope):
                self.run_block([statement.node], scope, Step(statement=statement))

    def _adds_a_name(self, statement: Parsed, scope: Scope) -> bool:
        match statement.node:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                return name not in scope.names or scope.names[name].blank
        return isinstance(statement.node, Import)

    def _bind_broken(self, broken: Broken, scope: Scope) -> None:
        step = Step(statement=broken, module=scope.module)
        for name in broken.definitions:
            scope.names[name] = Binding(step, frozenset([Thing(Kind.FUNCTION)]))
        for name in set(broken.variables).difference(self.graded):
            scope.names[name] = Binding(step, NOTHING)

    def run_import(self, node: Import, scope: Scope) -> None:
        whole = self.step
        for alias in node.names:
            self.begin(alias, scope, whole)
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
        binding = Binding(self.step, value, blank, imports=frozenset([origin]))
        before = scope.names.get(name)
        if before and value and before.value == value:
            if origin in before.imports:
                return  # experiments often repeat an import, which changes nothing
            # `import a.b` adds to `import a.c`.
            binding = replace(binding.either(before), imports=before.imports | binding.imports)
        self.bind(name, binding, scope, None)

    def _import_all(self, origin: str, helper: Thing | None, scope: Scope) -> None:
        if helper is None or helper.scope is None:
            installed = origin.partition(".")[0] in library.INSTALLED
            scope.module.wildcards.append((self.step, installed))
            # It may replace an earlier import, as `from torch import *` would `numpy.sqrt`.
            self.spend(len(scope.names))
            for name, before in list(scope.names.items()):
                if installed and before.imports:
                    scope.names[name] = before.either(Binding(self.step, NOTHING))
            return
        scope.module.wildcards += [
            (Step({self.step, step}), installed)
            for step, installed in helper.scope.module.wildcards
        ]
        self.spend(len(helper.scope.names) + len(scope.module.wildcards))
        for name, binding in list(helper.scope.names.items()):
            if not name.startswith("_"):
                self.bind(name, replace(binding, step=Step({self.step, binding.step})), scope, None)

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
        return self.attribute(self._module(origin), alias.name)

    def _module(self, name: str) -> Value:
        helper = self._helper(name)
        return frozenset([helper]) if helper else self.library(name)

    def _helper(self, name: str) -> Thing | None:
        """The learner's module of that name, traced on its first import."""
        if name not in self.helpers:
            self.helpers[name] = None
            package, _, last = name.rpartition(".")
            parent = self._helper(package) if package else None
            allowed = parent if package else name and name not in library.COURSE
            if allowed and (source := self.find(name)):
                self._load(name, source)
            if (helper := self.helpers[name]) and parent and parent.scope:
                parent.scope.names[last] = Binding(Step(), frozenset([helper]))
        helper = self.helpers[name]
        if helper and helper.scope:
            self.step.needs.add(Step(module=helper.scope.module))
        return helper

    def _load(self, name: str, source: Source) -> None:
        importer, loops = self.step, self.loops
        scope = Scope(Module(source, name, importer))
        self.helpers[name] = Thing(Kind.MODULE, scope=scope)
        self.loops = []
        self._run_module(scope)
        self.loops = loops
        self.enter(importer)
