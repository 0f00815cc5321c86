"""The town's effect has to be found, and each wrong forecaster gets its own diagnosis."""

import numpy as np
import pandas as pd
import pytest

from grader.checks.learner import Learner
from grader.exercises.day_ahead.checks import ERROR, TEST_DAYS
from rnnlab.metrics import rmse
from rnnlab.midnights import Midnights
from rnnlab.practice import YEAR, Town, practice_town
from rnnlab.ridge import HourlyRidge
from rnnlab.tomorrow import forecast_tomorrow
from tests.grader.exercises.further import PLAIN, RIGHT, edited, failures, graded

FOUND = "np.bincount(np.diff(busy)).argmax(), dates[surplus.argmax()]"
NO_FLAG = ("replace(days, known=np.dstack([days.known, flag]))", "days")
MODEL, MIDDLE = "model = HourlyRidge(train)", "middle = model(flagged(days, day))"
EDGES = "[middle * (1 - reach), middle, middle * (1 + reach)]"
BAND = f"np.stack({EDGES}, axis=-1)"
LESSON_6 = """from rnnlab.dayahead import LstmEnsemble
    linear, networks = HourlyRidge(train), LstmEnsemble(train, range(2))
    model = lambda days: (linear(days) + networks(days)) / 2"""
PRACTICE = """from rnnlab.practice import practice_town
MY_DEMAND = practice_town(0)[0][: 364 * 24]
def train_town_forecaster(demand, known, clock):
    demand = MY_DEMAND"""
OVERFITTED = "model = HourlyRidge(history, 0.01, np.linspace(0.05, 0.95, 10)); aside = history"
HUGE_OR_NONE = "reach = np.where(day % 5, 1.0, 0.0)[:, None]"

WRONG = [
    ("forecasts", "not_a_forecaster", ("return forecast\n", "return model\n")),
    ("forecasts", "not_a_forecaster", ("return forecast\n", "return None\n")),
    ("forecasts", "no_band", (BAND, "middle")),
    ("forecasts", "stack_last", (BAND, EDGES)),
    ("forecasts", "stack_last", (BAND, f"np.stack({EDGES})")),
    ("forecasts", "upside_down", (BAND, f"{BAND}[..., ::-1]")),
    ("forecasts", "reads_truth", (MIDDLE, f"{MIDDLE}; reach = abs(days.truth / middle - 1)")),
    ("forecasts", "not_finite", ("aside.truth / model(aside) - 1, 0.8", "aside.truth[:2], 0.8")),
    ("forecasts", "rows_stand_alone", (MIDDLE, f"day = 364 + np.arange(len(day)); {MIDDLE}")),
    ("error", "surprises", NO_FLAG),
    ("error", "surprises", (*NO_FLAG, MODEL, LESSON_6)),
    ("error", "false_alarms", ("flagged(days, day))", "flagged(days, day - 8))")),
    ("error", "wrong_units", (MIDDLE, "middle = np.log(model(flagged(days, day)))")),
    ("error", "compare_with_rival", (MIDDLE, "middle = days.last_week[:, ::-1]")),
    ("error", "practice_data", ("def train_town_forecaster(demand, known, clock):", PRACTICE)),
    ("coverage", "sized_on_training", (MODEL, OVERFITTED)),
    ("coverage", "too_narrow", ("- 1, 0.8)", "- 1, 0.4)")),
    ("coverage", "too_wide", (MIDDLE, f"{MIDDLE}; reach = 0.5")),
    ("width", "vague", (MIDDLE, f"{MIDDLE}; {HUGE_OR_NONE}")),
]


@pytest.mark.parametrize(("check", "diagnosis", "edits"), WRONG)
def test_a_wrong_answer_gets_its_own_diagnosis(workers, check, diagnosis, edits):
    assert failures(workers, "day-ahead", edited(*edits)) == [(check, diagnosis)]


@pytest.mark.parametrize("seed", range(4))
def test_a_timetable_copied_from_the_practice_town_fails(workers, seed):
    calls = np.flatnonzero(Town(np.random.default_rng(0)).ship.reshape(-1, 24).any(axis=1))
    source = edited(FOUND, f"{calls[1] - calls[0]}, {calls[0]}")
    assert failures(workers, "day-ahead", source, seed) == [("error", "surprises")]


@pytest.mark.parametrize("style", ["plain", "lists", "network"])
def test_right_answers_in_other_styles_pass(workers, style):
    source = (RIGHT / f"further_{style}.py").read_text(encoding="utf-8")
    assert {check.status for check in graded(workers, "day-ahead", source)} == {"passed"}


def test_the_packages_own_forecaster_falls_short():
    demand, known, clock = practice_town(0)
    times = pd.date_range("2024-01-01", periods=len(demand), freq="h")
    end = 24 * (YEAR + 56)
    inputs = pd.DataFrame(known, times, ["temperature", "working"])
    backtest = forecast_tomorrow(pd.Series(demand, times)[:end], inputs[: end + 24]).backtest
    train, test = (
        Midnights.cut(demand, known, clock, day) for day in (np.arange(8, YEAR), TEST_DAYS[:56])
    )
    assert np.allclose(backtest["actual"], test.truth.ravel())
    rival = rmse(HourlyRidge(train)(test), test.truth)
    assert rmse(backtest["blend"], backtest["actual"]) > 1.25 * ERROR.high * rival


def test_no_held_out_value_reaches_the_worker(workers, monkeypatch):
    sent, drawn = [], []
    ask, midnights = Learner._ask, Town.midnights

    def noting_requests(learner, action, **details):
        sent.extend(a.ravel() for a in details.get("arguments", []) if isinstance(a, np.ndarray))
        return ask(learner, action, **details)

    def noting_rows(town, day):
        drawn.append(midnights(town, day))
        return drawn[-1]

    monkeypatch.setattr(Learner, "_ask", noting_requests)
    monkeypatch.setattr(Town, "midnights", noting_rows)
    graded(workers, "day-ahead", PLAIN)

    (test,), everything = drawn, np.concatenate(sent)
    assert np.isin(test.past, everything).all()
    assert not np.isin(test.truth, everything).any()
