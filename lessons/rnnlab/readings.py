"""From readings as people really have them to a table of days, 24 clock hours each."""

from datetime import tzinfo

import numpy as np
import pandas as pd

from rnnlab.extremes import is_false
from rnnlab.remarks import Refusal, Remark
from rnnlab.series import DAY

HOUR = pd.Timedelta(hours=1)
ONE_DAY = pd.Timedelta(days=1)
CLOCK_CHANGE_HOURS = (23, 0, 1, 2, 3)
SHORT_GAP = 3


def hourly(readings: pd.Series, name: str, notes: list[Remark], keep_extremes: bool) -> pd.Series:
    """Numbers in time order, one for each hour that has any. Adds what it changed to `notes`."""
    if isinstance(readings.index, pd.PeriodIndex):
        readings = readings.to_timestamp()
    if not isinstance(readings.index, pd.DatetimeIndex):
        raise Refusal("not_times", name=name, kind=readings.index.dtype)
    values = _numbers(readings, name, notes).dropna()
    if values.index.hasnans:
        raise Refusal("no_time", name=name, count=values.index.isna().sum())
    values = values.sort_index()
    if not keep_extremes:
        values = _believable(values, name, notes)
    values = _without_repeats(values, name, notes)
    if len(values) < 2:
        raise Refusal("no_numbers", name=name)

    step = values.index.diff().median().round("s")
    if step > 1.1 * HOUR:
        raise Refusal("too_coarse", name=name, hours=step / HOUR)
    if step < 0.9 * HOUR:
        notes.append(Remark("averaged", name=name, minutes=step / HOUR * 60))
    else:
        values.index += pd.Timedelta(minutes=2)  # a logger's 09:59:58 is ten o'clock
    clock = values.index.tz_localize(None)
    return values.groupby(values.index - (clock - clock.floor("h"))).mean()


def _numbers(readings: pd.Series, name: str, notes: list[Remark]) -> pd.Series:
    """Words and spreadsheet errors (#DIV/0!) are gaps. Other text with digits is a misreading."""
    if readings.dtype.kind in "mM":  # a column of times would pass as huge numbers
        raise Refusal("no_numbers", name=name)
    values = pd.to_numeric(readings, errors="coerce").astype(float)
    unread = readings[values.isna() & readings.notna()].astype(str)
    with_digits = unread[unread.str.match(r"[^#]*\d")]
    if len(with_digits):
        raise Refusal("not_number", name=name, text=with_digits.iloc[0], time=with_digits.index[0])
    if len(unread):
        notes.append(Remark("words", name=name, count=len(unread), text=unread.iloc[0]))
    return values.where(np.isfinite(values))


def _believable(values: pd.Series, name: str, notes: list[Remark]) -> pd.Series:
    false = values[is_false(values)]
    if len(false):
        time, value = next(false.items())
        notes.append(Remark("extremes", name=name, count=len(false), value=value, time=time))
    return values[~values.isin(false)]


def _without_repeats(values: pd.Series, name: str, notes: list[Remark]) -> pd.Series:
    """Copies are dropped. Readings that disagree pass only where a clock was put back."""
    copies = values.to_frame("value").reset_index(names="time").duplicated().to_numpy()
    if copies.any():
        notes.append(Remark("copies", name=name, count=copies.sum()))
    values = values[~copies]
    repeats = values.index[values.index.duplicated()]
    if repeats.empty:
        return values
    hours = repeats.tz_localize(None).floor("h").unique()
    yearly = not (hours.diff() < 300 * ONE_DAY).any()
    if (
        repeats.tz
        or repeats.has_duplicates
        or not (yearly and hours.hour.isin(CLOCK_CHANGE_HOURS).all())
    ):
        raise Refusal("conflict", name=name, time=repeats[0], count=len(repeats))
    notes.append(Remark("clock_change", name=name, time=hours[0]))
    return values


def day_table(values: pd.Series, dates: pd.DatetimeIndex) -> np.ndarray:
    """Hourly `values` by date and clock hour, NaN where there is none: (dates, 24).

    People live by the clock, so the hour that it repeats is averaged and the one it skips is a gap.
    """
    by_clock = values.groupby(values.index.tz_localize(None)).mean()
    grid = pd.date_range(dates[0], periods=len(dates) * DAY, freq="h")
    return by_clock.reindex(grid).to_numpy().reshape(-1, DAY)


def filled(table: np.ndarray) -> np.ndarray:
    """The table's hours in a row, with each gap filled from before it, so that nothing leaks."""
    held = pd.Series(table.ravel()).ffill(limit=SHORT_GAP).to_numpy()
    from_earlier_days = pd.DataFrame(held.reshape(-1, DAY)).ffill().to_numpy()
    # Only the hours before the very first reading are left for the backward fill.
    return pd.Series(from_earlier_days.ravel()).ffill().bfill().to_numpy()


def on_real_hours(table: np.ndarray, dates: pd.DatetimeIndex, zone: tzinfo | None) -> pd.Series:
    """A day table back on the hours that its dates really have in `zone`: 23, 24 or 25 each."""
    # From noon to noon, because in some zones a midnight may not exist.
    ends = dates[[0, -1]] + pd.to_timedelta([-12, 36], unit="h")
    hours = pd.date_range(*ends.tz_localize(zone), freq="h")
    rows = dates.get_indexer(hours.tz_localize(None).normalize())
    hours, rows = hours[rows >= 0], rows[rows >= 0]
    return pd.Series(table[rows, hours.hour], index=hours)
