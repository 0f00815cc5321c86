"""Lesson 6 in one call: tomorrow's forecast of your own series, and a backtest to judge it by."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnnlab.blend import LEVEL as LEVEL
from rnnlab.blend import margins, weigh
from rnnlab.dayahead import LstmEnsemble
from rnnlab.history import History
from rnnlab.meters import Meter
from rnnlab.metrics import mae, mape, rmse
from rnnlab.midnights import Midnights
from rnnlab.readings import day_table, on_real_hours
from rnnlab.remarks import Remark, refusing_in
from rnnlab.report import text
from rnnlab.ridge import HourlyRidge

BACKTEST_DAYS = 56


@dataclass(frozen=True, repr=False, eq=False)
class Tomorrow:
    """What `forecast_tomorrow` found. Print it for a summary."""

    forecast: pd.Series  # the blend, for each hour of tomorrow
    low: pd.Series  # the edges of its 80% band
    high: pd.Series
    weights: pd.Series  # by method: its share of tomorrow's blend
    backtest: pd.DataFrame  # by hour: "actual", a column for each method, and "blend"
    bands: pd.DataFrame  # by hour: "low" and "high", on the backtest's days that had a band
    coverage: float | None  # the share of those hours that fell inside it, if there are any
    scores: pd.DataFrame  # by method: MAE, RMSE and, if no actual value is 0 or less, MAPE
    history: pd.Series  # the readings that were used, one an hour
    notes: list[Remark]
    language: str

    @property
    def daily_errors(self) -> pd.DataFrame:
        """Each method's MAE on each day of the backtest."""
        errors = self.backtest.drop(columns="actual").sub(self.backtest["actual"], axis=0).abs()
        return errors.groupby(errors.index.tz_localize(None).normalize()).mean()

    @property
    def table(self) -> pd.DataFrame:
        """`forecast`, `low` and `high`, by the time at which each hour starts."""
        columns = {"forecast": self.forecast, "low": self.low, "high": self.high}
        return pd.DataFrame(columns).rename_axis("time")

    def summary(self, language: str) -> str:
        return text.summary(self, language)

    def _repr_html_(self) -> str:
        from rnnlab.report.page import page  # Matplotlib is slow to load

        return page(self, whole=False)

    def __repr__(self) -> str:
        return self.summary(self.language)


def forecast_tomorrow(
    series: pd.Series,
    known: pd.DataFrame | pd.Series | None = None,
    *,
    zone: str | None = None,
    country: str | None = None,
    stamps: str | None = None,
    readings: str | None = None,
    keep_extremes: bool = False,
    keep_zeros: bool = False,
    language: str = "en",
    progress: Callable[[int, int], None] | None = None,
) -> Tomorrow:
    """Forecast each hour of the day after the last reading of `series`, in its own units and zone.

    `known` holds hourly inputs that are known in advance, such as a temperature forecast. It must
    reach to the end of tomorrow. Data that cannot be used raises a ValueError that says why.
    `zone` to `keep_zeros` are options of `rnnlab forecast`: see its `--help`, or the manual.
    `progress` is called with the steps done so far and their total.
    """
    with refusing_in(language):
        meter = Meter(stamps, readings, zone, keep_extremes, keep_zeros)
        history = History(series, known, meter, country)

    methods = _walk_forward(history, progress or (lambda done, total: None))
    forecasts = np.stack(list(methods.values()))
    dates = history.dates[-forecasts.shape[1] :]
    truth = day_table(history.readings, pd.date_range(dates[0], dates[-1]))[(dates - dates[0]).days]
    delay = int(history.unseen > 0)  # an unfinished day's errors are not all in by its end
    weights = weigh(forecasts, truth, delay)
    blend = np.einsum("md,mdh->dh", weights, forecasts)
    reach = margins(blend, truth, delay)
    floor = 0 if history.readings.min() >= 0 else -np.inf
    tables = methods | {"blend": blend, "low": np.maximum(blend - reach, floor)}
    tables["high"] = blend + reach

    hours = pd.DataFrame({k: on_real_hours(tables[k], dates, history.zone) for k in tables})
    tomorrow = hours[hours.index.tz_localize(None) >= dates[-1]]
    hours.insert(0, "actual", history.readings)
    past = hours.dropna(subset="actual")  # an hour that was filled in is never scored
    backtest, banded = past.drop(columns=["low", "high"]), past.dropna()
    inside = banded["actual"].between(banded["low"], banded["high"])
    return Tomorrow(
        forecast=tomorrow["blend"].rename(series.name),
        low=tomorrow["low"],
        high=tomorrow["high"],
        weights=pd.Series(weights[:, -1], list(methods)),
        backtest=backtest,
        bands=banded[["low", "high"]],
        coverage=float(inside.mean()) if len(inside) else None,
        scores=_scores(backtest),
        history=history.readings,
        notes=list(history.notes),
        language=language,
    )


def _forecasts(train: Midnights, days: Midnights) -> dict[str, np.ndarray]:
    linear, lstm = HourlyRidge(train)(days), LstmEnsemble(train)(days)
    # A series that has never gone below zero, such as solar output, will not do so tomorrow.
    if min(train.truth.min(), train.past.min()) >= 0:
        linear, lstm = np.maximum(linear, 0), np.maximum(lstm, 0)
    baselines = {"yesterday": days.today, "last_week": days.last_week}
    return baselines | {"linear": linear, "lstm": lstm}


def _walk_forward(history: History, progress: Callable[[int, int], None]) -> dict[str, np.ndarray]:
    """Forecast the latest days, and tomorrow, with models trained on the days before them."""
    days, first = history.days, -1 - min(BACKTEST_DAYS, len(history.days) // 4)
    progress(0, 2)
    backtest = _forecasts(days[:first], days[first:-1])
    progress(1, 2)
    tomorrow = _forecasts(days[:-1], days[-1:])
    progress(2, 2)
    return {method: np.vstack([backtest[method], tomorrow[method]]) for method in backtest}


def _scores(backtest: pd.DataFrame) -> pd.DataFrame:
    actual, forecasts = backtest["actual"].to_numpy(), backtest.drop(columns="actual")
    metrics = {"MAE": mae, "RMSE": rmse} | ({"MAPE": mape} if actual.min() > 0 else {})
    return pd.DataFrame({name: forecasts.apply(f, truth=actual) for name, f in metrics.items()})
