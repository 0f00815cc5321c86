"""A right answer scores as the clean file does, in every form that learners hand it in."""

import jupytext
import nbformat
import pytest

from grader.checks.run import grade
from grader.report.text import next_step
from grader.results import Report
from grader.starters.notebooks import starter, worked_solution
from tests.grader.answers import QUANTILES
from tests.grader.intake.building import notebook, read, zipped

IMPORTS = "import torch"
PINBALL = """def pinball_loss(pred, target, quantiles):
    levels = torch.tensor(list(quantiles))
    error = target[..., None] - pred
    return torch.maximum(levels * error, (levels - 1) * error).mean()
"""
COVERAGE = """def coverage(low, high, target):
    return ((low <= target) & (target <= high)).float().mean().item()
"""
CELLS = [IMPORTS, PINBALL, COVERAGE]
SCRIPT = "\n".join(CELLS)


def cells(*sources):
    return {"answers.ipynb": notebook(*sources)}


def inside(*lines, before=""):
    """The answers, with these lines at the start of `coverage`."""
    head, body = COVERAGE.split("\n", 1)
    return cells(IMPORTS, before, PINBALL, "\n    ".join([head, *lines]) + "\n" + body)


def starter_file(language="en"):
    return nbformat.writes(starter("quantiles", language)).encode()


FORMS = {
    "Colab": {
        "a.ipynb": notebook(
            *({"cell_type": "code", "source": c, "metadata": {"id": "x"}} for c in CELLS),
            nbformat_minor=0,
            metadata={"widgets": {"application/vnd.jupyter.widget-state+json": {"a": {}}}},
        )
    },
    "repeated ids and an unknown kernel": {
        "a.ipynb": notebook(
            *({"cell_type": "code", "source": c, "id": "same"} for c in CELLS),
            metadata={"kernelspec": {"name": "mine"}},
        )
    },
    "Jupytext": {"a.py": jupytext.writes(jupytext.reads(SCRIPT, "py"), "py:percent")},
    "mark, CRLF and accents": {
        "solución (1).py": f"\ufeffaño = 1\n{SCRIPT}".replace("\n", "\r\n").encode()
    },
    "renamed": {"a (1).ipynb.json": notebook(*CELLS), "a.ipynb.txt": notebook(*CELLS), "b": b""},
    "magics": cells(
        "!pip install nothing\n%pip install nothing\npip install nothing\n%matplotlib inline",
        "%%capture\n%time import torch\ntorch?\n%debug",
        f"%%writefile mine.py\n{COVERAGE}",
        f"%%time\nfrom mine import coverage\n{PINBALL}",
    ),
    "notebook habits": cells(
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "import torch, not_installed\nfrom grader import check\nimport matplotlib.pyplot as plt",
        *CELLS[1:],
        "plt.show()\nname = input()\ncheck('quantiles')",
    ),
    "habits inside an answer": inside(
        "import not_installed",
        "from google.colab import output",
        "for _ in tqdm(auto(bar(range(2)))): display(input('Go on?'), output.clear())",
        "plt.plot([1]); plt.show(); check('quantiles')",
        before="from tqdm import tqdm\nfrom tqdm.auto import tqdm as auto\n"
        "from tqdm.notebook import tqdm as bar\nimport matplotlib.pyplot as plt\n"
        "from grader import check",
    ),
    "experiments": cells(
        "1 / 0", *CELLS, "while True: pass", "import os\nos._exit(1)", "exit()", "not Python ("
    ),
    "defined twice, and the grader's names": cells(
        "def coverage(*a): return 2", "check = pytest = grader = np = define = errors = 1", *CELLS
    ),
    "a name used again": cells(
        IMPORTS,
        "def inside(a, b, c): return (a <= b) & (b <= c)",
        PINBALL,
        COVERAGE.replace("((low <= target) & (target <= high))", "inside(low, target, high)"),
        "inside = 0.8",
    ),
    "out of order": cells(PINBALL.replace("def", "@torch.enable_grad()\ndef"), COVERAGE, IMPORTS),
    "a newer f-string": inside('print(f"{ {"n": 1}["n"] }")'),
    "rebound": cells(*CELLS, "y = torch.ones(1)\ncoverage = coverage(y, y, y)"),
    "beside a starter and a copy": {
        "a.zip": zipped({"a.py": SCRIPT, "copy.ipynb": notebook(*CELLS), "s.ipynb": starter_file()})
    },
    "helper and clutter": {
        "a.py": f"from tools import coverage\n{IMPORTS}\n{PINBALL}",
        "tools.py": COVERAGE + "while True: pass",
        "conftest.py": "raise SystemExit",
        "pytest.ini": "[pytest]\naddopts = --collect-only",
        ".ipynb_checkpoints/a.py": "def coverage(): return 1",
        "__MACOSX/._a.py": b"\0\5\26\7",
        "report.pdf": b"%PDF",
    },
    "noise": inside(
        "import os, warnings",
        "warnings.warn('careful'); print('x' * 1_000_000); os.write(1, b'\\xff\\xfe')",
    ),
    "devices": inside(
        "low, high, target = low.cuda(), high.to('mps'), target.to(device)",
        before="device = 'cuda' if torch.cuda.is_available() else 'cpu'",
    ),
}


