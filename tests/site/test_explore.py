"""`rnnlab.explore`, in a notebook and in the build."""

import json

import matplotlib.pyplot as plt

from rnnlab.explore import Choice, Frame, Line, Slider, explore
from tests.site.tiny import SECOND

CELL = """
# %% alt="Lines"
from rnnlab.explore import Choice, Frame, Line, Slider, explore

def frame(slope, sign):
    y = [0, float(sign + "1") * slope, float("nan")]
    return Frame([0, 1, 2], [Line("y", y, "#222222")], caption=f"{sign}{slope} <b>")

explore(frame, Slider("Slope", [1, 2.5], start=2.5), Choice("Sign", "+-"), xlabel="x", ylabel="y")
"""


def test_a_notebook_draws_the_start_alone(monkeypatch, capsys):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)

    def frame(slope, name):
        assert (slope, name) == (3, "a")
        return Frame([0, 1], [Line(name, [0, slope], "red")], ([0, 0], [4, 4]), "steep")

    explore(frame, Slider("", [1, 3], start=3), Choice("", "ab"), xlabel="", ylabel="", log=True)
    axes = plt.gca()
    plt.close()
    assert list(axes.lines[0].get_ydata()) == [0, 3]
    assert axes.get_yscale() == "log" and len(axes.collections) == 1
    assert "steep" in capsys.readouterr().out


def test_the_build_computes_every_frame(tiny):
    tiny.write_lesson("02-second", SECOND + CELL)
    tiny.build("02-second")
    figure = tiny.page("lessons/02-second").figure
    assert figure.figcaption.text == "+2.5 <b>"
    data = json.loads(tiny.read(f"site/lessons/02-second/{figure['data-frames']}"))
    lines = [frame["lines"][0]["y"] for frame in data["frames"]]
    assert lines == [[0, end, None] for end in (1, -1, 2.5, -2.5)]
    assert [control["start"] for control in data["controls"]] == [1, 0]
    assert "frames" not in str(tiny.download("lessons/02-second"))
