"""The tracer's picture of a running program: steps, the things they make, and the names of those.

A value is the set of things that an expression may stand for. Numbers and strings cannot change,
so they need no following: their value is the empty set.
"""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from grader.intake.parsing import Broken, Parsed, Source
from grader.intake.slicing.names import Function

ITEMS = "[]"  # the part that holds a container's items, or whatever a library object was given


class Kind(Enum):
    PLAIN = auto()  # a list, dict, set or tuple, or an instance of a class that is all in view
    ARRAY = auto()  # changed only by the operations known to work in place
    OPAQUE = auto()  # a library's object: any method may change it
    FUNCTION = auto()
    CLASS = auto()
    LIBRARY = auto()  # an installed module, or something named inside one
    MODULE = auto()  # one of the learner's files


@dataclass(eq=False)
class Step:
    """A statement outside any function, or one name of an import. With no node, a mere junction."""

    needs: set["Step"] = field(default_factory=set)
    node: ast.AST | None = None
    statement: Parsed | Broken | None = None  # the top-level statement that holds it
    module: "Module | None" = None
    guesses: set["Step"] = field(default_factory=set)  # steps that it may or may not need
    is_long: bool = False  # it trains, or loops with no end in sight


@dataclass(eq=False)
class Thing:
    kind: Kind
    parts: dict[str, "Value"] = field(default_factory=dict)
    writer: Step | None = None  # the last step to change it, which needs the ones before
    is_dict: bool = False
    path: str = ""  # of a library thing, or the name of a method such as `a.append`
    code: Function | None = None
    scope: "Scope | None" = None  # where a function was defined, or a module's own names
    classes: "Value" = frozenset()  # an instance's class, or a class's bases
    target: "Value" = frozenset()  # what a bound method or a partial calls...
    given: "Arguments | None" = None  # ...and with what
    linked: "Value" = frozenset()  # what may change whenever it does
    answer: str = ""  # the graded name that it was given

    def part(self, key: str) -> "Value":
        return self.parts.get(key, NOTHING)


Value = frozenset[Thing]
NOTHING: Value = frozenset()


def union(values: Iterable[Value]) -> Value:
    return NOTHING.union(*values)


def of_kind(value: Value, *kinds: Kind) -> Value:
    return frozenset(thing for thing in value if thing.kind in kinds)


@dataclass(frozen=True)
class Arguments:
    positional: tuple[Value, ...] = ()
    named: tuple[tuple[str, Value], ...] = ()
    spread: Value = NOTHING  # from * and **, so it may land in any parameter

    @property
    def first(self) -> Value:
        return self.positional[0] if self.positional else self.everything

    @property
    def everything(self) -> Value:
        return union([*self.positional, *(value for _, value in self.named), self.spread])

    def followed_by(self, more: "Arguments") -> "Arguments":
        positional = self.positional + more.positional
        return Arguments(positional, self.named + more.named, self.spread | more.spread)


@dataclass(frozen=True)
class Binding:
    step: Step
    value: Value
    blank: bool = False  # a starter's placeholder, or something else that is no attempt
    # The last binding that used nothing of the learner's. It stands in if a later one raises.
    spare: "Binding | None" = None
    imports: frozenset[str] = frozenset()  # the imports that are sure to have bound it

    def either(self, other: "Binding | None") -> "Binding":
        if other is None or other is self:
            return self
        step, value = Step({self.step, other.step}), self.value | other.value
        blank, spare = self.blank and other.blank, self.spare or other.spare
        return Binding(step, value, blank, spare, self.imports & other.imports)


@dataclass(eq=False)
class Module:
    source: Source
    name: str  # dotted; empty for the file that is being graded
    importer: Step | None = None
    steps: dict[ast.AST, Step] = field(default_factory=dict)
    bound: dict[str, list[Step]] = field(default_factory=dict)  # each time that a global was
    too_early: list[tuple[Step, str]] = field(default_factory=list)  # uses of one not yet bound
    # Star imports and the like, which may have bound any name; and whether each is likely to work.
    wildcards: list[tuple[Step, bool]] = field(default_factory=list)
    # Targets that would replace an answer with a result, and the statements that hold them.
    ignored: dict[ast.AST, Parsed | Broken | None] = field(default_factory=dict)

    def absolute(self, node: ast.ImportFrom) -> str:
        """The module that a `from` import names."""
        parts = self.name.split(".") + ["__init__"] * self.source.name.endswith("__init__.py")
        package = parts[: -node.level] if node.level else []
        return ".".join(part for part in [*package, node.module] if part)


@dataclass(eq=False)
class Scope:
    module: Module
    parent: "Scope | None" = None
    declared: set[str] = field(default_factory=set)  # names that belong to an outer scope
    own: set[str] = field(default_factory=set)  # names that never do, even while unbound
    is_class: bool = False
    names: ChainMap[str, Binding] = field(default_factory=ChainMap)
    returned: Value = NOTHING
    first_turn: bool = False  # of a loop, whose second turn will go over the same ground

    @property
    def top(self) -> "Scope":
        return self.parent.top if self.parent else self

    def owner(self, name: str) -> "Scope":
        if self.parent is None or name in self.names or name in self.own:
            return self
        return self.parent.owner(name)

    def branch(self, *paths: Callable[[], object]) -> None:
        """Follows paths of which one will run, and keeps what any of them might bind."""
        outcomes = []
        for path in paths:
            self.names = self.names.new_child()
            path()
            outcomes.append(self.names.maps[0])
            self.names = self.names.parents
        for name in {name for outcome in outcomes for name in outcome}:
            before = self.names.get(name)
            first, *others = filter(None, (outcome.get(name, before) for outcome in outcomes))
            for other in others:
                first = first.either(other)
            self.names[name] = first
