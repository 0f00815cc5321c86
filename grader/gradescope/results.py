"""A report in the form of Gradescope's `results.json`. Every text is marked as plain text.

An answer can pass its data to any part of a result: an exception's name, a shape, a measured value.
So of the grading on secret data, students see each check's status alone. Explanations come from a
`practice` grading, on the public data.
"""

from typing import Any

from grader.defaults import Visibility
from grader.messages import Message, printable, say
from grader.report.text import score_line
from grader.results import CheckResult, Report

OUT_OF_TIME = say("gradescope.out_of_time")


def without_score(message: Message, language: str) -> dict[str, Any]:
    return _text([message.text(language)]) | {"stdout_visibility": "hidden"}


def results(
    report: Report, practice: Report, language: str, visibility: Visibility
) -> dict[str, Any]:
    practised = {(e.id, check.id): check for e in practice.exercises for check in e.checks}
    tests = [
        _with_score(check.score)
        | _text(_for_student(check, practised[exercise.id, check.id], language))
        | {
            "name": f"{exercise.id}: {check.title.text(language)}",
            "number": f"{first}.{second}",
            "max_score": check.points,
            "status": "passed" if check.status == "passed" else "failed",
            "visibility": visibility,
        }
        for first, exercise in enumerate(report.exercises, 1)
        for second, check in enumerate(exercise.checks, 1)
    ]
    summary = _text(_summary(report, language, with_score=visibility == Visibility.visible))
    return _with_score(report.score) | summary | {"tests": tests, "stdout_visibility": "hidden"}


def for_instructor(exercise_id: str, check: CheckResult, language: str) -> str:
    title = f"{exercise_id}: {check.title.text(language)} ({check.status})"
    return printable("\n".join([title, *_in_full(check, language), ""]))


def _summary(report: Report, language: str, with_score: bool) -> list[str]:
    notes = [*report.notes, *(note for exercise in report.exercises for note in exercise.notes)]
    doubts = [doubt.text(language) for doubt in report.doubts]
    remarks = dict.fromkeys(note.text(language) for note in notes)
    return [
        *([score_line(report).text(language)] if with_score else []),
        *(say("report.doubtful", reason=doubt).text(language) for doubt in doubts),
        *(remark for remark in remarks if not any(doubt in remark for doubt in doubts)),
    ]


def _for_student(check: CheckResult, practice: CheckResult, language: str) -> list[str]:
    if check.status in ("not_attempted", "blocked") or check.fact == OUT_OF_TIME:
        return [check.fact.text(language)]  # no answer has a say in these
    if check.status != "failed":
        key = "checks.passed" if check.status == "passed" else "gradescope.our_fault"
        return [say(key).text(language)]
    if practice.status == "failed" and practice.fact != OUT_OF_TIME:
        return [say("gradescope.fails_both").text(language), *_in_full(practice, language)]
    key = "passes_practice" if practice.status == "passed" else "no_practice"
    return [say(f"gradescope.{key}").text(language)]


def _in_full(check: CheckResult, language: str) -> list[str]:
    lines = [check.message(language)]
    if check.status == "failed" and check.output.strip():
        lines += [say("report.output").text(language), check.output]
    return lines


def _text(lines: list[str]) -> dict[str, Any]:
    return {"output": printable("\n".join(lines)), "output_format": "text"}


def _with_score(score: int | None) -> dict[str, Any]:
    """The grader's own fault is never written as a learner's zero."""
    return {} if score is None else {"score": score}
