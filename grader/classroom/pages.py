"""A student's page, and what it shares with the summary."""

from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Template

from grader.classroom.grades import Grade
from grader.classroom.records import Result
from grader.messages import Message, say
from grader.report.html import templates
from grader.report.text import next_step, score_line
from grader.submission import Statement


def render(name: str, language: str, **values: Any) -> str:
    def words(key: str, **values: Any) -> str:
        return say(f"class.{key}", **values).text(language)

    return _template(name).render(language=language, words=words, **values)


def feedback_page(grade: Grade, result: Result | None, language: str) -> str:
    """The grade's `review` is for the instructor alone, and is left out."""
    is_automatic = not grade.decisions and not grade.held

    def checks_line(report: Any) -> Message:
        if is_automatic or report.score is None:
            return score_line(report)
        return say("class.automatic_score", score=report.score, maximum=report.max_score)

    return render(
        "feedback.html",
        language,
        grade=grade,
        is_automatic=is_automatic,
        report=result.report if result and (result.attempted or not grade.held) else None,
        code={id: _listings(units) for id, units in result.code.items()} if result else {},
        score_line=checks_line,
        next_step=(lambda *_: None) if grade.held or grade.reason else next_step,
    )


def _listings(statements: list[Statement]) -> list[tuple[str, int | None, str]]:
    """The numbered lines of each file or cell."""
    listings = []
    for (file, cell), units in groupby(statements, lambda unit: (unit.file, unit.cell)):
        lines = (
            f"{number:3} {line}"
            for unit in units
            for number, line in enumerate(unit.source.rstrip("\n").split("\n"), unit.line)
        )
        listings.append((file, cell, "\n".join(lines)))
    return listings


@cache
def _template(name: str) -> Template:
    return templates.from_string(Path(__file__).with_name(name).read_text(encoding="utf-8"))
