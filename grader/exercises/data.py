"""The grader's own series. Nothing here, and no seed but the training seed, reaches a worker."""

import numpy as np

from grader.checks.seeds import random_for
from rnnlab.series import NOISE, TOTAL_HOURS, TRAIN_HOURS, Scaler, calendar, signal

TEST_HOURS = np.arange(TRAIN_HOURS, TOTAL_HOURS)
CALENDAR = calendar(np.arange(TOTAL_HOURS + 1))  # computed once: windows overlap 48 times over


def steps(values: np.ndarray, hours: np.ndarray, with_calendar: bool = True) -> np.ndarray:
    """Windows in the course's layout, from the values at `hours`: (windows, steps, 5 or 1)."""
    if not with_calendar:
        return values[..., None]
    return np.concatenate([values[..., None], CALENDAR[hours + 1]], axis=-1)


def hours_before(origins: np.ndarray, window: int) -> np.ndarray:
    return origins[:, None] + np.arange(-window, 0)


class Series:
    """A relative of the lessons' series, different enough that their formula does not fit it."""

    def __init__(self, seed: int) -> None:
        self.random = random_for(seed)
        shift = self.random.uniform(4, 20)
        daily, twice_daily, weekend = np.array([10, 4, 8]) * self.random.uniform(0.8, 1.2, 3)
        self.signal = signal(np.arange(TOTAL_HOURS), shift, daily, twice_daily, weekend)
        history = self.observe(np.arange(TRAIN_HOURS))
        self.scaler = Scaler.fit(history)
        self.history = self.scaler.standardise(history)

    def observe(self, hours: np.ndarray) -> np.ndarray:
        """Demand with a fresh draw of noise, so that no window gives away another's target."""
        return self.signal[hours] + self.random.normal(0, NOISE, hours.shape)

    def training_set(
        self, window: int = 48, with_calendar: bool = True, horizon: int = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        origins = np.arange(window, TRAIN_HOURS - horizon + 1)
        past = hours_before(origins, window)
        y = self.history[origins[:, None] + np.arange(horizon)]
        return steps(self.history[past], past, with_calendar), y.squeeze()

    def test_windows(
        self, origins: np.ndarray, window: int = 48, with_calendar: bool = True
    ) -> np.ndarray:
        past = hours_before(origins, window)
        return steps(self.scaler.standardise(self.observe(past)), past, with_calendar)
