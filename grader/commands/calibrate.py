"""`grader calibrate`: proposes each threshold from trainings of right answers, over many seeds.

A threshold lies four standard deviations beyond the mean of the answer that does worst. Three would
be too few: unlucky trainings have a long tail, and learners' recipes vary more than an author's.
"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, stdev

from tqdm import tqdm

from grader.checks.declare import Check, checks_of
from grader.checks.failure import Failed
from grader.checks.limit import Limit
from grader.checks.trials import train_once
from grader.course import Exercise, preload_for, slip
from grader.defaults import TIMEOUT
from grader.intake import read_submission
from grader.messages import Unusable, say
from grader.submission import Program
from grader.worker import Workers

FIRST_SEED = 1000
DEVIATIONS = 4

Metrics = dict[str, float]


def calibrate(
    paths: Sequence[Path], wanted: Sequence[Exercise], seeds: int, jobs: int, language: str
) -> Iterator[str]:
    """The lines of a Markdown table. Each path is one right answer, in a style of its own."""
    styles = {path.as_posix(): read_submission([path]).answers for path in paths}
    # Checks that share a trial share its trainings.
    trainings = {
        (exercise, check.of, check.trial, style): (check, program)
        for exercise in wanted
        for check, _ in _calibrated(exercise)
        for style, answers in styles.items()
        if exercise.id in answers and (program := answers[exercise.id].programs.get(check.of))
    }
    if not trainings:
        raise Unusable(say("cli.nothing_to_calibrate"))
    runs = [(key, FIRST_SEED + number) for key in trainings for number in range(seeds)]
    measured: dict[object, list[Metrics]] = {key: [] for key in trainings}
    pool = ThreadPoolExecutor(jobs)
    with Workers(preload=preload_for(key[0] for key in trainings)) as workers:
        try:
            started = [
                (key, pool.submit(_measure, workers, key[0], *trainings[key], key[3], seed))
                for key, seed in runs
            ]
            for key, future in tqdm(started, disable=None, leave=False):
                measured[key].append(future.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    yield say("cli.calibration_header").text(language) + "\n|---|---|---|---|"
    for exercise in wanted:
        for check, limit in _calibrated(exercise):
            levels = {
                style: [limit.level(metrics) for metrics in measured[key]]
                for style in styles
                if (key := (exercise, check.of, check.trial, style)) in measured
            }
            if levels:
                yield f"| {exercise.id}: {check.id} | {_row(limit, levels)} |"


def _calibrated(exercise: Exercise) -> list[tuple[Check, Limit]]:
    return [(c, c.limit) for c in checks_of(exercise).values() if c.limit and c.limit.calibrated]


def _measure(
    workers: Workers, exercise: Exercise, check: Check, program: Program, style: str, seed: int
) -> Metrics:
    """One training, with no second chance and nothing stored."""
    try:
        if program.problem:
            raise Failed(program.problem)
        metrics = train_once(exercise, check, program, workers.start(), seed, TIMEOUT).metrics
        assert check.limit
        check.limit.level(metrics)
    except Failed as failure:
        raise Unusable(say("cli.not_right", path=style, id=check.id, fact=failure.fact)) from None
    except Exception as error:
        raise Unusable(slip(error, exercise.course.folder, exercise.folder / "checks.py")) from None
    return metrics


def _row(limit: Limit, levels: dict[str, list[float]]) -> str:
    found = ", ".join(f"{style} {mean(v):.2f} ± {stdev(v):.2f}" for style, v in levels.items())
    spreads = [(mean(each), DEVIATIONS * stdev(each)) for each in levels.values()]
    low = math.floor(100 * min(centre - margin for centre, margin in spreads)) / 100
    high = math.ceil(100 * max(centre + margin for centre, margin in spreads)) / 100
    return f"{found} | {_bounds(limit, low, high)} | {_bounds(limit, limit.low, limit.high)}"


def _bounds(limit: Limit, low: float, high: float) -> str:
    named = [("low", low, limit.low), ("high", high, limit.high)]
    return ", ".join(f"{name}={value:.2f}" for name, value, used in named if math.isfinite(used))
