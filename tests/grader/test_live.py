"""`check()` in a real kernel, in a script and at Python's prompt."""

import subprocess
import sys

import pytest
from jupyter_client.manager import start_new_kernel

from tests.grader.answers import BLOCKS, QUANTILES

STUBS = """from grader import check
def pinball_loss(pred, target, quantiles):
    "To do."
    raise NotImplementedError
def coverage(low, high, target): ...
QUANTILES_CONCLUSION = None"""
CHECK = "check('quantiles')"
# Each run's name, the id of its cell, and its code.
RUNS = [
    ("stubs", "answers", STUBS),
    ("untouched", "check", CHECK),
    ("answers", "answers", QUANTILES),
    ("right", "check", CHECK),
    ("rebound", "scratch", f"coverage = 0.8\n{CHECK}"),
    ("edited", "answers", "SCALE = 1\n\ndef coverage(*band):\n    return 1 / SCALE"),
    ("change a global", "scratch", "SCALE = 0"),
    ("raises", "check", "check('quantiles', lang='es')"),
    ("helper", "answers", f"from my_helpers import *\n{CHECK}['score']"),
    ("other package", "answers", f"import yaml\ndef coverage(*a): return yaml\n{CHECK}"),
    ("script", "answers", "%run mine.py"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    (folder / "my_helpers.py").write_text(BLOCKS, encoding="utf-8")
    (folder / "mine.py").write_text(f"{BLOCKS}from grader import check\n{CHECK}", "utf-8")
    return folder


@pytest.fixture(scope="module")
def shown(folder):
    """What each run shows last, when it is sent with its cell's id as JupyterLab sends it."""
    manager, client = start_new_kernel(cwd=folder)
    shown = {}
    try:
        for name, cell_id, code in RUNS:
            content = {"code": code, "silent": False}
            request = client.session.msg("execute_request", content, metadata={"cellId": cell_id})
            client.shell_channel.send(request)
            while True:
                reply = client.get_iopub_msg(timeout=300)
                assert reply["msg_type"] != "error", reply["content"]
                if "data" in reply["content"]:
                    shown[name] = reply["content"]["data"]
                ours = reply["parent_header"].get("msg_id") == request["header"]["msg_id"]
                if ours and reply["content"].get("execution_state") == "idle":
                    break
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
    return shown


def test_a_right_answer_shows_its_report_with_its_band(shown):
    parts = ("Score: 25 of 25", "Threshold", 'name">the noise floor', "<polygon")
    assert all(part in shown["right"]["text/html"] for part in parts)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("untouched", "Run the cells that hold your answers"),
        ("rebound", "In [5], line 1: this deletes coverage or gives that name"),
        ("rebound", "Score: 25 of 25"),
        ("raises", "Mira la celda In [6], línea 4."),
        ("raises", "0/25"),
        ("other package", "needs yaml"),
        ("script", "Score: 8 of 25"),
    ],
)
def test_the_cells_as_they_were_last_run_are_what_is_graded(shown, run, words):
    assert words in shown[run]["text/plain"]


def test_an_answer_may_come_from_a_module_beside_the_notebook(shown):
    assert shown["helper"]["text/plain"] == "8"


@pytest.mark.parametrize(
    ("argument", "typed", "words"),
    [
        ("mine.py", "", "Score: 8 of 25"),
        ("-i", f"from my_helpers import *\nfrom grader import check\n{CHECK}\n", "Score: 8 of 25"),
        ("-i", f"from grader import check\ndef coverage(): 1\n\n{CHECK}\n", "grader check FILE"),
    ],
)
def test_without_ipython(folder, argument, typed, words):
    command = [sys.executable, argument]
    done = subprocess.run(command, cwd=folder, input=typed, capture_output=True, text=True)
    assert words in done.stdout + done.stderr
