"""An answer as it stood when it was complete, before later code changed what it uses.

It is complete once it has its last definition, so has every graded function that it uses, and
every other name that it uses exists.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from grader.intake.slicing import rendering
from grader.intake.slicing.model import Step
from grader.intake.slicing.tracer import Tracer
from grader.submission import Program


@dataclass(frozen=True)
class Earlier:
    program: Program
    name: str  # what later code changes
    definition: Step
    change: Step


def earlier_forms(
    whole: Tracer, steps: dict[str, set[Step]], anew: Callable[[], Tracer]
) -> dict[str, Earlier]:
    """For those graded names that need a statement from after they were complete."""
    bound = whole.main.module.bound

    def settled(name: str) -> int:
        return whole.position(bound[name][-1 if name in whole.graded or name in steps else 0])

    ends = {name: max(map(whole.position, steps[name])) for name in steps if name in bound}
    waiting = {name: settled(name) for name in ends if settled(name) < ends[name]}
    forms: dict[str, Earlier] = {}
    if not waiting:
        return forms
    tracer = anew()
    while waiting:
        name = min(waiting, key=waiting.__getitem__)
        at = waiting.pop(name)
        tracer.run(until=at + 1)
        then = tracer.steps_behind(name)
        used = tracer.memory.names_read & bound.keys()
        complete = max(map(settled, used))
        if at < complete < ends[name]:
            waiting[name] = complete
        elif complete <= at:
            later = [step for step in steps[name] if step.module and whole.position(step) > at]
            program = rendering.program(then, tracer.main.module)
            if later:
                changed, change = _first_change(whole, later, used - whole.graded, name)
                before = tracer.main.module.bound.get(changed) or tracer.main.module.bound[name]
                forms[name] = Earlier(program, changed, before[-1], change)
    return forms


def _first_change(
    whole: Tracer, later: list[Step], used: set[str], answer: str
) -> tuple[str, Step]:
    """The name that a later step binds again, or else mentions; failing both, the answer's own."""
    later = sorted(later, key=lambda step: (whole.position(step), getattr(step.node, "lineno", 0)))
    bound = whole.main.module.bound
    for step in later:
        for name in sorted(used):
            if step in bound[name]:
                return name, step
    own = {name for name in used if not isinstance(bound[name][0].node, ast.alias)}
    for step in reversed(later):
        for node in ast.walk(step.node) if step.node else ():
            if isinstance(node, ast.Name) and node.id in own:
                return node.id, step
    return answer, later[-1]
