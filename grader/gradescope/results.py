"""A report in the form of Gradescope's `results.json`. Every text is marked as plain text."""

from typing import Any

from grader.messages import Message, printable, say
from grader.report.text import score_line
from grader.results import CheckResult, Report


def without_score(message: Message, language: str) -> dict[str, Any]:
    return {"output": printable(message.text(language)), "output_format": "text"}


def results(report: Report, language: str) -> dict[str, Any]:
    notes = [*report.notes, *(note for exercise in report.exercises for note in exercise.notes)]
    lines = dict.fromkeys(message.text(language) for message in [score_line(report), *notes])
    return _with_score(report.score) | {
        "output": printable("\n".join(lines)),
        "output_format": "text",
        "tests": [
            _test(exercise.id, check, language) | {"number": f"{first}.{second}"}
            for first, exercise in enumerate(report.exercises, 1)
            for second, check in enumerate(exercise.checks, 1)
        ],
    }


def _test(exercise_id: str, check: CheckResult, language: str) -> dict[str, Any]:
    lines = [check.message(language)]
    if check.status == "failed" and check.output.strip():
        lines += [say("report.output").text(language), check.output]
    return _with_score(check.score) | {
        "name": f"{exercise_id}: {check.title.text(language)}",
        "max_score": check.points,
        "status": "passed" if check.status == "passed" else "failed",
        "output": printable("\n".join(lines)),
        "output_format": "text",
        "visibility": "visible",
    }


def _with_score(score: int | None) -> dict[str, Any]:
    """The grader's own fault is never written as a learner's zero."""
    return {} if score is None else {"score": score}
