"""Tells the learner what was not run or not read."""

import ast
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from grader.intake.offers import Offer
from grader.intake.parsing import Broken, Parsed, place
from grader.intake.slicing.earlier import Earlier
from grader.intake.slicing.model import Module, Step
from grader.intake.slicing.names import Import
from grader.intake.slicing.statements import is_stub
from grader.messages import Message, say
from grader.submission import KERNEL

MOST_RANGES = 12
MOST_FILES = 5


def left_out(chosen: dict[str, Offer]) -> Iterator[Message]:
    """One note for each file that holds answers."""
    for file, offer in {offer.file: offer for offer in chosen.values()}.items():
        kept = set().union(*(o.steps[name] for name, o in chosen.items() if o.file == file))
        if note := _left_out(offer.tracer.main.module, kept):
            yield note


def _left_out(module: Module, kept: set[Step]) -> Message | None:
    needed, nodes = {step.statement for step in kept}, {step.node for step in kept}
    in_part = {s.statement for node, s in module.steps.items() if node not in nodes and _acts(node)}
    # Neighbours among the code make one range, whatever prose lies between them.
    places: dict[int, bool] = {}
    for statement in module.source.statements:
        acts = isinstance(statement, Broken) or _acts(statement.node)
        dropped = statement in in_part or (acts and statement not in needed)
        for number in [statement.cell] if statement.cell else _lines(statement):
            places[number] = places.get(number, False) or dropped
    runs = [list(run) for dropped, run in groupby(sorted(places), places.get) if dropped]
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


def on_answer(name: str, offer: Offer) -> Iterator[Message]:
    """What was read otherwise than it is written."""
    for node, statement in offer.tracer.main.module.ignored.items():
        if isinstance(node, ast.Name) and node.id == name and isinstance(statement, Parsed):
            where = place(offer.file, statement.cell, statement.offset + node.lineno)
            yield say("intake.ignored", name=name, place=where)
            break
    needed = {step.statement for step in offer.steps[name]}
    # A kernel knows in which order cells were last run, and not in which they stand.
    for move in offer.moves[:MOST_FILES] if offer.file != KERNEL else ():
        if move.use.statement in needed:
            use, definition = _place(move.use), _place(move.definition)
            yield say("intake.out_of_order", name=move.name, use=use, definition=definition)


def changed(form: Earlier) -> Message:
    first, later = _place(form.definition), _place(form.change)
    match form.change.node:
        case ast.alias(name="*") | ast.ImportFrom(names=[ast.alias(name="*")]):
            return say("intake.changed_by_star", later=later)  # which names it binds is not known
    return say("intake.changed", name=form.name, first=first, later=later)


def _place(step: Step) -> Message:
    assert step.module and step.statement
    statement = step.statement
    if isinstance(statement, Broken):
        return place(step.module.source.name, statement.cell, statement.line)
    line = statement.offset + getattr(step.node, "lineno", statement.node.lineno)
    return place(step.module.source.name, statement.cell, line)


def hidden(offers: list[Offer], missing: Collection[str], any_attempt: bool) -> Iterator[Message]:
    """Why work that is in a file may not have been found."""
    for source in {offer.file: offer.tracer.main.module.source for offer in offers}.values():
        written = set()
        for statement in source.statements:
            if isinstance(statement, Broken):
                if not any_attempt:
                    yield statement.problem
                    break
            elif isinstance(node := statement.node, ast.FunctionDef) and node.name in missing:
                if not is_stub(node):
                    written.add(node.name)
                elif node.name in written:
                    written.remove(node.name)
                    where = place(source.name, statement.cell, statement.offset + node.lineno)
                    yield say("intake.overwritten", name=node.name, place=where)


def distinct(messages: Iterable[Message]) -> list[Message]:
    return list({repr(message): message for message in messages}.values())


def skipped(problems: list[Message]) -> list[Message]:
    notes = [say("intake.skipped", reason=problem) for problem in problems[:MOST_FILES]]
    more = len(problems) - MOST_FILES
    return [*notes, say("intake.skipped_more", count=more)] if more > 0 else notes
