"""Lesson 9's simulator: towns with random habits, holidays and weather, for pretraining."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from rnnlab.series import DAY

HOURS = np.arange(DAY)


@dataclass(frozen=True)
class Town:
    """A series, real or simulated, with a row for each day. Slice it to select days."""

    demand: np.ndarray  # (days, 24)
    temperature: np.ndarray  # (days, 24), in °C, or NaN throughout if there is no thermometer
    weekday: np.ndarray  # (days,): Monday is 0
    off: np.ndarray  # (days,): True on weekends and holidays

    def __len__(self) -> int:
        return len(self.demand)

    def __getitem__(self, days: slice) -> "Town":
        return Town(self.demand[days], self.temperature[days], self.weekday[days], self.off[days])


def simulate(rng: Generator, days: int = 42) -> Town:
    """A town unlike any other. Its effects are added up as logarithms, so they multiply."""
    weekday = (rng.integers(7) + np.arange(days)) % 7
    holiday = rng.random(days) < 0.03
    temperature = weather(rng, days)
    swing = _between(rng, 0.06, 1.3)  # from a country's gentle day to a road's
    effects = swing * habits(rng, weekday, holiday) + response(rng, temperature)
    demand = np.exp(effects + accidents(rng, days, swing))
    kind = rng.choice(["plain", "idle at times", "signed"], p=[0.8, 0.12, 0.08])
    if kind == "idle at times":
        demand = np.maximum(demand - np.quantile(demand, rng.uniform(0.1, 0.6)), 0)
    if kind == "signed":
        demand = np.log(demand)
    if rng.random() < 0.4:  # the weather still acts, but nobody records it
        temperature = np.full_like(temperature, np.nan)
    announced = holiday & (rng.random() < 0.7)
    return Town(demand, temperature, weekday, (weekday >= 5) | announced)


def habits(rng: Generator, weekday: np.ndarray, holiday: np.ndarray) -> np.ndarray:
    """A daily shape for each day of the week, of about unit size. A holiday leans to Sunday's."""
    night = np.exp(2 * np.cos(2 * np.pi * (HOURS - rng.normal(3.5, 1)) / DAY) - 2)
    working = _shapes(rng, 1)[0] * rng.uniform(0.2, 0.8) - 2.5 * night * (rng.random() < 0.8)
    lie_in = np.interp(HOURS - rng.uniform(0, 2.5), HOURS, working, period=DAY)
    awake = (working - working.min()) / np.ptp(working)
    change = lie_in - working + 0.3 * _shapes(rng, 1)[0] - rng.normal(0.8, 0.7) * (0.3 + awake)
    resting = np.array([0, 0, 0, 0, rng.uniform(0, 0.15), rng.uniform(0.55, 1), 1])
    if rng.random() < 0.05:  # not every weekend is Saturday and Sunday
        resting = np.roll(resting, rng.integers(7))
    rest = np.where(holiday, rng.uniform(0.6, 1.1, len(weekday)), resting[weekday])
    # The small hours still belong to the evening before.
    rest = _smoothed(np.repeat(rest, DAY), _between(rng, 0.3, 4)).reshape(-1, DAY)
    quirks = _between(rng, 0.02, 0.25) * _shapes(rng, 7) * rng.uniform(0, 1, (7, 1))
    weekly = rng.uniform(0.3, 1.2) * (rng.random() < 0.85)  # the sun keeps no weekends
    return working + weekly * (rest * change + quirks[weekday])


def weather(rng: Generator, days: int) -> np.ndarray:
    """Temperature in °C: a season, spells of a few days, and afternoons warmer than dawns."""
    season = rng.uniform(-2, 29) + rng.normal(0, 0.1) * (np.arange(days)[:, None] - days / 2)
    spells = rng.uniform(1.5, 5) * _wander(rng, days, _between(rng, 20, 90), rng.uniform(2, 12))
    sunshine = rng.uniform(2, 6) * np.exp(0.35 * _wander(rng, days, 24, smoothing=6))
    afternoon = np.cos(2 * np.pi * (HOURS - rng.normal(15, 1)) / DAY)
    return season + spells + sunshine * afternoon


