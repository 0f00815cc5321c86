"""Conformal margins: how far from a forecast to draw its band, judged from past errors."""

import math
from collections.abc import Callable

import numpy as np


def margin(errors: np.ndarray, level: float) -> np.ndarray:
    """The size that a new error stays within with probability `level`, if it is like these.

    Works down the first axis: (n,) gives one margin, and (days, 24) one for each hour. The margin
    is infinite when there are too few errors to support the level.
    """
    if not 0 < level < 1:
        raise ValueError(f"The level must lie between 0 and 1, as 0.8 does; got {level}.")
    if np.isnan(errors).any():
        raise ValueError("The errors hold NaN: leave out the hours that were not observed.")
    # Rounded first, because 0.55 * 100 is a hair above 55 in floating point.
    rank = math.ceil(round((len(errors) + 1) * level, 9))
    if rank > len(errors):
        return np.full(errors.shape[1:], np.inf)
    return np.sort(np.abs(errors), axis=0)[rank - 1]


def interpolated_margin(errors: np.ndarray, level: float) -> np.ndarray:
    """`margin` without rounding the rank up, which with six errors would turn 80% into 86%."""
    return np.quantile(np.abs(errors), level, axis=0, method="weibull")


def adaptive_margins(
    calibration: np.ndarray,
    errors: np.ndarray,
    level: float,
    rate: float = 0.2,
    memory: int = 0,
    size: Callable[[np.ndarray, float], np.ndarray] = margin,
) -> np.ndarray:
    """A margin for each of `errors`, (days, 24), that uses only the days before it.

    The calibration days slide forward, and the band stretches after a day with too many misses.
    If there are fewer than `memory` of them, they grow to that number first.
    """
    memory = max(memory, len(calibration))
    recent, stretch, margins = calibration, 1.0, []
    for day in errors:
        margins.append(stretch * size(recent, level))
        # Hours that never err, such as a solar panel's nights, must not excuse misses in the rest.
        hits = (np.abs(day) <= margins[-1])[margins[-1] > 0]
        stretch *= np.exp(rate * (level - hits.mean())) if hits.size else 1
        recent = np.vstack([recent, day])[-memory:]
    return np.array(margins)
