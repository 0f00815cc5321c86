"""`grader class`, confined, beside `otter run` and beside the bare trainings, on the same cores."""

import csv
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from grader.course import exercises
from grader.defaults import cores
from tests.benchmarks.notebooks import cells, save
from tests.benchmarks.peer import autograder, otter_run

# The trainings with no grader around them: one process a core, PyTorch loaded once.
BARE = """
import sys
from tests.benchmarks import notebooks, peer
share, *names = sys.argv[1:]
env = {}
exec("\\n".join(notebooks.cells(names)), env)
for name in names * int(share):
    getattr(peer, name.replace("-", "_"))(env)
"""


def per_minute(action, items, submissions):
    start = time.perf_counter()
    with ThreadPoolExecutor(cores()) as pool:
        results = list(pool.map(action, items))
    return 60 * submissions / (time.perf_counter() - start), results


def compare(case, folder, names, trial_runs, each_core, otter_each_core):
    size, code = each_core * cores(), cells(names, trial_runs)
    notebooks = [save(folder / "class" / f"student{n}.ipynb", code, n) for n in range(size)]
    run = partial(subprocess.run, check=True, capture_output=True)

    command = [sys.executable, "-m", "grader", "class", folder / "class", "--out", folder / "out"]
    ours, _ = per_minute(run, [[*command, "--seed", "0"]], size)
    with (folder / "out" / "grades.csv").open(encoding="utf-8-sig") as grades:
        assert [float(row["score"]) for row in csv.DictReader(grades)] == [25 * len(names)] * size

    bare, _ = per_minute(
        run, [[sys.executable, "-c", BARE, str(each_core), *names]] * cores(), size
    )

    sample = notebooks[: otter_each_core * cores()]
    grade = partial(otter_run, autograder(folder / "otter", names))
    theirs, scores = per_minute(grade, sample, len(sample))
    assert set(scores) == {25 * len(names)}, scores
    print(
        f"| {case}, {size} submissions | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f}x "
        f"| {bare:.1f} | {bare / ours - 1:+.0%} |",
        flush=True,
    )


if __name__ == "__main__":
    print("| Submissions a minute | `grader class` | `otter run` | Ratio | Bare | Time over bare |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        compare("`quantiles`", Path(scratch, "one"), ["quantiles"], False, 50, 3)
        compare("All four, with trial runs", Path(scratch, "four"), [*exercises()], True, 5, 1)
