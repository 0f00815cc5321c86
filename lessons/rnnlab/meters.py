"""What a meter's times and numbers mean. Taken at face value, they give a wrong forecast."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rnnlab.clocks import HOUR, ONE_DAY, SLACK, hour_of, in_zone, usual_step
from rnnlab.extremes import is_code
from rnnlab.remarks import Refusal, Remark, check_choice
from rnnlab.series import DAY

STAMPS = ("start", "end")
READINGS = ("level", "amount", "total")

# What a name says about its numbers. The first match wins, so a unit outranks a word.
NAMES = [
    ("level", r"/ ?([kmg]?wh|h|s|min)|(per|por) [kmg]?wh"),
    ("amount", r"[kmg]?(wh|varh|vah)|[kmg]w[ ·-]h|m3|m³|therms?|ccf|lit(re|er|ro)s?|gallons?"),
    ("level", r"[kmg]?w|[km]va|demanda?|load|carga|power|potencia|price|precio|temp\w*"),
    ("amount", r"usage|used|consumption|consumo|energy|energ[ií]a|volumen?|count|sales|ventas"),
]


@dataclass(frozen=True)
class Meter:
    """How to take a series. What is None is worked out by `settled`."""

    stamps: str | None = None  # which end of its interval each time marks
    readings: str | None = None  # a level (kW), an amount (kWh) or a running total
    zone: str | None = None
    keep_extremes: bool = False
    keep_zeros: bool = False

    def __post_init__(self) -> None:
        check_choice("stamps", self.stamps, STAMPS)
        check_choice("readings", self.readings, READINGS)

    def settled(self, values: pd.Series, name: str, export: "Export | None") -> "Meter":
        """In doubt, a Series holds levels at their starts, as documented. A file is refused."""
        readings = self.readings or _kind(values.dropna(), export)
        if readings is None and export and usual_step(values.index) < 0.9 * HOUR:
            raise Refusal("sum_or_mean", name=name, minutes=usual_step(values.index) / HOUR * 60)
        stamps = self.stamps
        if stamps is None and readings != "total":  # a total is read at an instant
            stamps = (export and export.stamps) or _stamps(values, self.zone, ask=bool(export))
        return replace(self, stamps=stamps, readings=readings or "level")


@dataclass(frozen=True)
class Export:
    """What a file says about its readings, apart from their name."""

    stamps: str | None
    unit: str


def _kind(values: pd.Series, export: Export | None) -> str | None:
    if _only_rises(values[~is_code(values) & (values != 0)]):
        return "total"
    words = f"{values.name} {export.unit if export else ''}".lower()
    words = words.replace("_", " ").replace("/", " /")
    named = (kind for kind, names in NAMES if re.search(rf"(?<![a-z])({names})\b", words))
    return next(named, None)


def _only_rises(values: pd.Series) -> bool:
    """Within a day, that is: some totals start again at midnight, or just after it."""
    clock = values.index.tz_localize(None)
    dates = clock.normalize()
    changes = np.diff(values)[(dates[1:] == dates[:-1]) & (clock.hour[:-1] != 0)]
    days = (clock.max() - clock.min()) / ONE_DAY
    rises, falls = (changes > 0).sum(), (changes < 0).sum()
    return bool(rises > max(2 * days, 100 * falls, DAY))


def _stamps(values: pd.Series, zone: str | None, ask: bool) -> str:
    """Whole days run from 00:00 to 23:00 by their starts, and from 01:00 to 00:00 by their ends."""
    step = usual_step(values.index)
    edges = pd.DatetimeIndex([values.index[0], values.last_valid_index()])
    for first, last in (edges, local := in_zone(edges, zone)):
        if _is_midnight(first - step, step) and _is_midnight(last, step):
            return "end"
    like_ends = _is_midnight(edges[0] - step, step) and not _is_midnight(edges[1] + step, step)
    if ask and step <= 1.1 * HOUR and (like_ends or _is_midnight(local[1], step)):
        raise Refusal("start_or_end", first=edges[0], last=edges[1])
    return "start"


def _is_midnight(time: pd.Timestamp, step: pd.Timedelta) -> bool:
    clock = time.tz_localize(None)
    return bool(abs(clock - clock.round("D")) <= SLACK * step)


def hourly_sums(amounts: pd.Series, lengths: pd.TimedeltaIndex) -> pd.Series:
    """An hour that lacks some of its readings is scaled up from those that it has."""
    step = usual_step(amounts.index)
    hours = hour_of(amounts.index, step)
    sums = amounts.groupby(hours).sum()
    if np.mean(abs(amounts.index.diff() / lengths - 1) < 0.1) < 0.5:
        return sums  # amounts noted at odd moments, such as sales, have none missing
    return sums / pd.Series(lengths / HOUR).groupby(hours).sum()


def hourly_rises(totals: pd.Series, at_starts: bool) -> pd.Series:
    """What a running total gained in each hour. A reset, or a longer silence, leaves a gap."""
    totals = totals[~totals.index.duplicated(keep=False)]
    others = totals.where(totals != 0)
    reset = ~(others.bfill() >= others.ffill()) & others.bfill().notna()
    totals = totals[(totals != 0) | reset]  # a zero that the count ignores is a missed reading
    step = usual_step(totals.index)
    rises, lengths = np.diff(totals), totals.index.diff()[1:]
    sound = (rises >= 0) & (lengths < max(HOUR, 1.1 * step))
    began = totals.index[1:] if at_starts else totals.index[:-1]
    parts = pd.DataFrame({"rise": rises, "hours": lengths / HOUR})[sound]
    sums = parts.groupby(hour_of(began[sound], step)).sum()
    # Subtracting large totals leaves rounding dust, which would make equal hours unequal.
    return (sums["rise"] / sums["hours"]).round(13 - len(f"{totals.abs().max():.0f}"))


def without_padding(hours: pd.Series, name: str, notes: list[Remark]) -> pd.Series:
    """Drop the zeros that stand for days not read. Nights and closed Sundays keep theirs."""
    active = hours.index[hours != 0]
    if active.empty or active[-1] - active[0] < 7 * ONE_DAY:  # too little to tell what is usual
        return hours
    clock = hours.index.tz_localize(None)
    days, slots = clock.normalize(), clock.day_of_week * DAY + clock.hour
    zero, after = (hours == 0).to_numpy(), hours.index > active[-1]
    between = ~after & (hours.index >= active[0])

    def usually_zero(among: np.ndarray) -> np.ndarray:
        share = pd.Series(zero[among]).groupby(slots[among]).mean()
        return share.reindex(slots, fill_value=0).to_numpy()

    padding = np.zeros(len(hours), bool)
    blank_day = pd.Series(zero).groupby(days).transform("all").to_numpy()
    if zero[between & ~blank_day].mean() < 0.01:
        padding = (blank_day | after) & (usually_zero(between) <= 0.5)
    odd = after & (usually_zero(between & (hours.index > active[-1] - 56 * ONE_DAY)) <= 0.15)
    if odd.sum() >= 3 or (padding & after).any():
        padding |= after & (days >= days[odd | (padding & after)][0])
    if padding.any():
        notes.append(Remark("padding", name=name, count=padding.sum(), time=clock[padding][0]))
    return hours[~padding]
