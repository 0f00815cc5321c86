"""What the site takes from the grader.

It is imported on each use, because a preview must show the grader's files as they are now.
"""

import sys
from typing import Any

from nbformat import NotebookNode

from sitegen.course import Fault, Source


def forget_the_grader() -> None:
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
    from grader.starters.notebooks import starter

    return starter(source.stem, source.language)


def solution(source: Source) -> NotebookNode:
    from grader.starters.notebooks import worked_solution

    return worked_solution(source.stem, source.language)


def folded_hints(source: Source, words: dict[str, Any]) -> str:
    from grader.starters.hints import hints

    folds = [
        f'<details class="hint" markdown="1"><summary>{words["hint"]} {rank}</summary>'
        f"\n\n{hint}\n\n</details>"
        for rank, hint in enumerate(hints(source.stem, source.language), 1)
    ]
    return "\n\n".join([f"## {words['hints']}", words["hints_advice"], *folds])
