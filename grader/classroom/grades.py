"""What is kept in memory of each student's report, and `grades.csv`."""

import csv
import io
import re
from dataclasses import dataclass

from grader.classroom.students import Student
from grader.messages import printable
from grader.results import Report

# A spreadsheet runs a cell that starts like this. In some regions it also splits cells at ";".
FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@])')


@dataclass(frozen=True)
class Grade:
    student: Student
    score: int | None
    max_score: int
    by_exercise: dict[str, int | None]
    reason: str  # why nothing could be graded; empty if something was

    @classmethod
    def of(cls, student: Student, report: Report, language: str) -> "Grade":
        by_exercise = {exercise.id: exercise.score for exercise in report.exercises}
        reason = _reason(report, language)
        return cls(student, report.score, report.max_score, by_exercise, reason)


def grades_csv(grades: list[Grade], exercise_ids: list[str]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["student", "score", "max_score", *exercise_ids, "id", "late", "reason", "feedback"]
    )
    for grade in grades:
        student = grade.student
        scores = [grade.score, grade.max_score, *(grade.by_exercise[id] for id in exercise_ids)]
        others = [student.id, "late" if student.late else "", grade.reason, student.page]
        writer.writerow([_as_text(student.label), *scores, *map(_as_text, others)])
    # Without the byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: str) -> str:
    return FORMULA.sub(r"\1'", re.sub(r"[\t\r\n]+", " ", printable(cell)))


def _reason(report: Report, language: str) -> str:
    checks = [check for exercise in report.exercises for check in exercise.checks]
    for check in checks:
        if check.status == "error":
            return check.message(language)
    if any(check.status in ("passed", "failed") for check in checks):
        return ""
    return " ".join(note.text(language) for note in report.notes)
