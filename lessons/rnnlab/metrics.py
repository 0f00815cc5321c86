"""Forecast errors."""

import numpy as np

from rnnlab.series import WEEK


def rmse(forecast: np.ndarray, truth: np.ndarray) -> float:
    """Root mean squared error."""
    return float(np.sqrt(np.mean((forecast - truth) ** 2)))


def mae(forecast: np.ndarray, truth: np.ndarray) -> float:
    """Mean absolute error."""
    return float(np.mean(np.abs(forecast - truth)))


def mape(forecast: np.ndarray, truth: np.ndarray) -> float:
    """Mean absolute error, as a percentage of the truth."""
    return float(100 * np.mean(np.abs((forecast - truth) / truth)))


def mase(forecast: np.ndarray, truth: np.ndarray, history: np.ndarray) -> float:
    """Mean absolute error, as a multiple of the one that seasonal naive made on `history`."""
    return mae(forecast, truth) / mae(history[:-WEEK], history[WEEK:])
