"""How a check says no."""

import traceback
from pathlib import Path

from grader.checks.places import Spot
from grader.messages import Message, say, verbatim


class Failed(Exception):
    """The learner's answer is at fault. So it is if a course's `assert` fails; otherwise we are."""

    def __init__(
        self,
        fact: Message,
        advice: Message | None = None,
        spot: Spot | None = None,
        lasting: bool = True,
    ) -> None:
        super().__init__(fact)
        self.fact, self.advice, self.spot, self.lasting = fact, advice, spot, lasting
        self.output = ""
        self.curve: list[float] = []


def as_failure(error: BaseException, course_folder: Path) -> Failed | None:
    """The learner's failure that an exception in a check stands for, if any."""
    if not isinstance(error, AssertionError):
        return error if isinstance(error, Failed) else None
    engine = Path(__file__).parents[1]
    frames = traceback.extract_tb(error.__traceback__)
    ours = [f for f in frames if any(map(Path(f.filename).is_relative_to, (engine, course_folder)))]
    if not ours or not Path(ours[-1].filename).is_relative_to(course_folder):
        return None
    match error.args:
        case [Message() as fact]:
            return Failed(fact)
        case [str(text)]:
            return Failed(verbatim(text.strip()))
    return Failed(say("checks.assertion", line=(ours[-1].line or "").removeprefix("assert ")))


def likely_cause(area: str, **causes: object) -> Message | None:
    """The advice named by the first of `causes` that is true."""
    return next((say(f"{area}.{name}") for name, applies in causes.items() if applies), None)
