"""What a call may change and return."""

import ast
from abc import abstractmethod

from grader.intake import library, limits
from grader.intake.library import DEFAULTS, FOLDERS, GRADIENTS
from grader.intake.memory import Memory
from grader.intake.model import (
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
from grader.intake.names import Function, parameters

UNKNOWN = ast.Constant(...)  # the place where things of unknown origin are made


class Calls(Memory):
    @abstractmethod
    def run_body(self, code: Function, scope: Scope) -> None:
        """Follows the body of a function, leaving its result in `scope.returned`."""

    def call(self, callee: Value, arguments: Arguments, node: ast.AST) -> Value:
        return union(self._call(thing, arguments, node) for thing in callee)

    def call_method(self, owner: Value, name: str, arguments: Arguments, node: ast.AST) -> Value:
        if not owner:
            return self.make(node, Kind.PLAIN)  # a string's method may return a list
        return union(self._call_method(thing, name, arguments, node) for thing in owner)

    def call_special(self, value: Value, names: str, given: Value, node: ast.AST) -> Value:
        """Calls those of the learner's methods that a piece of syntax would, such as `__iter__`."""
        instances = [thing for thing in value if thing.classes and thing.kind is not Kind.CLASS]
        methods = (m for t in instances for n in names.split() for m in self.members(t, f"__{n}__"))
        return self.call(union(methods), Arguments(spread=given), node)

    def _call(self, thing: Thing, arguments: Arguments, node: ast.AST) -> Value:
        self.spend(1 + len(arguments.positional) + len(arguments.named))
        if thing.answer:
            self.step.is_long |= thing.answer.startswith("train_")
            return self.make(node, Kind.OPAQUE)
        if thing.kind is Kind.LIBRARY:
            return self._call_library(thing.path, arguments, node)
        key = (thing, arguments)
        if key not in self.results:
            self.results[key] = NOTHING  # what a recursive call gets
            self.results[key] = self._call_own(thing, arguments, node)
        return self.results[key]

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
        self.may_change(frozenset([thing]))
        methods = union([*self.members(thing, "__call__"), *self.members(thing, "forward")])
        return self.call(methods, arguments, node) | self.make(node, Kind.ARRAY)

    def _call_function(
        self, thing: Thing, code: Function, outer: Scope, arguments: Arguments
    ) -> Value:
        if self.spent > limits.STEPS_IN_DETAIL or len(self.running) > limits.CALLS_IN_DETAIL:
            self.use(arguments.everything | {thing})
            return self._assume_the_worst()
        if code in self.running:
            # One more pass, on all that the arguments hold, stands for recursion of any depth.
            arguments = Arguments(spread=self.within(arguments.everything))
            if self.running.count(code) > 1:
                return arguments.spread
        names = self.names(code)
        scope = Scope(outer.module, outer, names.declared, names.bound - names.declared)
        in_order = [parameter.arg for parameter in code.args.posonlyargs + code.args.args]
        given = dict(zip(in_order, arguments.positional, strict=False)) | dict(arguments.named)
        for parameter in parameters(code):
            self.spend()
            if parameter in (code.args.vararg, code.args.kwarg):
                value = self.make(parameter, Kind.PLAIN, arguments.everything)
            else:
                default = thing.part(f"={parameter.arg}")
                value = given.get(parameter.arg, default | arguments.spread)
            scope.names[parameter.arg] = Binding(self.step, value)
        self.running.append(code)
        self.run_body(code, scope)
        self.running.pop()
        return scope.returned

    def _assume_the_worst(self) -> Value:
        """A call too involved to follow may change or return anything within this step's reach."""
        self.spend(len(self.seen))
        data = of_kind(frozenset(self.seen), Kind.PLAIN, Kind.ARRAY, Kind.OPAQUE, Kind.CLASS)
        unknown = self.thing(UNKNOWN, Kind.OPAQUE)
        unknown.linked = data
        made = frozenset([unknown])
        self.change(data, ITEMS, made)
        for thing in list(self.seen):
            if thing.code and thing.scope:
                for name in self.names(thing.code).declared:
                    names = thing.scope.owner(name).names
                    names[name] = Binding(self.step, made).either(names.get(name))
        return made

    def _instantiate(self, cls: Thing, arguments: Arguments, node: ast.AST) -> Value:
        instance = self.thing(node, Kind.OPAQUE if self._extends_library(cls) else Kind.PLAIN)
        instance.classes |= {cls}
        if not self.inherited(instance.classes, "__init__"):
            # A dataclass: its fields hold what it was given, and what their factories made.
            instance.parts[ITEMS] = arguments.everything
            for name, value in cls.parts.items():
                if not of_kind(value, Kind.FUNCTION) and (value or arguments.everything):
                    instance.parts[name] = value | arguments.everything
        self.call(union(self.members(instance, "__init__")), arguments, node)
        self.call(union(self.members(instance, "__post_init__")), Arguments(), node)
        return frozenset([instance])

    def _extends_library(self, cls: Thing) -> bool:
        self.spend()
        return cls.kind is not Kind.CLASS or any(map(self._extends_library, cls.classes - {cls}))

    def _call_method(self, thing: Thing, name: str, arguments: Arguments, node: ast.AST) -> Value:
        itself = frozenset([thing])
        named = thing.kind in (Kind.LIBRARY, Kind.MODULE)
        if named or thing.part(name) or self.inherited(thing.classes, name):
            return self.call(self.use(self.attribute(itself, name)), arguments, node)
        given = arguments.everything
        self.spend(len(arguments.positional) + len(arguments.named))
        if thing.kind is not Kind.PLAIN or name == "sort":  # a container only stores a function
            self._call_back(arguments, itself, node)
        self._follow_training(thing, name)
        self._follow_folders(name)
        if thing.kind is Kind.OPAQUE and name not in library.SUMMARIES:
            self.may_change(itself | given)
        pure = thing.kind is Kind.ARRAY and name == "add"
        if name == "shuffle":
            self.change(arguments.first)
        elif library.works_in_place(name) or (name in library.IN_PLACE and not pure):
            stored = NOTHING if thing.kind is Kind.ARRAY else given | self.items(given)
            self.change(itself, ITEMS, stored)
        if thing.kind is Kind.PLAIN:
            return self._collection(name, itself, node) or self.items(itself) | given
        if name in library.SUMMARIES | library.DRAWS:
            picked = self.items(of_kind(given, Kind.PLAIN)) if name == "choice" else NOTHING
            return self.make(node, Kind.ARRAY) | picked
        return self.items(itself)

    def _follow_training(self, thing: Thing, method: str) -> None:
        """An optimiser changes the weights that it holds, by the gradients left in them."""
        if method in ("backward", "zero_grad"):
            self.step.is_long |= method == "backward"
            self.change(self.library(GRADIENTS))
        elif method == "step":
            self.use(self.library(GRADIENTS))
            held = thing.part(ITEMS)
            self.change(of_kind(held | self.items(self.items(held)), Kind.ARRAY, Kind.OPAQUE))

    def _follow_folders(self, name: str) -> None:
        """An answer that saves a checkpoint may count on a folder that was made before it."""
        if name in ("mkdir", "makedirs"):
            self.change(self.library(FOLDERS), guessed=True)

    def _call_back(self, arguments: Arguments, owner: Value, node: ast.AST) -> Value:
        """A library may call the functions that it is given, on whatever else it has."""
        given = self.use(self.with_contents(arguments.everything))
        functions = of_kind(given, Kind.FUNCTION)
        data = (given | owner) - functions
        return self.call(functions, Arguments(spread=data | self.items(data)), node)

    def _collection(self, name: str, sources: Value, node: ast.AST) -> Value:
        """The new container that `list(a)`, `zip(a, b)` and their like make of old items."""
        items = self.items(sources)
        if name in library.PAIRS:
            return self.make(node, Kind.PLAIN, self.make(node, Kind.PLAIN, items, "pair"))
        return self.make(node, Kind.PLAIN, items) if name in library.COPIES else NOTHING

    def _call_library(self, path: str, arguments: Arguments, node: ast.AST) -> Value:
        package, name = path.partition(".")[0], path.rpartition(".")[2]
        if name == "partial":
            made = self.thing(node, Kind.FUNCTION)
            made.target |= arguments.first
            made.given = Arguments(arguments.positional[1:], arguments.named, arguments.spread)
            return frozenset([made])
        if name in library.WRAPPERS and package != "re":
            return of_kind(arguments.first, Kind.FUNCTION, Kind.OPAQUE) or self.library(path)
        if name.startswith("set_default_"):
            self.change(self.library(DEFAULTS))
        self._follow_folders(name)
        if package in library.DISPLAYS:
            return self.make(node, Kind.OPAQUE)
        if name in library.CONSTANTS or package == "math":
            return NOTHING
        if name.endswith("Loss"):
            return self.library(f"{path}()")  # as stateless as a function
        results = self._call_back(arguments, NOTHING, node)
        self._change_arguments(package, name, arguments)
        return self._library_result(path, arguments, node, results)

    def _change_arguments(self, package: str, name: str, arguments: Arguments) -> None:
        given = arguments.everything
        pure = package in library.ARRAYS and name in library.ALSO_PURE
        if library.works_in_place(name) or (name in library.IN_PLACE and not pure):
            self.change(arguments.first, ITEMS, given - arguments.first)
        self.change(union(value for key, value in arguments.named if key == "out"))
        self.may_change(union(v for key, v in arguments.named if key in ("generator", "rng")))
        if name == "fit":  # rnnlab's training loop
            self.step.is_long = True
            self.change(arguments.first)
        if package not in library.WELL_BEHAVED | {"*"}:
            self.change(of_kind(given | self.items(given), Kind.PLAIN, Kind.ARRAY, Kind.OPAQUE))
        elif package not in library.ARRAYS:
            self.may_change(given)

    def _library_result(
        self, path: str, arguments: Arguments, node: ast.AST, results: Value
    ) -> Value:
        package, name = path.partition(".")[0], path.rpartition(".")[2]
        given = arguments.everything
        if name in ("getattr", "vars"):
            fields = self.attribute(arguments.first, "__dict__")
            found = self.items(fields) | self.with_contents(given)
            return fields if name == "vars" else found
        if name == "defaultdict" and given == self.library("builtins.list"):
            return self.make(node, Kind.PLAIN, self.make(node, Kind.PLAIN, role="default"))
        if name == "deepcopy":
            return self.make(node, Kind.OPAQUE)
        if package in library.ARRAYS and name.islower() and name != "default_rng":
            shared = of_kind(given, Kind.ARRAY, Kind.OPAQUE) if name in library.VIEWS else NOTHING
            return self.make(node, Kind.ARRAY) | shared
        if name in ("max", "min", "sum", "next"):
            among = given if arguments.positional[1:] else NOTHING
            return self.make(node, Kind.ARRAY) | self.items(given) | among
        sources = union([*arguments.positional, arguments.spread])
        if made := self._collection(name, sources, node):
            pairs = self.items(of_kind(self.items(sources), Kind.PLAIN)) if name == "dict" else None
            named = union(value for _, value in arguments.named)
            return made | self.make(node, Kind.PLAIN, named | (pairs or NOTHING))
        kind = Kind.PLAIN if name in ("Namespace", "SimpleNamespace", "field") else Kind.OPAQUE
        return self.make(node, kind, given | self.items(given) | results)
