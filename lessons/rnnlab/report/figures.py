"""The page's four figures, as SVG. None touches the caller's Matplotlib settings or figures."""

import io
from typing import TYPE_CHECKING

import matplotlib as mpl
import matplotlib.dates as mdates
import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rnnlab.clocks import HOUR, ONE_DAY
from rnnlab.plots import COLOURS, use_style
from rnnlab.remarks import catalogue

if TYPE_CHECKING:
    from rnnlab.tomorrow import Tomorrow

Words = dict[str, str]


def figures(result: "Tomorrow", language: str) -> dict[str, bytes]:
    words, drawn = catalogue(language), {}
    with mpl.rc_context():
        matplotlib.style.use(
            ["default", {"svg.hashsalt": "rnnlab", "axes.formatter.useoffset": False}]
        )
        use_style()
        for draw in (tomorrow, history, backtest, errors):
            figure = Figure()
            ax = figure.subplots()
            draw(ax, result, words)
            _label_dates(ax, words)
            figure.legend(loc="outside upper center", ncols=3)
            figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
            drawn[draw.__name__] = svg.getvalue()
    return drawn


def tomorrow(ax: Axes, result: "Tomorrow", words: Words) -> None:
    ahead = _by_clock(result.table)
    recent = _by_clock(result.history)[ahead.index[0] - 3 * ONE_DAY :]
    _against_band(ax, recent, ahead, words)


def backtest(ax: Axes, result: "Tomorrow", words: Words) -> None:
    hours = _by_clock(result.backtest.join(result.bands).rename(columns={"blend": "forecast"}))
    week = hours[hours.index[-1] - 7 * ONE_DAY + HOUR :]
    _against_band(ax, week["actual"], week, words)


def history(ax: Axes, result: "Tomorrow", words: Words) -> None:
    days = _by_clock(result.history).resample("D").agg(["min", "mean", "max"])
    ax.plot(days["mean"], color=COLOURS["truth"], linewidth=1, label=words["daily_mean"])
    _shade(ax, days["min"], days["max"], "naive", words["daily_range"])


def errors(ax: Axes, result: "Tomorrow", words: Words) -> None:
    daily = result.daily_errors.asfreq("D")
    baseline = daily[["yesterday", "last_week"]].mean().idxmin()
    for method, colour in ((baseline, "naive"), ("blend", "blend")):
        ax.plot(daily[method], ".-", color=COLOURS[colour], linewidth=1, label=words[method])
    ax.set(ylim=(0, None), ylabel="MAE")


def _against_band(ax: Axes, actual: pd.Series, band: pd.DataFrame, words: Words) -> None:
    ax.plot(actual, color=COLOURS["truth"], linewidth=1.2, label=words["actual"])
    ax.plot(band["forecast"], color=COLOURS["blend"], label=words["column_forecast"])
    if band["low"].notna().any():
        _shade(ax, band["low"], band["high"], "blend", words["band"])


def _shade(ax: Axes, low: pd.Series, high: pd.Series, colour: str, label: str) -> None:
    ax.fill_between(low.index, low, high, color=COLOURS[colour], alpha=0.3, lw=0, label=label)


def _by_clock(hours: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    """A row for every hour of the local clock, so that a gap breaks the line."""
    return hours.tz_localize(None).resample("h").mean()


def _label_dates(ax: Axes, words: Words) -> None:
    months, (left, right) = words["months"].split(), ax.get_xlim()

    def label(position: float, _: float) -> str:
        date = mdates.num2date(position)
        month = months[date.month - 1]
        return f"{month} {date.year}" if right - left > 200 else f"{date.day} {month}"

    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    if right - left > 200:
        ax.xaxis.set_major_locator(mdates.MonthLocator(interval=int((right - left) / 120) + 1))
    ax.xaxis.set_major_formatter(label)
