"""What an instructor reads about one student's flags."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from jinja2 import Template

from grader.classroom.copies.finder import Code, Flag, Work
from grader.classroom.copies.matching import Lines
from grader.course import exercises
from grader.messages import DEFAULT_LANGUAGE, printable, say
from grader.report.html import templates
from grader.starters.fingerprints import locate
from grader.starters.references import solution_code
from grader.submission import Statement

TEMPLATE = Path(__file__).with_name("page.html")


@dataclass(frozen=True)
class Author:
    label: str
    work: Work


@dataclass(frozen=True)
class Listing:
    """Consecutive statements from one file or cell."""

    file: str
    cell: int | None
    rows: list[tuple[int, str, bool]]  # each line's number, its text, and whether it matches


def reason(flags: list[Flag], authors: Mapping[str, Author], language: str) -> str:
    """One line, such as "Matches the solution: gru, memory. Matches Ana: quantiles." """
    telling = any(flag.match.other is None and not flag.match.is_short for flag in flags)
    ids: dict[str | None, list[str]] = defaultdict(list)
    for flag in flags:
        ids[flag.match.other].append(flag.exercise_id)
    sentences = []
    for other, found in ids.items():
        key = "like_student" if other else "like_solution" if telling else "like_short_solution"
        values = {"other": authors[other].label if other else "", "ids": ", ".join(found)}
        sentences.append(say(f"copies.{key}", **values).text(language))
    return " ".join(sentences)


def page(student: str, flags: list[Flag], authors: Mapping[str, Author], language: str) -> str:
    def code(author: str | None, flag: Flag) -> list[Listing]:
        id = flag.exercise_id
        found = authors[author].work[id] if author else solution(id, language)
        return list(_listings(found, flag.match.shared))

    return _template().render(
        language=language,
        words=lambda key, **values: printable(say(f"copies.{key}", **values).text(language)),
        label=lambda key: printable(authors[key].label),
        labels=lambda keys: "; ".join(authors[key].label for key in keys),
        student=student,
        flags=flags,
        code=code,
    )


@cache
def solution(exercise_id: str, language: str) -> Code:
    """Empty where only a wheel is installed."""
    folder = exercises()[exercise_id].course.solutions
    found = {path.parent.name: path for path in sorted(folder.glob(f"??/{exercise_id}.py"))}
    path = found.get(language) or found.get(DEFAULT_LANGUAGE) or next(iter(found.values()), None)
    if path is None:
        return ()
    name = path.relative_to(folder.parent).as_posix()
    return tuple(Statement(source, name, None, 0) for source in solution_code(path))


def _listings(code: Code, shared: Lines) -> Iterator[Listing]:
    marked = {(index, row) for line, index, row in _located(tuple(code)) if line in shared}
    for (file, cell), group in groupby(enumerate(code), lambda pair: (pair[1].file, pair[1].cell)):
        rows = [
            (statement.line and statement.line + row, printable(text), (index, row) in marked)
            for index, statement in group
            for row, text in enumerate(statement.source.split("\n"))
            if text.strip()
        ]
        yield Listing(file, cell, rows)


@lru_cache(256)  # many pages may show the same original
def _located(code: Code) -> list[tuple[int, int, int]]:
    return list(locate([statement.source for statement in code]))


@cache
def _template() -> Template:
    return templates.from_string(TEMPLATE.read_text(encoding="utf-8"))
