"""Weighs several methods by their past errors, and puts lesson 7's band around the result.

Every table is (days, 24), with tomorrow last. `truth` is NaN where nothing was observed. A day's
weights and band come from earlier days alone, so its errors are those of a real forecast.
"""

import numpy as np

from rnnlab.conformal import adaptive_margins
from rnnlab.readings import filled

LEVEL = 0.8
FEWEST_ERRORS = 4  # fewer days cannot support a promise of 80%
CALIBRATION_DAYS = 56
FADING = 0.97  # a day's errors count this much less with each day that passes
SHARPNESS = 8  # at this power, an error 9% larger halves a method's weight


def weigh(forecasts: np.ndarray, truth: np.ndarray, delay: int) -> np.ndarray:
    """Each day's weight for each of `forecasts`, (methods, days, 24): (methods, days).

    A day's errors are not known until `delay` more days have passed.
    """
    errors = np.nansum(np.abs(forecasts - truth), axis=2)
    ago = np.subtract.outer(np.arange(len(truth)), np.arange(len(truth)))
    past = errors @ np.where(ago > delay, FADING**ago, 0).T
    merit = np.divide(past.min(axis=0), past, out=np.ones_like(past), where=past > 0) ** SHARPNESS
    return merit / merit.sum(axis=0)


def margins(forecast: np.ndarray, truth: np.ndarray, delay: int) -> np.ndarray:
    """How far the band reaches on each side of `forecast`. NaN on the days that only size it."""
    errors = filled(truth - forecast).reshape(truth.shape)
    sized = adaptive_margins(
        errors[:FEWEST_ERRORS], errors[FEWEST_ERRORS:], LEVEL, memory=CALIBRATION_DAYS
    )
    blank = np.full((FEWEST_ERRORS + delay, truth.shape[1]), np.nan)
    return np.vstack([blank, sized])[: len(truth)]
