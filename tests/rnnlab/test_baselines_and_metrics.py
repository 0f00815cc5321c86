import numpy as np
import pytest

from rnnlab.baselines import linear_forecast, seasonal_naive, weekly_mean
from rnnlab.metrics import mae, mape, mase, rmse
from rnnlab.series import signal

FUTURE = np.arange(500, 548).reshape(2, 24)


def test_seasonal_naive_looks_one_week_back():
    np.testing.assert_array_equal(seasonal_naive(np.arange(500), FUTURE), FUTURE - 168)


def test_seasonal_naive_never_wraps_round_to_the_end_of_the_series():
    with pytest.raises(ValueError, match="week"):
        seasonal_naive(np.arange(500), np.array([200, 167]))


def test_the_weekly_mean_counts_an_unfinished_week_only_where_it_reaches():
    history = np.repeat([1.0, 3.0, 8.0], [168, 168, 10])
    assert weekly_mean(history, np.array([504, 513, 514])).tolist() == [4, 4, 2]


def test_the_linear_model_recovers_a_series_without_noise():
    history = signal(np.arange(500), shift=7)
    np.testing.assert_allclose(linear_forecast(history, FUTURE), signal(FUTURE, shift=7))


def test_errors_worked_by_hand():
    forecast, truth = np.array([11.0, -13.0]), np.array([10.0, -20.0])
    assert rmse(forecast, truth) == 5
    assert mae(forecast, truth) == 4
    assert mape(forecast, truth) == pytest.approx(22.5)
    assert mase(forecast, truth, history=np.repeat([0.0, 2.0, 0.0], 168)) == 2
