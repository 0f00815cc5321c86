"""Follows statements without running them, giving each step the earlier steps that it needs."""

import ast
from dataclasses import dataclass, field, replace
from functools import partial

from grader.intake.parsing import Broken, Parsed
from grader.intake.slicing.bindings import Bindings
from grader.intake.slicing.calls import Calls
from grader.intake.slicing.expressions import Expressions
from grader.intake.slicing.imports import Imports
from grader.intake.slicing.memory import Memory
from grader.intake.slicing.model import (
    Arguments,
    Binding,
    Kind,
    Scope,
    Step,
    Value,
    of_kind,
    union,
)
from grader.intake.slicing.names import Function, Import, parameters


def _is_main_guard(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


def _adds_a_name(statement: Parsed, scope: Scope) -> bool:
    match statement.node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name not in scope.names or scope.names[name].blank
    return isinstance(statement.node, Import)


def is_stub(code: Function | None) -> bool:
    """Whether a function is as the starter left it."""

    def is_filler(node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                return True
            case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
                return name == "NotImplementedError"
        return False

    return isinstance(code, ast.FunctionDef) and all(map(is_filler, code.body))


@dataclass
class Statements:
    memory: Memory
    bindings: Bindings
    calls: Calls
    expressions: Expressions
    imports: Imports
    loops: list[Step] = field(default_factory=list)

    def run_module(self, scope: Scope) -> None:
        around, self.loops = self.loops, []
        if scope.module.source.problem:
            scope.module.wildcards.append((Step(module=scope.module), False))
        for statement in scope.module.source.statements:
            self.run_top_level(statement, scope)
        self.loops = around

    def run_top_level(self, statement: Parsed | Broken, scope: Scope) -> None:
        if isinstance(statement, Broken):
            self.bindings.bind_broken(statement, scope)
        elif not statement.tentative or _adds_a_name(statement, scope):
            self.run_block([statement.node], scope, Step(statement=statement))

    def run_body(self, code: Function, scope: Scope) -> None:
        if isinstance(code, ast.Lambda):
            scope.returned = self.expressions.value(code.body, scope)
        else:
            self.run_block(code.body, scope, self.memory.step)

    def run_block(self, block: list[ast.stmt], scope: Scope, within: Step) -> None:
        for node in block:
            self.memory.begin(node, scope, within)
            self.memory.spend()
            self._run(node, scope)

    def _run(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                self.imports.run(node, scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._define(node, self.expressions.function(node, scope), scope)
            case ast.ClassDef():
                self._define(node, self._class(node, scope), scope)
            case ast.Assign():
                for target in node.targets:
                    self._assign_from(target, node.value, scope)
            case ast.AnnAssign():
                if scope.is_class:  # a dataclass looks for ClassVar
                    self.expressions.value(node.annotation, scope)
                if node.value:
                    self._assign_from(node.target, node.value, scope)
            case ast.AugAssign():
                old, new = (
                    self.expressions.value(node.target, scope),
                    self.expressions.value(node.value, scope),
                )
                data = of_kind(old, Kind.PLAIN, Kind.ARRAY, Kind.OPAQUE)
                self.memory.change(data, stored=self.memory.items(of_kind(new, Kind.PLAIN)))
                self.expressions.assign(
                    node.target, old or self.expressions.computed(new, node), scope
                )
            case ast.Delete():
                for target in node.targets:
                    self.expressions.value(target, scope)
                    self.expressions.assign(target, frozenset(), scope)
            case ast.Return():
                value = self.expressions.value(node.value, scope)
                scope.returned |= value
            case ast.If():
                self._if(node, scope)
            case ast.For() | ast.AsyncFor() | ast.While():
                self._loop(node, scope)
            case ast.With() | ast.AsyncWith():
                self._with(node, scope)
            case ast.Try() | ast.TryStar():
                self._try(node, scope)
            case ast.Match():
                self._match(node, scope)
            case _:
                self.expressions.value(node, scope)
                leaves = isinstance(node, ast.Break | ast.Continue | ast.Raise)
                if leaves and self.loops and scope.parent is None:
                    self.loops[-1].needs.add(self.memory.step)

    def _assign_from(self, target: ast.expr, source: ast.expr, scope: Scope) -> None:
        match target, source:
            case ast.Name(), _ if scope.parent is None:
                self._assign_global(target, source, scope)
            case ast.Tuple(elts=targets), ast.Tuple(elts=sources) if len(targets) == len(
                sources
            ) and not any(isinstance(each, ast.Starred) for each in targets + sources):
                values = [self.expressions.value(each, scope) for each in sources]
                for each, value in zip(targets, values, strict=True):
                    self.expressions.assign(each, value, scope)
            case _:
                self.expressions.assign(target, self.expressions.value(source, scope), scope)

    def _assign_global(self, target: ast.Name, source: ast.expr, scope: Scope) -> None:
        is_none = isinstance(source, ast.Constant) and source.value is None
        binding = Binding(self.memory.step, self.expressions.value(source, scope), is_none)
        names = [node.id for node in self.memory.walk(source) if isinstance(node, ast.Name)]
        before = scope.names.get(target.id)
        spare = before.spare if before and names else None
        if spare and target.id not in self.bindings.graded:
            binding = replace(binding.either(spare), spare=spare)
        if all(of_kind(self.memory.look_up(name, scope), Kind.LIBRARY) for name in names):
            binding = replace(binding, spare=binding)
        self.bindings.bind(target.id, binding, scope, target)

    def _define(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, made: Value, scope: Scope
    ) -> None:
        value = made
        for decorator in reversed(node.decorator_list):
            own = of_kind(self.expressions.value(decorator, scope), Kind.FUNCTION, Kind.CLASS)
            self._register(node, value, decorator, scope)
            # A library's decorator gives back something that acts as the function does.
            value = self.calls.call(own, Arguments((value,)), decorator) or value
        if scope.parent is None and node.name in self.bindings.graded:
            value |= made  # callable, whatever its decorators seem to return
        blank = all(is_stub(thing.code) for thing in made)
        self.bindings.bind(node.name, Binding(self.memory.step, value, blank), scope, node)

    def _register(self, node: ast.stmt, value: Value, decorator: ast.expr, scope: Scope) -> None:
        """A method of something of the learner's, as in `@table.add`, keeps what it decorates."""
        method = decorator.func if isinstance(decorator, ast.Call) else decorator
        if not isinstance(method, ast.Attribute):
            return
        owner = self.expressions.value(method.value, scope)
        if holders := of_kind(owner, Kind.FUNCTION, Kind.PLAIN, Kind.OPAQUE):
            self.memory.change(holders, stored=value)
            # `singledispatch` goes by the first annotation, which nothing else evaluates.
            for parameter in parameters(node)[:1] if isinstance(node, ast.FunctionDef) else ():
                self.expressions.value(parameter.annotation, scope)

    def _class(self, node: ast.ClassDef, scope: Scope) -> Value:
        cls = self.memory.thing(node, Kind.CLASS)
        cls.classes = union(
            self.expressions.value(base, scope) for base in [*node.bases, *node.keywords]
        )
        around = Scope(scope.module, scope.parent if scope.is_class else scope)
        around.names["__class__"] = Binding(self.memory.step, frozenset([cls]))
        body = Scope(scope.module, around, is_class=True)
        self.run_block(node.body, body, self.memory.step)
        cls.parts |= {name: binding.value for name, binding in body.names.items()}
        hooks = self.memory.inherited(cls.classes, "__init_subclass__")
        self.calls.call(hooks, Arguments((frozenset([cls]),)), node)
        return frozenset([cls])

    def _if(self, node: ast.If, scope: Scope) -> None:
        self.expressions.value(node.test, scope)
        paths = [
            partial(self.run_block, b, scope, self.memory.step) for b in (node.body, node.orelse)
        ]
        if scope.parent is None and _is_main_guard(node.test):
            del paths[0 if scope.module.name else 1]
        scope.branch(*paths)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, scope: Scope) -> None:
        step = self.memory.step

        def turn() -> None:
            if scope.parent is None:
                self.memory.enter(step)
            if isinstance(node, ast.While):
                self.expressions.value(node.test, scope)
            else:
                self.expressions.assign(
                    node.target,
                    self.expressions.iterate(self.expressions.value(node.iter, scope), node),
                    scope,
                )
            for inner in node.body:
                scope.branch(partial(self.run_block, [inner], scope, step), *cut_short)

        # After a `break` or a `continue`, no statement is sure to run.
        kinds = {type(inner) for inner in self.memory.walk(node)}
        cut_short = [lambda: None] if kinds & {ast.Break, ast.Continue} else []
        if isinstance(node, ast.While) and isinstance(node.test, ast.Constant):
            step.is_long |= kinds.isdisjoint({ast.Break, ast.Return, ast.Yield})
        self.loops.append(step)
        if not scope.first_turn:  # the second turn sees what the first left behind
            scope.first_turn = True
            scope.branch(turn, lambda: None)
            scope.first_turn = False
        scope.branch(turn, lambda: None)
        self.loops.pop()
        scope.branch(partial(self.run_block, node.orelse, scope, step), lambda: None)

    def _with(self, node: ast.With | ast.AsyncWith, scope: Scope) -> None:
        for item in node.items:
            value = self.expressions.value(item.context_expr, scope)
            value |= self.calls.call_special(value, "enter exit", frozenset(), node)
            if item.optional_vars:
                self.expressions.assign(item.optional_vars, value | self.memory.items(value), scope)
        self.run_block(node.body, scope, self.memory.step)

    def _try(self, node: ast.Try | ast.TryStar, scope: Scope) -> None:
        step = so_far = self.memory.step
        for handler in node.handlers:
            self.expressions.value(handler.type, scope)
        for inner in node.body:
            # A statement runs only if those before it did not raise. An import is spared that,
            # so that it survives a neighbour which nothing uses and is not installed.
            start = len(self.memory.entered)
            within = step if isinstance(inner, Import) else so_far
            scope.branch(partial(self.run_block, [inner], scope, within), lambda: None)
            so_far = Step({so_far, *self.memory.entered[start:]}, statement=step.statement)
        blocks = [node.orelse, *(handler.body for handler in node.handlers)]
        scope.branch(*(partial(self.run_block, block, scope, so_far) for block in blocks))
        self.run_block(node.finalbody, scope, step)

    def _match(self, node: ast.Match, scope: Scope) -> None:
        subject = self.expressions.value(node.subject, scope)
        for case in node.cases:
            for part in self.memory.walk(case.pattern):
                if isinstance(part, ast.expr):
                    self.expressions.value(part, scope)
                elif name := getattr(part, "name", None) or getattr(part, "rest", None):
                    binding = Binding(self.memory.step, subject | self.memory.items(subject))
                    self.bindings.bind(name, binding.either(scope.names.get(name)), scope, None)
            self.expressions.value(case.guard, scope)
        paths = [partial(self.run_block, case.body, scope, self.memory.step) for case in node.cases]
        scope.branch(*paths, lambda: None)
