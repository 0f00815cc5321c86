"""`grader class`: grade whoever has no current result, then write the outputs."""

from pathlib import Path

from grader.classroom.dispatch import grade_all, is_graded
from grader.classroom.download import open_download
from grader.classroom.gradebook import check_platform
from grader.classroom.job import Rules, grading_version
from grader.classroom.outputs import check_out_folder, write_outputs
from grader.classroom.pools import open_pool
from grader.classroom.roster import read_roster
from grader.classroom.store import open_store
from grader.course import chosen
from grader.messages import Message, Unusable, printable, say


def grade_class(
    source: Path,
    out: Path,
    *,
    exercise_ids: list[str] | None,
    language: str,
    roster: Path | None,
    jobs: int | None,
    scheduler: str | None,
    seed: int | None,
    timeout: float,
    sandbox: bool,
    column: str | None = None,
    fresh: bool = False,
) -> int:
    """The exit code: 0, or 3 if the grader's own fault left someone without a score."""

    def show(message: Message) -> None:
        print(printable(message.text(language)), flush=True)

    ids = [exercise.id for exercise in chosen(exercise_ids)]
    others = [out, roster] if roster else [out]
    try:
        check_out_folder(source, out)
        with open_download(source, others) as download, open_store(out, seed) as store:
            sheet = read_roster(roster, column, store.column) if roster else None
            if sheet:
                check_platform(sheet, download.students)
            private = [str(path.resolve()) for path in (source, *others)]
            rules = Rules(grading_version(ids), ids, timeout, sandbox, private, store.seed)

            students = download.students
            pending = [s for s in students if fresh or not is_graded(s, download, store, rules)]
            kept = len(students) - len(pending)
            show(say("class.found", students=len(students), kept=kept, pending=len(pending)))
            if pending:
                if not sandbox:
                    show(say("class.unconfined"))
                with open_pool(scheduler, jobs) as pool:
                    grade_all(pending, download, store, rules, pool, language, fresh)
            grades, notes = write_outputs(store, students, ids, sheet, language)
    except OSError as error:
        path, cause = str(error.filename or out), error.strerror or repr(error)
        raise Unusable(say("class.cannot_write", path=path, cause=cause)) from None

    for grade in grades:
        if grade.reason:
            show(say("class.ungraded", student=grade.student.label, reason=grade.reason))
    for note in notes:
        show(note)
    if errors := sum(grade.score is None for grade in grades):
        show(say("class.errors", count=errors))
    return 3 if errors else 0
