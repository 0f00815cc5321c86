"""Reads and writes of names and things, each noting the earlier steps that it relies on."""

import ast
import builtins
from collections.abc import Callable, Iterator

from grader.intake.limits import Budget
from grader.intake.slicing import library
from grader.intake.slicing.model import (
    ITEMS,
    NOTHING,
    Arguments,
    Kind,
    Module,
    Scope,
    Step,
    Thing,
    Value,
    of_kind,
    union,
)
from grader.intake.slicing.names import (
    Function,
    Import,
    Log,
    Names,
    bound_name,
    decorators_of,
    names_in,
)


class Memory:
    def __init__(
        self, file: str, budget: Budget, imported: Callable[[Import, ast.alias, Module], Value]
    ) -> None:
        self.file, self.budget = file, budget
        self.imported = imported  # what one name of an import stands for
        self._libraries: dict[str, Thing] = {}
        self._names: dict[Function, Names] = {}
        self.entered: list[Step] = []
        # Experiments call answers all the time. What such a call changes must bring no training
        # along, so it is only a guess; and what would be a guess elsewhere is passed over.
        self.in_answer = False
        self.enter(Step())

    def enter(self, step: Step) -> None:
        """Charges all that follows to this step."""
        self.step, self.spent = step, 0
        self.seen: set[Thing] = set()
        self.written_off: set[Thing] = set()  # by a call that was too involved to follow
        self.names_read: set[str] = set()  # globals of the file that is being graded
        self._made: dict[tuple[ast.AST | Thing, Kind, str], Thing] = {}
        self.results: dict[tuple[Thing, Arguments, bool], Value] = {}

    def begin(self, node: ast.AST, scope: Scope, within: Step) -> None:
        """Each statement outside functions and classes is a step, needing the one around it."""
        if scope.parent is None:
            step = scope.module.steps.setdefault(
                node, Step(set(), node, within.statement, scope.module)
            )
            step.needs.add(within)
            self.entered.append(step)
            self.enter(step)

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        self.budget.spend(steps, self.file)

    def walk(self, node: ast.AST) -> list[ast.AST]:
        nodes = list(ast.walk(node))
        self.spend(len(nodes))
        return nodes

    def names(self, code: Function) -> Names:
        if code not in self._names:
            self._names[code] = names_in(code)
        return self._names[code]

    def thing(self, node: ast.AST | Thing, kind: Kind, role: str = "") -> Thing:
        """One thing stands for all that a node makes in a step, so that recursion ends."""
        return self._made.setdefault((node, kind, role), Thing(kind))

    def make(
        self, node: ast.AST | Thing, kind: Kind, items: Value = NOTHING, role: str = ""
    ) -> Value:
        thing = self.thing(node, kind, role)
        thing.parts[ITEMS] = thing.part(ITEMS) | items
        self.spend(len(thing.parts[ITEMS]))
        return frozenset([thing])

    def library(self, path: str) -> Value:
        if path not in self._libraries:
            # Patching any part of a package counts as changing the package.
            root = path.partition(".")[0]
            package = NOTHING if root == path else self.library(root)
            self._libraries[path] = Thing(Kind.LIBRARY, path=path, linked=package)
        return frozenset([self._libraries[path]])

    def look_up(self, name: str, scope: Scope) -> Value:
        owner = scope.owner(name)
        binding = owner.names.get(name)
        is_builtin = hasattr(builtins, name)
        if owner.parent is None:
            if not owner.module.name:
                self.names_read.add(name)
            self.spend(len(owner.module.wildcards))
            self.step.needs.update(
                step
                for step, installed in owner.module.wildcards
                if (binding is None and (installed or not is_builtin))
            )
        if binding:
            self.step.needs.add(binding.step)
            return binding.value
        if owner.parent:
            return NOTHING
        return self.library(f"builtins.{name}" if is_builtin else f"*.{name}")

    def use(self, value: Value, past_logs: bool = True) -> Value:
        """Relies on the present state of a value, all that it holds and all that its code reads.

        Without `past_logs`, not on the entries of a list or dict that the code only writes to.
        """
        pending = list(value)
        while pending:
            self.spend()
            thing = pending.pop()
            if thing in self.seen or thing.kind is Kind.MODULE:
                continue
            self.seen.add(thing)
            if thing.writer:
                self.step.needs.add(thing.writer)
            pending += union([*thing.parts.values(), thing.classes, thing.target, thing.linked])
            if thing.given:
                pending += thing.given.everything
            if thing.code and thing.scope:
                pending += union(self._read_by(thing.code, thing.scope, past_logs))
        return value

    def _read_by(self, code: Function, scope: Scope, past_logs: bool) -> Iterator[Value]:
        names = self.names(code)
        for name, *attributes in names.free:
            value = self.look_up(name, scope)
            if past_logs or name not in names.logs:
                yield from self._along(value, attributes)
            else:
                yield self._write_to(value, names.logs[name])
            if name in library.REFLECTION:
                yield self._definitions(scope.top)
        if any(path[-1] in library.SAVES for path in names.used):
            yield self.library(library.FOLDERS)
        for node in names.imports:
            for alias in node.names:
                self.spend(len(names.used))
                for name, *attributes in names.used:
                    if name == bound_name(alias):
                        yield from self._along(self.imported(node, alias, scope.module), attributes)

    def _write_to(self, value: Value, log: Log) -> Value:
        """Relies on a log being there, whatever it holds. Returns what is not a mere log."""
        plain = frozenset(thing for thing in of_kind(value, Kind.PLAIN) if not thing.classes)
        if log is Log.DICT:
            plain = frozenset(thing for thing in plain if thing.is_dict)
        others = self.with_contents(value - plain)
        if log is Log.LISTS:
            self.step.needs.update(thing.writer for thing in plain if thing.writer)
            return others | self._write_to(self.items(plain), Log.LIST)
        return others

    def _along(self, value: Value, attributes: list[str]) -> Iterator[Value]:
        """Of a helper module, `helper.a` reads only `a`."""
        self.spend()
        for attribute in attributes:
            yield value
            value = self.attribute(of_kind(value, Kind.MODULE), attribute)
        yield self.with_contents(value)

    def with_contents(self, value: Value) -> Value:
        """A module that is handed around whole may be asked for any of its names."""
        modules = of_kind(value, Kind.MODULE)
        return value | union(self._definitions(thing.scope) for thing in modules if thing.scope)

    def _definitions(self, scope: Scope) -> Value:
        self.spend(len(scope.names))
        return union(
            self.look_up(name, scope)
            for name, binding in scope.names.items()
            if binding.spare or binding.value - of_kind(binding.value, Kind.ARRAY, Kind.OPAQUE)
        )

    def change(
        self, value: Value, key: str = ITEMS, stored: Value = NOTHING, guessed: bool = False
    ) -> None:
        self.spend(len(value))
        if self.in_answer:
            stored, guessed = NOTHING, True
        for thing in value:
            self.spend(len(thing.linked))
            for changed in [thing, *thing.linked]:
                before = {changed.writer} if changed.writer else set()
                self.step.needs |= before
                changed.writer = Step(before, guesses={self.step}) if guessed else self.step
            if stored:
                self.spend(len(thing.part(key)))
                thing.parts[key] = thing.part(key) | stored
        if value and self.step.module and self.step.module.importer:
            # What a helper changes as it loads happens only if it is imported.
            self.step.needs.add(self.step.module.importer)

    def may_change(self, value: Value) -> None:
        """For all that is known, any use of a library's object changes it."""
        if not self.in_answer:
            self.change(of_kind(value, Kind.OPAQUE), guessed=True)

    def items(self, value: Value) -> Value:
        """What indexing or iterating may give. A slice of an array is that array."""
        self.spend(len(value))
        held = union(thing.part(ITEMS) for thing in value)
        return held | of_kind(value, Kind.ARRAY, Kind.OPAQUE, Kind.LIBRARY)

    def within(self, value: Value) -> Value:
        """A value and all that it holds, however deep."""
        found = fresh = value
        while fresh:
            self.spend(len(found))
            fresh = union(part for thing in fresh for part in thing.parts.values()) - found
            found |= fresh
        return found

    def attribute(self, value: Value, name: str) -> Value:
        return union(self._attribute(thing, name) for thing in value)

    def _attribute(self, thing: Thing, name: str) -> Value:
        self.spend()
        if thing.kind is Kind.MODULE and thing.scope:
            return self.look_up(name, thing.scope)
        if thing.kind is Kind.LIBRARY:
            return self.library(f"{thing.path}.{name}")
        itself = frozenset([thing])
        if name == "__dict__":
            return itself | self.make(thing, Kind.PLAIN, union(thing.parts.values()))
        own = NOTHING if thing.kind is Kind.CLASS else thing.part(name)
        if found := own | union(self.members(thing, name)):
            return found | thing.part(ITEMS)  # where `setattr` puts things
        if not thing.path and (name in library.IN_PLACE or library.works_in_place(name)):
            method = self.thing(thing, Kind.FUNCTION, role=name)
            method.path, method.target = name, itself
            return self.items(itself) | {method}
        return self.items(itself)

    def members(self, thing: Thing, name: str) -> Iterator[Value]:
        """What the classes of a thing define under a name, with methods bound to it."""
        is_class = thing.kind is Kind.CLASS
        classes = frozenset([thing]) if is_class else thing.classes
        for member in self.inherited(classes, name):
            decorators = decorators_of(member.code)
            if "classmethod" in decorators:
                yield self.bound(member, classes)
            elif member.code is None or is_class or "staticmethod" in decorators:
                yield frozenset([member])
            else:
                yield self.bound(member, frozenset([thing]))

    def bound(self, method: Thing, owner: Value) -> Value:
        assert method.code
        thing = self.thing(method.code, Kind.FUNCTION, role=str(hash(owner)))
        thing.target, thing.given = thing.target | {method}, Arguments((owner,))
        return frozenset([thing])

    def inherited(self, classes: Value, name: str) -> Value:
        self.spend(len(classes))
        return union(
            each.part(name) or self.inherited(each.classes - {each}, name)
            for each in of_kind(classes, Kind.CLASS)
        )
