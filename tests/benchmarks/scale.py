"""Time and peak memory of `grader class` as the class grows: `scale [SIZE ...]`."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.grader.answers import BLOCKS
from tests.grader.classroom.classes import family, rows, running, write_zip

SECONDS_BETWEEN_SAMPLES = 0.5


def submission(number):
    """Right building blocks and no training, in code that no other student has."""
    marked = BLOCKS.replace("    return", f"    student = {number}\n    return")
    assert marked != BLOCKS
    return marked


def megabytes(processes):
    """Forked workers share most of their pages, so each page is split among its holders."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def measure(source, out, *more):
    """Seconds, and the peak megabytes of the command's own process and of all its processes."""
    start, own, everything = time.perf_counter(), 0, 0
    arguments = ("class", source, "--out", out, "--exercise", "quantiles", *more)
    with running("grader", *arguments, stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            own = max(own, megabytes([grader]))
            everything = max(everything, megabytes(family(grader)))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                grader.wait(SECONDS_BETWEEN_SAMPLES)
        assert grader.returncode == 0
    return time.perf_counter() - start, own, everything


if __name__ == "__main__":
    print("| Submissions | Seconds | ms each | Peak MB, command | Peak MB, all | Dry run | Rerun |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for size in map(int, sys.argv[1:] or [300, 3000]):
        with tempfile.TemporaryDirectory() as scratch:
            files = {f"student{n}_{n}_{n}_answers.py": submission(n) for n in range(1, size + 1)}
            source, out = write_zip(Path(scratch, "class.zip"), files), Path(scratch, "out")
            dry, _, _ = measure(source, out, "--dry-run")
            seconds, own, everything = measure(source, out)
            scores = [int(row["score"]) for row in rows(out).values()]
            assert len(scores) == size and min(scores) == max(scores) > 0
            rerun, _, _ = measure(source, out)
        print(
            f"| {size} | {seconds:.1f} | {1000 * seconds / size:.0f} | {own:.0f} "
            f"| {everything:.0f} | {dry:.1f} | {rerun:.1f} |",
            flush=True,
        )
