"""A multiple-choice question about an exercise's experiment."""

import ast
from contextlib import suppress
from dataclasses import dataclass

from grader.checks.failure import Failed
from grader.course import Exercise
from grader.messages import DEFAULT_LANGUAGE, entry, say
from grader.submission import Program


@dataclass(frozen=True)
class Conclusion:
    exercise: Exercise
    text: str  # what the learner wrote

    def must_be(self, right: str, options: str = "abcd") -> None:
        """A wrong letter, such as b, is answered with the exercise's message `against_b`."""
        letter = self.text.strip(" ().").lower()
        if letter not in list(options):
            name, listed = self.exercise.conclusion, ", ".join(options)
            raise Failed(say("checks.not_an_option", name=name, options=listed))
        if letter != right:
            objection = f"{self.exercise.id}.against_{letter}"
            advice = say(objection) if entry(objection, DEFAULT_LANGUAGE, default="") else None
            raise Failed(say("checks.wrong_option", letter=letter), advice)


def written_out(program: Program) -> str | None:
    """The text of a program that is just `NAME = "text"`, which needs no worker."""
    with suppress(ValueError):
        (statement,) = program.statements
        match ast.parse(statement.source).body:
            case [ast.Assign(targets=[ast.Name()], value=ast.Constant(value=str(text)))]:
                return text
    return None
