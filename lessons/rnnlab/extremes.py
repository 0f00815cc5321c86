"""Tells false readings, such as -9999 or a meter's glitch, from extremes that really happened."""

import numpy as np
import pandas as pd

# What loggers and databases write when they have no reading, with either sign.
NINES = [float("9" * digits + end) for digits in range(2, 10) for end in ("", ".9", ".99")]
CODES = [*NINES, 2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31, 2**32 - 1]
HUGE = 1e20
LEAP = 5
RARE = 0.1  # of the days, so that a weekly peak is not rare


def is_false(values: pd.Series) -> pd.Series:
    """Which readings are too far from all the others to be believed."""
    codes = is_code(values)
    return codes | values.isin(_spikes(values[~codes]))


def is_code(values: pd.Series) -> pd.Series:
    """A code counts as one only where the series itself could not have reached it."""
    suspect = values.abs().round(2).isin(CODES) | (values.abs() >= HUGE)
    low, high = values[~suspect].quantile([0.001, 0.999])
    floor = 0 if low >= 0 else low - (high - low)
    return suspect & ((values < floor) | (values > high + (high - low)))


def _spikes(values: pd.Series) -> pd.Series:
    """Rare readings beyond an empty stretch. A spiky series has peaks of every size instead."""
    distance = (values - values.median()).abs()
    ranked = np.sort(distance)[int((1 - RARE) * len(values)) :]
    if ranked.size and ranked[0] > 0:  # a flag or a rain gauge has no usual spread to go by
        days = values.index.tz_localize(None).normalize()
        for edge in ranked[:-1][ranked[1:] > LEAP * ranked[:-1]]:
            beyond = (distance > edge).to_numpy()
            if days[beyond].nunique() < RARE * days.nunique():
                return values[beyond]
    return values[:0]
