"""`pytest --pyargs grader --submission PATH`."""

import subprocess
import sys

from tests.grader.answers import BLOCKS, QUANTILES


def run_pytest(folder, source, *arguments):
    (folder / "answers.py").write_text(source, encoding="utf-8")
    (folder / "conftest.py").write_text("open('ran', 'w')", encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--pyargs", "grader", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_a_right_answer_passes_and_the_learners_conftest_never_runs(tmp_path):
    done = run_pytest(tmp_path, QUANTILES, "--submission", ".", "--junitxml=out.xml")
    assert done.returncode == 0, done.stdout
    assert "6 passed" in done.stdout
    assert "Score: 25 of 25" in done.stdout
    assert (tmp_path / "out.xml").exists()
    assert not (tmp_path / "ran").exists()


def test_wrong_and_missing_answers_fail_with_the_graders_messages(tmp_path):
    source = BLOCKS.replace("* error).mean()", "* error).sum()")
    done = run_pytest(tmp_path, source, "--submission", "answers.py", "-k", "not seldom")
    assert done.returncode == 1
    assert "You summed over an axis" in done.stdout
    assert "train_quantiles is missing" in done.stdout
    assert "4 failed, 1 passed" in done.stdout


def test_unusable_input_is_named(tmp_path):
    done = run_pytest(tmp_path, BLOCKS, "--submission", "missing.py")
    assert done.returncode == 2
    assert "missing.py" in done.stdout + done.stderr
    assert "--submission PATH" in run_pytest(tmp_path, BLOCKS).stderr
