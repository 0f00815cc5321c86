"""What the site takes from the grader.

It is imported on each use, because a preview must show the grader's files as they are now.
"""

import sys
from functools import cache
from typing import Any

import jupytext
from nbformat import NotebookNode, from_dict

from sitegen.cache import digest, file_digests, remember
from sitegen.course import ORIGINAL, Course, Fault, Source


def forget_the_grader() -> None:
    _packages.cache_clear()
    for name in [name for name in sys.modules if name.partition(".")[0] in ("grader", "rnnlab")]:
        del sys.modules[name]


def number(source: Source) -> int:
    from grader.course import exercises

    if source.stem not in exercises():
        raise Fault(
            source, f"grader/exercises/__init__.py does not declare the exercise {source.stem!r}."
        )
    return list(exercises()).index(source.stem) + 1


def is_optional(source: Source) -> bool:
    from grader.course import exercises

    return not exercises()[source.stem].default


def statement(source: Source) -> NotebookNode:
    return _made_by("starter", source)


def solution(source: Source) -> NotebookNode:
    return _made_by("worked_solution", source)


def _made_by(maker: str, source: Source) -> NotebookNode:
    """Kept between builds: making it parses the notebook, and imports the exercise's checks."""

    def make() -> NotebookNode:
        from grader.messages import Unusable
        from grader.starters import notebooks

        try:
            return getattr(notebooks, maker)(source.stem, source.language)
        except Unusable as error:
            raise Fault(source, error.message.text(ORIGINAL)) from None

    course = Course(source.root)
    key = digest(maker, str(source), source.read(), _packages(course), jupytext.__version__)
    return from_dict(remember(course.cache / "exercises" / f"{key}.gz", make))


@cache
def _packages(course: Course) -> str:
    return digest([file_digests(course.root / name) for name in ("grader", "lessons/rnnlab")])


def folded_hints(source: Source, words: dict[str, Any]) -> str:
    from grader.starters.hints import hints

    folds = [
        f'<details class="hint" markdown="1"><summary>{words["hint"]} {rank}</summary>'
        f"\n\n{hint}\n\n</details>"
        for rank, hint in enumerate(hints(source.stem, source.language), 1)
    ]
    return "\n\n".join([f"## {words['hints']}", words["hints_advice"], *folds])
