"""How a check says no."""

from grader.messages import Message, say


class Failed(Exception):
    """The learner's answer is at fault. Any other exception in a check is the grader's fault."""

    def __init__(
        self, fact: Message, advice: Message | None = None, place: Message | None = None
    ) -> None:
        super().__init__(fact)
        self.fact, self.advice, self.place = fact, advice, place
        self.output = ""


def likely_cause(area: str, **causes: object) -> Message | None:
    """The advice named by the first of `causes` that is true."""
    return next((say(f"{area}.{name}") for name, applies in causes.items() if applies), None)
