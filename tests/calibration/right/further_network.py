"""A right answer to `day-ahead` with no linear model: one GRU learns the three quantiles."""

import numpy as np
import torch
from torch import nn

from rnnlab.dayahead import steps
from rnnlab.midnights import Midnights, Scale
from rnnlab.training import fit

LEVELS = torch.tensor([0.1, 0.5, 0.9])


class Bands(nn.Module):
    def __init__(self, inputs):
        super().__init__()
        self.recurrent = nn.GRU(inputs, 24, batch_first=True)
        self.head = nn.Linear(24, 3)

    def forward(self, x):
        return self.head(self.recurrent(x)[0][:, -24:])


def tilted(pred, target):
    error = target[..., None] - pred
    return torch.maximum(LEVELS * error, (LEVELS - 1) * error).mean()


def train_town_forecaster(demand, known, clock):
    dates = np.arange(8, len(demand) // 24)
    history = Midnights.cut(demand, known, clock, dates)
    jumps = np.log(history.truth / history.last_week).mean(axis=1)
    cycles = [(period, phase) for period in range(8, 20) for phase in range(period)]
    period, phase = max(cycles, key=lambda c: np.corrcoef(dates % c[0] == c[1], jumps)[0, 1])
    scale = Scale(history)

    def inputs(days, day):
        x, level = steps(scale.standardise(days))
        flags = [(day - back) % period == phase for back in (0, 1, 7)]
        flags = torch.tensor(np.stack(flags, axis=1)).float()[:, None].expand(-1, 30, -1)
        return torch.cat([x[:, -30:], flags], dim=-1), level

    x, level = inputs(history, dates)
    y = torch.tensor(scale.standardise(history).truth - level).float()
    network = Bands(x.shape[-1])
    fit(network, x, y, tilted, epochs=40, learning_rate=2e-2, batch_size=32, decay=True)

    def forecast(days, day):
        x, level = inputs(days, day)
        return scale.restore(network(x).detach().numpy() + level[..., None])

    return forecast
