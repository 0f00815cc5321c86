import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

import pytest

from grader.defaults import Visibility
from grader.gradescope import write_autograder
from grader.gradescope.results import results
from grader.messages import Unusable, say, verbatim
from grader.results import CheckResult, ExerciseResult, Report
from tests.grader.answers import BLOCKS, QUANTILES, only, run_grader
from tests.grader.gradescope_mock import Container
from tests.grader.worker.support import IS_ROOT, eventually

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


def seed_of(path):
    with ZipFile(path) as archive:
        return json.loads(archive.read("settings.json"))["seed"]


@pytest.fixture
def container():
    with tempfile.TemporaryDirectory() as name:  # Unlike tmp_path, other users can reach it.

        def make(files, exercises=("quantiles",), language="en"):
            write_autograder(Path(name, "autograder.zip"), list(exercises), language)
            return Container(Path(name), Path(name, "autograder.zip"), files)

        yield make


def passed(outcome):
    return [test["name"] for test in outcome.get("tests", []) if test["status"] == "passed"]


def test_the_zip_has_the_grader_and_no_solution(tmp_path):
    write_autograder(tmp_path / "a.zip", ["gru"], "en")
    with ZipFile(tmp_path / "a.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111 == 0o111
            assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
        names = archive.namelist()
        assert {"packages/grader/exercises/gru/es.toml", "packages/rnnlab/series.py"} <= set(names)
        assert not any(b"def pinball_loss" in archive.read(n) for n in names if "stripped" not in n)
        assert b"\ntorch==" in archive.read("requirements.txt")
        assert b"+" not in archive.read("requirements.txt")


def test_each_zip_has_its_own_secret_seed_and_keeps_it_when_rewritten(tmp_path):
    first, second = tmp_path / "first.zip", tmp_path / "new/second.zip"
    write_autograder(first, ["gru"], "en")
    write_autograder(second, ["gru"], "en")
    seed = seed_of(first)
    assert seed != seed_of(second) and 2**80 < seed < 2**128
    write_autograder(first, ["memory"], "es")
    assert seed_of(first) == seed
    assert os.name != "posix" or first.stat().st_mode & 0o077 == 0


def test_another_file_is_never_overwritten(tmp_path):
    with ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("ana.py", "")
    before = (tmp_path / "class.zip").read_bytes()
    for out in [tmp_path / "class.zip", tmp_path, tmp_path / "class.zip/inside.zip"]:
        with pytest.raises(Unusable):
            write_autograder(out, ["gru"], "en")
    assert (tmp_path / "class.zip").read_bytes() == before


def test_our_own_fault_is_not_a_zero():
    check = CheckResult("a", say("report.title"), "error", 5, say("worker.lost"))
    report = Report([ExerciseResult("gru", [check])])
    outcome = results(report, report, "en", Visibility.visible)
    assert "score" not in outcome and "score" not in outcome["tests"][0]


@linux_only
def test_a_right_answer_is_graded(container):
    right = QUANTILES.replace('QUANTILES_CONCLUSION = "a"\n', "")
    code, outcome = container({"answers (1).py": right}, ["gru", "quantiles"], "es").run()
    tests = outcome["tests"]
    assert code == 0 and sum(test["max_score"] for test in tests) == 50
    assert outcome["score"] == sum(test["score"] for test in tests)
    quantiles = [test for test in tests if test["name"].startswith("quantiles")]
    assert len(passed(outcome)) == len(quantiles) - 1  # All but the conclusion.
    assert say("report.score", score=outcome["score"], max_score=50).text("es") in outcome["output"]
    assert {each["output_format"] for each in [outcome, *tests]} == {"text"}


@linux_only
def test_an_unusable_file_gets_its_reason(container):
    code, outcome = container({"answers.pdf": "%PDF-1.7"}).run()
    assert (code, outcome["score"]) == (0, 0) and "PDF" in outcome["output"]


@linux_only
def test_work_that_could_not_be_judged_is_named(container):
    files = {"a.py": "QUANTILES_CONCLUSION = 'a'", "rest.ipynb": '{"cells": [{"cell_ty'}
    _, outcome = container(files).run()
    (line,) = (line for line in outcome["output"].splitlines() if "rest.ipynb" in line)
    assert line.startswith(say("report.doubtful", reason="").text("en"))


@linux_only
def test_there_are_results_even_if_python_never_starts(container):
    broken = container({"answers.py": BLOCKS})
    broken.write_program("python", "exit 1")
    code, outcome = broken.run()
    assert code and outcome["output"] == say("gradescope.unfinished").text("en")


@linux_only
@pytest.mark.skipif(not IS_ROOT, reason="only root can run code as another user")
def test_learner_code_cannot_reach_the_seed_the_results_or_the_grader(container):
    mock = container({})
    attempts = f"""
import os, socket
def attempts():
    for number, attempt in enumerate([
        lambda: open("{mock.root}/source/settings.json").close(),
        lambda: open("{mock.root}/results/forged.json", "w").close(),
        lambda: open(f"/proc/{{os.getppid()}}/environ").close(),
        lambda: os.kill(os.getppid(), 0),
        lambda: socket.socket().close(),
    ]):
        try:
            attempt()
            yield number
        except PermissionError:
            pass
def coverage(low, high, target):
    raise ValueError(f"worked: {{list(attempts())}}")
"""
    control = [sys.executable, "-c", attempts + "coverage(0, 0, 0)"]
    assert b"worked: [0, 1, 2, 3, 4]" in subprocess.run(control, capture_output=True).stderr
    (mock.root / "submission/answers.py").write_text(attempts, encoding="utf-8")
    _, outcome = mock.run()
    assert any("worked: []" in test["output"] for test in outcome["tests"])
    assert "worked: []" in mock.stdout()


LEAKS = """
import os
def pinball_loss(pred, target, quantiles):
    data = f"<{{float(target.sum())}}>"
    print("printed", data, "kept", os.listdir("{stash}"))
    open("{stash}/" + data, "w").close()
    raise type("Named" + data, (Exception,), {{}})("raised " + data)
"""


@linux_only
def test_what_an_answer_makes_of_the_secret_data_is_for_the_instructor_only(container):
    mock = container({})
    stash = mock.prefix / "stash"  # like /tmp, which unconfined code can write to
    stash.mkdir()
    stash.chmod(0o777)
    (mock.root / "submission/a.py").write_text(LEAKS.format(stash=stash), encoding="utf-8")
    _, outcome = mock.run()
    seen = json.dumps(outcome)
    secret = set(re.findall(r"raised (<.*?>)", mock.stdout()))
    public = set(re.findall(r"raised (<.*?>)", seen))
    assert secret and public and not any(data in seen for data in secret)
    assert all(f"printed {data}" in seen and f"Named{data}" in seen for data in public)
    assert outcome["stdout_visibility"] == "hidden"


@pytest.mark.parametrize("status", ["passed", "failed", "error"])
@pytest.mark.parametrize("practice_status", ["passed", "failed", "blocked", "error"])
def test_students_see_only_the_status_of_a_check_on_secret_data(status, practice_status):
    def report(status, word):
        said = verbatim(word)
        check = CheckResult(
            "a", say("report.title"), status, 5, said, said, said, output=word, tips=[said]
        )
        return Report([ExerciseResult("gru", [check])])

    practice = report(practice_status, "public")
    one, other = (results(report(status, w), practice, "en", Visibility.visible) for w in "xy")
    assert one == other
    assert ("public" in one["tests"][0]["output"]) == (status == practice_status == "failed")


@linux_only
@pytest.mark.parametrize("visibility", ["after_due_date", "after_published", "hidden"])
def test_tests_and_the_score_can_be_kept_from_students(tmp_path, visibility):
    ended = run_grader("gradescope", "--out", tmp_path / "a.zip", "--visibility", visibility)
    assert ended.returncode == 0
    _, outcome = Container(tmp_path, tmp_path / "a.zip", {"a.py": "GRU_CONCLUSION = 'a'"}).run()
    assert {test["visibility"] for test in outcome["tests"]} == {visibility}
    assert outcome["score"] == 0 and "100" not in outcome["output"]


@linux_only
def test_results_come_early_and_a_stuck_exercise_does_not_starve_the_next(container):
    stuck = "import time\ndef train_forecaster(kind, x, y):\n    time.sleep(999)\n"
    mock = container({"a.py": only("make_windows") + stuck + BLOCKS}, ["gru", "quantiles"])
    with mock.start(minutes=0.5) as process:
        assert eventually(lambda: passed(mock.results()))
        assert process.poll() is None
    outcome = mock.results()
    assert process.returncode == 0 and outcome["score"] > 0
    assert {name.split(":")[0] for name in passed(outcome)} == {"gru", "quantiles"}
    assert say("gradescope.out_of_time").text("en") in [test["output"] for test in outcome["tests"]]
