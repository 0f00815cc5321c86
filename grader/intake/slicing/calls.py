"""What a call of the learner's own functions and classes may change and return."""

import ast
from collections.abc import Callable

from grader.intake import limits
from grader.intake.slicing import library
from grader.intake.slicing.library_calls import LibraryCalls
from grader.intake.slicing.memory import Memory
from grader.intake.slicing.model import (
    ITEMS,
    NOTHING,
    Arguments,
    Binding,
    Kind,
    Scope,
    Thing,
    Value,
    of_kind,
    union,
)
from grader.intake.slicing.names import Function, parameters

UNKNOWN = ast.Constant(...)  # the place where things of unknown origin are made


class Calls:
    def __init__(
        self, memory: Memory, terms: library.Terms, run_body: Callable[[Function, Scope], None]
    ) -> None:
        self.memory, self.terms = memory, terms
        self.run_body = run_body  # it leaves the function's result in `scope.returned`
        self.libraries = LibraryCalls(memory, terms, self.call)
        self.running: list[Function] = []

    def call(self, callee: Value, arguments: Arguments, node: ast.AST) -> Value:
        return union(self._call(thing, arguments, node) for thing in callee)

    def call_method(self, owner: Value, name: str, arguments: Arguments, node: ast.AST) -> Value:
        if not owner:
            return self.memory.make(node, Kind.PLAIN)  # a string's method may return a list
        return union(self._call_method(thing, name, arguments, node) for thing in owner)

    def call_special(self, value: Value, names: str, given: Value, node: ast.AST) -> Value:
        """Calls those of the learner's methods that a piece of syntax would, such as `__iter__`."""
        instances = [thing for thing in value if thing.classes and thing.kind is not Kind.CLASS]
        methods = (
            m for t in instances for n in names.split() for m in self.memory.members(t, f"__{n}__")
        )
        return self.call(union(methods), Arguments(spread=given), node)

    def _call(self, thing: Thing, arguments: Arguments, node: ast.AST) -> Value:
        self.memory.spend(1 + len(arguments.positional) + len(arguments.named))
        if thing.answer:
            return self._call_answer(thing, arguments, node)
        if thing.kind is Kind.LIBRARY:
            return self.libraries.function(thing.path, arguments, node)
        return self._call_once(thing, arguments, node)

    def _call_answer(self, thing: Thing, arguments: Arguments, node: ast.AST) -> Value:
        if thing.answer in self.terms.trainers:
            self.memory.step.is_long = True
        else:
            outer, self.memory.in_answer = self.memory.in_answer, True
            self._call_once(thing, arguments, node)
            self.memory.in_answer = outer
        return self.memory.make(node, Kind.OPAQUE)

    def _call_once(self, thing: Thing, arguments: Arguments, node: ast.AST) -> Value:
        key = (thing, arguments, self.memory.in_answer)
        if key not in self.memory.results:
            self.memory.results[key] = NOTHING  # what a recursive call gets
            self.memory.results[key] = self._call_own(thing, arguments, node)
        return self.memory.results[key]

    def _call_own(self, thing: Thing, arguments: Arguments, node: ast.AST) -> Value:
        if thing.given:
            crowded = len(arguments.positional) > 20  # a partial that may be its own target
            arguments = Arguments(spread=arguments.everything) if crowded else arguments
            return self.call(thing.target, thing.given.followed_by(arguments), node)
        if thing.path:
            return self.call_method(thing.target, thing.path, arguments, node)
        if thing.code and thing.scope:
            return self._call_function(thing, thing.code, thing.scope, arguments)
        if thing.kind is Kind.CLASS:
            return self._instantiate(thing, arguments, node)
        self.memory.may_change(frozenset([thing]))
        methods = union(
            [*self.memory.members(thing, "__call__"), *self.memory.members(thing, "forward")]
        )
        return self.call(methods, arguments, node) | self.memory.make(node, Kind.ARRAY)

    def _call_function(
        self, thing: Thing, code: Function, outer: Scope, arguments: Arguments
    ) -> Value:
        if self.memory.spent > limits.STEPS_IN_DETAIL or len(self.running) > limits.CALLS_IN_DETAIL:
            self.memory.use(arguments.everything | {thing})
            return self._assume_the_worst()
        if code in self.running:
            # One more pass, on all that the arguments hold, stands for recursion of any depth.
            arguments = Arguments(spread=self.memory.within(arguments.everything))
            if self.running.count(code) > 1:
                return arguments.spread
        names = self.memory.names(code)
        scope = Scope(outer.module, outer, names.declared, names.bound - names.declared)
        in_order = [parameter.arg for parameter in code.args.posonlyargs + code.args.args]
        given = dict(zip(in_order, arguments.positional, strict=False)) | dict(arguments.named)
        for parameter in parameters(code):
            self.memory.spend()
            if parameter in (code.args.vararg, code.args.kwarg):
                value = self.memory.make(parameter, Kind.PLAIN, arguments.everything)
            else:
                default = thing.part(f"={parameter.arg}")
                value = given.get(parameter.arg, default | arguments.spread)
            scope.names[parameter.arg] = Binding(self.memory.step, value)
        self.running.append(code)
        self.run_body(code, scope)
        self.running.pop()
        return scope.returned

    def _assume_the_worst(self) -> Value:
        """A call too involved to follow may change or return anything within this step's reach."""
        unknown = self.memory.thing(UNKNOWN, Kind.OPAQUE)
        made = frozenset([unknown])
        if self.memory.in_answer or len(self.memory.seen) == len(self.memory.written_off):
            return made
        self.memory.spend(len(self.memory.seen))
        fresh = frozenset(self.memory.seen - self.memory.written_off)
        self.memory.written_off |= fresh
        data = of_kind(fresh, Kind.PLAIN, Kind.ARRAY, Kind.OPAQUE, Kind.CLASS)
        unknown.linked |= data
        self.memory.change(data, ITEMS, made)
        for thing in fresh:
            if thing.code and thing.scope:
                for name in self.memory.names(thing.code).declared:
                    names = thing.scope.owner(name).names
                    names[name] = Binding(self.memory.step, made).either(names.get(name))
        return made

    def _instantiate(self, cls: Thing, arguments: Arguments, node: ast.AST) -> Value:
        instance = self.memory.thing(
            node, Kind.OPAQUE if self._extends_library(cls) else Kind.PLAIN
        )
        instance.classes |= {cls}
        if not self.memory.inherited(instance.classes, "__init__"):
            # A dataclass: its fields hold what it was given, and what their factories made.
            instance.parts[ITEMS] = arguments.everything
            for name, value in cls.parts.items():
                if not of_kind(value, Kind.FUNCTION) and (value or arguments.everything):
                    instance.parts[name] = value | arguments.everything
        self.call(union(self.memory.members(instance, "__init__")), arguments, node)
        self.call(union(self.memory.members(instance, "__post_init__")), Arguments(), node)
        return frozenset([instance])

    def _extends_library(self, cls: Thing) -> bool:
        self.memory.spend()
        return cls.kind is not Kind.CLASS or any(map(self._extends_library, cls.classes - {cls}))

    def _call_method(self, thing: Thing, name: str, arguments: Arguments, node: ast.AST) -> Value:
        named = thing.kind in (Kind.LIBRARY, Kind.MODULE)
        if named or thing.part(name) or self.memory.inherited(thing.classes, name):
            return self.call(
                self.memory.use(self.memory.attribute(frozenset([thing]), name)), arguments, node
            )
        return self.libraries.method(thing, name, arguments, node)
