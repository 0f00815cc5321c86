"""The standard set-up gives the figures that the course was designed around.

Training magnifies rounding, which differs between processors, so trained figures get a tolerance:
small for one step, and wider where a forecast feeds on itself.
"""

from functools import cache
from pathlib import Path

import jupytext
import numpy as np
import pytest
import torch

from rnnlab.baselines import linear_forecast, seasonal_naive, weekly_mean
from rnnlab.forecasting import predict, recursive_forecast
from rnnlab.metrics import rmse
from rnnlab.models import Forecaster
from rnnlab.series import TOTAL_HOURS, TRAIN_HOURS, Scaler, demand, signal
from rnnlab.training import fit
from rnnlab.windows import training_set, windows_before

VALUES = demand()
HISTORY = VALUES[:TRAIN_HOURS]
SCALER = Scaler.fit(HISTORY)
SCALED = SCALER.standardise(VALUES)
TEST = np.arange(TRAIN_HOURS, TOTAL_HOURS)
MIDNIGHTS = TEST[::24]
MEMORY_LESSON = Path(__file__).parents[2] / "lessons/en/03-memory.py"


@cache
def trained(kind, horizon):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = Forecaster(kind, outputs=horizon)
    return model, fit(model, *training_set(SCALED[:TRAIN_HOURS], horizon=horizon))


def error(scaled_forecast):
    """The RMSE of a forecast that starts at the first test hour."""
    forecast = SCALER.restore(scaled_forecast).ravel()
    return rmse(forecast, VALUES[TEST[: len(forecast)]])


def test_baselines():
    truth = VALUES[TEST]
    assert round(rmse(signal(TEST), truth), 2) == 1.50
    assert round(rmse(seasonal_naive(VALUES, TEST), truth), 2) == 2.12
    assert round(rmse(seasonal_naive(VALUES, TEST[:168]), truth[:168]), 2) == 2.15
    assert round(rmse(weekly_mean(HISTORY, TEST), truth), 2) == 1.69
    assert round(rmse(linear_forecast(HISTORY, TEST), truth), 2) == 1.50


@pytest.mark.parametrize(
    ("kind", "parameters", "last_loss", "one_step", "week"),
    [("rnn", 1281, 0.0454, 1.89, 2.44), ("lstm", 5025, 0.0394, 1.80, 2.07)],
)
def test_next_hour_and_recursive_week(kind, parameters, last_loss, one_step, week):
    model, losses = trained(kind, 1)
    x = windows_before(SCALED, TEST)
    assert sum(p.numel() for p in model.parameters()) == parameters
    assert np.mean(losses[-50:]) == pytest.approx(last_loss, abs=0.0005)
    assert error(predict(model, x)) == pytest.approx(one_step, abs=0.015)
    assert error(recursive_forecast(model, x[:1], TEST[:1], 168)) == pytest.approx(week, abs=0.03)


def test_day_ahead():
    x = windows_before(SCALED, MIDNIGHTS)
    recursive = recursive_forecast(trained("lstm", 1)[0], x, MIDNIGHTS, 24)
    assert error(recursive) == pytest.approx(2.12, abs=0.03)
    assert error(predict(trained("lstm", 24)[0], x)) == pytest.approx(1.70, abs=0.015)


def test_sensitivity_fifty_steps_back():
    """The measurement is written only in the lesson, so this runs the lesson's own cells."""
    lesson = {}
    for cell in jupytext.read(MEMORY_LESSON).cells:
        if cell.cell_type == "code" and "alt" not in cell.metadata and "opened" not in lesson:
            exec(cell.source, lesson)
    lstm, gru = lesson["opened"]["lstm"], lesson["opened"]["gru"]
    curves = [lesson["fresh"]["rnn"], lstm[0], lstm[1], lstm[3], gru[3]]
    expected = [7.6e-12, 8.2e-12, 2.0e-05, 2.0e-02, 2.9e-03]
    np.testing.assert_allclose([curve[50] for curve in curves], expected, rtol=0.03)
