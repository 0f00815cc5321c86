"""Proposes each threshold from single trainings of every right answer, over many seeds.

A threshold lies four standard deviations beyond the mean of the style that does worst. Three would
be too few: unlucky trainings have a long tail, and learners' recipes vary more than these.
"""

import math
from statistics import mean, stdev

from grader.checks.declare import checks_of
from grader.checks.trials import train_once
from grader.defaults import TIMEOUT
from grader.exercise import exercises
from tests.calibration.study import options, run_all, styles_of, submission, workers

SEEDS = range(1000, 1020)
DEVIATIONS = 4


def calibrated(exercise):
    return [c for c in checks_of(exercise).values() if c.limit and c.limit.calibrated]


def measure(exercise_id, style, seed):
    """Each calibrated check's metrics after one training, with no second chance."""
    programs = submission(style).answers[exercise_id].programs
    checks, outcomes = calibrated(exercises()[exercise_id]), {}
    for check in checks:
        if check.trial not in outcomes:
            outcomes[check.trial] = train_once(
                check, programs[check.of], workers().start(), seed, TIMEOUT
            )
    return {check.id: outcomes[check.trial].metrics for check in checks}


def proposal(limit, levels_by_style):
    spreads = [(mean(levels), DEVIATIONS * stdev(levels)) for levels in levels_by_style]
    low = math.floor(100 * min(centre - margin for centre, margin in spreads)) / 100
    high = math.ceil(100 * max(centre + margin for centre, margin in spreads)) / 100
    return bounds(limit, low, high)


def bounds(limit, low, high):
    named = [("low", low, limit.low), ("high", high, limit.high)]
    return ", ".join(f"{name}={value:.2f}" for name, value, used in named if math.isfinite(used))


def main():
    wanted, jobs = options(__doc__)
    wanted = [exercise for exercise in wanted if calibrated(exercise)]
    runs = [(e.id, style, seed) for seed in SEEDS for e in wanted for style in styles_of(e)]
    results = run_all("calibration", measure, runs, jobs)
    print("| Check | Mean ± sd of each style | Proposed | In use |\n|---|---|---|---|")
    for exercise in wanted:
        for check in calibrated(exercise):
            limit = check.limit
            levels = {
                style: [limit.level(results[exercise.id, style, seed][check.id]) for seed in SEEDS]
                for style in styles_of(exercise)
            }
            found = ", ".join(f"{s} {mean(v):.2f} ± {stdev(v):.2f}" for s, v in levels.items())
            proposed, used = proposal(limit, levels.values()), bounds(limit, limit.low, limit.high)
            print(f"| {exercise.id}: {check.id} | {found} | {proposed} | {used} |")


if __name__ == "__main__":
    main()
