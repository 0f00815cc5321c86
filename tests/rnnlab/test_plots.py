import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

from rnnlab import diagrams
from rnnlab.plots import COLOURS, dot_plot, use_style


@pytest.fixture(autouse=True)
def styled(monkeypatch):
    mpl.use("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    with mpl.rc_context():
        use_style()
        yield
    plt.close("all")


def test_a_dot_plot_shows_every_score_in_its_row():
    dot_plot([("one", 2.0, COLOURS["naive"]), ("many", [1, 1, 4], COLOURS["rnn"])], "RMSE", 1.5)
    one, many, reference = plt.gca().lines
    assert [label.get_text() for label in plt.gca().get_yticklabels()] == ["one", "many"]
    assert one.get_xydata().tolist() == [[2, 0]]
    assert many.get_xydata().round().tolist() == [[1, 1], [1, 1], [4, 1]]
    assert len(set(many.get_ydata())) == 3
    assert reference.get_xdata()[0] == 1.5


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (diagrams.draw_unrolled, ["pesos compartidos"]),
        (diagrams.draw_windows, ["ventana", "objetivo", "tiempo"]),
        (diagrams.draw_strategies, ["recursivo", "directo"]),
        (
            lambda state, *gates: diagrams.draw_lstm_cell(state, gates),
            ["estado", "olvido", "entrada", "candidato", "salida"],
        ),
    ],
)
def test_a_drawing_shows_its_words_inside_the_figure(draw, words):
    draw(*words)
    figure = plt.gcf()
    figure.canvas.draw()
    boxes = {text.get_text(): text.get_window_extent() for text in plt.gca().texts}
    assert all(figure.bbox.count_contains(boxes[word].corners()) == 4 for word in words)
