"""Forecasts that need no training loop."""

import numpy as np

from rnnlab.series import WEEK


def seasonal_naive(values: np.ndarray, hours: np.ndarray) -> np.ndarray:
    """For each of `hours`, the value at the same hour of the week before."""
    return values[hours - WEEK]
