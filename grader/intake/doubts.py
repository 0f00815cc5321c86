"""Why some work could not be judged. A harmless file raises no doubt."""

import re
from collections.abc import Collection
from itertools import islice
from pathlib import PurePosixPath

from grader.intake.entries import CODE_SUFFIXES
from grader.intake.files import MISTAKES, Files
from grader.intake.notes import MOST_FILES
from grader.messages import Message
from grader.submission import Answer

QUOTED = re.compile(r"""["'/]([^"'/\n]++)(?=["'])""")


def about_answers(answers: dict[str, Answer]) -> list[Message]:
    """A syntax error is the learner's own. Conflicts, newer syntax and damage are not verdicts."""
    problems = (p.problem for answer in answers.values() for p in answer.programs.values())
    return [problem for problem in problems if problem and problem.key != "intake.syntax"]


def about_files(files: Files, graded: Collection[str], any_missing: bool) -> list[Message]:
    """The problems of those skipped files that may hold an answer, or a newer version of one."""
    stems = {PurePosixPath(file).stem for file in graded}
    # What the code names is a figure that it saves, or data that it loads.
    documents = [files.documents[file] for file in set(graded)] if files.problems else []
    quoted = {name for d in documents for cell in d.cells for name in QUOTED.findall(cell.text)}

    def may_hold_work(problem: Message) -> bool:
        path = PurePosixPath(problem.values.get("file", ""))
        if path.suffix.lower() in CODE_SUFFIXES:
            return any_missing or problem.key != "intake.empty"
        is_export = path.suffix.lower() in MISTAKES and path.stem.partition(".ipynb")[0] in stems
        return any_missing and not is_export and path.name not in quoted

    return list(islice(filter(may_hold_work, files.problems), MOST_FILES))
