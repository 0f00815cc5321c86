"""The coordinates of the report's plots. Matplotlib would cost more than the training does."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.messages import Message
from grader.results import Plot

LEFT, RIGHT, TOP, BOTTOM = 52, 416, 8, 150


@dataclass(frozen=True)
class Chart:
    line: str  # SVG points
    truth: str
    band: str
    levels: list[tuple[float, float]]  # height and value of each horizontal rule
    marks: list[tuple[float, Message]]  # position and words of each label under the axis
    clipped: bool  # whether some of the line lies beyond the frame


@dataclass(frozen=True)
class Frame:
    lowest: float
    highest: float

    def down(self, value: float) -> float:
        share = (value - self.lowest) / (self.highest - self.lowest or 1)
        return round(BOTTOM - (BOTTOM - TOP) * min(max(share, 0), 1), 1)

    def points(self, values: Sequence[float] | None) -> list[str]:
        last = max(len(values or ()) - 1, 1)
        return [f"{_across(n / last)},{self.down(value)}" for n, value in enumerate(values or ())]

    def levels(self) -> list[tuple[float, float]]:
        values = dict.fromkeys([self.lowest, (self.lowest + self.highest) / 2, self.highest])
        return [(self.down(value), float(f"{value:.3g}")) for value in values]


def prediction_chart(plot: Plot) -> Chart:
    """The frame stays near the truth, so that a diverged model cannot flatten it."""
    drawn = [*plot.truth, *plot.forecast, *(plot.low or []), *(plot.high or [])]
    bottom, top = min(plot.truth), max(plot.truth)
    frame = Frame(max(min(drawn), 2 * bottom - top), min(max(drawn), 2 * top - bottom))
    return Chart(
        line=" ".join(frame.points(plot.forecast)),
        truth=" ".join(frame.points(plot.truth)),
        band=" ".join(frame.points(plot.low) + frame.points(plot.high)[::-1]),
        levels=frame.levels(),
        marks=[(_across((n + 0.5) / len(plot.marks)), mark) for n, mark in enumerate(plot.marks)],
        clipped=frame != Frame(min(drawn), max(drawn)),
    )


def loss_chart(losses: list[float]) -> Chart:
    frame = Frame(min(0.0, *losses), max(losses))
    return Chart(" ".join(frame.points(losses)), "", "", frame.levels(), [], clipped=False)


def _across(share: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * share, 1)
