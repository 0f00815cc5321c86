"""Forecasts that need no training loop. In each, hour 0 is Monday 00:00."""

import numpy as np

from rnnlab.series import DAY, WEEK, is_weekend


def seasonal_naive(values: np.ndarray, hours: np.ndarray) -> np.ndarray:
    """For each of `hours`, the value at the same hour of the week before."""
    if np.any(hours < WEEK):  # a negative index would read the end of the series
        raise ValueError("Each hour needs a week of history before it.")
    return values[hours - WEEK]


def weekly_mean(history: np.ndarray, hours: np.ndarray) -> np.ndarray:
    """For each of `hours`, the mean of `history` at that hour of the week."""
    means = np.array([history[hour::WEEK].mean() for hour in range(WEEK)])
    return means[hours % WEEK]


def linear_forecast(history: np.ndarray, hours: np.ndarray) -> np.ndarray:
    """Fit hour of day, weekend and trend to `history` by least squares, and forecast `hours`."""
    weights, *_ = np.linalg.lstsq(_features(np.arange(len(history))), history, rcond=None)
    return _features(hours) @ weights


def _features(hours: np.ndarray) -> np.ndarray:
    hour_of_day = np.eye(DAY)[hours % DAY]  # (..., 24), one-hot
    weekend_and_trend = np.stack([is_weekend(hours), hours / DAY], axis=-1)
    return np.concatenate([hour_of_day, weekend_and_trend], axis=-1)
