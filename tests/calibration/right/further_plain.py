"""Right answers to the further exercises, a line at a time. The town's model is linear."""

import math
from dataclasses import replace

import numpy as np
import torch

from rnnlab.conformal import margin
from rnnlab.midnights import Midnights
from rnnlab.ridge import HourlyRidge


def one_gru_step(x, h, w_ih, w_hh, b_ih, b_hh):
    units = h.shape[1]
    a = x @ w_ih.T + b_ih
    c = h @ w_hh.T + b_hh
    first, second, third = slice(0, units), slice(units, 2 * units), slice(2 * units, None)
    r = torch.sigmoid(a[:, first] + c[:, first])
    z = torch.sigmoid(a[:, second] + c[:, second])
    n = torch.tanh(a[:, third] + r * c[:, third])
    return z * h + (1 - z) * n


def unroll_any_step(step, x, h):
    states = []
    for t in range(x.shape[1]):
        h = step(x[:, t], h)
        states.append(h)
    return torch.stack(states, dim=1)


def backtest_from_origins(forecaster, series, first, stride, horizon):
    origins = range(first, len(series) - horizon + 1, stride)
    rows = []
    for origin in origins:
        history = series[:origin].copy()
        forecast = forecaster(history, horizon)
        truth = series[origin : origin + horizon]
        rows.append(truth - forecast)
    return np.array(origins), np.array(rows)


def paired_mae_gain(old, new):
    before, after = np.abs(old).mean(axis=1), np.abs(new).mean(axis=1)
    gains = before - after
    spread = gains.std(ddof=1)
    return gains.mean(), spread / math.sqrt(len(gains))


def train_town_forecaster(demand, known, clock):
    dates = np.arange(8, len(demand) // 24)
    history = Midnights.cut(demand, known, clock, dates)
    surplus = (history.truth / HourlyRidge(history)(history)).mean(axis=1)
    busy = np.sort(dates[np.argsort(surplus)[-20:]])
    period, start = np.bincount(np.diff(busy)).argmax(), dates[surplus.argmax()]

    def flagged(days, day):
        flag = (day[:, None] + np.repeat([-2, -1, 0], 24) - start) % period == 0
        return replace(days, known=np.dstack([days.known, flag]))

    history = flagged(history, dates)
    train, aside = history[:-56], history[-56:]
    model = HourlyRidge(train)
    reach = margin(aside.truth / model(aside) - 1, 0.8)

    def forecast(days, day):
        middle = model(flagged(days, day))
        return np.stack([middle * (1 - reach), middle, middle * (1 + reach)], axis=-1)

    return forecast
