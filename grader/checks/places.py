"""From a line that a worker ran to the learner's own file, cell and function.

A worker never learns where code stands: each statement is compiled on its own, from line 1. So a
result holds wherever the code moves, and is given its place last of all.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.messages import Message, say
from grader.results import CheckResult, Excerpt
from grader.submission import KERNEL, Program, Statement

Spot = tuple[str, int]  # the name that a statement or helper was compiled under, and a line of it
MOST_LINES = 24


def units(program: Program) -> dict[str, Statement]:
    """The helpers, then the statements, under plain names: stack dumps mangle accents."""
    helpers = [
        Statement(source, name.replace(".", "/") + ".py", None, 1)
        for name, source in program.helpers.items()
    ]
    return {f"<answer {n}>": unit for n, unit in enumerate([*helpers, *program.statements])}


def innermost(program: Program, frames: Sequence[Sequence[Any]]) -> Spot | None:
    """The innermost line of the learner's own code in a stack."""
    own = units(program)
    return next(((name, line) for name, line in reversed(frames) if name in own), None)


def nodes_at(program: Program, spot: Spot | None) -> list[ast.AST]:
    """All that spans a line, outermost first."""
    if not spot:
        return []
    name, line = spot
    nodes = ast.walk(ast.parse(units(program)[name].source))
    return [n for n in nodes if getattr(n, "lineno", line + 1) <= line <= _last_line(n)]


def definition(program: Program, name: str) -> Spot | None:
    """Where the program gives `name` its value, if it does. An import is the last resort."""
    found = [
        (not isinstance(node, ast.alias), order, unit_name, node.lineno)
        for order, (unit_name, unit) in enumerate(units(program).items())
        if name in unit.source
        for node in _bindings(ast.parse(unit.source), name)
    ]
    return max(found)[2:] if found else None


def only_class_with(program: Program, method: str) -> Spot | None:
    """Where the program defines a class with this method, if it defines just one."""
    found = [
        (name, node.lineno)
        for name, unit in units(program).items()
        for node in ast.walk(ast.parse(unit.source))
        if isinstance(node, ast.ClassDef)
        and any(getattr(n, "name", "") == method for n in node.body)
    ]
    return found[0] if len(found) == 1 else None


def located(result: CheckResult, program: Program, name: str, fault: Spot | None) -> CheckResult:
    """A failure with the code at fault: the function around `fault`, or else the one checked."""
    spot = fault or definition(program, name)
    if result.status != "failed" or not spot:
        return result
    unit, line = units(program)[spot[0]], spot[1]
    lines = unit.source.split("\n")
    # Where intake left a statement out, it wrote `pass`, which the learner would not recognise.
    numbers = [n for n in _lines_to_show(program, spot) if lines[n - 1].strip() != "pass"]
    shown = [[unit.line + n - 1, lines[n - 1][:200]] for n in numbers]
    at = unit.line + line - 1
    code = Excerpt(shown, at if fault else None) if shown else None
    return replace(result, place=_place(unit, at), code=code)


def _place(unit: Statement, line: int) -> Message:
    where = "kernel" if unit.file == KERNEL else "script" if unit.cell is None else "cell"
    return say(f"checks.in_{where}", file=unit.file, cell=unit.cell, line=line)


def _lines_to_show(program: Program, spot: Spot) -> list[int]:
    around = [node for node in nodes_at(program, spot) if isinstance(node, ast.stmt)]
    if not around:
        return []
    node = next((n for n in around if isinstance(n, ast.FunctionDef)), around[0])
    numbers = range(node.lineno, _last_line(node) + 1)
    docstring = range(0)  # it is the starter's, and often longer than the answer
    if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
        docstring = range(max(node.body[0].lineno, node.lineno + 1), _last_line(node.body[0]) + 1)
    kept = [number for number in numbers if number not in docstring]
    return sorted(sorted(kept, key=lambda number: abs(number - spot[1]))[:MOST_LINES])


def _last_line(node: ast.AST) -> int:
    return getattr(node, "end_lineno", None) or 0


def _bindings(node: ast.AST, name: str) -> Iterator[ast.stmt | ast.Name | ast.alias]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            yield from [node] if node.name == name else []
        case ast.Name(ctx=ast.Store()) if node.id == name:
            yield node
        case ast.alias() if (node.asname or node.name) == name:
            yield node
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bindings(child, name)
