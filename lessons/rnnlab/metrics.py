"""Forecast errors, in the units of their inputs."""

import numpy as np


def rmse(forecast: np.ndarray, truth: np.ndarray) -> float:
    """Root mean squared error."""
    return float(np.sqrt(np.mean((forecast - truth) ** 2)))


def mae(forecast: np.ndarray, truth: np.ndarray) -> float:
    """Mean absolute error."""
    return float(np.mean(np.abs(forecast - truth)))


def mape(forecast: np.ndarray, truth: np.ndarray) -> float:
    """Mean absolute error, as a percentage of the truth."""
    return float(100 * np.mean(np.abs((forecast - truth) / truth)))
