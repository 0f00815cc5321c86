"""Lesson 6 in one call: tomorrow's forecast of your own series, and a backtest to judge it by."""

import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnnlab.dayahead import LstmEnsemble
from rnnlab.history import History
from rnnlab.metrics import mae, mape, rmse
from rnnlab.midnights import Midnights
from rnnlab.readings import on_real_hours
from rnnlab.remarks import Refusal, Remark, catalogue
from rnnlab.ridge import HourlyRidge

BACKTEST_DAYS = 56


@dataclass(frozen=True, repr=False, eq=False)
class Tomorrow:
    """What `forecast_tomorrow` found. Print it for a summary."""

    forecast: pd.Series  # the blend, for each hour of tomorrow
    backtest: pd.DataFrame  # by hour: "actual", and a column for each method
    scores: pd.DataFrame  # by method: MAE, RMSE and, if no actual value is 0 or less, MAPE
    notes: list[Remark]
    language: str

    def summary(self, language: str) -> str:
        first, last = self.backtest.index[[0, -1]]
        heading = Remark("heading", date=self.forecast.index[0], first=first, last=last)
        table = self.scores.rename(index=catalogue(language))
        scores = table.to_string(
            col_space=6, float_format=_three_figures, formatters={"MAPE": "{:.2f}%".format}
        )
        notes = [
            textwrap.fill(f"- {note.text(language)}", 44, subsequent_indent="  ")
            for note in self.notes
        ]
        return "\n".join([heading.text(language), scores, *notes])

    def __repr__(self) -> str:
        return self.summary(self.language)


def forecast_tomorrow(
    series: pd.Series,
    known: pd.DataFrame | pd.Series | None = None,
    *,
    keep_extremes: bool = False,
    language: str = "en",
) -> Tomorrow:
    """Forecast each hour of the day after the last reading of `series`, in its own units and zone.

    `known` holds hourly inputs that are known in advance, such as a temperature forecast. It must
    reach to the end of tomorrow. Data that cannot be used raises a ValueError that says why.
    Codes such as -9999 and lone wild spikes count as gaps, unless `keep_extremes` is set.
    """
    catalogue(language)  # refuse an unknown language before any training
    try:
        history = History(series, known, keep_extremes)
    except Refusal as refusal:
        raise ValueError(refusal.text(language)) from None

    backtest = _backtest(history)
    scores = _scores(backtest)
    notes = list(history.notes)
    best = scores["MAE"].idxmin()
    if scores["MAE"][best] < 0.95 * scores["MAE"]["blend"]:
        notes.append(Remark("beaten", method=Remark(best)))

    blend = _forecasts(history.days[:-1], history.days[-1:])["blend"]
    forecast = on_real_hours(blend, history.dates[-1:], history.zone).rename(series.name)
    return Tomorrow(forecast, backtest, scores, notes, language)


def _three_figures(value: float) -> str:
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def _forecasts(train: Midnights, days: Midnights) -> dict[str, np.ndarray]:
    linear, lstm = HourlyRidge(train)(days), LstmEnsemble(train)(days)
    # A series that has never gone below zero, such as solar output, will not do so tomorrow.
    if min(train.truth.min(), train.past.min()) >= 0:
        linear, lstm = np.maximum(linear, 0), np.maximum(lstm, 0)
    baselines = {"yesterday": days.today, "last_week": days.last_week}
    return baselines | {"linear": linear, "lstm": lstm, "blend": (linear + lstm) / 2}


def _backtest(history: History) -> pd.DataFrame:
    """Forecast the latest days with models that were trained on the days before them."""
    held_out = slice(-1 - min(BACKTEST_DAYS, len(history.days) // 4), -1)
    forecasts = _forecasts(history.days[: held_out.start], history.days[held_out])
    dates = history.dates[held_out]
    backtest = pd.DataFrame(
        {method: on_real_hours(table, dates, history.zone) for method, table in forecasts.items()}
    )
    backtest.insert(0, "actual", history.readings)
    return backtest.dropna()  # an hour that was filled in is never scored


def _scores(backtest: pd.DataFrame) -> pd.DataFrame:
    actual, forecasts = backtest["actual"].to_numpy(), backtest.drop(columns="actual")
    metrics = {"MAE": mae, "RMSE": rmse} | ({"MAPE": mape} if actual.min() > 0 else {})
    return pd.DataFrame({name: forecasts.apply(f, truth=actual) for name, f in metrics.items()})
