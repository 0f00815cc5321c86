"""Right answers in lists and loops. The town's rival is left alone, and its errors corrected."""

import statistics

import numpy as np
import torch
from torch.nn import functional

from rnnlab.midnights import Midnights
from rnnlab.ridge import HourlyRidge


def one_gru_step(x, h, w_ih, w_hh, b_ih, b_hh):
    def layer(part, source, weight, bias):
        return functional.linear(source, weight.chunk(3)[part], bias.chunk(3)[part])

    reset, update = ((layer(i, x, w_ih, b_ih) + layer(i, h, w_hh, b_hh)).sigmoid() for i in (0, 1))
    candidate = (layer(2, x, w_ih, b_ih) + reset * layer(2, h, w_hh, b_hh)).tanh()
    return torch.lerp(candidate, h, update)


def unroll_any_step(step, x, h):
    states = torch.empty(*x.shape[:2], h.shape[1])
    for t, x_t in enumerate(x.transpose(0, 1)):
        states[:, t] = h = step(x_t=x_t, h=h)
    return states


def backtest_from_origins(forecaster, series, first, stride, horizon):
    origins, errors, origin = [], [], first
    while origin + horizon <= len(series):
        forecast = forecaster(history=np.array(series[:origin]), horizon=horizon)
        origins.append(origin)
        errors.append([series[origin + ahead] - forecast[ahead] for ahead in range(horizon)])
        origin += stride
    return origins, errors


def paired_mae_gain(old, new):
    gains = [statistics.fmean(abs(a) - abs(b)) for a, b in zip(old, new, strict=True)]
    return [statistics.fmean(gains), statistics.stdev(gains) / len(gains) ** 0.5]


class Corrected:
    def __init__(self, days, day):
        self.rival = HourlyRidge(days)
        errors = days.truth - self.rival(days)
        tables = [
            np.array([errors[day % period == phase].mean(axis=0) for phase in range(period)])
            for period in range(9, 17)
        ]
        self.table = min(tables, key=lambda table: np.var(errors - table[day % len(table)]))
        self.edges = np.zeros(3)

    def __call__(self, days, day):
        return (self.rival(days) + self.table[day % len(self.table)])[..., None] + self.edges


def train_town_forecaster(demand, known, clock):
    day = np.arange(8, len(demand) // 24)
    days = Midnights.cut(demand, known, clock, day)
    aside = day // 7 % 5 == 0
    model = Corrected(days[~aside], day[~aside])
    errors = days[aside].truth - model(days[aside], day[aside])[..., 1]
    model.edges = np.array([np.quantile(errors, 0.1), 0, np.quantile(errors, 0.9)])
    return model
