"""Exercise 1: a GRU, with the calendar and without it."""

from functools import partial

import numpy as np

from grader.checks.conclusion import Conclusion
from grader.checks.declare import Check
from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner, tensor
from grader.checks.limit import Limit
from grader.checks.outcome import Outcome
from grader.checks.replies import pair_of_tensors, wrong_shape
from grader.checks.trials import Training
from grader.exercises.data import TEST_HOURS, Series, hours_before, steps
from grader.exercises.network import Model, day_plot
from grader.messages import say
from rnnlab.metrics import rmse
from rnnlab.series import WEEK, Scaler, calendar


def same(found: np.ndarray, needed: np.ndarray) -> bool:
    # Loose enough for a calendar that was computed in float32.
    return np.allclose(found, needed, atol=1e-3)


def require_windows(
    learner: Learner, random: np.random.Generator, length: int, window: int, with_calendar: bool
) -> None:
    values = random.normal(size=length)
    values = Scaler.fit(values).standardise(values)
    x, y = pair_of_tensors(learner.name, learner.call(values, window, with_calendar)["value"])
    past = hours_before(np.arange(window, length), window)
    needed = steps(values[past], past, with_calendar)

    for name, found, shape in (("x", x, needed.shape), ("y", y, needed.shape[:1])):
        if found.shape != shape:
            advice = likely_cause(
                "gru",
                window_count=found.ndim > 0 and abs(len(found) - len(needed)) == 1,
                feature_axis=name == "x" and found.shape[:2] == shape[:2],
                flat_targets=name == "y",
            )
            call = say("gru.called_with", length=length, window=window, calendar=str(with_calendar))
            raise Failed(say("gru.shape", call=call, fact=wrong_shape(name, found, shape)), advice)
    if any(same(x[:, step, 0], y) for step in range(window)):
        raise Failed(say("gru.target_in_window"), say("gru.leak"))
    if not (same(x[..., 0], values[past]) and same(y, values[window:])):
        advice = likely_cause("gru", newest_first=same(x[:, ::-1, 0], values[past]), alignment=True)
        raise Failed(say("gru.wrong_values", window=window, last=window - 1), advice)
    if not same(x, needed):
        found = x[..., 1:]
        advice = likely_cause(
            "gru",
            calendar_off_by_one=same(found, calendar(past)) or same(found, calendar(past + 2)),
            calendar_order=same(np.sort(found), np.sort(needed[..., 1:])),
            calendar_restarts=same(found, found[:1]),
            calendar_formula=True,
        )
        raise Failed(say("gru.wrong_calendar"), advice)


def next_hour(learner: Learner, seed: int, window: int, with_calendar: bool) -> Outcome:
    series = Series(seed)
    x, y = series.training_set(window, with_calendar)
    model = Model(learner, "gru", steps=window)
    model.train("gru", tensor(x), tensor(y))
    model.require_wiring(x)

    test_x = series.test_windows(TEST_HOURS, window, with_calendar)
    forecast = model.forecast_held_out(test_x, series)
    truth = series.observe(TEST_HOURS)
    metrics = {
        "rmse": rmse(forecast, truth),
        "floor": rmse(series.signal[TEST_HOURS], truth),
        "last_value": rmse(series.scaler.restore(test_x[:, -1, 0]), truth),
    }
    plot = day_plot("rnnlab.week_plot", truth[:WEEK], forecast[:WEEK])
    return model.outcome(metrics, model.training_advice(), plot)


@Check("windows", 4, "make_windows")
def test_windows_hold_the_past_and_nothing_else(
    learner: Learner, random: np.random.Generator
) -> None:
    require_windows(learner, random, 200, 48, with_calendar=False)
    require_windows(learner, random, 411, 168, with_calendar=False)


@Check("calendar", 3, "make_windows")
def test_the_calendar_runs_one_hour_ahead(learner: Learner, random: np.random.Generator) -> None:
    require_windows(learner, random, 400, 48, with_calendar=True)
    require_windows(learner, random, 61, 5, with_calendar=True)


@Check("kinds", 2, "train_forecaster")
def test_the_kind_chooses_the_layer(learner: Learner, seed: int) -> None:
    x, y = Series(seed).training_set()
    for kind in ("rnn", "lstm"):
        model = Model(learner, kind, steps=48)
        model.train(kind, tensor(x), tensor(y), rehearsal=True)
        if model.log["stopped"]:
            model.require_kind(model.watched["kinds"])
        else:
            model.require_wiring(x)


@Check(
    "rmse-calendar",
    6,
    "train_forecaster",
    trial=partial(next_hour, window=48, with_calendar=True),
    limit=Limit("rmse", high=1.42, per="floor"),
)
def test_the_gru_forecasts_the_next_hour(training: Training) -> None:
    training.must_meet_limit()


@Check(
    "rmse-no-calendar",
    6,
    "train_forecaster",
    trial=partial(next_hour, window=168, with_calendar=False),
    limit=Limit("rmse", high=0.88, per="last_value"),
)
def test_the_gru_copes_without_the_calendar(training: Training) -> None:
    training.must_meet_limit()


@Check("conclusion", 4, "GRU_CONCLUSION", after=("rmse-calendar", "rmse-no-calendar"))
def test_the_conclusion_follows_from_the_experiment(conclusion: Conclusion) -> None:
    conclusion.must_be("c")
