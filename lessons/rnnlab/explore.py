"""Figures with controls: a still picture in a notebook, and one to play with on the site."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from numpy.typing import ArrayLike

from rnnlab.plots import COLOURS

BAND_OPACITY = 0.25


@dataclass(frozen=True)
class Line:
    label: str
    y: ArrayLike
    colour: str
    dashed: bool = False


@dataclass(frozen=True)
class Frame:
    """What the figure shows for one setting of its controls."""

    x: ArrayLike
    lines: Sequence[Line]
    band: tuple[ArrayLike, ArrayLike] | None = None
    caption: str = ""

    @property
    def band_colour(self) -> str:
        """That of the forecast which the band surrounds: the last line that is not the truth."""
        colours = [line.colour for line in self.lines if line.colour != COLOURS["truth"]]
        return colours[-1] if colours else COLOURS["lstm"]


@dataclass(frozen=True)
class Control:
    """`start` is one of the `values`; by default, the first."""

    label: str
    values: Sequence[Any]
    start: Any = None

    @property
    def start_index(self) -> int:
        return 0 if self.start is None else list(self.values).index(self.start)


class Slider(Control):
    """A control for values that have an order."""


class Choice(Control):
    """A control for a few named options."""


@dataclass(frozen=True)
class Explorer:
    """A figure with controls. A notebook shows its caption; the site asks for every frame."""

    frame: Callable[..., Frame]
    controls: Sequence[Control]
    xlabel: str
    ylabel: str
    log: bool

    def first_frame(self) -> Frame:
        return self.frame(*(list(c.values)[c.start_index] for c in self.controls))

    def __repr__(self) -> str:
        return self.first_frame().caption


def explore(
    frame: Callable[..., Frame], *controls: Control, xlabel: str, ylabel: str, log: bool = False
) -> None:
    """Draw `frame(*values)` with each control at its start.

    The site calls `frame` for every combination of values, so it should only look results up.
    """
    explorer = Explorer(frame, controls, xlabel, ylabel, log)
    first = explorer.first_frame()
    figure, axes = plt.subplots()
    if first.band is not None:
        axes.fill_between(first.x, *first.band, color=first.band_colour, alpha=BAND_OPACITY, lw=0)
    for line in first.lines:
        axes.plot(first.x, line.y, "--" if line.dashed else "-", c=line.colour, label=line.label)
    axes.set(xlabel=xlabel, ylabel=ylabel, yscale="log" if log else "linear")
    axes.locator_params(axis="x", integer=True)
    figure.legend(loc="outside upper center", ncols=2)
    plt.show()
    display(explorer)
