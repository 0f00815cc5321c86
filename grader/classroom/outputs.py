"""Everything that the instructor reads or uploads, made afresh from the results and decisions."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.classroom.cells import Filling
from grader.classroom.copies.folder import page_of, review_copies
from grader.classroom.copies.page import Author
from grader.classroom.decisions import DECISIONS, EVERYONE, empty_table
from grader.classroom.files import (
    CLASS_OUTPUTS,
    FEEDBACK,
    GRADES,
    MOODLE_FEEDBACK,
    RESULTS,
    SETTINGS,
    SUMMARY,
    UPLOAD,
    Outputs,
)
from grader.classroom.grades import Flag, Grade, grade_of, grades_csv, resubmitted
from grader.classroom.pages import feedback_page
from grader.classroom.plan import Plan, Request
from grader.classroom.store import Memory, Store
from grader.classroom.summary import Summary
from grader.messages import Message, Unusable, say, verbatim


@dataclass
class Outcome:
    grades: list[Grade]
    question: Message | None = None  # why there is no upload
    warnings: list[Message] = field(default_factory=list)  # about the class as a whole
    absent: list[Message] = field(default_factory=list)
    changes: list[Message] | None = None  # none in a first run
    written: list[Message] = field(default_factory=list)


def check_out_folder(source: Path | None, out: Path) -> None:
    """Only files that an earlier run wrote may be replaced."""
    if source and out.resolve() == source.resolve():
        raise Unusable(say("class.out_is_source"))
    if out.exists() and not out.is_dir():
        raise Unusable(say("class.out_taken", file=str(out)))
    if not (out / SETTINGS).exists():
        for name in (*CLASS_OUTPUTS, FEEDBACK, RESULTS):
            if (out / name).exists():
                raise Unusable(say("class.out_taken", file=str(out / name)))


def write_outputs(plan: Plan, store: Store, request: Request) -> Outcome:
    out, memory, language, ids = store.folder, store.memory, request.language, plan.terms.exercises
    files, summary = Outputs(out, memory.written), Summary()
    if not (out / DECISIONS).exists():
        (out / DECISIONS).write_bytes(empty_table(language))

    grades, attempted, authors = [], set(), {}
    for member in plan.members.counted():
        result = store.load(member.student, language) if member.handed_in else None
        if member.handed_in and not result:
            raise Unusable(say("class.result_lost", student=member.student.label))
        grade = grade_of(member, result.report if result else None, ids, plan.terms.due)
        grades.append(grade)
        files.write(member.student.page, feedback_page(grade, result, language))
        if result:
            attempted |= result.attempted
            summary.add(grade, result.report)
            work = {id: result.code[id] for id in ids if id in result.code}
            authors[member.student.stem] = Author(member.student.label, work)
    alike = review_copies(files, authors, language)
    for grade in grades:
        if reason := alike.get(grade.student.stem):
            grade.review.append(Flag(verbatim(reason), page_of(grade.student.stem)))

    outcome = Outcome(grades, warnings=list(_warnings(plan)))
    outcome.absent = [verbatim(member.student.label) for member in plan.members.absent()]
    outcome.changes = list(_changes(plan, grades, memory)) if memory.outcomes else None
    if not plan.terms.named and (untouched := [id for id in ids if id not in attempted]):
        flags = " ".join(f"--exercise {id}" for id in ids if id in attempted or not attempted)
        doubt = say("class.untouched", exercises=", ".join(untouched), flags=flags)
        outcome.question = say("class.no_upload", doubt=doubt) if request.roster else None
        outcome.warnings.insert(0, outcome.question or doubt)
    if plan.roster and not outcome.question:
        _write_upload(plan, store, request, files, outcome)
    if returned := [grade for grade in grades if grade.student.folder and not grade.held]:
        files.write(MOODLE_FEEDBACK, _zip_for_moodle(out, returned))
        outcome.written.append(say("class.wrote_moodle", file=str(out / MOODLE_FEEDBACK)))
    files.write(GRADES, grades_csv(grades, ids, language))
    files.write(
        SUMMARY,
        summary.page(grades, outcome.warnings, outcome.changes, outcome.absent, ids, language),
    )
    files.remove_the_rest()
    outcome.warnings += files.notes()
    outcome.written.append(say("class.wrote", grades=str(out / GRADES), summary=str(out / SUMMARY)))

    memory.written = files.written
    memory.outcomes = {grade.student.stem: grade.outcome for grade in grades}
    memory.matched = {grade.student.stem: _matched(grade) for grade in grades}
    store.save_memory()
    return outcome


def _write_upload(
    plan: Plan, store: Store, request: Request, files: Outputs, outcome: Outcome
) -> None:
    """Only from an export that was given: the last one may lack what a person has entered since."""
    assert plan.roster
    memory = store.memory
    filling = Filling(plan.roster, plan.export, dict(memory.cells), memory.outcomes, plan.replace)
    for grade in outcome.grades:
        filling.fill(grade)
    outcome.warnings += filling.unclaimed()
    if request.roster:
        is_reused = any(cell.get("export") == plan.export for cell in memory.cells.values())
        outcome.warnings += [say("class.same_export")] * bool(
            is_reused and plan.roster.book.platform
        )
        memory.cells = filling.cells
        files.write(UPLOAD, filling.content())
        outcome.written += [
            *filling.notes(),
            say("class.wrote_roster", file=str(store.folder / UPLOAD)),
        ]
    elif outcome.changes:
        outcome.warnings.append(say("class.upload_outdated", file=UPLOAD))
    else:
        files.leave(UPLOAD)


def _warnings(plan: Plan) -> Iterator[Message]:
    for folder in plan.download.ignored if plan.download else []:
        yield say("class.ignored_output", folder=folder)
    for student in plan.arrivals.older:
        yield say("class.older_attempt", student=student.label)
    for member in plan.members.all:
        for decision in member.outdated if member.has("drop") else []:
            if decision.who != EVERYONE:
                yield say("class.about", student=member.student.label, what=resubmitted(decision))


def _changes(plan: Plan, grades: list[Grade], memory: Memory) -> Iterator[Message]:
    def said(outcome: str | None) -> Message:
        if outcome in ("held", "excused", None):
            return say(f"class.{outcome or 'no_row'}")
        return say("class.points", points=float(outcome or 0))

    now = {grade.student.stem: grade.outcome for grade in grades}
    handed_in_again = {student.stem for student in plan.arrivals.changed}
    for student in (member.student for member in plan.members.all):
        before, after = memory.outcomes.get(student.stem), now.get(student.stem)
        is_new_work = student.stem in handed_in_again and after
        if before != after or is_new_work:
            key = "class.change_of_work" if is_new_work else "class.change"
            yield say(key, student=student.label, before=said(before), after=said(after))
    for grade in grades:
        was, to = memory.matched.get(grade.student.stem), _matched(grade)
        if was and to and was != to:
            yield say("class.change_of_match", student=grade.student.label, before=was, after=to)


def _matched(grade: Grade) -> str:
    return ", ".join(sorted({person.label for person in grade.people}))


def _zip_for_moodle(out: Path, grades: list[Grade]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for student in (grade.student for grade in grades):
            name = f"{student.folder}/feedback.html".encode(errors="replace").decode()
            page = (out / student.page).read_bytes()
            archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED, 1)
    return content.getvalue()
