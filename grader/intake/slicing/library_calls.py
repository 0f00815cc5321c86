"""What a call of a library's function or method may change and return."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from grader.intake.slicing import library
from grader.intake.slicing.library import DEFAULTS, FOLDERS, GRADIENTS
from grader.intake.slicing.memory import Memory
from grader.intake.slicing.model import (
    ITEMS,
    NOTHING,
    Arguments,
    Kind,
    Thing,
    Value,
    of_kind,
    union,
)


@dataclass
class LibraryCalls:
    memory: Memory
    terms: library.Terms
    call: Callable[[Value, Arguments, ast.AST], Value]  # for the functions that a library is given

    def method(self, thing: Thing, name: str, arguments: Arguments, node: ast.AST) -> Value:
        itself, given = frozenset([thing]), arguments.everything
        self.memory.spend(len(arguments.positional) + len(arguments.named))
        if thing.kind is not Kind.PLAIN or name == "sort":  # a container only stores a function
            self._call_back(arguments, itself, node)
        if thing.kind is Kind.FUNCTION and name == "register":  # as `singledispatch` has it
            self.memory.change(itself, ITEMS, given)
            registrar = self.memory.thing(node, Kind.FUNCTION)
            registrar.path, registrar.target = name, itself
            return frozenset([registrar])
        self._follow_training(thing, name)
        self._follow_folders(name)
        if thing.kind is Kind.OPAQUE and name not in library.SUMMARIES:
            self.memory.may_change(itself | given)
        pure = thing.kind is Kind.ARRAY and name == "add"
        if name == "shuffle":
            self.memory.change(arguments.first)
        elif library.works_in_place(name) or (name in library.IN_PLACE and not pure):
            stored = NOTHING if thing.kind is Kind.ARRAY else given | self.memory.items(given)
            self.memory.change(itself, ITEMS, stored)
        if thing.kind is Kind.PLAIN:
            return self._collection(name, itself, node) or self.memory.items(itself) | given
        if name in library.SUMMARIES | library.DRAWS:
            picked = self.memory.items(of_kind(given, Kind.PLAIN)) if name == "choice" else NOTHING
            return self.memory.make(node, Kind.ARRAY) | picked
        return self.memory.items(itself)

    def _follow_training(self, thing: Thing, method: str) -> None:
        """An optimiser changes the weights that it holds, by the gradients left in them."""
        if method in ("backward", "zero_grad"):
            self.memory.step.is_long |= method == "backward"
            self.memory.change(self.memory.library(GRADIENTS))
        elif method == "step":
            self.memory.use(self.memory.library(GRADIENTS))
            held = thing.part(ITEMS)
            self.memory.change(
                of_kind(held | self.memory.items(self.memory.items(held)), Kind.ARRAY, Kind.OPAQUE)
            )

    def _follow_folders(self, name: str) -> None:
        """An answer that saves a checkpoint may count on a folder that was made before it."""
        if name in ("mkdir", "makedirs"):
            self.memory.change(self.memory.library(FOLDERS), guessed=True)

    def _call_back(self, arguments: Arguments, owner: Value, node: ast.AST) -> Value:
        """A library may call the functions that it is given, on whatever else it has."""
        given = self.memory.use(self.memory.with_contents(arguments.everything))
        functions = of_kind(given, Kind.FUNCTION)
        data = (given | owner) - functions
        return self.call(functions, Arguments(spread=data | self.memory.items(data)), node)

    def _collection(self, name: str, sources: Value, node: ast.AST) -> Value:
        """The new container that `list(a)`, `zip(a, b)` and their like make of old items."""
        items = self.memory.items(sources)
        if name in library.PAIRS:
            return self.memory.make(
                node, Kind.PLAIN, self.memory.make(node, Kind.PLAIN, items, "pair")
            )
        return self.memory.make(node, Kind.PLAIN, items) if name in library.COPIES else NOTHING

    def function(self, path: str, arguments: Arguments, node: ast.AST) -> Value:
        package, name = path.partition(".")[0], path.rpartition(".")[2]
        if name == "partial":
            made = self.memory.thing(node, Kind.FUNCTION)
            made.target |= arguments.first
            made.given = Arguments(arguments.positional[1:], arguments.named, arguments.spread)
            return frozenset([made])
        if name in library.WRAPPERS and package != "re":
            return of_kind(arguments.first, Kind.FUNCTION, Kind.OPAQUE) or self.memory.library(path)
        if name.startswith("set_default_"):
            self.memory.change(self.memory.library(DEFAULTS))
        self._follow_folders(name)
        if package in library.DISPLAYS:
            return self.memory.make(node, Kind.OPAQUE)
        if name in library.CONSTANTS or package == "math":
            return NOTHING
        if name.endswith("Loss"):
            return self.memory.library(f"{path}()")  # as stateless as a function
        results = self._call_back(arguments, NOTHING, node)
        self._change_arguments(package, name, arguments)
        return self._library_result(path, arguments, node, results)

    def _change_arguments(self, package: str, name: str, arguments: Arguments) -> None:
        given = arguments.everything
        pure = package in library.ARRAYS and name in library.ALSO_PURE
        if library.works_in_place(name) or (name in library.IN_PLACE and not pure):
            self.memory.change(arguments.first, ITEMS, given - arguments.first)
        self.memory.change(union(value for key, value in arguments.named if key == "out"))
        self.memory.may_change(
            union(v for key, v in arguments.named if key in ("generator", "rng"))
        )
        if name in self.terms.training_calls:
            self.memory.step.is_long = True
            self.memory.change(arguments.first)
        if package not in library.WELL_BEHAVED and package not in self.terms.provided:
            self.memory.change(
                of_kind(given | self.memory.items(given), Kind.PLAIN, Kind.ARRAY, Kind.OPAQUE)
            )
        elif package not in library.ARRAYS:
            self.memory.may_change(given)

    def _library_result(
        self, path: str, arguments: Arguments, node: ast.AST, results: Value
    ) -> Value:
        package, name = path.partition(".")[0], path.rpartition(".")[2]
        given = arguments.everything
        if name in ("getattr", "vars"):
            fields = self.memory.attribute(arguments.first, "__dict__")
            found = self.memory.items(fields) | self.memory.with_contents(given)
            return fields if name == "vars" else found
        if name == "defaultdict" and given == self.memory.library("builtins.list"):
            return self.memory.make(
                node, Kind.PLAIN, self.memory.make(node, Kind.PLAIN, role="default")
            )
        if name == "deepcopy":
            return self.memory.make(node, Kind.OPAQUE)
        if package in library.ARRAYS and name.islower() and name != "default_rng":
            shared = of_kind(given, Kind.ARRAY, Kind.OPAQUE) if name in library.VIEWS else NOTHING
            return self.memory.make(node, Kind.ARRAY) | shared
        if name in ("max", "min", "sum", "next"):
            among = given if arguments.positional[1:] else NOTHING
            return self.memory.make(node, Kind.ARRAY) | self.memory.items(given) | among
        sources = union([*arguments.positional, arguments.spread])
        if made := self._collection(name, sources, node):
            pairs = (
                self.memory.items(of_kind(self.memory.items(sources), Kind.PLAIN))
                if name == "dict"
                else None
            )
            named = union(value for _, value in arguments.named)
            return made | self.memory.make(node, Kind.PLAIN, named | (pairs or NOTHING))
        kind = Kind.PLAIN if name in ("Namespace", "SimpleNamespace", "field") else Kind.OPAQUE
        return self.memory.make(node, kind, given | self.memory.items(given) | results)
