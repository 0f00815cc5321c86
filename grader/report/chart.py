"""The coordinates of a forecast's plot. Matplotlib would cost more than the training does."""

from dataclasses import dataclass

from grader.results import Plot
from rnnlab.series import DAY

LEFT, RIGHT, TOP, BOTTOM = 34, 416, 8, 150


@dataclass(frozen=True)
class Chart:
    truth: str  # SVG points
    forecast: str
    band: str
    levels: list[tuple[float, str]]  # height and label of each horizontal rule
    days: list[tuple[float, int]]  # position and number of each day's label


def chart(plot: Plot) -> Chart:
    everything = [*plot.truth, *plot.forecast, *(plot.low or []), *(plot.high or [])]
    lowest, highest, hours = min(everything), max(everything), len(plot.truth)

    def across(hour: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * hour / (hours - 1), 1)

    def down(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - lowest) / (highest - lowest or 1), 1)

    def points(values: list[float] | None) -> list[str]:
        return [f"{across(hour)},{down(value)}" for hour, value in enumerate(values or [])]

    return Chart(
        truth=" ".join(points(plot.truth)),
        forecast=" ".join(points(plot.forecast)),
        band=" ".join(points(plot.low) + points(plot.high)[::-1]),
        levels=[(down(v), f"{v:.0f}") for v in (lowest, (lowest + highest) / 2, highest)],
        days=[(across((day + 0.5) * DAY), day + 1) for day in range(hours // DAY)],
    )
