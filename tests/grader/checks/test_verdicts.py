"""How checks become a verdict: blocking, second chances, faults and repeatability."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.checks.declare import checks_of
from grader.checks.outcome import Outcome
from grader.checks.run import grade
from grader.checks.trials import Trials
from grader.course import exercises
from grader.exercises.quantiles import checks as quantiles
from grader.intake import read_files, read_submission
from grader.results import Report
from tests.calibration.study import STYLES
from tests.grader.answers import BLOCKS, QUANTILES, edited, extended, grade_names, only

TRAINED = {}  # shared, so that the answer trains once
FLIPPED = QUANTILES.replace("target[..., None] - pred", "pred - target[..., None]")


def statuses(checks):
    return {name: check.status for name, check in checks.items()}


@pytest.mark.parametrize("exercise", exercises().values(), ids=lambda exercise: exercise.id)
def test_an_exercise_is_worth_25_points_and_its_conclusion_at_most_5(exercise):
    checks = checks_of(exercise)
    assert sum(check.points for check in checks.values()) == 25
    assert not exercise.conclusion or 0 < checks["conclusion"].points <= 5
    assert {check.of for check in checks.values()} == set(exercise.names)


@pytest.mark.parametrize("style", ["cells", "library"])
def test_right_answers_in_other_styles_pass(workers, style):
    # The gru exercise's long window is left to the fairness study, for time.
    cheap = ["memory", "forget-bias", "quantiles"]
    report = grade(read_submission([STYLES[style]]), workers, exercise_ids=cheap)
    assert report.score == 75, report.summary("en")


def test_a_wrong_building_block_blocks_the_training_that_uses_it(workers):
    events = []
    checks = grade_names(workers, FLIPPED, "quantiles", on_event=events.append)
    assert statuses(checks) == {
        "pinball-loss": "failed",
        "coverage-function": "passed",
        "pinball": "blocked",
        "coverage": "blocked",
        "crossing": "blocked",
        "conclusion": "blocked",
    }
    assert all(event.result for event in events), "no training was waited for"


def test_a_wrong_building_block_blocks_no_other_training_and_is_reported_first(workers):
    source = (
        edited("def pinball_loss", "def own_loss", "target: pinball_loss", "target: own_loss")
        + "def pinball_loss(pred, target, quantiles): return pred.sum()"
    )
    events = []
    checks = grade_names(workers, source, "quantiles", on_event=events.append)
    assert [name for name, status in statuses(checks).items() if status != "passed"] == [
        "pinball-loss"
    ]
    order = [event.result.status if event.result else "training" for event in events]
    assert order.index("failed") < order.index("training")


@pytest.mark.parametrize(
    ("misses", "status", "trainings", "median"),
    [
        ([1.0], "passed", 1, 1.0),
        ([1.09, 0.8, 0.9], "passed", 3, 0.9),
        ([1.09, 0.8, 1.02], "failed", 3, 1.02),
        ([1.11, 0.8, 0.8], "failed", 1, 1.11),
        ([math.nan, 0.8, 0.8], "failed", 1, None),
    ],
)
def test_a_near_miss_is_retrained_twice_and_the_median_decides(
    workers, monkeypatch, misses, status, trainings, median
):
    attempts = []

    def scripted(trials, exercise, check, attempt, worker):
        if worker:
            worker.close()
        attempts.append(attempt)
        loss = quantiles.PINBALL.high * misses[attempt]
        return Outcome({"pinball": loss, "floor": 1.0, "coverage": 0.8, "crossed": 0.0})

    monkeypatch.setattr(Trials, "_run", scripted)
    check = grade_names(workers, QUANTILES, "quantiles")["pinball"]
    assert (check.status, len(attempts)) == (status, trainings)
    assert bool(check.tips) == (status == "passed"), "a narrow pass gets a tip"
    assert median is None or check.value == pytest.approx(median * check.threshold)


def test_any_miss_in_memory_is_retrained_with_new_weights(workers):
    source = edited("    for _ in range(800):", "    print(torch.rand(1).item())\n    for _ in []:")
    checks = grade_names(workers, source, "memory")
    assert checks["lstm-100"].fact.key == "checks.retrained"
    assert len({checks[name].output for name in ("rnn-10", "lstm-10", "lstm-30", "lstm-100")}) > 1


def test_the_graders_own_fault_is_never_a_zero(workers, monkeypatch):
    monkeypatch.setattr(quantiles, "pinball", lambda *_: 1 / 0)
    report = grade(read_files({"a.py": QUANTILES.encode()}), workers)
    summary = report.summary("en")
    assert (summary["score"], report.exit_code(named=False)) == (None, 3)
    assert summary["exercises"][3]["status"] == "error"
    assert summary["exercises"][3]["score"] is None


def test_the_same_seed_gives_the_same_report_and_another_gives_other_data(workers):
    unseeded = QUANTILES.replace("range(10)", "range(1 + np.random.default_rng().integers(3))")
    submission = read_files({"a.py": unseeded.encode()})
    first, again, other = (grade(submission, workers, seed=seed) for seed in (5, 5, 2**127))
    assert first == again
    assert first.exercises[3].checks[2].baseline != other.exercises[3].checks[2].baseline
    assert Report.from_json(json.loads(json.dumps(first.to_json()))) == first


@pytest.mark.parametrize(
    ("body", "key"),
    [
        ("while True: pass", "worker.out_of_time"),
        ("import sys; sys.exit(0)", "checks.exits"),
        ("import ctypes; ctypes.string_at(0)", "worker.crashed"),
        ("torch.ones(10**11)", "checks.out_of_memory"),
        ("import yaml; yaml.dump", "checks.refused_import"),
        ("undefined", "checks.undefined_name"),
    ],
)
def test_an_answer_that_breaks_down_fails_alone_and_names_its_line(workers, body, key):
    source = BLOCKS + f"def train_quantiles(x, y, quantiles):\n    {body}\n"
    checks = grade_names(workers, source, "quantiles", timeout=0.5)
    broken = checks["pinball"]
    assert (broken.status, (broken.advice or broken.fact).key) == ("failed", key)
    assert broken.place.values["line"] == source.count("\n")
    assert checks["pinball-loss"].status == checks["coverage-function"].status == "passed"


@pytest.mark.parametrize(
    "habit",
    [
        "low = low.cuda(); high = high.to('mps') + torch.zeros(1, device=torch.device('cuda:0'))",
        "nn.Linear(1, 1).to('cuda')(low[:, :1]); torch.cuda.synchronize()",
        "torch.randperm(3, generator=torch.Generator(device='cuda'))",
        "from tqdm.notebook import tqdm; [0 for _ in tqdm(range(3))]",
        "import tqdm.auto; tqdm.auto.trange(3).set_description('x')",
        "import matplotlib.pyplot as plt; plt.plot(low[0]); plt.show()",
        "from google.colab import drive; drive.mount('/content')",
        "from grader import check; check('quantiles'); input('Go?'); display(low)",
        "torch.set_num_threads(64); assert torch.get_num_threads() == 1",
        "low = torch.compile(torch.jit.script(nn.Identity()))(low)",
    ],
)
def test_notebook_habits_inside_an_answer_change_nothing(workers, habit):
    source = edited(
        "def coverage(low, high, target):", f"def coverage(low, high, target):\n    {habit}"
    )
    check = grade_names(workers, source, "quantiles", "coverage")["coverage-function"]
    assert check.status == "passed", check.message("en")


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.sampled_from("aAbBcCdD"), st.sampled_from(["{}", " {} ", "({})", "{}.", "{})"]))
def test_a_conclusion_is_its_letter_however_it_is_typed(workers, letter, form):
    source = extended(f"QUANTILES_CONCLUSION = {form.format(letter)!r}")
    check = grade_names(workers, source, "quantiles", store=TRAINED)["conclusion"]
    assert (check.status == "passed") == (letter in "aA")
    assert check.fact.key != "checks.not_an_option"


def test_each_quick_check_keeps_its_own_output(workers):
    source = extended("""
        def coverage(low, high, target):
            print("about coverage")
            return 0.0
    """).replace("    q = torch", "    print('about the loss')\n    q = torch")
    names = ("pinball_loss", "coverage", "QUANTILES_CONCLUSION")
    checks = grade_names(workers, source, "quantiles", *names)
    assert checks["pinball-loss"].output == "about the loss\n" * 3
    assert checks["coverage-function"].output == "about coverage\n"
    assert checks["conclusion"].output == ""


def test_a_search_that_an_answer_depends_on_is_named_as_the_cause(workers, monkeypatch):
    monkeypatch.setattr("grader.checks.learner.QUICK_SECONDS", 0.3)
    source = "def search():\n    while True: pass\nBEST = search()\ndef coverage(*_): return BEST"
    check = grade_names(workers, source, "quantiles")["coverage-function"]
    assert (check.advice.key, check.place.values["line"]) == ("checks.needs_experiment", 3)


def test_a_training_may_copy_and_save_its_model(workers):
    keeping = "import copy\n    torch.save(model, 'best.pt')\n    return copy.deepcopy(model)"
    source = QUANTILES.replace("    return model\n", f"    {keeping}\n")
    assert source != QUANTILES
    check = grade_names(workers, source, "quantiles")["pinball"]
    assert (check.status, check.output) == ("passed", ""), check.message("en")


def test_what_one_answer_switches_does_not_reach_the_next(workers):
    switch = "torch.set_default_dtype(torch.float64); torch.set_grad_enabled(False)"
    source = QUANTILES.replace("low, high, target):", f"low, high, target):\n    {switch}")
    other = only("make_sign_batch")
    other = other.replace("length):", "length):\n    torch.maximum = None")
    report = grade(read_files({"a.py": other.encode(), "b.py": source.encode()}), workers)
    assert [exercise.score for exercise in report.exercises[:4]] == [0, 5, 0, 25]
