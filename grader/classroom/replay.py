"""`grader replay`: grades one student again from the class folder alone, and changes nothing."""

from contextlib import closing
from pathlib import Path

from grader.classroom.job import Job
from grader.classroom.lanes import Lanes
from grader.classroom.plan import Request, planning
from grader.classroom.store import open_store
from grader.messages import Unusable, printable, say
from grader.report import text
from grader.results import Report


def replay(folder: Path, name: str, language: str, sandbox: bool) -> int:
    """The exit code: 0 if every check ends as it did in the class, and 1 if not."""
    request = Request(None, folder, language, sandbox=sandbox)
    with open_store(folder, to_write=False) as store, planning(request, store) as plan:
        member = plan.members.one_called(name)
        student, earlier = member.student, store.load(member.student, language)
        if not member.handed_in or not student.work:
            raise Unusable(say("class.file_lost", student=student.label))
        with closing(Lanes()) as lanes:
            report = lanes.grade(
                Job(plan.rules, store.files(student), member.preferred, cores=2)
            ).report

    files = ", ".join(upload.path for upload in student.uploads)
    print(printable(f"{student.label}: {files}"))
    text.show(report, language)
    is_same = bool(earlier and _verdicts(earlier.report) == _verdicts(report))
    score = earlier.report.score if earlier else None
    lines = [
        say(
            "class.replay_same" if is_same else "class.replay_differs",
            score="?" if score is None else score,
        )
    ]
    if earlier and earlier.fingerprint != plan.rules.fingerprint(student.work, member.preferred):
        lines.append(say("class.replay_other_terms"))
    for line in lines:
        print(line.text(language))
    return 0 if is_same else 1


def _verdicts(report: Report) -> list[tuple[str, str, str]]:
    return [(e.id, check.id, check.status) for e in report.exercises for check in e.checks]
