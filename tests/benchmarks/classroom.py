"""`grader class`, confined, beside `otter run` and beside the bare trainings, on the same cores."""

import csv
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from grader.course import chosen
from grader.defaults import cores
from tests.benchmarks.notebooks import cells, save
from tests.benchmarks.peer import autograder, otter_run
from tests.calibration.study import REFERENCE, styles_of

# The trainings with no grader around them: one process a core, PyTorch loaded once.
BARE = """
import sys
from tests.benchmarks import notebooks, peer
share, style, *names = sys.argv[1:]
env = {}
exec("\\n".join(notebooks.cells(names, style=style)), env)
for name in names * int(share):
    getattr(peer, name.replace("-", "_"))(env)
"""


def per_minute(action, items, submissions):
    start = time.perf_counter()
    with ThreadPoolExecutor(cores()) as pool:
        results = list(pool.map(action, items))
    return 60 * submissions / (time.perf_counter() - start), results


def compare(folder, names, style, each_core, otter_each_core=0):
    size, code = each_core * cores(), cells(names, len(names) > 1, style)
    run = partial(subprocess.run, check=True, capture_output=True)
    command = [sys.executable, "-m", "grader", "class", folder / "class", "--out", folder / "out"]
    command += ["--seed", "0", *(f"--exercise={name}" for name in names)]

    def hand_in(attempt):
        paths = [folder / "class" / f"student{n}.ipynb" for n in range(size)]
        return [save(path, code, f"{n}.{attempt}") for n, path in enumerate(paths)]

    def grade_class():
        rate, _ = per_minute(run, [command], size)
        with (folder / "out" / "grades.csv").open(encoding="utf-8-sig") as grades:
            scores = [float(row["score"]) for row in csv.DictReader(grades)]
        assert scores == [25 * len(names)] * size
        return rate

    notebooks = hand_in(1)
    ours = grade_class()
    alone = [sys.executable, "-c", BARE, str(each_core), style, *names]
    bare, _ = per_minute(run, [alone] * cores(), size)
    peer = "|"
    if sample := notebooks[: otter_each_core * cores()]:
        grade = partial(otter_run, autograder(folder / "otter", names))
        theirs, scores = per_minute(grade, sample, len(sample))
        assert set(scores) == {25 * len(names)}, scores
        peer = f"{theirs:.1f} | {ours / theirs:.1f}x"
    case = f"{size} × {', '.join(names)}, {style}"
    print(f"| {case} | {ours:.1f} | {peer} | {bare:.1f} | {bare / ours - 1:+.0%} |", flush=True)
    if len(names) > 1:
        hand_in(2)
        print(f"| The same, `quantiles` resubmitted | {grade_class():.1f} | | | | |", flush=True)


if __name__ == "__main__":
    print("| Submissions a minute | `grader class` | `otter run` | Ratio | Bare | Time over bare |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for style in styles_of(chosen(["quantiles"])[0]):
            compare(Path(scratch, style), ["quantiles"], style, 30, 3 * (style == REFERENCE))
        compare(Path(scratch, "four"), [exercise.id for exercise in chosen(None)], REFERENCE, 3, 1)
