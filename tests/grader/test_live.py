"""`check()` in a real kernel, with no saved file."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.grader.answers import BLOCKS, QUANTILES

STUBS = """from grader import check
def pinball_loss(pred, target, quantiles):
    "To do."
    raise NotImplementedError
def coverage(low, high, target): ...
QUANTILES_CONCLUSION = None"""
CELLS = {
    "stubs": STUBS,
    "untouched": "check('quantiles')",
    "answers": QUANTILES,
    "right": "check('quantiles')",
    "mistake": "del train_quantiles\nSCALE = 1\ndef coverage(*band):\n    return 1 / SCALE",
    "change a global": "SCALE = 0",
    "raises": "check('quantiles', lang='es')",
    "rebound": "coverage = 0.8\ncheck('quantiles')",
    "helper": "from my_helpers import coverage\ncheck('quantiles')['score']",
    "other package": "import yaml\ndef coverage(*a): return yaml\ncheck('quantiles')",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    (folder / "my_helpers.py").write_text(BLOCKS, encoding="utf-8")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS.values())))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def test_a_right_answer_shows_one_report_with_its_band(outputs):
    (shown,) = outputs["right"]
    page = shown.data["text/html"]
    assert all(
        part in page
        for part in ("Score: 25 of 25", "Threshold", 'name">the noise floor', "<polygon")
    )


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("untouched", "Run the cells that hold your answers"),
        ("raises", "Mira la celda In [5], línea 4."),
        ("rebound", "If a variable took its name"),
        ("other package", "needs yaml"),
    ],
)
def test_the_live_definitions_are_what_is_graded(outputs, cell, words):
    assert words in outputs[cell][0].data["text/plain"]


def test_an_answer_may_come_from_a_module_beside_the_notebook(outputs):
    assert outputs["helper"][-1].data["text/plain"] == "12"


def test_a_script_prints_the_report(tmp_path):
    (tmp_path / "mine.py").write_text(BLOCKS + "from grader import check\ncheck()", "utf-8")
    done = subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, capture_output=True, text=True)
    assert "Score: 8 of" in done.stdout, done.stderr
