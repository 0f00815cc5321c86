"""Gathers the answers from a submission's files, and settles which file speaks for each name."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from grader.course import Exercise, exercises
from grader.intake import limits, notes
from grader.intake.files import Files
from grader.intake.slicing import rendering
from grader.intake.slicing.library import Terms
from grader.intake.slicing.model import Step
from grader.intake.slicing.names import Import
from grader.intake.slicing.tracer import Tracer
from grader.messages import Message, Unusable, say
from grader.submission import Answer, Program, Submission

CONFLICT = "intake.conflict"


@dataclass(frozen=True, eq=False)
class Attempts:
    """What one file offers."""

    file: str
    tracer: Tracer
    steps: dict[str, set[Step]]
    programs: dict[str, Program]
    imports: set[str]  # the files that it imports or writes

    def borrowed_from(self, name: str) -> str | None:
        """The file that defines a name, if this one adds nothing to it but an import."""
        main = self.tracer.main.module
        own = [step.node for step in self.steps[name] if step.module is main and step.node]
        only_imports = all(isinstance(node, Import | ast.alias) for node in own)
        return self.tracer.lender(name) if own and only_imports else None


def gather(files: Files, wanted: Sequence[Exercise] | None) -> Submission:
    sought = list(exercises().values() if wanted is None else wanted)
    offers = _offers(files, sought)
    if not any(offer.programs for offer in offers) and files.problems:
        raise Unusable(files.problems[0])
    if not files.documents:
        raise Unusable(say("intake.no_code"))
    answers: dict[str, Answer] = {}
    conflicts: list[Message] = []
    chosen: dict[Attempts, set[str]] = {}
    for exercise in sought:
        try:
            authors = _authors(exercise, offers)
        except Unusable as conflict:
            conflicts.append(conflict.message)
            stopped = Program(problem=conflict.message)
            answers[exercise.id] = Answer(dict.fromkeys(exercise.names, stopped))
            continue
        for name, offer in authors.items():
            chosen.setdefault(offer, set()).add(name)
        if authors:
            programs = {name: offer.programs[name] for name, offer in authors.items()}
            rebound = (notes.rebound(name, offer.tracer) for name, offer in authors.items())
            answers[exercise.id] = Answer(programs, tuple(filter(None, rebound)))
    if conflicts and not chosen:
        raise Unusable(conflicts[0])
    remarks = [
        notes.left_out(offer.tracer, set().union(*(offer.steps[name] for name in names)))
        for offer, names in chosen.items()
    ]
    attempted = {name for answer in answers.values() for name in answer.programs}
    remarks += [note for offer in offers for note in notes.hidden(offer.tracer, attempted)]
    remarks += notes.skipped(files.problems)
    documents = [*(files.documents[offer.file] for offer in chosen), *files.documents.values()]
    language = next((document.language for document in documents if document.language), None)
    due = [e for e in sought if wanted is not None or e.default or e.id in answers]
    complete = attempted.issuperset(name for exercise in due for name in exercise.names)
    doubts = [*conflicts, *([] if complete else files.problems[: notes.MOST_FILES])]
    return Submission(answers, language, tuple(filter(None, remarks)), tuple(doubts))


def _offers(files: Files, sought: list[Exercise]) -> list[Attempts]:
    names = [name for exercise in sought for name in exercise.names]
    mention = re.compile("|".join([*names, r"import +\*"]))
    offers = []
    for file, document in list(files.documents.items()):
        if not any(mention.search(cell.text) for cell in document.cells):
            continue
        try:
            offers.append(_attempts(file, files, names))
        except RecursionError:
            files.problems.append(limits.too_tangled(file))
        except Unusable as error:
            if files.budget.left < 0:
                raise
            files.problems.append(error.message)
    return offers


def _attempts(file: str, files: Files, names: list[str]) -> Attempts:
    terms = Terms.of(exercises()["gru"])
    source = files.source(file)
    if source.problem:
        raise Unusable(source.problem)
    tracer = Tracer(source, partial(files.module, file, terms.is_installed), terms, files.budget)
    steps = {name: tracer.steps_behind(name) for name in names if tracer.is_attempted(name)}
    programs = {name: rendering.program(steps[name], tracer.main.module) for name in steps}
    imports = {scope.module.source.name for scope in tracer.helper_scopes}
    imports |= {name for name, writer in files.written.items() if writer == file}
    return Attempts(file, tracer, steps, programs, imports)


def _authors(exercise: Exercise, offers: list[Attempts]) -> dict[str, Attempts]:
    authors = {}
    for name in exercise.names:
        rivals = [offer for offer in offers if name in offer.programs]
        files = {offer.file for offer in rivals}
        rivals = [offer for offer in rivals if offer.borrowed_from(name) not in files] or rivals
        # A file that does more than pass a name on has the last word over its helpers.
        helpers = {file for offer in rivals for file in offer.imports}
        rivals = [offer for offer in rivals if offer.file not in helpers] or rivals
        for other in rivals[1:]:
            if _essence(other.programs[name]) != _essence(rivals[0].programs[name]):
                both = {"first": rivals[0].file, "second": other.file}
                raise Unusable(say(CONFLICT, exercise=exercise.id, name=name, **both))
        if rivals:
            authors[name] = rivals[0]
    return authors


def _essence(program: Program) -> object:
    """A program without its layout, comments and docstrings, which copies need not share."""
    if program.problem:
        return program.problem.key, program.problem.values.get("cause")
    code = "\n".join(statement.source for statement in program.statements)
    return [_tree(text) for text in [code, *program.helpers.values()]]


def _tree(code: str) -> list[object]:
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    # Flat, since `ast.dump` would run out of stack on deep code.
    return [
        (type(node), [_field(value) for _, value in ast.iter_fields(node)])
        for node in ast.walk(tree)
    ]


def _field(value: object) -> object:
    if isinstance(value, list):
        return [_field(item) for item in value]
    return None if isinstance(value, ast.AST) else repr(value)
