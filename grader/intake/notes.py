"""Tells the learner what was not run or not read."""

import ast
from collections.abc import Collection, Iterator
from itertools import groupby

from grader.intake.parsing import Broken, Parsed, place
from grader.intake.slicing.model import Step
from grader.intake.slicing.names import Import
from grader.intake.slicing.statements import is_stub
from grader.intake.slicing.tracer import Tracer
from grader.messages import Message, say
from grader.submission import KERNEL

MOST_RANGES = 12
MOST_FILES = 5


def left_out(tracer: Tracer, kept: set[Step]) -> Message | None:
    module = tracer.main.module
    needed = {step.statement for step in kept}
    in_part = {s.statement for s in module.steps.values() if s not in kept and _acts(s.node)}
    # Neighbours among the code make one range, whatever prose lies between them.
    places: dict[int, bool] = {}
    for statement in module.source.statements:
        acts = isinstance(statement, Broken) or _acts(statement.node)
        dropped = statement in in_part or (acts and statement not in needed)
        for number in [statement.cell] if statement.cell else _lines(statement):
            places[number] = places.get(number, False) or dropped
    runs = [list(run) for dropped, run in groupby(places, places.get) if dropped]
    if not runs:
        return None
    ranges = [f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    listed = ", ".join(ranges[:MOST_RANGES]) + ("…" if ranges[MOST_RANGES:] else "")
    if module.source.name == KERNEL:
        return say("intake.left_out_kernel", ranges=listed)
    unit = "cell" if module.source.statements[0].cell else "line"
    plural = "" if listed.isdigit() else "s"
    return say(f"intake.left_out_{unit}{plural}", file=module.source.name, ranges=listed)


def _acts(node: ast.AST | None) -> bool:
    """Whether leaving a statement out is worth a mention."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Assign(value=ast.Constant(value=None)):
            return False
        case ast.FunctionDef():
            return not is_stub(node)
    return not isinstance(node, Import | ast.alias | ast.Pass)


def _lines(statement: Parsed | Broken) -> list[int]:
    if isinstance(statement, Broken):
        return [statement.line]
    node = statement.node
    return [statement.offset + line for line in (node.lineno, node.end_lineno or node.lineno)]


def rebound(name: str, tracer: Tracer) -> Message | None:
    for node, statement in tracer.main.module.ignored.items():
        if isinstance(node, ast.Name) and node.id == name and isinstance(statement, Parsed):
            where = place(tracer.file, statement.cell, statement.offset + node.lineno)
            return say("intake.ignored", name=name, place=where)
    return None


def hidden(tracer: Tracer, attempted: Collection[str]) -> Iterator[Message]:
    """Why work that is in the file may not have been found."""
    source = tracer.main.module.source
    written = set()
    for statement in source.statements:
        if isinstance(statement, Broken):
            if not attempted:
                yield statement.problem
                return
        elif isinstance(node := statement.node, ast.FunctionDef) and node.name not in attempted:
            if not is_stub(node):
                written.add(node.name)
            elif node.name in written and node.name in tracer.graded:
                written.remove(node.name)
                where = place(source.name, statement.cell, statement.offset + node.lineno)
                yield say("intake.overwritten", name=node.name, place=where)


def skipped(problems: list[Message]) -> list[Message]:
    notes = [say("intake.skipped", reason=problem) for problem in problems[:MOST_FILES]]
    more = len(problems) - MOST_FILES
    return [*notes, say("intake.skipped_more", count=more)] if more > 0 else notes
