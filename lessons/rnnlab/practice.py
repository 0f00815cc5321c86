"""The towns of the exercise `day-ahead`. To read on is to spoil it: look at the residuals first."""

import numpy as np

from rnnlab.midnights import PAST_DAYS, Midnights
from rnnlab.series import DAY, WEEK

YEAR = 364  # days
HOURLY_NOISE, SLOW_NOISE = 0.02, 0.008  # as shares of demand


def practice_town(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two years of hourly `demand`, `known` inputs and `clock`, as `Midnights.cut` takes them."""
    town = Town(np.random.default_rng(seed))
    return town.observe(np.arange(len(town.clock))), town.known, town.clock


class Town:
    """Habits, weather, and a ship that calls every so many days and draws its power from the quay.

    The calls are further apart than a row of `Midnights` reaches back, and keep no weekday.
    """

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        hours = np.arange(2 * YEAR * DAY)
        day, hour = np.divmod(hours, DAY)
        holiday = random.random(2 * YEAR) < 0.025
        working = (day % 7 < 5) & ~holiday[day]
        temperature = self._weather(hours)
        self.known, self.clock = np.column_stack([temperature, working]), hours % WEEK

        morning, evening = (_bump(hour, random.uniform(at, at + 2)) for at in (7, 18))
        daytime = _bump(hour, 13, width=5)
        habits = 0.2 * daytime + 0.25 * evening + working * (0.15 * morning + 0.12 * daytime)
        cold, heat = np.maximum(14 - temperature, 0), np.maximum(temperature - 21, 0)
        weather = random.uniform(0.01, 0.014) * cold + random.uniform(0.018, 0.024) * heat
        size = random.uniform(30, 90)

        period, arrival = random.integers(10, 14), random.integers(6, 10)
        in_port = (
            (day % period == random.integers(period)) & (hour >= arrival) & (hour < arrival + 11)
        )
        self.ship = 0.42 * size * in_port
        self.signal = size * np.exp(habits + weather) + self.ship

    def observe(self, hours: np.ndarray) -> np.ndarray:
        """Demand over runs of consecutive hours, along the last axis. Each run has new noise."""
        quick, slow = self._wander(hours.shape, 0.5), self._wander(hours.shape, 0.99)
        return self.signal[hours] * np.exp(HOURLY_NOISE * quick + SLOW_NOISE * slow)

    def midnights(self, day: np.ndarray) -> Midnights:
        """A row for each of `day`, with noise of its own: no row's past holds another's truth."""
        rows = Midnights.cut(self.signal, self.known, self.clock, day)
        seen = self.observe(DAY * day[:, None] + np.arange(-PAST_DAYS * DAY, DAY))
        return Midnights(seen[:, :-DAY], rows.known, rows.clock, seen[:, -DAY:])

    def _weather(self, hours: np.ndarray) -> np.ndarray:
        season = np.cos(2 * np.pi * (hours / (YEAR * DAY) + self.random.random()))
        afternoon = np.cos(2 * np.pi * (hours - 15) / DAY)
        return 16 + 6 * season + 4 * afternoon + 3.5 * self._wander(hours.shape, 0.98)

    def _wander(self, shape: tuple[int, ...], memory: float) -> np.ndarray:
        """Noise of variance 1, in which each hour keeps the share `memory` of the one before."""
        values = self.random.normal(size=shape[::-1])
        values[1:] *= np.sqrt(1 - memory**2)
        for hour in range(1, len(values)):
            values[hour] += memory * values[hour - 1]
        return values.T


def _bump(hour: np.ndarray, centre: float, width: float = 2) -> np.ndarray:
    distance = (hour - centre + DAY / 2) % DAY - DAY / 2
    return np.exp(-0.5 * (distance / width) ** 2)
