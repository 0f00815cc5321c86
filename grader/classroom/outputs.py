"""Everything that the instructor reads or uploads, made afresh from the stored results."""

import zipfile
from pathlib import Path

from grader.classroom.gradebook import fill_in
from grader.classroom.grades import Grade, grades_csv
from grader.classroom.roster import Roster
from grader.classroom.store import RESULTS, SETTINGS, Store, replacing
from grader.classroom.students import FEEDBACK, Student
from grader.classroom.summary import Summary
from grader.messages import Message, Unusable, say
from grader.report.html import page

GRADES = "grades.csv"
SUMMARY = "summary.html"
GRADEBOOK = "roster-graded.csv"
MOODLE_FEEDBACK = "feedback.zip"


def check_out_folder(source: Path, out: Path) -> None:
    """Only files that an earlier run wrote may be replaced."""
    if out.resolve() == source.resolve():
        raise Unusable(say("class.out_is_source"))
    if out.exists() and not out.is_dir():
        raise Unusable(say("class.out_taken", file=str(out)))
    if not (out / SETTINGS).exists():
        for name in (GRADES, SUMMARY, GRADEBOOK, MOODLE_FEEDBACK, FEEDBACK, RESULTS):
            if (out / name).exists():
                raise Unusable(say("class.out_taken", file=str(out / name)))


def write_outputs(
    store: Store,
    students: list[Student],
    exercise_ids: list[str],
    roster: Roster | None,
    language: str,
) -> tuple[list[Grade], list[Message]]:
    """Gives the grades, and what there is to say about the files written."""
    out, summary = store.folder, Summary()
    for student in students:
        result = store.load(student, language)
        if result is None:
            raise Unusable(say("class.result_lost", student=student.label))
        summary.add(Grade.of(student, result.report, language), result.report)
        _write(out / student.page, page(result.report, language, title=student.label))
    for stem in store.stems() - {student.stem for student in students}:
        (out / FEEDBACK / f"{stem}.html").unlink(missing_ok=True)

    table = grades_csv(summary.grades, exercise_ids)
    gradebook = fill_in(roster, summary.grades) if roster else None
    if gradebook:
        _write(out / GRADEBOOK, gradebook.content)
    elif not (out / GRADES).is_file() or (out / GRADES).read_bytes() != table:
        (out / GRADEBOOK).unlink(missing_ok=True)  # or someone would upload its old grades
    _write(out / GRADES, table)
    roster_notes = gradebook.notes if gradebook else []
    _write(out / SUMMARY, summary.page(roster_notes, language))

    said = [say("class.wrote", grades=str(out / GRADES), summary=str(out / SUMMARY))]
    if from_moodle := [student for student in students if student.folder]:
        _zip_for_moodle(out, from_moodle)
        said.append(say("class.wrote_moodle", file=str(out / MOODLE_FEEDBACK)))
    if roster:
        store.column = roster.title
        store.save_settings()
        said.append(say("class.wrote_roster", file=str(out / GRADEBOOK), platform=roster.platform))
    return summary.grades, said + roster_notes


def _zip_for_moodle(out: Path, students: list[Student]) -> None:
    with (
        replacing(out / MOODLE_FEEDBACK) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for student in students:
            folder = student.folder.encode(errors="replace").decode()
            archive.write(out / student.page, f"{folder}/feedback.html")


def _write(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)
