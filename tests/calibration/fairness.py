"""Grades every right answer on seeds that calibration never saw.

The references must pass every time, and the other styles 98% of their runs, pooled.
"""

import sys

from grader.grading import grade
from tests.calibration.study import REFERENCE, options, run_all, styles_of, submission, workers

REFERENCE_SEEDS = range(2000, 2050)
OTHER_SEEDS = range(3000, 3015)
OTHERS_MUST_PASS = 0.98


def grade_once(exercise_id, style, seed):
    report = grade(submission(style), workers(), exercise_ids=[exercise_id], seed=seed)
    checks = report.exercises[0].checks
    if report.score is None:
        raise RuntimeError(report.summary("en"))
    return {
        "misses": [f"{c.id}: {c.message('en')}" for c in checks if c.status != "passed"],
        "retrained": any(check.fact.key == "checks.retrained" for check in checks),
    }


def main():
    wanted, jobs = options(__doc__)
    runs = [
        (exercise.id, style, seed)
        for exercise in wanted
        for style in styles_of(exercise)
        for seed in (REFERENCE_SEEDS if style == REFERENCE else OTHER_SEEDS)
    ]
    results = run_all("fairness", grade_once, runs, jobs)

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
