"""Dates and times of day as they are written. dateutil reads them, each distinct text once."""

import re
from datetime import datetime
from functools import lru_cache

import pandas as pd
from dateutil import parser

from rnnlab.clocks import ONE_DAY
from rnnlab.files.numbers import is_number
from rnnlab.remarks import Refusal, Remark

ORDERS = ("day-first", "month-first", "year-first")
MESES = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
BASE, OTHER_BASE = datetime(2000, 1, 1), datetime(2004, 3, 2)
CLOCK = re.compile(r"(\d?\d)(:\d\d(?::\d\d)?)(?:[.,]\d+)?(\s*[ap]\.?\s?m\b\.?)?\s*(.*)", re.I)


class _Words(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "de"]
    MONTHS = [
        (*english, mes, mes[:3])  # type: ignore[misc]
        for english, mes in zip(parser.parserinfo.MONTHS, MESES.split(), strict=True)
    ]


PARSER = parser.parser(_Words())


@lru_cache(maxsize=100_000)
def _parse(text: str, default: datetime = BASE, **order: bool) -> datetime | None:
    try:
        # A name such as CST says nothing certain, so only an offset or UTC gives a zone.
        time = PARSER.parse(text, default, tzinfos=lambda _, offset: offset, **order)
        time.utcoffset()  # refuses one of a day or more
        return time if 1900 < time.year < 2200 else None
    except (ValueError, OverflowError):
        return None


def clock_begins(text: str) -> int:
    """Where a date ends and its time of day begins."""
    colon = text.find(":")
    return len(text) if colon < 0 else colon - 2 if colon > 2 else 0


def is_date(text: str) -> bool:
    """Whether it begins with a year, a month and a day. A bare number must be like 20240331."""
    date = text[: clock_begins(text)].strip()
    if is_number(date) and not re.fullmatch(r"(19|20)\d{6,12}", date):
        return False
    day = _parse(date)
    return day is not None and day.tzinfo is None and day == _parse(date, OTHER_BASE)


def time_of(text: str) -> datetime | None:
    """A rough reading, with no zone and in any order: enough to see whether it has an hour."""
    date, clock = text[: clock_begins(text)], read_clock(text[clock_begins(text) :])[0]
    day = _parse(date.strip()) if is_date(text) else None
    return day if day is None or clock is pd.NaT else day + clock


def read_dates(texts: list[str], order: str | None, notes: list[Remark]) -> pd.DatetimeIndex:
    """NaT where a text is no date. Every date of a file has its parts in the same order."""
    dated = [text.strip() if is_date(text) else "" for text in texts]
    readings = {name: [_in_order(text, name) for text in dated] for name in ORDERS}
    dates = {name: pd.DatetimeIndex(days, dtype="M8[us]") for name, days in readings.items()}
    best = min(dates, key=lambda name: _oddness(dates[name]))
    if all(days.equals(dates[best]) for days in dates.values()):
        return dates[best]
    if not order and not (dates[best].day > 12).any():
        raise Refusal("day_or_month", text=next(filter(None, dated)))
    best = order or best
    for text, day in zip(dated, readings[best], strict=True):
        if text and not day:
            raise Refusal("other_order", order=Remark(best), text=text)
    notes.append(Remark("read_order", order=Remark(best)))
    return dates[best]


def _in_order(text: str, order: str) -> datetime | None:
    """dateutil takes an order as a mere preference, so check that the day is in its place."""
    if text[:4].isdigit():
        return _parse(text)
    day = _parse(text, dayfirst=order == "day-first", yearfirst=order == "year-first")
    parts = re.findall(r"\d+", text)
    return None if day and len(parts) == 3 and int(parts[ORDERS.index(order)]) != day.day else day


def _oddness(dates: pd.DatetimeIndex) -> tuple[int, int]:
    """18/06/19 can be read in two orders, but only in one do the days follow each other."""
    days = dates.dropna().normalize().unique().sort_values()
    return dates.isna().sum(), (days.diff() > ONE_DAY).sum()


def read_clock(text: str) -> tuple[pd.Timedelta, str]:
    """The time since midnight, or NaT, and what follows it: a zone, or the end of a range."""
    match = CLOCK.fullmatch(text.strip())
    if not match:
        return pd.NaT, ""
    extra_days, hour = divmod(int(match[1]), 24)  # 24:00 is the midnight that ends a day
    time = _parse(f"{hour}{match[2]}{match[3] or ''}")
    return (time - BASE + extra_days * ONE_DAY, match[4]) if time else (pd.NaT, "")


def read_offset(text: str) -> pd.Timedelta:
    """From UTC, or NaT. dateutil would take GMT+2 as POSIX does, for two hours behind."""
    time = _parse("00:00 " + re.sub(r"^(UTC|GMT)(?=[-+])", "", text))
    return pd.Timedelta(time and time.utcoffset())
