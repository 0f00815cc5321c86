"""What an expression may stand for, and what assigning to one changes."""

import ast
import builtins
from dataclasses import dataclass

from grader.intake.slicing.bindings import Bindings
from grader.intake.slicing.calls import Calls
from grader.intake.slicing.memory import Memory
from grader.intake.slicing.model import (
    ITEMS,
    NOTHING,
    Arguments,
    Binding,
    Kind,
    Scope,
    Value,
    of_kind,
    union,
)
from grader.intake.slicing.names import Comprehension, Function, decorators_of, defaults


@dataclass
class Expressions:
    memory: Memory
    calls: Calls
    bindings: Bindings

    def value(self, node: ast.AST | None, scope: Scope) -> Value:
        self.memory.spend()
        match node:
            case None | ast.Constant():
                return NOTHING
            case ast.Name():
                owner = scope.owner(node.id)
                if not (owner.parent or node.id in owner.names or hasattr(builtins, node.id)):
                    owner.module.too_early.append((self.memory.step, node.id))
                return self.memory.use(self.memory.look_up(node.id, scope))
            case ast.Attribute():
                return self._attribute_value(node, scope)
            case ast.Subscript():
                whole = self.value(node.value, scope)
                self.value(node.slice, scope)
                sliced = isinstance(node.slice, ast.Slice) and of_kind(whole, Kind.PLAIN)
                items = self.memory.items(whole) | self.calls.call_special(
                    whole, "getitem", NOTHING, node
                )
                return items | self.memory.make(node, Kind.PLAIN, items) if sliced else items
            case ast.Starred():
                return self.iterate(self.value(node.value, scope), node)
            case ast.Call():
                return self._call_value(node, scope)
            case ast.Lambda():
                return self.function(node, scope)
            case ast.NamedExpr():
                value = self.value(node.value, scope)
                scope.branch(lambda: self.assign(node.target, value, scope), lambda: None)
                return value
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node, scope)
            case ast.Dict():
                self.memory.thing(node, Kind.PLAIN).is_dict = True
                entries = zip(node.keys, node.values, strict=True)
                return self.memory.make(
                    node, Kind.PLAIN, union(self._entry(*e, scope) for e in entries)
                )
        return self._combined(node, scope)

    def _combined(self, node: ast.AST, scope: Scope) -> Value:
        children = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        # A long sum is a deep tree: unrolling it spares the stack.
        while isinstance(node, ast.BinOp) and isinstance(left := children[0], ast.BinOp):
            children[:1] = [left.left, left.right]
        operands = union([self.value(child, scope) for child in children])
        match node:
            case ast.List() | ast.Set():
                return self.memory.make(node, Kind.PLAIN, operands)
            case ast.Tuple():
                return operands and self.memory.make(node, Kind.PLAIN, operands)
            case ast.BinOp() | ast.UnaryOp() | ast.Compare():
                return self.computed(operands, node)
            case ast.Yield() | ast.YieldFrom():
                scope.returned |= self.memory.make(
                    node, Kind.OPAQUE, operands | self.memory.items(operands)
                )
            case ast.JoinedStr():
                return NOTHING
        return operands

    def computed(self, operands: Value, node: ast.AST) -> Value:
        """Arithmetic makes a new array, or a new list of the same items."""
        plain = of_kind(operands, Kind.PLAIN)
        arrays = (operands - plain) and self.memory.make(node, Kind.ARRAY)
        return arrays | (plain and self.memory.make(node, Kind.PLAIN, self.memory.items(plain)))

    def iterate(self, value: Value, node: ast.AST) -> Value:
        self.memory.may_change(value)  # it may be an iterator
        return self.memory.items(value | self.calls.call_special(value, "iter next", NOTHING, node))

    def _entry(self, key: ast.expr | None, item: ast.expr, scope: Scope) -> Value:
        value = self.value(key, scope) | self.value(item, scope)
        return value if key else self.memory.items(value)

    def _attribute_value(self, node: ast.Attribute, scope: Scope) -> Value:
        owner = self.value(node.value, scope)
        if node.attr in ("shape", "dtype", "device", "ndim"):
            owner = of_kind(owner, Kind.PLAIN, Kind.CLASS, Kind.MODULE, Kind.LIBRARY)
        value = self.memory.use(self.memory.attribute(owner, node.attr))
        getters = frozenset(
            thing
            for thing in value
            for method in thing.target
            if decorators_of(method.code) & {"property", "cached_property", "setter"}
        )
        return (value - getters) | self.calls.call(getters, Arguments(), node)

    def _call_value(self, node: ast.Call, scope: Scope) -> Value:
        is_method = isinstance(node.func, ast.Attribute)
        callee = self.value(getattr(node.func, "value", None) if is_method else node.func, scope)
        positional, named, spread = [], [], NOTHING
        starred = False
        for argument in node.args:
            starred = starred or isinstance(argument, ast.Starred)
            if starred:
                spread |= self.value(argument, scope)
            else:
                positional.append(self.value(argument, scope))
        for keyword in node.keywords:
            if keyword.arg:
                named.append((keyword.arg, self.value(keyword.value, scope)))
            else:
                spread |= self.memory.items(self.value(keyword.value, scope))
        arguments = Arguments(tuple(positional), tuple(named), spread)
        match node.func:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                return self._call_super(name, arguments, node, scope)
            case ast.Attribute(attr=name):
                return self.calls.call_method(callee, name, arguments, node)
            case ast.Name(id="exec" | "globals") if scope.parent is None:
                scope.module.wildcards.append((self.memory.step, False))
        return self.calls.call(callee, arguments, node)

    def _call_super(self, name: str, arguments: Arguments, node: ast.AST, scope: Scope) -> Value:
        itself = next(iter(scope.names.maps[-1].values()), None)
        owner = itself.value if itself else NOTHING
        bases = union(cls.classes for cls in self.memory.look_up("__class__", scope))
        if methods := self.memory.inherited(bases, name):
            return self.calls.call(methods, Arguments((owner,)).followed_by(arguments), node)
        self.memory.change(owner, ITEMS, arguments.everything)
        return owner

    def _comprehension(self, node: Comprehension, scope: Scope) -> Value:
        inner = Scope(scope.module, scope)
        for generator in node.generators:
            self.assign(
                generator.target, self.iterate(self.value(generator.iter, inner), node), inner
            )
        inner.declared = {
            n.target.id for n in self.memory.walk(node) if isinstance(n, ast.NamedExpr)
        }
        for generator in node.generators:
            for condition in generator.ifs:
                self.value(condition, inner)
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        kind = Kind.OPAQUE if isinstance(node, ast.GeneratorExp) else Kind.PLAIN
        return self.memory.make(node, kind, union(self.value(part, inner) for part in parts))

    def function(self, code: Function, scope: Scope) -> Value:
        thing = self.memory.thing(code, Kind.FUNCTION, role=str(id(scope)))
        thing.code, thing.scope = code, scope.parent if scope.is_class else scope
        values = {part: self.value(part, scope) for part in defaults(code)}
        given = code.args
        pairs = [
            *zip(reversed(given.posonlyargs + given.args), reversed(given.defaults), strict=False),
            *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        ]
        thing.parts |= {f"={name.arg}": values[default] for name, default in pairs if default}
        return frozenset([thing])

    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        match target:
            case ast.Name():
                self.bindings.bind(target.id, Binding(self.memory.step, value), scope, target)
            case ast.Tuple() | ast.List():
                for element in target.elts:
                    self.assign(element, self.iterate(value, target), scope)
            case ast.Starred():
                self.assign(target.value, self.memory.make(target, Kind.PLAIN, value), scope)
            case ast.Subscript():
                self.value(target.slice, scope)
                whole = self.value(target.value, scope)
                self.memory.change(whole, ITEMS, value)
                self.calls.call_special(whole, "setitem delitem", value, target)
            case ast.Attribute():
                owner = self.value(target.value, scope)
                self.memory.change(owner, target.attr, value)
                for module in of_kind(owner, Kind.MODULE):
                    assert module.scope
                    binding = Binding(self.memory.step, value)
                    before = module.scope.names.get(target.attr)
                    module.scope.names[target.attr] = binding.either(before)
