"""Copies an answer as a student who hopes not to be noticed would."""

import ast
import builtins

from grader.course import exercises

GRADED = {name for exercise in exercises().values() for name in exercise.names}
WORDS = ["aux", "datos", "tmp", "my", "red", "val", "paso", "res", "item", "buf"]
DEFINITION = ast.FunctionDef | ast.ClassDef


def disguise(source, rng, edits=0):
    """Other names, comments, docstrings, annotations, imports, layout and order of functions.

    With `edits`, also other decimal numbers, and that many idle statements.
    """
    tree = ast.parse(source)
    _rename(tree, rng)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for function in functions:
        if ast.get_docstring(function) and len(function.body) > 1:
            del function.body[0]
        if rng.random() < 0.5:
            function.body.insert(0, ast.Expr(ast.Constant(f"Mi {rng.choice(WORDS)}.")))
        function.returns = rng.choice([None, ast.Name("object")])
        for argument in function.args.args:
            argument.annotation = rng.choice([None, ast.Name("object")])
    if edits:
        _edit(tree, functions, rng, edits)
    _reorder(tree, rng)
    return _reformat(ast.unparse(ast.fix_missing_locations(tree)), rng)


def _rename(tree, rng):
    nodes = list(ast.walk(tree))
    aliases = [node for node in nodes if isinstance(node, ast.alias)]
    dotted = {a.name.split(".")[0] for a in aliases if "." in a.name and not a.asname}
    defined = {node.name for node in nodes if isinstance(node, DEFINITION)}
    names = defined | {alias.asname or alias.name for alias in aliases}
    names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    names |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names -= {*GRADED, *dir(builtins), *dotted, "self", "forward", "*", "annotations"}
    names = sorted(name for name in names if "__" not in name and "." not in name)
    new = {name: f"{rng.choice(WORDS)}_{n}" for n, name in enumerate(rng.sample(names, len(names)))}
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    methods = {m.name for c in classes for m in c.body if isinstance(m, ast.FunctionDef)}
    members = {method: new[method] for method in methods if method in new}
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                members.setdefault(name, f"{rng.choice(WORDS)}{len(members)}")
    libraries = {alias.asname or alias.name for alias in aliases}

    def is_from_library(node):
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in libraries

    for node in nodes:  # each comes before its children, which so still have their old names
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in defined:
                for keyword in [] if is_from_library(node.func) else node.keywords:
                    keyword.arg = new.get(keyword.arg, keyword.arg)
            case ast.Attribute() if not is_from_library(node):
                node.attr = members.get(node.attr, node.attr)
            case ast.Name():
                node.id = new.get(node.id, node.id)
            case ast.arg():
                node.arg = new.get(node.arg, node.arg)
            case ast.FunctionDef() | ast.ClassDef():
                node.name = new.get(node.name, node.name)
            case ast.Global() | ast.Nonlocal():
                node.names = [new.get(name, name) for name in node.names]
            case ast.alias():
                node.asname = new.get(node.asname or node.name, node.asname)


def _edit(tree, functions, rng, count):
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) is float:
            node.value = round(node.value * rng.uniform(0.9, 1.1), 5)
    for _ in range(count):
        body = rng.choice(functions).body
        calls = rng.choices(["abs", "int", "float", "round", "bool"], k=3)
        idle = f"spare = {calls[0]}({calls[1]}(3) {rng.choice('+-*')} {calls[2]}(2))"
        body.insert(rng.randrange(len(body)), ast.parse(idle).body[0])


def _reorder(tree, rng):
    """Functions change places, unless a name is needed as soon as another is defined."""
    needed = set()
    for node in tree.body:
        eager = node.args.defaults if isinstance(node, ast.FunctionDef) else [node]
        needed |= {n.id for part in eager for n in ast.walk(part) if isinstance(n, ast.Name)}
    free = [n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name not in needed]
    tree.body = [node for node in tree.body if node not in free] + rng.sample(free, len(free))


def _reformat(source, rng):
    lines, indent = [], rng.choice(["  ", "    ", "\t"])
    for line in source.split("\n"):
        code = line.lstrip(" ")
        margin = indent * ((len(line) - len(code)) // 4)
        if code.endswith(")") and "'" not in code and rng.random() < 0.3:
            code = f"{code[:-1]}\n{margin})"
        if rng.random() < 0.2:
            lines.append(f"{margin}# {rng.choice(WORDS)}")
        lines.append(margin + code)
    return "\n".join(lines) + "\n"
