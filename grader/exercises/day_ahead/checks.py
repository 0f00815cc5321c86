"""Exercise 7: any model, with an 80% band, for a town that has an effect to discover."""

import ast
from statistics import NormalDist

import numpy as np

from grader.checks.declare import Check
from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner
from grader.checks.limit import Limit
from grader.checks.outcome import Outcome
from grader.checks.replies import VALUE, wrong_shape
from grader.checks.seeds import random_for
from grader.checks.trials import Training
from grader.exercises.network import day_plot
from grader.messages import Message, say
from rnnlab.metrics import rmse
from rnnlab.midnights import PAST_DAYS, Midnights
from rnnlab.practice import HOURLY_NOISE, SLOW_NOISE, YEAR, Town
from rnnlab.ridge import HourlyRidge
from rnnlab.series import DAY

TRAINING_DAYS, TEST_DAYS = np.arange(PAST_DAYS, YEAR), np.arange(YEAR, 2 * YEAR)
LEVEL = 0.8
TRUE_WIDTH = 2 * NormalDist(0, np.hypot(HOURLY_NOISE, SLOW_NOISE)).inv_cdf((1 + LEVEL) / 2)

ERROR = Limit("rmse", high=0.62, per="rival")
COVERAGE = Limit("coverage", low=0.69, high=0.91)
WIDTH = Limit("width", high=1.88, per="true_width")


def called(learner: Learner, days: Midnights, day: np.ndarray, filler: float) -> np.ndarray:
    """The forecaster's band. `filler` takes the place of the truth, which stays on this side."""
    rows = days.past, days.known, days.clock, np.full_like(days.truth, filler)
    reply = learner.probe("forecasters.day_ahead", day, *rows, form={"fits": bool, "value": VALUE})
    value, needed = reply["value"], (len(day), DAY, 3)
    if not reply["fits"]:
        raise Failed(say("day-ahead.not_a_forecaster", name=learner.name, type=value["type"]))
    if (band := value["array"]) is None:
        advice = likely_cause("day-ahead", stack_last=len(value["parts"]) == 3)
        raise Failed(say("checks.not_an_array", name="forecast(…)", type=value["type"]), advice)
    if band.shape != needed:
        stacked_first, bare = band.shape == (3, len(day), DAY), band.shape == needed[:2]
        advice = likely_cause("day-ahead", stack_last=stacked_first, no_band=bare)
        raise Failed(wrong_shape("forecast(…)", band, needed), advice)
    return band


def forecast(learner: Learner, days: Midnights, day: np.ndarray) -> np.ndarray:
    band = called(learner, days, day, np.nan)
    if not np.isfinite(band).all():
        with_a_truth = called(learner, days, day, days.past.mean())
        advice = likely_cause("day-ahead", reads_truth=np.isfinite(with_a_truth).all())
        raise Failed(say("day-ahead.not_finite"), advice)
    return band


def forecast_held_out(learner: Learner, town: Town, days: Midnights) -> np.ndarray:
    """A few days first, then all, shuffled: one row's past shows what kind of day another is."""
    order = town.random.permutation(len(days))
    unusual = town.ship.reshape(-1, DAY)[TEST_DAYS].any(axis=1)
    few = np.concatenate([order[unusual[order]][:2], order[~unusual[order]][:2]])
    alone = forecast(learner, days[few], TEST_DAYS[few])
    band = forecast(learner, days[order], TEST_DAYS[order])[np.argsort(order)]
    if not np.allclose(alone, band[few], rtol=1e-3):
        raise Failed(say("day-ahead.depends_on_batch"), say("day-ahead.rows_stand_alone"))
    if (reversed_ := np.mean(band[..., 0] > band[..., 2])) > 0.5:
        raise Failed(say("day-ahead.upside_down", share=float(reversed_)))
    return band


def share_inside(band: np.ndarray, truth: np.ndarray) -> float:
    return float(np.mean((band[..., 0] <= truth) & (truth <= band[..., 2])))


