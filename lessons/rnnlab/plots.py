"""One look for every plot: legible on a phone, and one colour for each model."""

import matplotlib as mpl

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
            "legend.frameon": False,
        }
    )
