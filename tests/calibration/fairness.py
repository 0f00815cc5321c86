"""Grades every right answer on seeds that calibration never saw.

The references must pass every time, and the other styles 98% of their runs, pooled.
"""

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache

from tqdm import tqdm

from grader.checks.run import grade
from grader.course import chosen, exercises
from grader.defaults import cores
from grader.worker import Workers
from tests.calibration.study import REFERENCE, styles_of, submission

REFERENCE_SEEDS = range(2000, 2050)
OTHER_SEEDS = range(3000, 3015)
OTHERS_MUST_PASS = 0.98


@cache
def workers():
    return Workers()


def grade_once(run):
    """With no store, so that every run really trains."""
    exercise_id, style, seed = run
    report = grade(submission(style), workers(), exercise_ids=[exercise_id], seed=seed)
    checks = report.exercises[0].checks
    if report.score is None:
        raise RuntimeError(report.summary("en"))
    return {
        "misses": [f"{c.id}: {c.message('en')}" for c in checks if c.status != "passed"],
        "retrained": any(check.fact.key == "checks.retrained" for check in checks),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exercise", action="append", metavar="ID")
    parser.add_argument("--jobs", type=int, default=cores())
    options = parser.parse_args()
    runs = [
        (exercise.id, style, seed)
        for exercise in chosen(options.exercise or [*exercises()])
        for style in styles_of(exercise)
        for seed in (REFERENCE_SEEDS if style == REFERENCE else OTHER_SEEDS)
    ]
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        results = dict(zip(tqdm(runs), pool.map(grade_once, runs), strict=True))

    print("| Exercise | Style | Passed | Retrained |\n|---|---|--:|--:|")
    for pair in dict.fromkeys(run[:2] for run in runs):
        own = [result for run, result in results.items() if run[:2] == pair]
        passed, retrained = sum(not r["misses"] for r in own), sum(r["retrained"] for r in own)
        print(f"| {pair[0]} | {pair[1]} | {passed} of {len(own)} | {retrained} |")
    failed = [run for run in runs if results[run]["misses"]]
    for run in failed:
        print(*run, *results[run]["misses"])
    others = [run for run in runs if run[1] != REFERENCE]
    passed = len(set(others) - set(failed))
    print(f"\nOther styles, pooled: {passed} of {len(others)}")
    sys.exit(any(run[1] == REFERENCE for run in failed) or passed < OTHERS_MUST_PASS * len(others))


if __name__ == "__main__":
    main()
