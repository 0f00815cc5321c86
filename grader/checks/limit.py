"""The threshold on one metric."""

import math
from dataclasses import dataclass

from grader.messages import Message, say

NARROW = 0.03  # a pass within this share of its threshold may not hold with another seed


@dataclass(frozen=True)
class Limit:
    """`metric` must lie between `low` and `high`, times a baseline if `per` names one."""

    metric: str
    low: float = -math.inf
    high: float = math.inf
    per: str | None = None  # the baseline, measured on the same data
    retrain_within: float = 0.1  # a miss by this share of the threshold, or less, may be bad luck
    calibrated: bool = True  # False when the exercise itself fixes the number

    def scale(self, metrics: dict[str, float]) -> float:
        return metrics[self.per] if self.per else 1.0

    def level(self, metrics: dict[str, float]) -> float:
        """The metric, on the scale of `low` and `high`."""
        return metrics[self.metric] / self.scale(metrics)

    def nearest_bound(self, level: float) -> float:
        return min(self.low, self.high, key=lambda bound: abs(bound - level))

    def holds(self, level: float) -> bool:
        return self.low <= level <= self.high

    def is_within(self, share: float, level: float) -> bool:
        bound = self.nearest_bound(level)
        return abs(level - bound) <= share * abs(bound)

    def deserves_retraining(self, level: float) -> bool:
        return not self.holds(level) and self.is_within(self.retrain_within, level)

    def names(self, area: str) -> tuple[Message, Message | None]:
        """What an exercise calls the metric, and the baseline."""
        baseline = say(f"{area}.baseline_{self.per}") if self.per else None
        return say(f"{area}.metric_{self.metric}"), baseline

    def requirement(self, scale: float = 1.0, digits: int = 2) -> Message:
        low, high = self.low * scale, self.high * scale
        form = "at_most" if low == -math.inf else "at_least" if high == math.inf else "between"
        bounds = {name: b for name, b in (("low", low), ("high", high)) if math.isfinite(b)}
        return say(f"checks.{form}", **bounds, digits=digits)
