"""Exercise 3: start the LSTM with its forget gate open."""

import numpy as np

from grader.checks.conclusion import Conclusion
from grader.checks.declare import Check
from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner, layer, tensor
from grader.checks.limit import Limit
from grader.checks.outcome import Outcome
from grader.checks.trials import Training
from grader.exercises.data import TEST_HOURS, Series, steps
from grader.exercises.network import Model, day_plot, watched
from grader.messages import say
from rnnlab.metrics import rmse
from rnnlab.series import WEEK

BIASES = ("bias_ih_l0", "bias_hh_l0")


def equal(bias: np.ndarray, value: float | np.ndarray) -> bool:
    return bias.size > 0 and np.allclose(bias, value, atol=1e-4)


def require_bias_set(learner: Learner, inputs: int, hidden: int, value: float) -> None:
    reply = learner.call(layer("LSTM", inputs, hidden), value)
    before, after = reply["before"], reply["after"]
    if any(np.shape(after.get(name)) != np.shape(old) for name, old in before.items()):
        raise Failed(say("forget-bias.parameters_replaced"), say("forget-bias.in_place"))
    forget = slice(hidden, 2 * hidden)
    old, total = (np.add(*(state[name] for name in BIASES))[forget] for state in (before, after))
    changed = {name: after[name] != before[name] for name in before}
    rows = np.flatnonzero(changed[BIASES[0]] | changed[BIASES[1]]).tolist()

    if not equal(total, value):
        advice = likely_cause(
            "forget-bias",
            rows_fixed=hidden != 32 and rows == list(range(32, min(64, 4 * hidden))),
            nothing_changed=not rows,
            wrong_gate=not any(changed[name][forget].any() for name in BIASES),
            set_twice=equal(total, 2 * value),
            added=equal(total, old + value),
            one_vector=not all(changed[name].any() for name in BIASES),
            value_ignored=equal(total, 1.0),
        )
        found = float(total.mean())
        raise Failed(say("forget-bias.wrong_sum", hidden=hidden, found=found, value=value), advice)
    for name in BIASES:
        changed[name][forget] = False
    if touched := [name for name, mask in changed.items() if mask.any()]:
        fact = say("forget-bias.others_changed", names=", ".join(touched))
        raise Failed(fact, say("forget-bias.only_forget_rows"))


def require_starting_bias(learner: Learner, value: float) -> None:
    first = watched(learner)["first_call"]
    if not first or first["kind"] != "lstm":
        raise Failed(say("forget-bias.no_lstm"))
    if first["stacked"] != 1:
        raise Failed(
            say("forget-bias.stacked", layers=first["stacked"]), say("forget-bias.one_layer")
        )
    forget = np.array_split(first["bias"], 4)[1]
    if not equal(forget, value):
        advice = likely_cause(
            "forget-bias",
            set_twice=equal(forget, 2 * value),
            argument_ignored=equal(forget, 1.0),
            never_applied=True,
        )
        found = float(forget.mean()) if forget.size else 0.0
        raise Failed(say("forget-bias.wrong_start", found=found, value=value), advice)


def recursive_week(learner: Learner, seed: int) -> Outcome:
    series = Series(seed)
    x, y = series.training_set()
    model = Model(learner, "lstm", steps=48)
    model.train(tensor(x), tensor(y), 1.0)
    model.require_wiring(x)

    week = TEST_HOURS[:WEEK]
    window, predictions = series.test_windows(week[:1])[0], []
    for hour in week:
        predictions.append(model.predict_alone(window))
        window = np.vstack([window[1:], steps(np.array(predictions[-1]), np.array(hour))])
    # Only now, so that the recursion could not lean on windows from inside the week.
    model.forecast_held_out(series.test_windows(week), series)

    forecast, truth = series.scaler.restore(np.array(predictions)), series.observe(week)
    metrics = {"rmse": rmse(forecast, truth), "floor": rmse(series.signal[week], truth)}
    plot = day_plot("rnnlab.week_plot", truth, forecast)
    return model.outcome(metrics, model.training_advice(), plot)


@Check("set-bias", 8, "set_forget_bias")
def test_the_forget_bias_is_set_and_nothing_else(learner: Learner) -> None:
    require_bias_set(learner, inputs=5, hidden=32, value=1.0)
    require_bias_set(learner, inputs=1, hidden=48, value=3.0)
    require_bias_set(learner, inputs=3, hidden=7, value=-0.5)
    require_bias_set(learner, inputs=5, hidden=32, value=0.0)


@Check("starting-bias", 6, "train_lstm", needs=("set-bias",))
def test_training_starts_from_the_bias_asked_for(learner: Learner, seed: int) -> None:
    x, y = Series(seed).training_set()
    for value in (1.0, 2.5, 0.0):
        learner.train(
            tensor(x), tensor(y), value, watcher="training.record_first_call", rehearsal=True
        )
        require_starting_bias(learner, value)


@Check(
    "week", 7, "train_lstm", ("set-bias",), recursive_week, Limit("rmse", high=1.58, per="floor")
)
def test_the_lstm_forecasts_a_week_recursively(training: Training) -> None:
    training.must_meet_limit()


@Check("conclusion", 4, "FORGET_BIAS_CONCLUSION", after=("week",))
def test_the_conclusion_follows_from_the_experiment(conclusion: Conclusion) -> None:
    conclusion.must_be("d")
