"""Which steps must run before a given one.

The tracer has to guess that a library's object changes whenever it is used. If every guess were
followed, a random generator or a loss that an answer shares with an experiment would bring that
whole experiment along. So a guess alone never brings in a training.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from grader.intake.slicing.model import Step


def steps_before(last: Step, spend: Callable[[int], None]) -> set[Step]:
    def reach(starts: Iterable[Step], onward: Callable[[Step], set[Step]]) -> set[Step]:
        found = set(starts)
        pending = list(found)
        while pending:
            steps = onward(pending.pop())
            spend(len(steps))
            pending += steps - found
            found |= steps
        return found

    possible = reach([last], lambda step: step.needs | step.guesses)
    long = [step for step in possible if step.is_long]
    if not long:
        return possible
    needed_by = defaultdict(set)
    for step in possible:
        for need in step.needs:
            needed_by[need].add(step)
    costly = reach(long, needed_by.__getitem__)
    if last in costly:  # the answer does need a training, which must then run as it was written
        return possible
    return reach([last], lambda step: step.needs | (step.guesses - costly))
