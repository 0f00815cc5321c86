"""Exercise 6: a rolling-origin backtest of any forecaster, and a paired comparison."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grader.checks.declare import Check
from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner
from grader.checks.replies import PART, wrong_shape
from grader.messages import say

RUN = {"type": str, "parts": [PART], "histories": [np.ndarray], "horizons": [int]}


@dataclass(frozen=True)
class Plan:
    length: int
    first: int
    stride: int
    horizon: int

    @property
    def origins(self) -> np.ndarray:
        return np.arange(self.first, self.length - self.horizon + 1, self.stride)

    def series(self, random: np.random.Generator) -> np.ndarray:
        return 50 + random.normal(size=self.length).cumsum()


# The last fold ends with the series; folds overlap, and hours are left over; folds leave gaps.
PLANS = [Plan(60, 20, 7, 5), Plan(50, 24, 4, 9), Plan(90, 31, 12, 3)]


@dataclass(frozen=True)
class Run:
    origins: np.ndarray
    errors: np.ndarray
    histories: list[np.ndarray]  # what the forecaster was given, call by call
    horizons: list[int]


def run(learner: Learner, plan: Plan, series: np.ndarray, untidy: bool = False) -> Run:
    numbers = [plan.first, plan.stride, plan.horizon]
    reply = learner.probe("forecasters.backtest", series, numbers, untidy, form=RUN)
    arrays = [part["array"] for part in reply["parts"]]
    if len(arrays) != 2 or any(array is None for array in arrays):
        got = f"({', '.join(p['type'] for p in reply['parts'])})" if arrays else reply["type"]
        raise Failed(say("backtest.not_two_arrays", name=learner.name, got=got))
    return Run(arrays[0], arrays[1], reply["histories"], reply["horizons"])


def same(found: np.ndarray, needed: np.ndarray) -> bool:
    return found.shape == needed.shape and np.allclose(found, needed, rtol=1e-5, atol=1e-4)


def forecasts(plan: Plan, series: np.ndarray) -> np.ndarray:
    """What the probe's forecaster says at each origin."""
    pasts = [series[:origin] for origin in plan.origins]
    return np.array([np.linspace(past[-1], past.mean(), plan.horizon) for past in pasts])


def truths(plan: Plan, series: np.ndarray) -> np.ndarray:
    return series[plan.origins[:, None] + np.arange(plan.horizon)]


def listed(origins: np.ndarray) -> str:
    return (
        "["
        + ", ".join([f"{o:g}" for o in origins.ravel()[:12]] + ["…"] * (origins.size > 12))
        + "]"
    )


def require_histories(plan: Plan, series: np.ndarray, found: Run) -> None:
    given = sorted(found.histories, key=len)
    for origin in plan.origins:
        if not any(same(history, series[:origin]) for history in given):
            advice = likely_cause(
                "backtest",
                one_short=any(same(history, series[: origin - 1]) for history in given),
                fitted_once=len(given) == 1,
                window=any(
                    0 < len(h) < origin and same(h, series[:origin][-len(h) :]) for h in given
                ),
            )
            raise Failed(say("backtest.wrong_history", origin=int(origin)), advice)
    if wrong := set(found.horizons) - {plan.horizon}:
        raise Failed(say("backtest.wrong_horizon", found=min(wrong), needed=plan.horizon))


@Check("origins", 4, "backtest_from_origins")
def test_every_origin_whose_horizon_fits(learner: Learner, random: np.random.Generator) -> None:
    for plan in PLANS:
        found, needed = run(learner, plan, plan.series(random)), plan.origins
        if same(found.origins, needed):
            continue
        advice = likely_cause(
            "backtest",
            order_swapped=same(found.errors, needed),
            last_fold_lost=same(found.origins, needed[:-1]),
            runs_off_the_end=found.origins.size > len(needed)
            and same(found.origins.ravel()[: len(needed)], needed),
            steps_by_horizon=found.origins.size > 1
            and np.all(np.diff(found.origins.ravel()) == plan.horizon),
        )
        origins = {"found": listed(found.origins), "needed": listed(needed)}
        raise Failed(say("backtest.wrong_origins", **vars(plan), **origins), advice)


@Check("future", 5, "backtest_from_origins", ("origins",))
def test_changing_the_future_changes_no_forecast(
    learner: Learner, random: np.random.Generator
) -> None:
    plan = PLANS[0]
    series = plan.series(random)
    before = run(learner, plan, series).histories
    if not before:
        raise Failed(say("backtest.forecaster_unused"))
    for folds, origin in enumerate(plan.origins, start=1):
        altered = series + 100 * (np.arange(plan.length) >= origin)
        after = run(learner, plan, altered).histories
        if sum(map(same, before, after)) >= min(folds, len(before)):
            continue
        lengths = sorted(map(len, before))
        advice = likely_cause(
            "backtest",
            whole_series=lengths[0] == plan.length,
            origin_included=lengths == list(plan.origins + 1),
            fold_included=lengths == list(plan.origins + plan.horizon),
            whole_statistics=lengths == list(plan.origins),
        )
        raise Failed(say("backtest.leak", origin=int(origin)), advice)


