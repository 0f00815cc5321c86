"""A real series as day-ahead problems: what was known at each midnight, and what came next."""

from dataclasses import dataclass

import numpy as np

from rnnlab.series import DAY, WEEK, Scaler

PAST_DAYS = 8


@dataclass(frozen=True)
class Midnights:
    """One row for each day to forecast. Index it as an array to select days."""

    past: np.ndarray  # (days, 192): the series over the eight days before
    known: np.ndarray  # (days, 72, inputs): known inputs yesterday, today and tomorrow
    clock: np.ndarray  # (days, 48): the hour of the week, today and tomorrow
    truth: np.ndarray  # (days, 24): the series tomorrow

    @classmethod
    def cut(
        cls, values: np.ndarray, known: np.ndarray, clock: np.ndarray, days: np.ndarray
    ) -> "Midnights":
        """Cut hourly arrays that start at a midnight. `days` count from 0."""
        if days.min() < PAST_DAYS:
            raise ValueError(f"Day {days.min()} does not have {PAST_DAYS} days before it.")
        midnight = days[:, None] * DAY
        return cls(
            past=values[midnight + np.arange(-PAST_DAYS * DAY, 0)],
            known=known[midnight + np.arange(-2 * DAY, DAY)],
            clock=clock[midnight + np.arange(-DAY, DAY)],
            truth=values[midnight + np.arange(DAY)],
        )

    def __len__(self) -> int:
        return len(self.past)

    def __getitem__(self, rows: slice | np.ndarray) -> "Midnights":
        return Midnights(self.past[rows], self.known[rows], self.clock[rows], self.truth[rows])

    @property
    def today(self) -> np.ndarray:
        """The 24 hours before each midnight: (days, 24)."""
        return self.past[:, -DAY:]

    @property
    def last_week(self) -> np.ndarray:
        """The same hours as tomorrow's, a week earlier: (days, 24)."""
        return self.past[:, -WEEK : -WEEK + DAY]


class Scale:
    """Standard units, learned from the training days alone.

    A series that stays well above zero is put in logarithms first, so that errors are relative.
    """

    def __init__(self, train: Midnights) -> None:
        self.floor = float(np.median(train.truth)) / 10
        self.logarithmic = bool(train.truth.min() > self.floor > 0)
        values = self._compress(train.truth)
        self.values = Scaler(float(values.mean()), float(_spread(values.ravel())))
        known = np.concatenate(train.known[:, -DAY:])  # (hours, inputs)
        self.known_mean, self.known_std = known.mean(axis=0), _spread(known)

    def standardise(self, days: Midnights) -> Midnights:
        return Midnights(
            past=self.values.standardise(self._compress(days.past)),
            known=(days.known - self.known_mean) / self.known_std,
            clock=days.clock,
            truth=self.values.standardise(self._compress(days.truth)),
        )

    def restore(self, forecast: np.ndarray) -> np.ndarray:
        values = self.values.restore(forecast)
        return np.exp(values) if self.logarithmic else values

    def _compress(self, values: np.ndarray) -> np.ndarray:
        # The floor keeps a zero that comes after the training days from becoming minus infinity.
        return np.log(np.maximum(values, self.floor)) if self.logarithmic else values


def _spread(values: np.ndarray) -> np.ndarray:
    """The standard deviation of each column, or 1 where it never changes."""
    return np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1.0)
