"""The lessons' drawings. Their words are arguments, so that one drawing serves every language."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
from matplotlib.colors import to_rgba
from matplotlib.patches import Circle, FancyBboxPatch

from rnnlab.plots import COLOURS

Point = tuple[float, float]
INK = COLOURS["truth"]
GREY = COLOURS["naive"]


class Sketch:
    """A blank figure, ten units wide, with the few shapes that the drawings need."""

    def __init__(self, height: float) -> None:
        width = plt.rcParams["figure.figsize"][0]
        _, self.ax = plt.subplots(figsize=(width, width * height / 10))
        self.ax.set(xlim=(0, 10), ylim=(0, height), aspect="equal")
        self.ax.axis("off")

    def text(self, x: float, y: float, words: str, align: str = "center", size: int = 12) -> None:
        self.ax.text(x, y, words, ha=align, va="center", color=INK, size=size)

    def box(
        self, x: float, y: float, words: str, colour: str, width: float = 1.1, height: float = 0.8
    ) -> None:
        corner, style = (x - width / 2, y - height / 2), "round,pad=0,rounding_size=0.1"
        self.ax.add_patch(
            FancyBboxPatch(corner, width, height, style, fc=to_rgba(colour, 0.25), ec=colour)
        )
        self.text(x, y, words, size=13)

    def operator(self, x: float, y: float, symbol: str) -> None:
        self.ax.add_patch(Circle((x, y), 0.3, fill=False, ec=INK))
        self.text(x, y, symbol, size=14)

    def line(self, *points: Point, colour: str = INK, width: float = 1.2) -> None:
        self.ax.plot(*zip(*points, strict=True), color=colour, linewidth=width)

    def arrow(self, *points: Point, colour: str = INK, width: float = 1.2) -> None:
        """A line through `points`, with a head at the last."""
        self.line(*points[:-1], colour=colour, width=width)
        style = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
        self.ax.annotate("", points[-1], points[-2], arrowprops=style)


def draw_unrolled(caption: str) -> None:
    """A recurrent network over four steps, with a read-out after the last."""
    sketch, colour = Sketch(5.4), COLOURS["rnn"]
    sketch.text(0.35, 2.6, "$h_0$", size=14)
    for step in range(1, 5):
        x = 2.25 * step
        sketch.text(x, 0.5, f"$x_{step}$", size=14)
        sketch.arrow((x, 0.9), (x, 2.2))
        sketch.text(x - 0.12, 1.45, "$W_{xh}$", align="right")
        sketch.box(x, 2.6, f"$h_{step}$", colour, width=1)
        sketch.arrow((x - (1.75 if step > 1 else 1.5), 2.6), (x - 0.5, 2.6), colour=colour, width=2)
        sketch.text(x - 1.15, 3.05, "$W_{hh}$")
    sketch.arrow((9, 3), (9, 4.3))
    sketch.text(9.1, 3.6, "$W_{hy}$", align="left")
    sketch.text(9, 4.7, r"$\hat{y}$", size=14)
    sketch.text(4.3, 4.4, caption)
    plt.show()


def draw_lstm_cell(cell_state: str, gates: Sequence[str]) -> None:
    """One LSTM step. `gates` names the forget gate, input gate, candidate and output gate."""
    sketch, colour = Sketch(7.2), COLOURS["lstm"]
    forget, write, candidate, output = 1.9, 3.6, 5.5, 7.4
    sketch.text(5, 6.8, cell_state)
    sketch.text(0.05, 6.45, "$c_{t-1}$", align="left", size=14)
    sketch.text(9.6, 6.45, "$c_t$", size=14)
    for start, end in [
        (0.1, forget - 0.3),
        (forget + 0.3, candidate - 0.3),
        (candidate + 0.3, 9.9),
    ]:
        sketch.arrow((start, 6), (end, 6), colour=colour, width=3)

    sketch.text(0.05, 0.5, "$h_{t-1},\\ x_t$", align="left", size=14)
    sketch.line((1.75, 0.5), (output, 0.5), colour=GREY)
    columns = forget, write, candidate, output
    for x, letter, name in zip(columns, "figo", gates, strict=True):
        sketch.line((x, 0.5), (x, 1.05), colour=GREY)
        sketch.text(x, 1.35, name)
        sketch.arrow((x, 1.65), (x, 2.1), colour=GREY)
        sketch.box(x, 2.5, "tanh" if letter == "g" else r"$\sigma$", colour, width=1.2)
        sketch.text(x - 0.35, 3.3, f"${letter}_t$", size=14)

    sketch.arrow((forget, 2.9), (forget, 5.7))
    sketch.operator(forget, 6, "×")
    sketch.arrow((write, 2.9), (write, 4.3), (candidate - 0.3, 4.3))
    sketch.arrow((candidate, 2.9), (candidate, 4))
    sketch.operator(candidate, 4.3, "×")
    sketch.arrow((candidate, 4.6), (candidate, 5.7))
    sketch.operator(candidate, 6, "+")

    sketch.arrow((8.6, 6), (8.6, 5.3))
    sketch.box(8.6, 4.95, "tanh", GREY, width=1.2, height=0.7)
    sketch.arrow((8.6, 4.6), (8.6, 4.1))
    sketch.arrow((output, 2.9), (output, 3.8), (8.3, 3.8))
    sketch.operator(8.6, 3.8, "×")
    sketch.arrow((8.6, 3.5), (8.6, 0.5), (9.3, 0.5))
    sketch.text(9.6, 0.5, "$h_t$", size=14)
    plt.show()


def draw_windows(window: str, target: str, time: str) -> None:
    """A short window that slides along a series, one example a row."""
    sketch, length = Sketch(4.6), 6
    for row in range(3):
        for hour in range(11):
            x, y = 0.6 + 0.88 * hour, 3.3 - 0.95 * row
            if row <= hour < row + length:
                sketch.box(x, y, str(hour), COLOURS["lstm"], 0.75, 0.7)
            elif hour == row + length:
                sketch.box(x, y, "?", COLOURS["linear"], 0.75, 0.7)
            else:
                sketch.text(x, y, "·")
    sketch.line((0.25, 3.85), (5.35, 3.85), colour=COLOURS["lstm"], width=2)
    sketch.text(2.8, 4.25, window)
    sketch.line((5.55, 3.85), (6.25, 3.85), colour=COLOURS["linear"], width=2)
    sketch.text(5.55, 4.25, target, align="left")
    sketch.arrow((0.25, 0.45), (8, 0.45), colour=GREY)
    sketch.text(8.2, 0.45, time, align="left")
    plt.show()


def draw_strategies(recursive: str, direct: str) -> None:
    """Three hours forecast by feeding each one back, and then all at once."""
    sketch = Sketch(7.4)

    def one_pass(y: float, past: Sequence[str], future: Sequence[str], colour: str) -> None:
        for place, label in enumerate(past):
            sketch.box(0.6 + place, y, f"${label}$", colour if "hat" in label else GREY, 0.9)
        sketch.arrow((4.05, y), (4.6, y))
        sketch.box(5.35, y, "LSTM", colour, 1.5)
        sketch.arrow((6.1, y), (6.75, y))
        for place, label in enumerate(future):
            sketch.box(7.2 + place, y, f"${label}$", colour, 0.9)

    hours = [f"y_{hour}" for hour in range(1, 5)] + [rf"\hat{{y}}_{hour}" for hour in range(5, 8)]
    sketch.text(0.15, 7.05, recursive, align="left")
    for step in range(3):
        y = 6.15 - 1.55 * step
        one_pass(y, hours[step : step + 4], [hours[step + 4]], COLOURS["lstm"])
        if step < 2:
            route = (7.2, y - 0.4), (7.2, y - 0.7), (3.6, y - 0.7), (3.6, y - 1.15)
            sketch.arrow(*route, colour=COLOURS["lstm"], width=1.6)
    sketch.text(0.15, 1.55, direct, align="left")
    one_pass(0.65, hours[:4], hours[4:], COLOURS["direct"])
    plt.show()