@Check("errors", 5, "backtest_from_origins", ("origins", "future"))
def test_each_error_is_truth_less_forecast(learner: Learner, random: np.random.Generator) -> None:
    for plan in PLANS:
        series = plan.series(random)
        found, forecast = run(learner, plan, series), forecasts(plan, series)
        require_histories(plan, series, found)
        errors, needed = found.errors, truths(plan, series) - forecast
        if same(errors, needed):
            continue
        advice = likely_cause(
            "backtest",
            sign_flipped=same(errors, -needed),
            sign_lost=same(errors, np.abs(needed)) or same(errors, needed**2),
            forecasts_returned=same(errors, forecast),
            truth_shifted=same(errors, truths(plan, np.roll(series, 1)) - forecast),
            averaged=errors.shape in ((), (len(needed),)),
            folds_last=same(errors, needed.T),
            flattened=same(errors, needed.ravel()),
        )
        if errors.shape != needed.shape:
            raise Failed(wrong_shape("errors", errors, needed.shape), advice)
        at = np.unravel_index(np.abs(errors - needed).argmax(), needed.shape)
        numbers = {"found": float(errors[at]), "needed": float(needed[at])}
        raise Failed(
            say("backtest.wrong_error", fold=int(at[0]), hour=int(at[1]), **numbers), advice
        )


@Check("untidy", 3, "backtest_from_origins", ("origins", "future", "errors"))
def test_a_forecaster_cannot_spoil_the_series(
    learner: Learner, random: np.random.Generator
) -> None:
    plan = PLANS[1]
    series = plan.series(random)
    found = run(learner, plan, series, untidy=True)
    if not same(found.errors, truths(plan, series) - forecasts(plan, series)):
        raise Failed(say("backtest.spoiled"), say("backtest.slice_is_a_view"))


def two_tables(random: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Errors of two forecasters, in two sizes. Both find the same folds hard."""
    for shape in ((8, 24), (5, 3)):
        hardness = random.uniform(1, 4, (shape[0], 1))
        yield hardness * random.normal(0.5, 1.5, shape), hardness * random.normal(0.5, 1, shape)


def two_numbers(learner: Learner, a: np.ndarray, b: np.ndarray) -> list[float]:
    value = learner.call(a, b)["value"]
    arrays = [part["array"] for part in value["parts"]]
    if len(arrays) != 2 or any(array is None or array.size != 1 for array in arrays):
        got = f"({', '.join(p['type'] for p in value['parts'])})" if arrays else value["type"]
        raise Failed(say("backtest.not_two_numbers", name=learner.name, got=got))
    return [float(array.item()) for array in arrays]


def close(found: float, *candidates: float) -> bool:
    return bool(np.isclose(found, candidates, rtol=1e-4).any())


def standard_error(values: np.ndarray, ddof: int = 1) -> float:
    return float(values.std(ddof=ddof) / np.sqrt(values.size))


@Check("gain", 3, "paired_mae_gain")
def test_the_gain_is_the_mean_fall_in_mae(learner: Learner, random: np.random.Generator) -> None:
    for a, b in two_tables(random):
        found, needed = two_numbers(learner, a, b)[0], float(np.mean(np.abs(a) - np.abs(b)))
        if not close(found, needed):
            rmse_a, rmse_b = (np.sqrt(np.mean(errors**2, axis=1)) for errors in (a, b))
            advice = likely_cause(
                "backtest",
                gain_flipped=close(found, -needed),
                signs_kept=close(found, np.mean(a - b), np.mean(abs(a.mean(1)) - abs(b.mean(1)))),
                size_of_difference=close(found, np.mean(np.abs(a - b))),
                squared=close(found, np.mean(rmse_a - rmse_b), np.mean(a**2 - b**2)),
            )
            raise Failed(say("backtest.wrong_gain", found=found, needed=needed), advice)


@Check("standard-error", 5, "paired_mae_gain", ("gain",))
def test_the_standard_error_is_paired(learner: Learner, random: np.random.Generator) -> None:
    for a, b in two_tables(random):
        hourly = np.abs(a) - np.abs(b)
        gains, maes = hourly.mean(axis=1), [np.abs(errors).mean(axis=1) for errors in (a, b)]
        found, needed = two_numbers(learner, a, b)[1], standard_error(gains)
        if close(found, needed):
            continue
        unpaired = [math.hypot(*(standard_error(mae, ddof) for mae in maes)) for ddof in (0, 1)]
        advice = likely_cause(
            "backtest",
            no_ddof=close(found, standard_error(gains, 0)),
            spread_of_folds=close(found, gains.std(), gains.std(ddof=1)),
            no_root=close(found, gains.std() / len(gains), gains.std(ddof=1) / len(gains)),
            doubled=close(found, 2 * needed),
            unpaired=close(found, *unpaired),
            hours_as_folds=close(found, standard_error(hourly), standard_error(hourly, 0)),
            wrong_axis=close(found, *(standard_error(hourly.mean(axis=0), d) for d in (0, 1))),
        )
        raise Failed(say("backtest.wrong_standard_error", found=found, needed=needed), advice)
