"""Moves a definition above its use, since cells may have been run in another order."""

import ast
from dataclasses import dataclass, replace

from grader.intake.parsing import Broken, Parsed, Source
from grader.intake.slicing.model import Step
from grader.intake.slicing.reach import steps_before
from grader.intake.slicing.tracer import Tracer


@dataclass(frozen=True)
class Move:
    name: str
    use: Step
    definition: Step
    moved: list[int]  # the positions of the definition, and of all below the use that it needs


def moves(tracer: Tracer, needed: set[Step]) -> list[Move]:
    """One for each name that a needed step would look for in vain, although it comes later."""
    module, found = tracer.main.module, {}
    for use, name in module.too_early:
        if use not in needed or name in found or name not in module.bound:
            continue
        # Under `try`, or after a star import, the name's absence may be expected, or untrue.
        guarded = isinstance(use.statement, Parsed) and isinstance(use.statement.node, ast.Try)
        at, definition = tracer.position(use), module.bound[name][0]
        if guarded or any(works and tracer.position(s) < at for s, works in module.wildcards):
            continue
        behind = set(map(tracer.position, steps_before(definition, tracer.memory.spend)))
        if 0 <= at < tracer.position(definition) and at not in behind:
            found[name] = Move(name, use, definition, sorted(p for p in behind if p > at))
    return list(found.values())


def reordered(tracer: Tracer, moves: list[Move]) -> Source:
    source = tracer.main.module.source
    before = {tracer.position(move.use): list[int]() for move in moves}
    for move in moves:
        before[tracer.position(move.use)] += move.moved
    order: list[Parsed | Broken] = []
    for position in range(len(source.statements)):
        order += [source.statements[p] for p in [*sorted(before.get(position, [])), position]]
    return replace(source, statements=list(dict.fromkeys(order)))
