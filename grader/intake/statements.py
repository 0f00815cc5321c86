"""Follows statements without running them, giving each step the earlier steps that it needs."""

import ast
from abc import abstractmethod
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from grader.intake.expressions import Expressions
from grader.intake.limits import Budget
from grader.intake.model import Arguments, Binding, Kind, Scope, Step, Value, of_kind, union
from grader.intake.names import Function, Import


def _is_main_guard(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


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


class Statements(Expressions):
    def __init__(self, file: str, budget: Budget, graded: Collection[str]) -> None:
        super().__init__(file, budget)
        self.graded = graded  # the names of the functions that exercises ask for
        self.entered: list[Step] = []
        self.loops: list[Step] = []

    @abstractmethod
    def run_import(self, node: Import, scope: Scope) -> None: ...

    def begin(self, node: ast.AST, scope: Scope, within: Step) -> None:
        """Each statement outside functions and classes is a step, needing the one around it."""
        if scope.parent is None:
            step = scope.module.steps.setdefault(
                node, Step(set(), node, within.statement, scope.module)
            )
            step.needs.add(within)
            self.entered.append(step)
            self.enter(step)

    def run_body(self, code: Function, scope: Scope) -> None:
        if isinstance(code, ast.Lambda):
            scope.returned = self.value(code.body, scope)
        else:
            self.run_block(code.body, scope, self.step)

    def run_block(self, block: list[ast.stmt], scope: Scope, within: Step) -> None:
        for node in block:
            self.begin(node, scope, within)
            self.spend()
            self._run(node, scope)

    def _run(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                self.run_import(node, scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._define(node, self.function(node, scope), scope)
            case ast.ClassDef():
                self._define(node, self._class(node, scope), scope)
            case ast.Assign():
                for target in node.targets:
                    self._assign_from(target, node.value, scope)
            case ast.AnnAssign():
                if scope.is_class:  # a dataclass looks for ClassVar
                    self.value(node.annotation, scope)
                if node.value:
                    self._assign_from(node.target, node.value, scope)
            case ast.AugAssign():
                old, new = self.value(node.target, scope), self.value(node.value, scope)
                data = of_kind(old, Kind.PLAIN, Kind.ARRAY, Kind.OPAQUE)
                self.change(data, stored=self.items(of_kind(new, Kind.PLAIN)))
                self.assign(node.target, old or self.computed(new, node), scope)
            case ast.Delete():
                for target in node.targets:
                    self.value(target, scope)
                    self.assign(target, frozenset(), scope)
            case ast.Return():
                value = self.value(node.value, scope)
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
                self.value(node, scope)
                leaves = isinstance(node, ast.Break | ast.Continue | ast.Raise)
                if leaves and self.loops and scope.parent is None:
                    self.loops[-1].needs.add(self.step)

    def bind(self, name: str, binding: Binding, scope: Scope, node: ast.AST | None) -> None:
        self.spend(len(binding.value))
        if name in scope.declared and scope.parent:
            scope = scope.parent.owner(name)
            binding = binding.either(scope.names.get(name))
        before = scope.names.get(name)
        if scope.parent is None and name in self.graded:
            if self._is_callable(binding.value, node, before):
                for thing in binding.value:
                    thing.answer = "" if thing.kind is Kind.LIBRARY else name
            elif before and self._is_callable(before.value, None, None) and node:
                scope.module.ignored[node] = self.step.statement
                return
            else:
                binding = replace(binding, blank=True)
        scope.names[name] = binding

    def _is_callable(self, value: Value, node: ast.AST | None, before: Binding | None) -> bool:
        if of_kind(value, Kind.LIBRARY):
            # Something of a library may as well be `np.nan`, or a package of the same name.
            assigned = isinstance(node, ast.Name) and before is not None and not before.blank
            return not assigned and all("." in t.path for t in of_kind(value, Kind.LIBRARY))
        return any(
            thing.kind in (Kind.FUNCTION, Kind.CLASS)
            or self.inherited(thing.classes, "__call__")
            or self.inherited(thing.classes, "forward")
            for thing in value
        )

    def _assign_from(self, target: ast.expr, source: ast.expr, scope: Scope) -> None:
        match target, source:
            case ast.Name(), _ if scope.parent is None:
                self._assign_global(target, source, scope)
            case ast.Tuple(elts=targets), ast.Tuple(elts=sources) if len(targets) == len(
                sources
            ) and not any(isinstance(each, ast.Starred) for each in targets + sources):
                values = [self.value(each, scope) for each in sources]
                for each, value in zip(targets, values, strict=True):
                    self.assign(each, value, scope)
            case _:
                self.assign(target, self.value(source, scope), scope)

    def _assign_global(self, target: ast.Name, source: ast.expr, scope: Scope) -> None:
        is_none = isinstance(source, ast.Constant) and source.value is None
        binding = Binding(self.step, self.value(source, scope), is_none)
        names = [node.id for node in self.walk(source) if isinstance(node, ast.Name)]
        before = scope.names.get(target.id)
        spare = before.spare if before and names else None
        if spare and target.id not in self.graded:
            binding = replace(binding.either(spare), spare=spare)
        if all(of_kind(self.look_up(name, scope), Kind.LIBRARY) for name in names):
            binding = replace(binding, spare=binding)
        self.bind(target.id, binding, scope, target)

    def _define(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, made: Value, scope: Scope
    ) -> None:
        value = made
        for decorator in reversed(node.decorator_list):
            own = of_kind(self.value(decorator, scope), Kind.FUNCTION, Kind.CLASS)
            # A library's decorator gives back something that acts as the function does.
            value = self.call(own, Arguments((value,)), decorator) or value
        if scope.parent is None and node.name in self.graded:
            value |= made  # callable, whatever its decorators seem to return
        blank = all(is_stub(thing.code) for thing in made)
        self.bind(node.name, Binding(self.step, value, blank), scope, node)

    def _class(self, node: ast.ClassDef, scope: Scope) -> Value:
        cls = self.thing(node, Kind.CLASS)
        cls.classes = union(self.value(base, scope) for base in [*node.bases, *node.keywords])
        around = Scope(scope.module, scope.parent if scope.is_class else scope)
        around.names["__class__"] = Binding(self.step, frozenset([cls]))
        body = Scope(scope.module, around, is_class=True)
        self.run_block(node.body, body, self.step)
        cls.parts |= {name: binding.value for name, binding in body.names.items()}
        return frozenset([cls])

    def _if(self, node: ast.If, scope: Scope) -> None:
        self.value(node.test, scope)
        paths = [partial(self.run_block, b, scope, self.step) for b in (node.body, node.orelse)]
        if scope.parent is None and _is_main_guard(node.test):
            del paths[0 if scope.module.name else 1]
        scope.branch(*paths)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, scope: Scope) -> None:
        step = self.step

        def turn() -> None:
            if scope.parent is None:
                self.enter(step)
            if isinstance(node, ast.While):
                self.value(node.test, scope)
            else:
                self.assign(node.target, self.iterate(self.value(node.iter, scope), node), scope)
            for inner in node.body:
                scope.branch(partial(self.run_block, [inner], scope, step), *cut_short)

        # After a `break` or a `continue`, no statement is sure to run.
        kinds = {type(inner) for inner in self.walk(node)}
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
            value = self.value(item.context_expr, scope)
            value |= self.call_special(value, "enter exit", frozenset(), node)
            if item.optional_vars:
                self.assign(item.optional_vars, value | self.items(value), scope)
        self.run_block(node.body, scope, self.step)

    def _try(self, node: ast.Try | ast.TryStar, scope: Scope) -> None:
        step = so_far = self.step
        for handler in node.handlers:
            self.value(handler.type, scope)
        for inner in node.body:
            # A statement runs only if those before it did not raise. An import is spared that,
            # so that it survives a neighbour which nothing uses and is not installed.
            start = len(self.entered)
            within = step if isinstance(inner, Import) else so_far
            scope.branch(partial(self.run_block, [inner], scope, within), lambda: None)
            so_far = Step({so_far, *self.entered[start:]}, statement=step.statement)
        blocks = [node.orelse, *(handler.body for handler in node.handlers)]
        scope.branch(*(partial(self.run_block, block, scope, so_far) for block in blocks))
        self.run_block(node.finalbody, scope, step)

    def _match(self, node: ast.Match, scope: Scope) -> None:
        subject = self.value(node.subject, scope)
        for case in node.cases:
            for part in self.walk(case.pattern):
                if isinstance(part, ast.expr):
                    self.value(part, scope)
                elif name := getattr(part, "name", None) or getattr(part, "rest", None):
                    binding = Binding(self.step, subject | self.items(subject))
                    self.bind(name, binding.either(scope.names.get(name)), scope, None)
            self.value(case.guard, scope)
        paths = [partial(self.run_block, case.body, scope, self.step) for case in node.cases]
        scope.branch(*paths, lambda: None)
