"""Lesson 6's network: an LSTM that reads today, then walks through tomorrow's known inputs."""

import math
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.forecasting import predict
from rnnlab.midnights import Midnights, Scale
from rnnlab.series import DAY, calendar
from rnnlab.training import fit

BATCH = 16
UPDATES = 1000


def steps(days: Midnights) -> tuple[Tensor, np.ndarray]:
    """The network's input, (days, 48, features), and the level it is measured from, (days, 1)."""
    level = days.today.mean(axis=1, keepdims=True)
    past = days.past - level
    blank = np.zeros_like(days.today)
    series = [
        np.hstack([past[:, -DAY:], blank]),  # now: blank tomorrow
        np.hstack([blank + 1, blank]),  # 1 today, 0 tomorrow
        past[:, -2 * DAY :],  # a day earlier
        past[:, : 2 * DAY],  # a week earlier
    ]
    known = [days.known[:, DAY:], days.known[:, :-DAY]]  # now, and a day earlier
    x = np.dstack([*series, *known, calendar(days.clock)])
    return torch.tensor(x, dtype=torch.float32), level


class DayAhead(nn.Module):
    """Reads (batch, 48, inputs). Returns one value for each of the last 24 steps."""

    def __init__(self, inputs: int, hidden: int = 32) -> None:
        super().__init__()
        self.recurrent = nn.LSTM(inputs, hidden, batch_first=True)
        self.head = nn.Linear(hidden, 1)

    def forward(self, x: Tensor) -> Tensor:
        states, _ = self.recurrent(x)  # (batch, 48, hidden)
        return self.head(states[:, -DAY:]).squeeze(-1)  # (batch, 24)


class LstmEnsemble:
    """Trains one network a seed when built. Call it for their mean forecast: (days, 24)."""

    def __init__(self, train: Midnights, seeds: Iterable[int] = range(4)) -> None:
        self.scale = Scale(train)
        train = self.scale.standardise(train)
        x, level = steps(train)
        y = torch.tensor(train.truth - level, dtype=torch.float32)
        epochs = math.ceil(UPDATES / math.ceil(len(x) / BATCH))
        self.networks = []
        for seed in seeds:
            with torch.random.fork_rng(devices=[]):  # leave the caller's random numbers alone
                torch.manual_seed(seed)
                network = DayAhead(x.shape[-1])
                fit(network, x, y, nn.functional.l1_loss, epochs, 1e-2, BATCH, decay=True)
            self.networks.append(network)

    def each(self, days: Midnights) -> np.ndarray:
        """Every network's forecast, in real units: (networks, days, 24)."""
        x, level = steps(self.scale.standardise(days))
        return self.scale.restore(np.stack([predict(net, x) for net in self.networks]) + level)

    def __call__(self, days: Midnights) -> np.ndarray:
        return self.each(days).mean(axis=0)
