"""What each file offers for the exercises sought."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from grader.course import Exercise
from grader.intake import limits
from grader.intake.files import Files
from grader.intake.slicing import order, rendering
from grader.intake.slicing.earlier import Earlier, earlier_forms
from grader.intake.slicing.library import Terms
from grader.intake.slicing.model import Step
from grader.intake.slicing.names import Import
from grader.intake.slicing.tracer import Tracer
from grader.messages import Unusable
from grader.submission import Program

MOST_REORDERINGS = 8


@dataclass(frozen=True, eq=False)
class Offer:
    """The attempts in one file, at the default exercises of a course or else at one other."""

    file: str
    default: bool
    tracer: Tracer
    steps: dict[str, set[Step]]
    programs: dict[str, Program]
    earlier: dict[str, Earlier]
    moves: list[order.Move]
    imports: set[str]  # the files that it imports or writes

    def borrowed_from(self, name: str) -> str | None:
        """The file that defines a name, if this one adds nothing to it but an import."""
        main = self.tracer.main.module
        own = [step.node for step in self.steps[name] if step.module is main and step.node]
        only_imports = all(isinstance(node, Import | ast.alias) for node in own)
        return self.tracer.lender(name) if own and only_imports else None


def offers_in(files: Files, sought: Sequence[Exercise]) -> list[Offer]:
    """Each group of exercises is traced apart, so that none can change how another is read."""
    courses = dict.fromkeys(exercise.course for exercise in sought)
    groups = [[e for e in course.exercises if e.default] for course in courses]
    groups += [[exercise] for exercise in sought if not exercise.default]
    documents, offers = list(files.documents.values()), []
    for group in filter(None, groups):
        files.budget = limits.Budget()
        mention = re.compile("|".join([*(n for e in group for n in e.names), r"import +\*|%run"]))
        for document in documents:
            if not any(mention.search(cell.text) for cell in document.cells):
                continue
            try:
                offers.append(_offer(document.name, files, group))
            except RecursionError:
                files.note(limits.too_tangled(document.name))
            except Unusable as error:
                if files.budget.left < 0 and group[0].default:
                    raise
                files.note(error.message)
    return offers


def _offer(file: str, files: Files, group: list[Exercise]) -> Offer:
    source, terms = files.source(file), Terms.of(group[0])
    if source.problem:
        raise Unusable(source.problem)
    find = partial(files.module, file, terms.is_installed)
    names = [name for exercise in group for name in exercise.names]
    moves: list[order.Move] = []
    for remaining in reversed(range(MOST_REORDERINGS)):
        anew = partial(Tracer, source, find, terms, files.budget)
        tracer = anew()
        tracer.run()
        steps = {name: tracer.steps_behind(name) for name in names if tracer.is_attempted(name)}
        if not remaining or not (more := order.moves(tracer, set().union(*steps.values()))):
            break
        source = order.reordered(tracer, more)
        moves += more
    programs = {name: rendering.program(steps[name], tracer.main.module) for name in steps}
    earlier = earlier_forms(tracer, steps, anew)
    imports = {scope.module.source.name for scope in tracer.helper_scopes}
    imports |= {name for name, writer in files.written.items() if writer == file}
    return Offer(file, group[0].default, tracer, steps, programs, earlier, moves, imports)
