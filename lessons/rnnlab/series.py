"""The synthetic demand series, its calendar and its scale. Hour 0 is Monday 00:00."""

from dataclasses import dataclass

import numpy as np

DAY = 24
WEEK = 7 * DAY
TRAIN_HOURS = 100 * DAY
TOTAL_HOURS = 120 * DAY
NOISE = 1.5


def is_weekend(hours: np.ndarray) -> np.ndarray:
    """Whether each hour falls on a Saturday or a Sunday."""
    return hours // DAY % 7 >= 5


def signal(
    hours: np.ndarray,
    shift: float = 0,
    daily: float = 10,
    twice_daily: float = 4,
    weekend: float = 8,
) -> np.ndarray:
    """Demand without its noise: two daily waves, a weekend dip and a slow trend."""
    angle = 2 * np.pi * ((hours - shift) % DAY) / DAY
    waves = daily * np.sin(angle - np.pi / 2) + twice_daily * np.sin(2 * angle)
    return 50 + waves - weekend * is_weekend(hours) + 0.01 * hours / DAY


def demand(seed: int = 7) -> np.ndarray:
    """120 days of hourly demand."""
    noise = np.random.default_rng(seed).normal(0, NOISE, TOTAL_HOURS)
    return signal(np.arange(TOTAL_HOURS)) + noise


def calendar(hours: np.ndarray) -> np.ndarray:
    """Each hour's place in the day and in the week, as two points on circles: (..., 4)."""
    day, week = 2 * np.pi * hours / DAY, 2 * np.pi * hours / WEEK
    return np.stack([np.sin(day), np.cos(day), np.sin(week), np.cos(week)], axis=-1)


@dataclass(frozen=True)
class Scaler:
    """Converts between demand units and standard units."""

    mean: float
    std: float

    @classmethod
    def fit(cls, training_values: np.ndarray) -> "Scaler":
        return cls(float(training_values.mean()), float(training_values.std()))

    def standardise(self, values: np.ndarray) -> np.ndarray:
        return (values - self.mean) / self.std

    def restore(self, values: np.ndarray) -> np.ndarray:
        return values * self.std + self.mean