def response(rng: Generator, temperature: np.ndarray) -> np.ndarray:
    """Heating below one temperature and cooling above another, in buildings that warm slowly."""
    indoors = _smoothed(temperature.ravel(), _between(rng, 4, 30)).reshape(-1, DAY)
    felt = temperature + rng.uniform(0.2, 0.8) * (indoors - temperature)
    heating = _between(rng, 0.003, 0.04) * np.logaddexp(0, (rng.uniform(11, 18) - felt) / 2) * 2
    cooling = _between(rng, 0.005, 0.05) * np.logaddexp(0, (felt - rng.uniform(18, 25)) / 2) * 2
    sign = rng.choice([1, 0, -1], p=[0.75, 0.15, 0.1])  # cyclists like the days that heaters rest
    return sign * (heating + cooling) * np.exp(0.25 * _shapes(rng, 1))


def accidents(rng: Generator, days: int, swing: float) -> np.ndarray:
    """What no calendar or thermometer explains: drift, changing habits, odd days and noise."""
    size = min(_between(rng, 0.03, 1.0) * swing**0.8, 0.7)
    changing = _smoothed(_shapes(rng, days), _between(rng, 1, 20))
    jumps = np.cumsum(rng.normal(size=(days, 1)) * (rng.random((days, 1)) < 0.03), axis=0)
    parts = [
        _wander(rng, days, _between(rng, 50, 1000), smoothing=6),
        _wander(rng, days, _between(rng, 2, 30), smoothing=_between(rng, 0.2, 5)),
        changing / changing.std(),
        3 * _shapes(rng, days) * (rng.random((days, 1)) < 0.04),
        jumps * (1 + 0.5 * _shapes(rng, 1)),
    ]
    # A whole country is smooth from hour to hour. One house jumps when the oven goes on.
    noise = rng.standard_t(5, (days, DAY)) + rng.uniform(0, 1.5) * rng.exponential(1, (days, DAY))
    noise = _smoothed(noise.ravel(), _between(rng, 0.2, 2)).reshape(days, DAY)
    mixed = sum(_between(rng, 0.08, 1) * part for part in parts)
    mixed += min(size * _between(rng, 0.5, 10), 1) * noise
    return np.clip(size * mixed * np.exp(0.35 * _shapes(rng, 1)), -4, 4)


def _between(rng: Generator, low: float, high: float) -> float:
    """A random size, as likely to fall in any doubling of `low` as in the next."""
    return low * (high / low) ** rng.random()


def _shapes(rng: Generator, count: int) -> np.ndarray:
    """Random curves over the day, some smooth and some jagged, of about unit size: (count, 24)."""
    sizes = np.maximum(np.arange(DAY // 2 + 1), 1) ** -rng.uniform(0.8, 2)
    waves = rng.normal(size=(count, len(sizes), 2)) @ [1, 1j]
    return np.fft.irfft(waves * sizes / np.linalg.norm(sizes), DAY) * DAY / 2


def _smoothed(values: np.ndarray, span: float) -> np.ndarray:
    """A mean down the first axis that forgets over `span` steps. The end wraps to the start."""
    weights = np.exp(-np.arange(len(values)) / span)
    spectrum = np.fft.rfft(values.T) * np.fft.rfft(weights / weights.sum())
    return np.fft.irfft(spectrum, len(values)).T


def _wander(rng: Generator, days: int, span: float, smoothing: float) -> np.ndarray:
    """Noise of unit size that takes about `span` hours to forget where it was: (days, 24)."""
    path = _smoothed(_smoothed(rng.normal(size=days * DAY), span), smoothing)
    return ((path - path.mean()) / path.std()).reshape(days, DAY)
