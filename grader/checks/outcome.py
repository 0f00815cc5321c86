"""What a trial returns."""

from dataclasses import dataclass, field

from grader.messages import Message
from grader.results import Plot


@dataclass(frozen=True)
class Outcome:
    metrics: dict[str, float] = field(default_factory=dict)  # the model's, and the baselines'
    advice: Message | None = None  # the likely cause, should a threshold be missed
    plot: Plot | None = None
    trained: bool = True  # False if the model came back as it was built
    # The grader adds these, from what it saw of the training.
    output: str = ""
    curve: list[float] = field(default_factory=list)
    tips: list[Message] = field(default_factory=list)
