"""Which names a function takes from outside itself."""

import ast
from dataclasses import dataclass, field
from enum import Enum, auto

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Import = ast.Import | ast.ImportFrom


class Log(Enum):
    LIST = auto()  # log.append(x)
    LISTS = auto()  # log[key].append(x)
    DICT = auto()  # log[key] = x


@dataclass
class Names:
    # A name with the attributes read from it: `a.b.c` is ("a", "b", "c").
    used: set[tuple[str, ...]] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)  # global or nonlocal
    imports: list[Import] = field(default_factory=list)
    logs: dict[str, Log] = field(default_factory=dict)  # written in one way, and never read

    @property
    def free(self) -> set[tuple[str, ...]]:
        local = self.bound - self.declared
        return {path for path in self.used if path[0] not in local}


def parameters(function: Function) -> list[ast.arg]:
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter for parameter in every if parameter]


def defaults(function: Function) -> list[ast.expr]:
    """All that a signature evaluates, since the worker leaves annotations alone."""
    return [part for part in (*function.args.defaults, *function.args.kw_defaults) if part]


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def dotted_path(node: ast.AST) -> tuple[str, ...] | None:
    attributes = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    return (node.id, *reversed(attributes)) if isinstance(node, ast.Name) else None


def decorators_of(function: Function | None) -> set[str]:
    """The last word of each of the innermost decorators, where `property` and its kin go."""
    paths = map(dotted_path, getattr(function, "decorator_list", [])[-3:])
    return {path[-1] for path in paths if path}


def names_in(function: Function) -> Names:
    names = Names(bound={parameter.arg for parameter in parameters(function)})
    for node in [function.body] if isinstance(function, ast.Lambda) else function.body:
        _collect(node, names)
    names.logs = _logs(list(ast.walk(function)))
    return names


def _logs(nodes: list[ast.AST]) -> dict[str, Log]:
    writes: dict[ast.Name, Log] = {}
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(ast.Name() as name, "append")):
                writes[name] = Log.LIST
            case ast.Call(ast.Attribute(ast.Subscript(ast.Name() as name), "append")):
                writes[name] = Log.LISTS
            case ast.Assign([ast.Subscript(ast.Name() as name)]):
                writes[name] = Log.DICT
    logs = {name.id: log for name, log in writes.items()}
    for node in nodes:
        if isinstance(node, ast.Name) and writes.get(node) is not logs.get(node.id):
            logs.pop(node.id, None)
    return logs


def _collect(node: ast.AST, names: Names) -> None:
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(ctx=ast.Store() | ast.Del()):
            names.bound.add(node.id)
        case ast.Name() | ast.Attribute() if path := dotted_path(node):
            names.used.add(path)
            return
        case ast.Global() | ast.Nonlocal():
            names.declared.update(node.names)
            names.used.update((name,) for name in node.names)
        case ast.Import() | ast.ImportFrom():
            names.bound.update(map(bound_name, node.names))
            names.imports.append(node)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
            inner = names_in(node)
            imported = {bound_name(alias) for each in inner.imports for alias in each.names}
            names.used |= inner.free | {path for path in inner.used if path[0] in imported}
            names.imports += inner.imports
            children = [*defaults(node), *getattr(node, "decorator_list", [])]
        case ast.ClassDef():
            # Methods cannot see the class's own names, so those hide nothing.
            inner = Names(used=names.used, imports=names.imports)
            for child in children:
                _collect(child, inner)
            children = []
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            first = node.generators[0]
            inner = Names(imports=names.imports)
            for child in [first.target, *first.ifs, *(c for c in children if c is not first)]:
                _collect(child, inner)
            names.used |= inner.free
            names.bound |= {n.target.id for n in ast.walk(node) if isinstance(n, ast.NamedExpr)}
            children = [first.iter]
    # Definitions, `except ... as` and match patterns keep the name that they bind as a string.
    if not isinstance(node, ast.alias) and isinstance(name := getattr(node, "name", None), str):
        names.bound.add(name)
    for child in children:
        _collect(child, names)
