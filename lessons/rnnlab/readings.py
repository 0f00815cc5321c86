"""From readings as people really have them to a table of days, 24 clock hours each."""

from dataclasses import replace
from datetime import tzinfo

import numpy as np
import pandas as pd

from rnnlab.clocks import HOUR, ONE_DAY, hour_of, in_zone, starts, steps, usual_step
from rnnlab.extremes import is_code, is_false
from rnnlab.meters import Export, Meter, hourly_rises, hourly_sums, without_padding
from rnnlab.remarks import Refusal, Remark
from rnnlab.series import DAY

CLOCK_CHANGE_HOURS = (23, 0, 1, 2, 3)
SHORT_GAP = 3

Inputs = list[tuple[str, pd.Series]]  # each with the name that messages give it


def cleaned(
    series: pd.Series,
    known: Inputs,
    meter: Meter,
    notes: list[Remark],
    export: Export | None = None,
) -> tuple[pd.Series, Inputs]:
    """The series and its named known inputs, each with one number for every hour that has any.

    Whatever is changed or assumed on the way is added to `notes`.
    """
    name = repr(series.name) if export else "series"
    values = _in_order(series, name, notes)
    stated, meter = meter.stamps, meter.settled(values, name, export)
    hours = _hourly(values, name, notes, meter)
    if not stated and meter.stamps == "end":
        notes.append(Remark("ends"))
    elif not stated and meter.stamps and (export or hours.index[-1].hour == 0):
        notes.append(Remark("starts"))
    if not meter.keep_zeros:
        hours = without_padding(hours, name, notes)

    inputs = []
    for label, column in known:
        values = _in_order(column, label, notes)
        if not meter.zone and (values.index.tz is None) != (hours.index.tz is None):
            raise Refusal("zones_differ", name=label)
        if values.index.tz:
            values = values.tz_convert(hours.index.tz)
        inputs.append((label, _hourly(values, label, notes, replace(meter, readings="level"))))
    return hours, inputs


def _in_order(readings: pd.Series, name: str, notes: list[Remark]) -> pd.Series:
    """Numbers from the oldest to the newest, and NaN where a time has none."""
    if isinstance(readings.index, pd.PeriodIndex):
        readings = readings.to_timestamp()
    if not isinstance(readings.index, pd.DatetimeIndex):
        raise Refusal("not_times", name=name, kind=readings.index.dtype)
    values = _numbers(readings, name, notes)
    timeless = values.index.isna()
    if values[timeless].count():
        raise Refusal("no_time", name=name, count=values[timeless].count())
    values = values[~timeless]
    if values.dropna().index.nunique() < 2:
        raise Refusal("no_numbers", name=name)
    # Only their order tells apart the two readings of an hour that the clock repeats.
    newest_first = values.index.diff().median() < pd.Timedelta(0)
    return values.iloc[:: -1 if newest_first else 1].sort_index(kind="stable")


def _hourly(values: pd.Series, name: str, notes: list[Remark], meter: Meter) -> pd.Series:
    total = meter.readings == "total"
    values = values.dropna()
    if not meter.keep_extremes:
        values = _without(is_code(values) if total else is_false(values), values, name, notes)
    values = _without_copies(values, name, notes)
    if values.index.nunique() < 2:
        raise Refusal("no_numbers", name=name)
    step = usual_step(values.index)
    if step > 1.1 * HOUR:
        raise Refusal("too_coarse", name=name, hours=step / HOUR)

    ends = meter.stamps == "end" and not total
    lengths = steps(values.index, ends)
    times = starts(values.index, lengths, meter.zone) if ends else in_zone(values.index, meter.zone)
    skipped = values[times.isna() & (values != 0)]  # some files keep a zero for the skipped hour
    if len(skipped):
        raise Refusal("skipped_time", name=name, time=skipped.index[0], zone=meter.zone)
    order = times.argsort(kind="stable")
    order = order[times.notna()[order]]
    values, lengths = values.set_axis(times).iloc[order], lengths[order]
    _check_repeats(values.index, name, notes)

    if total:
        notes.append(Remark("running_total", name=name))
        rises = hourly_rises(values, at_starts=meter.stamps == "start")
        if len(rises) < 2:
            raise Refusal("no_numbers", name=name)
        return rises if meter.keep_extremes else _without(is_false(rises), rises, name, notes)
    if lengths.min() < 0.9 * HOUR:
        amounts, minutes = meter.readings == "amount", min(step, lengths[-1]) / HOUR * 60
        notes.append(Remark("summed" if amounts else "averaged", name=name, minutes=minutes))
        if amounts:
            return hourly_sums(values, lengths)
    return values.groupby(hour_of(values.index, step)).mean()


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


def _without(false: pd.Series, values: pd.Series, name: str, notes: list[Remark]) -> pd.Series:
    if false.any():
        time, value = next(values[false].items())
        notes.append(Remark("extremes", name=name, count=false.sum(), value=value, time=time))
    return values[~false]


def _without_copies(values: pd.Series, name: str, notes: list[Remark]) -> pd.Series:
    if values.index.is_unique:
        return values
    copies = pd.DataFrame({"time": values.index, "value": values.array}).duplicated().to_numpy()
    if copies.any():
        notes.append(Remark("copies", name=name, count=copies.sum()))
    return values[~copies]


def _check_repeats(times: pd.DatetimeIndex, name: str, notes: list[Remark]) -> None:
    """Readings that disagree pass only where a clock was put back: for one night hour a year."""
    repeats = times[times.duplicated()]
    if repeats.empty:
        return
    later = repeats[repeats.searchsorted(repeats + HOUR).clip(max=len(repeats) - 1)] - repeats
    yearly = not ((later >= HOUR) & (later < 300 * ONE_DAY)).any()
    at_night = repeats.hour.isin(CLOCK_CHANGE_HOURS).all()
    if repeats.tz or repeats.has_duplicates or not (yearly and at_night):
        raise Refusal("conflict", name=name, time=repeats[0], count=len(repeats))
    notes.append(Remark("clock_change", name=name, time=repeats[-1].floor("h")))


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
