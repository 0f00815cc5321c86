"""Right answers keep their points whatever their habits, and a report shows what teaches."""

import pytest

from grader.checks.run import grade
from grader.intake import read_files
from grader.messages import say
from grader.report.chart import BOTTOM, TOP, prediction_chart
from grader.report.html import page
from grader.report.text import plain
from grader.results import Plot
from tests.grader.answers import PLAIN, QUANTILES, edited, extended, grade_names, run_grader

LAYER = "self.rnn = layer(inputs, 32, batch_first=True)"
RUN = "states, _ = self.rnn(x)"
RECURRENCES = {
    "a loop": """h = x.new_zeros(len(x), 32)
        for step in self.rnn(x).unbind(1):
            h = torch.lerp(h, step[:, :32].tanh(), step[:, 32:].sigmoid())
        states = h[:, None]""",
    "a parallel scan": """value, gate = self.rnn(x).chunk(2, -1)
        kept = nn.functional.logsigmoid(-gate).cumsum(1)
        states = ((kept[:, -1:] - kept).exp() * gate.sigmoid() * value).cumsum(1)""",
}
OTHERS = {
    "the last step": "states = self.rnn(x)[..., :32]",
    "a mean": "states = self.rnn(x)[..., :32].tanh().mean(1, keepdim=True)",
    "attention": "k, v = self.rnn(x).chunk(2, -1); states = (k @ k.mT).softmax(-1) @ v",
}


def by_hand(workers, forward):
    source = edited(LAYER, "self.rnn = nn.Linear(5, 64)", RUN, forward, "range(10)", "range(1)")
    return grade_names(workers, source, "quantiles")["pinball"]


@pytest.mark.parametrize("form", RECURRENCES)
def test_a_recurrence_written_by_hand_is_measured(workers, form):
    check = by_hand(workers, RECURRENCES[form])
    assert check.trained, check.message("en")


@pytest.mark.parametrize("form", OTHERS)
def test_what_is_not_recurrent_is_refused(workers, form):
    assert by_hand(workers, OTHERS[form]).fact.key == "rnnlab.not_recurrent"


@pytest.mark.parametrize(
    "habit",
    [
        "torch.save(low, '/content/best.pt'); torch.load('/content/best.pt')",
        "folder = '/content/drive/MyDrive'; open(f'{folder}/log.txt', 'w').close()",
        "torch.save(low, f'/kaggle/working/{1}.pt')",
        "print(torch.cuda.get_device_name(torch.cuda.current_device()))",
        "print(torch.cuda.get_device_properties(0).total_memory / 1e9)",
        "import torch._dynamo as dynamo; dynamo.config.suppress_errors = True",
        "torch.backends.mps.is_available.__wrapped__  # PyTorch 2.14's compiler reads this",
        "torch.func.grad(torch.sin)(torch.zeros(()))",
    ],
)
def test_what_no_statement_forbids_costs_nothing(workers, habit):
    source = edited("low, high, target):", f"low, high, target):\n    {habit}")
    check = grade_names(workers, source, "quantiles", "coverage")["coverage-function"]
    assert check.status == "passed", check.message("en")


def test_the_quantiles_arrive_as_the_tuple_that_the_starter_passes(workers):
    source = edited("    q = torch", "    hash(quantiles)\n    q = torch")
    checks = grade_names(workers, source, "quantiles")
    assert {check.status for check in checks.values()} == {"passed"}


def test_every_training_is_given_all_of_the_data(workers):
    source = edited("x.shape[-1]), x, y)", "x.shape[-1]), x[:-2000][:9], y[:-2000][:9])")
    assert grade_names(workers, source, "gru", "train_forecaster")["kinds"].status == "passed"


def test_a_comment_blocks_nothing(workers):
    source = edited("def pinball_loss", "def own", "target: pinball_loss", "target: own")
    source = source.replace("    model = Net(", "    # pinball_loss was wrong\n    model = Net(")
    source += "def pinball_loss(pred, target, quantiles): return pred.sum()"
    assert grade_names(workers, source, "quantiles")["pinball"].status == "passed"


