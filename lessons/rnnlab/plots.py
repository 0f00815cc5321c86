"""One look for every plot: legible on a phone, and one colour for each model."""

from collections.abc import Sequence

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

# After Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {
    "truth": "#222222",
    "naive": "#8c8c8c",
    "rnn": "#e69f00",
    "lstm": "#0072b2",
    "gru": "#009e73",
    "direct": "#cc79a7",
    "linear": "#d55e00",
    "mean": "#56b4e9",
    "blend": "#9467bd",
}


def use_style() -> None:
    """Call once, in a notebook's first cell."""
    mpl.rcParams.update(
        {
            "figure.figsize": (5.2, 3.2),
            "figure.constrained_layout.use": True,
            "font.size": 12,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.prop_cycle": mpl.rcsetup.cycler(color=list(COLOURS.values())),
            "axes.titlesize": "medium",
            "legend.frameon": False,
            "legend.columnspacing": 1.2,
            "legend.handlelength": 1.6,
            "legend.handletextpad": 0.5,
        }
    )


def dot_plot(rows: Sequence[tuple[str, ArrayLike, str]], xlabel: str, reference: float) -> None:
    """A row for each (label, scores, colour): a dot for each score and a tick at their mean.

    A dotted line marks `reference`.
    """
    _, ax = plt.subplots()
    for row, (_, scores, colour) in enumerate(rows):
        dots = np.atleast_1d(scores)
        # Staggered, so that equal scores do not hide one another.
        offsets = np.linspace(-0.2, 0.2, len(dots) + 2)[1:-1]
        ax.plot(dots, row + offsets, "o", color=colour, alpha=0.7)
        ax.vlines(dots.mean(), row - 0.3, row + 0.3, color=colour, linewidth=2)
    ax.axvline(reference, color=COLOURS["truth"], linestyle=":")
    ax.set_yticks(range(len(rows)), [label for label, _, _ in rows])
    ax.set(xlabel=xlabel, ylim=(len(rows) - 0.5, -0.5))
    plt.show()
