"""Gathers the answers from a submission's files, and settles which file speaks for each name."""

import ast
from collections.abc import Sequence

from grader.course import Exercise, exercises
from grader.intake import doubts, notes
from grader.intake.files import Files
from grader.intake.offers import Offer, offers_in
from grader.messages import Message, Unusable, say
from grader.submission import Answer, Program, Submission

CONFLICT = "intake.conflict"


def gather(files: Files, wanted: Sequence[Exercise] | None) -> Submission:
    sought = list(exercises().values() if wanted is None else wanted)
    offers = offers_in(files, sought)
    answers: dict[str, Answer] = {}
    conflicts: list[Message] = []
    chosen: dict[str, Offer] = {}  # by graded name
    for exercise in sought:
        rivals = [offer for offer in offers if not offer.programs.keys().isdisjoint(exercise.names)]
        meant = [offer for offer in rivals if not _is_coincidence(exercise, offer, offers)]
        try:
            authors = _authors(exercise, meant if meant or wanted is None else rivals)
        except Unusable as conflict:
            conflicts.append(conflict.message)
            stopped = Program(problem=conflict.message)
            answers[exercise.id] = Answer(dict.fromkeys(exercise.names, stopped))
            continue
        chosen |= authors
        if authors:
            answers[exercise.id] = _answer(authors)
    if not chosen and (reasons := conflicts or files.problems):
        raise Unusable(reasons[0])
    if not files.documents:
        raise Unusable(say("intake.no_code"))

    attempted = {name for answer in answers.values() for name in answer.programs}
    due = [e for e in sought if wanted is not None or e.default or e.id in answers]
    missing = {name for exercise in due for name in exercise.names} - attempted
    remarks = [*notes.left_out(chosen), *notes.hidden(offers, missing, bool(attempted))]
    remarks += notes.skipped(files.problems)
    read = [offer.file for offer in chosen.values()]
    unsure = doubts.about_answers(answers) + doubts.about_files(files, read, bool(missing))
    documents = [*(files.documents[file] for file in read), *files.documents.values()]
    language = next((document.language for document in documents if document.language), None)
    return Submission(answers, language, tuple(remarks), tuple(notes.distinct(unsure)))


def _answer(authors: dict[str, Offer]) -> Answer:
    programs = {name: offer.programs[name] for name, offer in authors.items()}
    remarks = notes.distinct(n for name, o in authors.items() for n in notes.on_answer(name, o))
    forms = {name: o.earlier[name] for name, o in authors.items() if name in o.earlier}
    if not forms:
        return Answer(programs, tuple(remarks))
    before = programs | {name: form.program for name, form in forms.items()}
    changes = notes.distinct(map(notes.changed, forms.values()))
    return Answer(programs, tuple(remarks), Answer(before, (*remarks, *changes)))


def _is_coincidence(exercise: Exercise, offer: Offer, offers: list[Offer]) -> bool:
    """Whether work on the default exercises merely shares some names with a further one."""
    homes = [o for o in offers if o.default and o.programs and offer.file in {o.file, *o.imports}]
    if exercise.default or not homes:
        return False
    bound = offer.tracer.main.module.bound
    needed = {step.statement for home in homes for steps in home.steps.values() for step in steps}
    # A file that came from the starter has every name, even if some are still blank.
    return not all(name in bound for name in exercise.names) or all(
        bound[name][-1].statement in needed for name in offer.programs
    )


def _authors(exercise: Exercise, offers: list[Offer]) -> dict[str, Offer]:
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
