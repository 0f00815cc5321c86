"""Lends a forecaster to a learner's backtest, and calls the forecaster that a learner trained."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from grader.runtime.values import describe, numbers
from rnnlab.midnights import Midnights


def backtest(
    answer: Callable[..., Any], _: None, series: np.ndarray, plan: list[int], untidy: bool
) -> dict[str, Any]:
    """Notes each history that the forecaster is given. An `untidy` one then writes over it."""
    histories, horizons = [], []

    def forecaster(history: np.ndarray, horizon: int) -> np.ndarray:
        seen = np.array(history, dtype=float).ravel()
        histories.append(seen)
        horizons.append(int(horizon))
        if untidy and isinstance(history, np.ndarray) and history.flags.writeable:
            history -= history.mean()
        return np.linspace(seen[-1], seen.mean(), horizon) if seen.size else np.zeros(horizon)

    result = answer(forecaster, series, *plan)
    parts = result if isinstance(result, tuple | list) and len(result) == 2 else ()
    return {
        "type": type(result).__name__,
        "parts": [describe(part) | {"array": _table(part)} for part in parts],
        "histories": histories,
        "horizons": horizons,
    }


def _table(value: Any) -> np.ndarray | None:
    """A range, or a list of rows, is as good as an array."""
    try:
        return numbers(np.asarray(value))
    except ValueError:
        return None


@torch.no_grad()
def day_ahead(_: Any, model: Any, day: np.ndarray, *rows: np.ndarray) -> dict[str, Any]:
    days = Midnights(*rows)
    try:
        inspect.signature(model).bind(days, day)
    except (TypeError, ValueError):
        return {"fits": False, "value": describe(model)}
    return {"fits": True, "value": describe(model(days, day))}
