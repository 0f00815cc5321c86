"""A time for each row, from a column of dates and perhaps another of hours."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import timezone
from itertools import count

import numpy as np
import pandas as pd

from rnnlab.clocks import HOUR, ONE_DAY, in_zone, usual_step
from rnnlab.files.dates import clock_begins, read_clock, read_dates, read_offset
from rnnlab.remarks import Refusal, Remark

# Times written as a count: its unit, its origin, and the counts from about 1990 to 2100.
COUNTS = [("D", "1899-12-30", 33e3, 73e3), ("s", "unix", 6e8, 4e9), ("ms", "unix", 6e11, 4e12)]
PERIOD = re.compile(r"[^\d:]{0,12}(\d{1,3})(?:[.,]0)?[^\d:]{0,6}")  # 7, H07, Hour 7
PERIODS_A_DAY = (24, 48, 96, 288)
RANGE_END = re.compile(r"([-–]|to\b|a\b)", re.I)
MIDNIGHT = pd.Timedelta(0)


def counted_times(cells: pd.Series) -> pd.DatetimeIndex | None:
    """Spreadsheet serials or Unix times, if that is what the cells hold."""
    counts = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    if counts.isna().all():
        return None
    for unit, origin, low, high in COUNTS:
        if low < counts.median() < high:
            plausible = counts.where(counts.between(low, high))
            times = pd.DatetimeIndex(pd.to_datetime(plausible, unit=unit, origin=origin)).round("s")
            step = usual_step(times.dropna().sort_values())
            if step == ONE_DAY or MIDNIGHT < step <= 1.1 * HOUR:
                return times.tz_localize("UTC" if origin == "unix" else None)
    return None


def period_length(texts: Iterable[str]) -> pd.Timedelta | None:
    """How long each lasts, if the texts number a day's periods: 1 to 24, 0 to 23, 1 to 48..."""
    numbers = {int(match[1]) for text in texts if (match := PERIOD.fullmatch(text.strip()))}
    for periods in PERIODS_A_DAY:
        if set(range(1, periods)) <= numbers <= set(range(periods * 25 // 24 + 1)):
            return ONE_DAY / periods
    return None


def read_times(
    dates: pd.Series,
    hours: pd.Series | None,
    counted: bool,
    order: str | None,
    zone: str | None,
    notes: list[Remark],
) -> tuple[pd.DatetimeIndex, str | None]:
    """NaT for a row that has none. Also "start" or "end", if the way they are written says so."""
    days = counted_times(dates) if counted else None
    if days is None:
        codes, texts = _distinct(text[: clock_begins(text)] for text in dates.to_numpy())
        days = read_dates(texts, order, notes)[codes]
    elif hours is None:
        return days, None
    if hours is None:
        clocks = (text[clock_begins(text) :] or "0:00" for text in dates.to_numpy())
    else:
        clocks = (text for text in hours.to_numpy())
    codes, texts = _distinct(clocks)

    length = None if any(":" in text for text in texts) else period_length(texts)
    if length:
        matches = [PERIOD.fullmatch(text.strip()) for text in texts]
        numbers = np.array([int(match[1]) if match else np.nan for match in matches])[codes]
        if np.nanmin(numbers) == 0:
            return days + pd.to_timedelta(numbers * length), None
        return days + _period_ends(days, pd.to_timedelta(numbers * length), length, zone), "end"

    since_midnight, suffixes = zip(*map(read_clock, texts), strict=True)
    clock = _with_late_midnights(days, pd.TimedeltaIndex(since_midnight)[codes])
    ranges = {suffix for suffix in suffixes if RANGE_END.match(suffix)}
    if len(ranges) > 4:  # too many to be offsets such as -05:00
        return days + clock, "start"
    offsets = pd.TimedeltaIndex([read_offset(suffix) for suffix in suffixes])[codes]
    return _with_offsets(days + clock, offsets, zone), "end" if clock.max() >= ONE_DAY else None


def _distinct(texts: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """As `pd.factorize`, without holding millions of texts at once."""
    codes: dict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(codes.__getitem__, texts), int), list(codes)


def _period_ends(
    days: pd.DatetimeIndex, elapsed: pd.TimedeltaIndex, length: pd.Timedelta, zone: str | None
) -> pd.TimedeltaIndex:
    """On a day of 23 or 25 hours, a period's number and the clock part ways."""
    hours_in_day = pd.Series(elapsed).groupby(days).transform("max").to_numpy()
    if zone is None:
        if len(long := days[elapsed > ONE_DAY].dropna()):
            raise Refusal("long_day", date=long[0])
        return elapsed
    # From the noon before, because in some zones a midnight may not exist.
    eve, noon = (days + sign * ONE_DAY / 2 for sign in (-1, 1))
    midnight = in_zone(eve, zone) + ONE_DAY / 2
    counted = hours_in_day == in_zone(noon + ONE_DAY, zone) - ONE_DAY / 2 - midnight
    on_clock = (midnight + elapsed - length).tz_localize(None) + length - days
    return on_clock.where(counted, elapsed)


def _with_late_midnights(days: pd.DatetimeIndex, clock: pd.TimedeltaIndex) -> pd.TimedeltaIndex:
    """Some meters write 00:00 for 24:00: after 23:00, and under the same date."""
    same_day = days[1:] == days[:-1]
    forwards = np.mean((clock[1:] > clock[:-1])[same_day].tolist() or 1) > 0.5
    late = np.insert(same_day, 0 if forwards else len(same_day), False) & (clock == MIDNIGHT)
    evening = np.roll(clock, 1 if forwards else -1) >= 23 * HOUR
    if (late & evening).sum() > (clock == MIDNIGHT).sum() / 2:
        return clock.where(clock != MIDNIGHT, ONE_DAY)
    return clock


def _with_offsets(
    times: pd.DatetimeIndex, offsets: pd.TimedeltaIndex, zone: str | None
) -> pd.DatetimeIndex:
    """Offsets that change name no zone, but the times beside them are on the local clock."""
    distinct = offsets[times.notna()].unique()
    if distinct.hasnans or distinct.empty or (len(distinct) > 1 and zone is None):
        return times
    return (times - offsets).tz_localize("UTC").tz_convert(timezone(distinct[0]))