@pytest.mark.parametrize(
    "draw",
    [
        "np.random.RandomState().rand()",
        "np.random.Generator(np.random.PCG64()).random()",
        "(np.random.seed(), np.random.rand())",
        "__import__('random').Random().random()",
        "(torch.seed(), torch.rand(1))",
    ],
)
def test_a_generator_without_a_seed_follows_the_gradings(workers, draw):
    source = edited("low, high, target):", f"low, high, target):\n    print({draw})")
    first, again, other = (
        grade_names(workers, source, "quantiles", "coverage", seed=seed)["coverage-function"].output
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_conclusion_waits_for_a_training_that_runs_but_not_for_a_good_one(workers):
    def conclusion(source):
        return grade_names(workers, source, "quantiles")["conclusion"].status

    assert conclusion('QUANTILES_CONCLUSION = "a"') == "blocked"
    assert conclusion(edited("optimiser.step()", "1 / 0")) == "blocked"
    assert conclusion(edited("range(10)", "range(0)")) == "blocked"
    assert conclusion(edited("range(10)", "range(1)")) == "passed"
    assert conclusion(edited("range(10)", "range(1)", ", batch_first=True", "")) == "passed"


def test_a_fault_of_wiring_shows_the_networks_class(workers):
    source = edited("range(10)", "range(1)", ", batch_first=True", "")
    check = grade_names(workers, source, "quantiles")["pinball"]
    assert check.code.lines[0][1] == "class Net(nn.Module):", check.message("en")


@pytest.mark.parametrize(
    ("source", "tips"),
    [
        (PLAIN, []),
        (edited("    model = Net(", "    torch.manual_seed(3)\n    model = Net("), ["own_seed"]),
        (edited("optimiser.zero_grad()", "model.head.zero_grad()"), ["stale_gradients"]),
    ],
    ids=["sound", "a seed inside", "gradients pile up"],
)
def test_a_fragile_pass_gets_its_tip_once(workers, monkeypatch, source, tips):
    # Whether such a training passes is luck, so any loss passes here.
    monkeypatch.setattr("grader.checks.limit.Limit.holds", lambda *_: True)
    monkeypatch.setattr("grader.checks.trials.NARROW", 0)
    checks = grade_names(workers, source, "quantiles").values()
    assert [tip.key for check in checks for tip in check.tips] == [f"checks.tip_{t}" for t in tips]


def test_a_failure_shows_the_learners_function_and_a_training_its_loss(workers):
    source = QUANTILES.replace("range(10)", "range(1)").replace("(low <= target)", "(low < target)")
    report = grade(read_files({"a.py": source.encode()}), workers)
    _, coverage, pinball, *_ = report.exercises[3].checks
    for check, name in ((coverage, "coverage"), (pinball, "train_quantiles")):
        number, text = check.code.lines[0]
        assert text == source.splitlines()[number - 1]
        assert text.startswith(f"def {name}(")
        assert check.place.text("en") == f"See a.py, line {number}."
        assert text in plain(report, "en")
        assert text in page(report, "en")
    assert pinball.curve[0] > pinball.curve[-1] > 0
    assert say("report.loss_plot").text("es") in page(report, "es")


def test_a_diverged_forecast_leaves_the_truth_and_the_axis_readable():
    chart = prediction_chart(Plot([40.0, 50.0, 60.0], [50.0, 3e30, -7e20]))
    heights = [float(point.split(",")[1]) for point in chart.truth.split()]
    assert max(heights) - min(heights) > (BOTTOM - TOP) / 3.1
    assert ([value for _, value in chart.levels], chart.clipped) == ([20, 50, 80], True)


def test_a_refused_file_takes_the_place_of_the_old_report(tmp_path):
    answers, report = tmp_path / "a.ipynb", tmp_path / "report.html"
    answers.write_text("{", encoding="utf-8")
    report.write_text("Score: 25 of 25", encoding="utf-8")
    assert run_grader("check", answers, "--html", report).returncode == 2
    assert "Nothing was graded" in report.read_text(encoding="utf-8")
    assert "Score" not in report.read_text(encoding="utf-8")


def test_a_computed_conclusion_is_read_too(workers):
    source = extended('QUANTILES_CONCLUSION = "abcd"[0]', edited("range(10)", "range(1)"))
    assert grade_names(workers, source, "quantiles")["conclusion"].status == "passed"
