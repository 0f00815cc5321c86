"""The methods behind `forecast_tomorrow`, each walked through the latest days and then tomorrow."""

from collections.abc import Callable
from itertools import count, pairwise

import numpy as np
import pandas as pd
import torch

from rnnlab import pretrained
from rnnlab.blend import blended, weigh
from rnnlab.dayahead import steps
from rnnlab.departures import Departures
from rnnlab.forecasting import predict
from rnnlab.history import History
from rnnlab.midnights import Scale
from rnnlab.readings import day_table
from rnnlab.ridge import BENDS, HourlyRidge
from rnnlab.roles import possible_towns
from rnnlab.series import DAY
from rnnlab.towns import Town

BACKTEST_DAYS = 56
REHEARSAL_DAYS = 28  # before the backtest, so that its first day already has weights and a band
FEWEST_TRAINING_DAYS = 21
REFIT_DAYS = 14
NETWORKS = 2
UPDATES = (300, 60)  # of fine-tuning: for the first block of days, and for each later one
FIXED_DAYS = 14
BASELINES = ("yesterday", "last_week")
MOST_BENT_INPUTS = 5  # with more, the hinges would outnumber the days


class Walk:
    """`forecasts` has a table, (days, 24), for each method. Its days are `dates`, tomorrow last.

    The last `scored` days before tomorrow are the backtest. No forecast comes from a model that
    was trained on its own day, or on a later one. `fixed` marks the hours that never change.
    """

    def __init__(self, history: History, progress: Callable[[int, int], None]) -> None:
        self.history, self.delay = history, int(history.unseen > 0)
        usable = len(history.days) - 1
        self.scored = min(BACKTEST_DAYS, max(usable // 4, 14), usable)
        earlier = usable - self.scored
        trainable = earlier >= FEWEST_TRAINING_DAYS
        self.first = earlier - min(REHEARSAL_DAYS, earlier // 3 if trainable else earlier)
        edges = [*range(self.first, usable, REFIT_DAYS), usable, usable + 1]
        self._blocks = [slice(*ends) for ends in pairwise(edges)] if trainable else []
        done, total = count(), 1 + (1 + NETWORKS) * len(self._blocks)
        self._step = lambda: progress(next(done), total)
        self._step()

        calendar = pd.date_range(history.dates[0], history.dates[-1])
        self._truth = day_table(history.readings, calendar)[(history.dates - calendar[0]).days]
        self.dates, self.truth = history.dates[self.first :], self._truth[self.first :]
        days = history.days[self.first :]
        with torch.random.fork_rng(devices=[]):  # leave the caller's random numbers alone
            torch.manual_seed(0)
            unchanged, town = self._pretrained()
            trained = {"linear": self._linear(), "lstm": self._tuned(town)} if trainable else {}
        floor, ceiling = self._limits()
        self.fixed = floor == ceiling
        self.forecasts = dict(zip(BASELINES, (days.today, days.last_week), strict=True))
        for method, table in (trained | {"pretrained": unchanged}).items():
            self.forecasts[method] = np.clip(table, floor, ceiling)

    def _pretrained(self) -> tuple[np.ndarray, Town]:
        """Its forecast, and the reading of the known inputs that served it best before the walk."""
        start, network = max(self.first - BACKTEST_DAYS, 0), pretrained.load()
        rows = self.history.rows
        towns = possible_towns(self.history, before=rows[self.first] - self.delay)
        views = (Departures(town, rows[start:], self.history.unseen) for town in towns)
        forecasts = np.stack([view.restore(predict(network, view.x)) for view in views])
        weights = weigh(forecasts, self._truth[start:], self.delay, sharpness=24)
        self._step()
        best = weights[:, self.first - start].sum(axis=1).argmax()
        return blended(forecasts, weights)[self.first - start :], towns[best]

    def _linear(self) -> np.ndarray:
        """Lesson 6's ridge, fitted afresh for each block."""
        days, forecasts = self.history.days, []
        bends = BENDS if days.known.shape[-1] <= MOST_BENT_INPUTS else ()
        for block in self._blocks:
            ridge = HourlyRidge(days[: block.start - self.delay], bends=bends)
            with np.errstate(over="ignore"):  # `_limits` reins in a forecast that runs wild
                forecasts.append(ridge(days[block]))
            self._step()
        return np.vstack(forecasts)

    def _tuned(self, town: Town) -> np.ndarray:
        """The pretrained network, given lesson 6's inputs too, and trained on as the days pass."""
        days = self.history.days
        view = Departures(town, self.history.rows, self.history.unseen)
        more, _ = steps(Scale(days[: self.first - self.delay]).standardise(days))
        x, y = torch.cat([view.x, more.asinh()], dim=-1), np.zeros((len(days), DAY))
        for _ in range(NETWORKS):
            network, updates = pretrained.load(), UPDATES[0]
            for block in self._blocks:
                seen = block.start - self.delay
                network = pretrained.fine_tune(network, x[:seen], view.y[:seen], min(updates, seen))
                y[block] += predict(network, x[block]) / NETWORKS
                updates = UPDATES[1]
                self._step()
        return view.restore(y)[self.first :]

    def _limits(self) -> tuple[np.ndarray, np.ndarray]:
        """What the days before make believable, since a model can run wild on an unusual input.

        A series that was never negative stays so. An hour that never changes, such as a solar
        panel's midnight, stays as it is.
        """
        table = self.history.values.reshape(-1, DAY)
        limits = []
        for row in self.history.rows[self.first :]:
            past = table[: row - self.delay]
            lowest, highest = past.min(), past.max()
            floor, ceiling = 2 * lowest - highest, 2 * highest - lowest
            floor = max(floor, 0) if lowest >= 0 else floor
            fixed = np.ptp(past[-FIXED_DAYS:], axis=0) == 0
            limits.append([np.where(fixed, past[-1], limit) for limit in (floor, ceiling)])
        floors, ceilings = np.swapaxes(limits, 0, 1)
        return floors, ceilings