def needs_a_practice_town(learner: Learner) -> bool:
    trees = (ast.parse(statement.source) for statement in learner.program.statements)
    calls = (node.func for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    return any(ast.unparse(called).endswith("practice_town") for called in calls)


def error_advice(town: Town, middle: np.ndarray, truth: np.ndarray) -> Message | None:
    if not 0.5 < np.median(middle) / np.median(truth) < 2:
        numbers = {"forecast": float(np.median(middle)), "truth": float(np.median(truth))}
        return say("day-ahead.wrong_units", **numbers)
    ship = town.ship.reshape(-1, DAY)[TEST_DAYS]
    hours, unusual = ship.any(axis=0), ship.any(axis=1)
    # By day, in ships: 1 if a call was missed, and -1 if one was forecast that never came.
    missed = (truth - middle)[:, hours].mean(axis=1) / ship.max()
    if np.median(np.abs(missed[~unusual])) > 0.25:  # too poor on any day for these to stand out
        return None
    surprises, false_alarms = (
        int(np.sum(missed[unusual] > 0.5)),
        int(np.sum(missed[~unusual] < -0.5)),
    )
    if false_alarms > unusual.sum() / 3:
        return say("day-ahead.false_alarms", days=false_alarms)
    if surprises > unusual.sum() / 3:
        return say("day-ahead.surprises", days=surprises, of=len(truth))
    return None


def band_advice(learner: Learner, train: Midnights, covered: float) -> Message:
    if covered > COVERAGE.high:
        return say("day-ahead.too_wide")
    if covered >= COVERAGE.low:
        return say("day-ahead.vague")
    at_home = share_inside(forecast(learner, train, TRAINING_DAYS), train.truth)
    if abs(at_home - LEVEL) < 0.025:
        return say("day-ahead.sized_on_training", share=at_home)
    return say("day-ahead.too_narrow")


def next_year(learner: Learner, seed: int) -> Outcome:
    town, hours = Town(random_for(seed)), np.arange(YEAR * DAY)
    history = town.observe(hours), town.known[hours], town.clock[hours]
    train, test = Midnights.cut(*history, TRAINING_DAYS), town.midnights(TEST_DAYS)
    learner.train(*history)
    band = forecast_held_out(learner, town, test)

    low, middle, high = np.moveaxis(band, -1, 0)
    metrics = {
        "rmse": rmse(middle, test.truth),
        "rival": rmse(HourlyRidge(train)(test), test.truth),
        "coverage": share_inside(band, test.truth),
        "width": float(np.mean(np.abs(high - low))),
        "true_width": TRUE_WIDTH * town.signal[YEAR * DAY :].mean(),
    }
    if ERROR.holds(ERROR.level(metrics)):
        advice = band_advice(learner, train, metrics["coverage"])
    else:
        advice = error_advice(town, middle, test.truth) or say("day-ahead.compare_with_rival")
        if advice.key != "day-ahead.surprises" and needs_a_practice_town(learner):
            advice = say("day-ahead.practice_data")
    worst = int(np.clip(np.abs(test.truth - middle).mean(axis=1).argmax(), 1, YEAR - 2))
    lines = (line[worst - 1 : worst + 2] for line in (test.truth, middle, low, high))
    return Outcome(metrics, advice, day_plot("day-ahead.plot", *lines))


@Check("forecasts", 3, "train_town_forecaster", trial=next_year)
def test_each_day_gets_a_forecast_and_a_band(training: Training) -> None:
    training.must_succeed()


@Check("error", 12, "train_town_forecaster", ("forecasts",), next_year, ERROR)
def test_the_forecast_beats_the_linear_rival(training: Training) -> None:
    training.must_meet_limit()


# A wide band around a poor forecast covers too, so the band counts only around a good one.
@Check("coverage", 5, "train_town_forecaster", ("forecasts", "error"), next_year, COVERAGE)
def test_the_band_holds_about_four_hours_in_five(training: Training) -> None:
    training.must_meet_limit()


@Check("width", 5, "train_town_forecaster", ("forecasts", "error", "coverage"), next_year, WIDTH)
def test_the_band_is_no_wider_than_it_must_be(training: Training) -> None:
    training.must_meet_limit()
