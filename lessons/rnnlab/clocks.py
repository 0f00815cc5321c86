"""When each reading's interval began, on the local clock."""

from zoneinfo import ZoneInfo

import pandas as pd

from rnnlab.remarks import Refusal

HOUR = pd.Timedelta(hours=1)
ONE_DAY = pd.Timedelta(days=1)
SLACK = 1 / 30  # of a step: an hourly logger's 09:59:58 is ten o'clock


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise Refusal("unknown_zone", zone=name) from None


def usual_step(times: pd.DatetimeIndex) -> pd.Timedelta:
    return times.unique().diff().median().round("s")


def steps(times: pd.DatetimeIndex, ends: bool) -> pd.TimedeltaIndex:
    """How long each reading lasts. It goes by the day, because a new meter may read more often."""
    gaps = pd.Series(times.diff())
    days = (times.tz_localize(None) - int(ends) * gaps.bfill().array / 2).normalize()
    usual = gaps.where(gaps > pd.Timedelta(0)).groupby(days).transform("median").bfill().ffill()
    tidy = usual.dt.round("min").where(usual > HOUR / 20, usual)
    return pd.TimedeltaIndex(tidy.clip(upper=HOUR))


def in_zone(times: pd.DatetimeIndex, zone: str | None) -> pd.DatetimeIndex:
    """Clock times that the zone skips become NaT. One that it repeats is first the earlier one."""
    if zone is None:
        return times
    if times.tz:
        return times.tz_convert(zone_named(zone))
    return times.tz_localize(zone_named(zone), ambiguous=~times.duplicated(), nonexistent="NaT")


def starts(times: pd.DatetimeIndex, lengths: pd.TimedeltaIndex, zone: str | None) -> pd.Index:
    """From the ends of intervals to their starts.

    The hour from 01:00 to a change of clocks ends at 02:00 in some files and at 03:00 in others.
    The right reading is the one that neither skips nor repeats a moment.
    """
    readings = in_zone(times - lengths, zone), in_zone(times, zone) - lengths
    return max(readings, key=lambda moments: moments.nunique())


def hour_of(times: pd.DatetimeIndex, step: pd.Timedelta) -> pd.DatetimeIndex:
    """The clock hour that each time falls in. Unlike `floor`, it works while clocks go back."""
    times = times + (SLACK * step).floor("s")
    clock = times.tz_localize(None)
    return times - (clock - clock.floor("h"))
