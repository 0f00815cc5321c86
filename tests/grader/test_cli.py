"""The `grader` command, run as a learner runs it."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from grader.course import exercises
from grader.messages import languages
from tests.grader.answers import BLOCKS, QUANTILES, ROOT, only, run_grader

FULL_MARKS = 25 * len(exercises())
SUMMED = BLOCKS.replace("* error).mean()", "* error).sum()")


@pytest.fixture
def answers(tmp_path):
    def save(source):
        (tmp_path / "answers.py").write_text(source, encoding="utf-8")
        return tmp_path / "answers.py"

    return save


@pytest.mark.parametrize("language", languages())
def test_the_references_score_full_marks(language):
    if not (ROOT / "solutions" / language).is_dir():
        pytest.skip("this language has no solutions yet")
    done = run_grader("check", ROOT / "solutions" / language, "--json")
    assert (done.returncode, json.loads(done.stdout)["score"]) == (0, FULL_MARKS), done.stdout


def test_json_follows_the_contract_and_the_page_shows_the_same_report(answers, tmp_path):
    path = answers(QUANTILES)
    done = run_grader("check", path, "--json", "--html", tmp_path / "out/report.html")
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert (report["format"], report["score"], report["max_score"]) == (1, 25, 100)
    assert [e["status"] for e in report["exercises"][:4]] == ["not_attempted"] * 3 + ["passed"]
    pinball = report["exercises"][3]["checks"][2]
    assert pinball["id"] == "pinball"
    assert pinball["baseline"] < pinball["value"] < pinball["threshold"]
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert pinball["message"] in page
    assert page.count('<figure class="prediction"') == page.count('<figure class="loss"') == 1
    assert "Training:" in done.stderr
    assert path.read_text(encoding="utf-8") == QUANTILES


def test_a_named_exercise_must_be_attempted(answers):
    done = run_grader("check", answers(QUANTILES), "--json", "--exercise", "gru")
    assert (done.returncode, json.loads(done.stdout)["max_score"]) == (1, 25)


def test_learners_text_stays_text(answers, tmp_path):
    shout = r"'\x1b[2J[bold]<script>alert(1)</script>{x}'"
    source = f"def coverage(low, high, target):\n    print({shout})\n    raise ValueError({shout})"
    done = run_grader("check", answers(source), "--html", tmp_path / "report.html")
    assert done.returncode == 1
    assert "\x1b" not in done.stdout + done.stderr
    assert "[bold]<script>alert(1)</script>{x}" in done.stdout
    assert "answers.py, line 3" in done.stdout
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 4, "in the error, the output and two lines of code"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "missing.ipynb"], "missing.ipynb"),
        (["check", "answers.py", "--exercise", "lstm"], "forget-bias"),
        (["check", "answers.py", "--html", "answers.py"], ".html"),
        (["check", "answers.py", "--timeout", "nan"], "above zero"),
        (["check", "answers.py", "--lang", "xx"], "en | es"),
        (["hint", "lstm", "--lang", "es"], "ningún ejercicio"),
    ],
)
def test_an_unusable_call_exits_2_with_the_cause(answers, arguments, words):
    path = answers(BLOCKS)
    done = run_grader(*arguments, cwd=path.parent)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr
    assert path.read_text(encoding="utf-8") == BLOCKS


def test_the_locale_chooses_the_language_of_hints():
    spanish = run_grader("hint", "memory", env=os.environ | {"LC_ALL": "es_MX.UTF-8"})
    assert "Pista 1 de" in spanish.stdout
    assert "Hint 1 of" in run_grader("hint", "memory", "--lang", "en").stdout


@pytest.mark.parametrize("arguments", [["--help"], ["start", "."], ["hint", "gru"]])
def test_quick_commands_do_not_import_torch(arguments, tmp_path):
    done = run_grader(*arguments, cwd=tmp_path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "typer" in imported
    assert "torch" not in imported


def test_without_fork_and_through_a_cp1252_pipe(answers):
    source = "def coverage(low, high, target):\n    raise ValueError('σ ≥ año')"
    command = [sys.executable, "-m", "grader", "check", answers(source), "--lang", "es"]
    windows = {"GRADER_START_METHOD": "spawn", "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, capture_output=True, env=os.environ | windows)
    output = done.stdout.decode("cp1252")
    assert done.returncode == 1
    assert "? ? año" in output
    assert "Puntuación: 0 de" in output
    assert "no ofrece aislamiento" in output


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_the_grader_in_a_training_leaves_no_process(answers, ending):
    path = answers("def train_quantiles(x, y, quantiles):\n    while True: pass")
    command = [sys.executable, "-m", "grader", "check", path]
    # A shell that runs us in the background ignores SIGINT, and children inherit that.
    with psutil.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        assert "Training" in grader.stderr.readline()
        time.sleep(1)
        family = grader.children(recursive=True)
        grader.send_signal(ending)
        assert grader.wait(30) != 0
        alive = psutil.wait_procs(family, timeout=10)[1]
        assert family
        assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
        last_words = grader.stderr.read()
        assert last_words == ("" if ending == signal.SIGKILL else "Stopped before the end.\n")


def test_watch_regrades_only_the_exercise_that_changed(answers):
    wrong_bias = "def set_forget_bias(lstm, value): return 0\n"
    path = answers(wrong_bias + SUMMED)
    command = [sys.executable, "-m", "grader", "check", path, "--watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as grader:
        lines = queue.SimpleQueue()
        threading.Thread(target=lambda: list(map(lines.put, grader.stdout)), daemon=True).start()

        def next_round():
            said = []
            while not (line := lines.get(timeout=120)).startswith("Waiting"):
                said.append(line)
            return said

        try:
            *news, report = next_round()
            assert [line.split(":")[0] for line in news] == ["forget-bias", "quantiles"]
            assert json.loads(report)["score"] == 3

            answers("<<<<<<< HEAD\n" + BLOCKS + "=======\n" + SUMMED + ">>>>>>> theirs\n")
            assert "conflict" in next_round()[0]

            answers("# Every line has moved.\n" + wrong_bias + only("pinball_loss", "coverage"))
            *news, report = next_round()
            assert news == []
            assert json.loads(report)["score"] == 8
            assert json.loads(report)["exercises"][2]["status"] == "failed"
        finally:
            grader.terminate()
