"""Finds, among unnamed known inputs, the two that the pretrained network understands."""

import numpy as np

from rnnlab.history import History
from rnnlab.series import DAY
from rnnlab.towns import Town

MOST_HOLIDAYS = 5  # weekdays in a fortnight


def possible_towns(history: History, before: int) -> list[Town]:
    """The series with no thermometer, and with each input that could be one.

    What the series itself did counts only up to the day `before`.
    """
    demand, weekday = history.values.reshape(-1, DAY), history.clock[::DAY] // DAY
    inputs = history.known.T.reshape(-1, *demand.shape)
    off = weekday >= 5
    for table in inputs:
        off = off | _holidays(table, weekday, demand[:before])
    temperatures = [celsius for table in inputs for celsius in _as_celsius(table)]
    return [Town(demand, t, weekday, off) for t in (np.full_like(demand, np.nan), *temperatures)]


def _as_celsius(table: np.ndarray) -> list[np.ndarray]:
    """The input read as °C, °F and kelvin, wherever that gives weather that the Earth has."""
    return [
        celsius
        for celsius in (table, (table - 32) / 1.8, table - 273.15)
        if -45 < np.quantile(celsius, 0.01) < np.quantile(celsius, 0.99) < 50
        and celsius.std() > 1
        and abs(np.diff(celsius.ravel())).mean() < 2
    ]


def _holidays(table: np.ndarray, weekday: np.ndarray, demand: np.ndarray) -> np.ndarray:
    """The few weekdays that a flag sets apart, with ones or zeros, unless they proved ordinary."""
    if np.isin(table, (0, 1)).mean() > 0.99:
        for marked in (table.mean(axis=1) > 0.5, table.mean(axis=1) < 0.5):
            marked &= weekday < 5
            seen = 7 + np.flatnonzero(marked[7 : len(demand)])
            from_sunday = abs(demand[seen] - demand[seen - weekday[seen] - 1]).sum()
            from_last_week = abs(demand[seen] - demand[seen - 7]).sum()
            rare = np.convolve(marked, np.ones(14)).max() <= MOST_HOLIDAYS
            if rare and from_sunday <= 1.5 * from_last_week:
                return marked
    return np.zeros(len(table), dtype=bool)
