"""What the pretrained network reads: a town's last four weeks, as departures from a usual day."""

from dataclasses import dataclass

import numpy as np
import torch

from rnnlab.series import DAY, calendar
from rnnlab.towns import Town

CONTEXT_DAYS = 28
FEWEST_DAYS = 7
RECENCY = 0.9 ** np.arange(CONTEXT_DAYS)[::-1]


class Departures:
    """One row for each of a town's `days`, made only of what was known at its midnight.

    `x` is (days, 48, features), for today and tomorrow. `y` is (days, 24): how far tomorrow
    departs from the usual day of its kind, in units of the town's typical departure. If today's
    last hours are `unseen`, last week's stand in for them; that takes an eighth day of history.
    """

    def __init__(self, town: Town, days: np.ndarray, unseen: int = 0) -> None:
        if days.min() < FEWEST_DAYS:
            raise ValueError(f"Day {days.min()} does not have {FEWEST_DAYS} days before it.")
        window = days[:, None] + np.arange(-CONTEXT_DAYS, 1)
        window = np.where(window < 0, window % 7, window)  # a short past repeats its first week
        past, off = town.demand[window[:, :-1]], town.off[window]
        past[:, -1, DAY - unseen :] = town.demand[np.maximum(days - 8, 0), DAY - unseen :]

        self.warp = Warp.fit(past)
        past = self.warp.apply(past)
        usual = _usual(past, off)
        gap = past - usual[:, :-1]
        unit = _recent(np.abs(gap).mean(axis=2, keepdims=True)) + 1e-9
        gap = np.concatenate([gap / unit, np.zeros_like(gap[:, :1])], axis=1)  # tomorrow is blank
        self.usual, self.unit = usual[:, -1:], unit
        truth = self.warp.apply(town.demand[days, None])
        self.y = torch.tensor((truth - self.usual) / unit, dtype=torch.float32)[:, 0]

        measured = np.isfinite(town.temperature).all()
        heat = (town.temperature[window] - 18) / 8 if measured else np.zeros_like(gap)
        warmer = 2 * (heat - _usual(heat[:, :-1], off))
        together, alone = (_recent(z * warmer).mean(axis=2, keepdims=True) for z in (gap, warmer))
        shape = usual[:, -2:] - usual[:, -2:].mean(axis=(1, 2), keepdims=True)
        swing = shape.std(axis=(1, 2), keepdims=True) + unit
        features = [
            *_lags(gap),
            np.median(gap[:, -15:-1], axis=1, keepdims=True),
            _recent(np.abs(gap)),
            *_lags(warmer),
            _earlier(heat, 0),
            _earlier(warmer, 0) * together / (alone + 0.05),  # what such warmth has lately done
            *(_earlier(off[..., None], lag) for lag in (0, 1, 7)),
            (_earlier(usual, 0) - _earlier(usual, 1)) / unit / 4,
            shape / swing,
            np.log(unit / swing) / 2,
            np.arange(2 * DAY).reshape(2, DAY) < DAY - unseen,  # has this hour been observed?
            np.minimum(days / CONTEXT_DAYS, 1)[:, None, None],
            measured,
            self.warp.logarithmic,
            *np.moveaxis(calendar(DAY * town.weekday[window[:, -2:], None] + np.arange(DAY)), 3, 0),
        ]
        x = np.stack(np.broadcast_arrays(*features), axis=-1).reshape(len(days), 2 * DAY, -1)
        self.x = torch.tensor(x, dtype=torch.float32).asinh()  # tames a wild day

    def restore(self, y: np.ndarray) -> np.ndarray:
        """From a forecast of `y` to the town's own units: (days, 24)."""
        return self.warp.undo(self.usual + self.unit * y[:, None])[:, 0]


@dataclass(frozen=True)
class Warp:
    """Removes each row's units. If it was never negative, takes logarithms that allow a zero."""

    size: np.ndarray  # (rows, 1, 1)
    logarithmic: np.ndarray  # (rows, 1, 1)
    SOFTENING = 0.1

    @classmethod
    def fit(cls, past: np.ndarray) -> "Warp":
        size = np.abs(past).mean(axis=(1, 2), keepdims=True)
        return cls(np.where(size > 0, size, 1), past.min(axis=(1, 2), keepdims=True) >= 0)

    def apply(self, values: np.ndarray) -> np.ndarray:
        values = values / self.size
        return np.where(self.logarithmic, np.log(np.maximum(values, 0) + self.SOFTENING), values)

    def undo(self, values: np.ndarray) -> np.ndarray:
        positive = np.maximum(np.exp(values * self.logarithmic) - self.SOFTENING, 0)
        return self.size * np.where(self.logarithmic, positive, values)


def _usual(past: np.ndarray, off: np.ndarray) -> np.ndarray:
    """For each day and tomorrow, the recent mean of the past days of its kind, working or off."""
    weights = RECENCY * ((off[:, :, None] == off[:, None, :-1]) + 1e-12)
    return weights / weights.sum(axis=2, keepdims=True) @ past


def _recent(table: np.ndarray) -> np.ndarray:
    """The mean of the past days, with most weight on the latest: (rows, 1, hours)."""
    return (RECENCY / RECENCY.sum())[None] @ table[:, :CONTEXT_DAYS]


def _earlier(table: np.ndarray, lag: int) -> np.ndarray:
    """Today and tomorrow, `lag` days earlier: (rows, 2, hours)."""
    return table[:, CONTEXT_DAYS - 1 - lag : CONTEXT_DAYS + 1 - lag]


def _lags(table: np.ndarray) -> list[np.ndarray]:
    """The same hour: now, 1, 2 and 7 days earlier, in earlier weeks, and over the last few days."""
    means = [
        np.mean([_earlier(table, n) for n in lags], axis=0) for lags in ([14, 21], [3, 4, 5, 6])
    ]
    return [_earlier(table, lag) for lag in (0, 1, 2, 7)] + means