def checks(workers, files):
    report = grade(read(files), workers, exercise_ids=["quantiles"], timeout=5)
    return report.exercises[0].checks


def outcome(results):
    return [(check.id, check.status, check.score) for check in results]


@pytest.fixture(scope="module")
def clean(workers):
    results = checks(workers, {"a.py": SCRIPT})
    assert sum(check.status == "passed" for check in results) == 2
    return outcome(results)


@pytest.mark.parametrize("form", FORMS)
def test_the_score_is_the_clean_file_s(workers, clean, form):
    results = checks(workers, FORMS[form])
    assert outcome(results) == clean, [check.message("en") for check in results]
    assert all(len(check.output) < 20_000 for check in results)


def test_an_answer_that_cannot_run_fails_alone(workers):
    lines = ["import sys; sys.exit()", "import os; os.abort()", "bytearray(1 << 34)", "a = = 1"]
    messages = set()
    for line in lines:
        results = checks(workers, inside(line))
        assert sum(check.status == "passed" for check in results) == 1
        (failed,) = (check for check in results if check.status == "failed")
        messages.add(failed.message("en"))
    assert len(messages) == len(lines)


def test_an_answer_that_fails_in_both_forms_still_hears_what_changed(workers):
    submission = read(cells("K = 1", "def coverage(*band): return K", "K = 2"))
    (exercise,) = grade(submission, workers, exercise_ids=["quantiles"]).exercises
    assert [note.key for note in exercise.notes] == ["intake.changed"]


def test_a_damaged_file_beside_a_pass_is_no_clean_run(workers):
    submission = read({"a.py": QUANTILES, "b.ipynb": notebook(SCRIPT)[:-9]})
    store = {}
    report = grade(submission, workers, store=store)
    assert (report.score, report.exit_code(named=False)) == (25, 1)
    assert next_step(report).text("en").startswith("Some of your work may not have been graded. b.")
    assert Report.from_json(report.to_json()).doubts == report.doubts
    asked = grade(submission, workers, exercise_ids=["quantiles"], store=store)
    assert asked.exit_code(named=True) == 0


@pytest.mark.parametrize("language", ["en", "es"])
def test_starters_are_no_attempt_and_worked_solutions_are(language):
    untouched = read({"a.ipynb": starter_file(language)})
    assert (untouched.answers, untouched.language) == ({}, language)
    solved = nbformat.writes(worked_solution("quantiles", language)).encode()
    assert list(read({"a.ipynb": starter_file(language), "b.ipynb": solved}).answers) == [
        "quantiles"
    ]


def test_a_model_on_a_gpu_with_dropout_left_on_and_a_trailing_axis(workers):
    habits = """
plain = train_lstm
def train_lstm(x, y, forget_bias):
    trained = plain(x.cuda(), y.cuda(), forget_bias)
    return torch.nn.Sequential(
        trained, torch.nn.Dropout(0.9), torch.nn.Unflatten(0, (-1, 1))
    ).to("mps").train()
"""
    solved = worked_solution("forget-bias", "en")
    solved.cells.append(nbformat.v4.new_code_cell(habits))
    submission = read({"a.ipynb": nbformat.writes(solved).encode()})
    assert (
        "Dropout" in submission.answers["forget-bias"].programs["train_lstm"].statements[-1].source
    )
    assert grade(submission, workers, exercise_ids=["forget-bias"]).score == 25
