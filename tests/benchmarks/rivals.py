"""The forecast benchmark's peers. Each reads a History, and forecasts its `rows`: (rows, 24)."""

from functools import cache

import numpy as np
import torch

from rnnlab.dayahead import LstmEnsemble
from rnnlab.ridge import HourlyRidge
from rnnlab.series import DAY

REFIT_DAYS = 14
CONTEXT_HOURS = 2048


def last_week(history, rows):
    return history.values.reshape(-1, DAY)[rows - 7]


def lesson_6(history, rows):
    """The mean of the ridge and four LSTMs, trained once on the days before."""
    train, days = history.days[history.rows < rows[0]], history.days[np.isin(history.rows, rows)]
    return (HourlyRidge(train)(days) + LstmEnsemble(train)(days)) / 2


def lightgbm(history, rows):
    """Trees on lags, the calendar and the known inputs, refitted every two weeks."""
    import lightgbm

    settings = {"objective": "l1", "learning_rate": 0.05, "num_threads": 1, "verbose": -1}
    forecasts = []
    for block in np.split(rows, range(REFIT_DAYS, len(rows), REFIT_DAYS)):
        x, y, _, _ = _table(history, history.rows[history.rows < block[0]])
        trees = lightgbm.train(settings, lightgbm.Dataset(x, y), num_boost_round=400)
        x, _, level, size = _table(history, block)
        forecasts.append(level + size * trees.predict(x).reshape(-1, DAY))
    return np.vstack(forecasts)


def _table(history, rows):
    """Trees cannot extrapolate, so values are measured from today's mean, in the week's units."""
    days = history.values.reshape(-1, DAY)
    week = days[rows[:, None] - np.arange(1, 8)]  # (rows, 7, 24), today first
    level = week[:, 0].mean(axis=1, keepdims=True)
    size = np.abs(week).mean(axis=(1, 2))[:, None] + 1e-9
    lags = [*week.swapaxes(0, 1), week.mean(axis=1), np.median(week, axis=1), week[:, 0, -1:]]
    lags.append(days[np.where(rows >= 14, rows - 14, rows - 7)])
    clock = history.clock.reshape(-1, DAY)[rows]
    columns = [(lag - level) / size for lag in lags] + [clock % DAY, clock // DAY]
    columns.append((week[:, 0, -1:] - week[:, 1, -1:]) / size)
    for known in history.known.T.reshape(-1, len(days), DAY):
        now, before = known[rows], known[rows - 1]
        columns += [now, before, now - before, known[rows - 7]]
        columns += [day.mean(axis=1, keepdims=True) for day in (now, before, now - before)]
    x = np.stack(np.broadcast_arrays(*columns), axis=-1).reshape(len(rows) * DAY, -1)
    return x, ((days[rows] - level) / size).ravel(), level, size


@cache
def chronos_model():
    from chronos import Chronos2Pipeline

    return Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def chronos(history, rows):
    """Chronos-2's median, with no training, from the latest hours and the known inputs."""
    tasks = []
    for midnight in rows * DAY:
        past = slice(max(midnight - CONTEXT_HOURS, 0), midnight)
        task = {"target": history.values[past]}
        if history.known.size:
            for key, hours in {"past": past, "future": slice(midnight, midnight + DAY)}.items():
                inputs = enumerate(history.known[hours].T)
                task[f"{key}_covariates"] = {str(number): column for number, column in inputs}
        tasks.append(task)
    medians, _ = chronos_model().predict_quantiles(tasks, DAY, quantile_levels=[0.5], batch_size=16)
    return torch.cat(medians)[..., 0].numpy()
