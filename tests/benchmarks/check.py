"""`grader check` beside `otter run`, doing the same trainings and checks."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

from grader.course import chosen
from tests.benchmarks.notebooks import cells, save
from tests.benchmarks.peer import autograder, otter_run

REPEATS = 3
CHECK = [sys.executable, "-m", "grader", "check", "--json"]


def seconds(action, score):
    """The median time of an action, which must give `score` each time."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        found = action()
        times.append(time.perf_counter() - start)
        assert found == score, found
    return median(times)


def grader_check(notebook):
    return json.loads(subprocess.run([*CHECK, notebook], capture_output=True).stdout)["score"]


def cold_check(notebook):
    shutil.rmtree(os.environ["GRADER_CACHE"], ignore_errors=True)
    return grader_check(notebook)


def row(case, ours, theirs):
    print(f"| {case} | {ours:.2f} s | {theirs:.1f} s | {theirs / ours:.1f}x |", flush=True)


def main(folder):
    os.environ["GRADER_CACHE"] = str(folder / "cache")
    right, notebook = cells(["quantiles"]), folder / "learner" / "answers.ipynb"
    wrong = [*right, "def pinball_loss(pred, target, q):\n    return pred.sum()"]
    one = autograder(folder / "one", ["quantiles"])
    print("| Case | `grader` | `otter run` | Ratio |\n|---|--:|--:|--:|")

    save(notebook, wrong)
    otter_wrong = seconds(lambda: otter_run(one, notebook), 0)
    save(notebook, right)
    otter_right = seconds(lambda: otter_run(one, notebook), 25)
    row("`quantiles`, cold", seconds(lambda: cold_check(notebook), 25), otter_right)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*CHECK, notebook, "--watch"], **pipes) as watcher:
        variants = count(1)

        def save_to_verdict(code):
            save(notebook, code, next(variants))
            return json.loads(watcher.stdout.readline())["score"]

        try:
            watcher.stdout.readline()
            row("Save to verdict", seconds(lambda: save_to_verdict(right), 25), otter_right)
            row("Save to a mistake", seconds(lambda: save_to_verdict(wrong), 3), otter_wrong)
        finally:
            watcher.terminate()

    names = [exercise.id for exercise in chosen(None)]
    four, code = autograder(folder / "four", names), cells(names, trial_runs=True)
    save(notebook, code)
    theirs = seconds(lambda: otter_run(four, notebook), 100)
    row("All four, with trial runs, cold", seconds(lambda: cold_check(notebook), 100), theirs)
    edited = seconds(lambda: grader_check(save(notebook, code, next(variants))), 100)
    row("All four, after an edit to `quantiles`", edited, theirs)
    row("All four, nothing changed", seconds(lambda: grader_check(notebook), 100), theirs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
