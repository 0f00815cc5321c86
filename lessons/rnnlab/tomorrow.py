"""Tomorrow's forecast of your own series, with its band, and a backtest to judge them by."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnnlab.blend import LEVEL as LEVEL
from rnnlab.blend import band, blended, weigh
from rnnlab.history import History
from rnnlab.meters import Meter
from rnnlab.methods import BASELINES, Walk
from rnnlab.metrics import mae, mape, rmse
from rnnlab.readings import on_real_hours
from rnnlab.remarks import Remark, refusing_in
from rnnlab.report import text

BASELINE_TRUST = 0.1  # a baseline has to earn its weight
TRUSTWORTHY_DAYS = 28


@dataclass(frozen=True, repr=False, eq=False)
class Tomorrow:
    """What `forecast_tomorrow` found. Print it for a summary."""

    forecast: pd.Series  # the blend, for each hour of tomorrow
    low: pd.Series  # the edges of its 80% band
    high: pd.Series
    weights: pd.Series  # by method: its share of tomorrow's blend
    backtest: pd.DataFrame  # by hour: "actual", a column for each method, and "blend"
    bands: pd.DataFrame  # by hour: "low" and "high", on the backtest's days that had a band
    coverage: float | None  # the share of those hours that fell inside it, save fixed ones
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

    walk = Walk(history, progress or (lambda done, total: None))
    forecasts = np.stack(list(walk.forecasts.values()))
    trust = np.where(np.isin(list(walk.forecasts), BASELINES), BASELINE_TRUST, 1)
    weights = weigh(forecasts, walk.truth, walk.delay, trust)
    blend = blended(forecasts, weights)
    low, high = band(blend, walk.truth, walk.delay)
    low = np.maximum(low, 0) if history.readings.min() >= 0 else low

    tables = walk.forecasts | {"blend": blend, "low": low, "high": high, "fixed": walk.fixed}
    shown, dates = slice(-walk.scored - 1, None), walk.dates
    hours = pd.DataFrame(
        {key: on_real_hours(tables[key][shown], dates[shown], history.zone) for key in tables}
    )
    tomorrow = hours[hours.index.tz_localize(None) >= dates[-1]]
    hours.insert(0, "actual", history.readings)
    past = hours.dropna(subset="actual")  # an hour that was filled in is never scored
    backtest, banded = past[["actual", *walk.forecasts, "blend"]], past.dropna()
    inside = banded["actual"].between(banded["low"], banded["high"])
    certain = inside & banded["fixed"]  # to cover these is no achievement
    notes = list(history.notes)
    if certain.any():
        notes.append(Remark("fixed_hours", count=certain.sum()))
    if history.known.size and "linear" not in walk.forecasts:
        notes.append(Remark("inputs_unlearned"))
    if walk.scored < TRUSTWORTHY_DAYS:
        notes.append(Remark("short_backtest", count=walk.scored))
    return Tomorrow(
        forecast=tomorrow["blend"].rename(series.name),
        low=tomorrow["low"],
        high=tomorrow["high"],
        weights=pd.Series(weights[:, -1].mean(axis=1), list(walk.forecasts)),
        backtest=backtest,
        bands=banded[["low", "high"]],
        coverage=None if certain.all() else float(inside[~certain].mean()),
        scores=_scores(backtest),
        history=history.readings,
        notes=notes,
        language=language,
    )


def _scores(backtest: pd.DataFrame) -> pd.DataFrame:
    actual, forecasts = backtest["actual"].to_numpy(), backtest.drop(columns="actual")
    metrics = {"MAE": mae, "RMSE": rmse} | ({"MAPE": mape} if actual.min() > 0 else {})
    return pd.DataFrame({name: forecasts.apply(f, truth=actual) for name, f in metrics.items()})
