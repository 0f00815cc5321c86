"""A reader's series and known inputs, checked and cut into the days that a model can use."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rnnlab.calendars import holiday_table
from rnnlab.clocks import ONE_DAY
from rnnlab.meters import Meter
from rnnlab.midnights import PAST_DAYS, Midnights
from rnnlab.readings import Inputs, cleaned, day_table, filled, on_real_hours
from rnnlab.remarks import Refusal, Remark
from rnnlab.series import DAY, WEEK

MIN_DAYS = 6
MAX_DAYS = 3 * 365
MAX_INPUTS = 20
MAX_MISSING_HOURS = 6  # in a day that still counts


class History:
    """`days` holds every usable day and, last, tomorrow. `dates` gives their dates."""

    def __init__(
        self,
        series: pd.Series,
        known: pd.DataFrame | pd.Series | None,
        meter: Meter | None = None,
        country: str | None = None,
    ) -> None:
        if not isinstance(series, pd.Series):
            raise Refusal("not_series", kind=type(series).__name__)
        self.notes: list[Remark] = []
        named = _named_columns(known)
        self.readings, hourly = cleaned(series, named, meter or Meter(), self.notes)
        self.zone = self.readings.index.tz
        if self.zone is None or str(self.zone) == "UTC":
            self.notes.append(Remark("utc" if self.zone else "no_zone"))

        first, last = self.readings.index[[0, -1]].tz_localize(None)
        start = max(first.normalize(), last.normalize() - (MAX_DAYS - 1) * ONE_DAY)
        if start > first:
            self.notes.append(Remark("trimmed", days=MAX_DAYS, date=start))
        dates = pd.date_range(start, last.normalize() + ONE_DAY)
        unseen = DAY - 1 - last.hour
        if unseen:
            self.notes.append(Remark("unfinished", time=last))

        values = day_table(self.readings, dates)
        inputs = [self._known_table(name, column, dates) for name, column in hourly]
        if country:
            inputs.append(holiday_table(country, dates, self.notes))
        usable = _usable_days(values, inputs)
        if len(usable) < MIN_DAYS:
            raise Refusal(
                "too_short",
                count=len(usable),
                needed=MIN_DAYS,
                calendar=MIN_DAYS + PAST_DAYS,
                first=first,
                last=last,
                missing=MAX_MISSING_HOURS,
            )
        self._note_values(on_real_hours(values, dates, self.zone))

        rows = np.append(usable, len(dates) - 1)
        clock = (np.arange(values.size) + start.weekday() * DAY) % WEEK
        columns = np.array([filled(table) for table in inputs]).reshape(-1, values.size)
        self.values, self.known, self.clock = filled(values), columns.T, clock
        self.rows, self.unseen = rows, unseen
        days = Midnights.cut(self.values, self.known, clock, rows)
        self.dates, self.days = dates[rows], _issued_early(days, unseen)

    def _known_table(self, name: str, values: pd.Series, dates: pd.DatetimeIndex) -> np.ndarray:
        table = day_table(values, dates)
        for row in (-1, -2):
            if not _sound(table)[row]:
                raise Refusal("known_missing", name=name, date=dates[row])
        gaps = on_real_hours(table[-1:], dates[-1:], self.zone).isna().sum()
        if gaps:
            self.notes.append(Remark("known_gaps", name=name, count=gaps))
        return table

    def _note_values(self, hours: pd.Series) -> None:
        gaps = hours.loc[self.readings.index[0] : self.readings.index[-1]].isna().to_numpy()
        if gaps.any():
            self.notes.append(Remark("gaps", count=gaps.sum()))
        recent = gaps[-PAST_DAYS * DAY :].sum()
        if recent > MAX_MISSING_HOURS:
            self.notes.append(Remark("recent_gaps", count=recent, days=PAST_DAYS))
        if hours.min() <= 0:
            self.notes.append(Remark("not_positive", lowest=hours.min()))


def _named_columns(known: pd.DataFrame | pd.Series | None) -> Inputs:
    if known is None:
        return []
    if not isinstance(known, pd.DataFrame | pd.Series):
        raise Refusal("not_frame", kind=type(known).__name__)
    known = pd.DataFrame(known)
    if known.shape[1] > MAX_INPUTS:
        raise Refusal("too_many_inputs", count=known.shape[1], limit=MAX_INPUTS)
    return [(repr(label), column) for label, column in known.items()]


def _sound(table: np.ndarray) -> np.ndarray:
    return np.isnan(table).sum(axis=1) <= MAX_MISSING_HOURS


def _usable_days(values: np.ndarray, inputs: list[np.ndarray]) -> np.ndarray:
    """Days that were observed, as were the day and the week before, which the models read."""
    sound = np.all([_sound(table) for table in (values, *inputs)], axis=0)
    days = np.arange(PAST_DAYS, len(values))
    return days[sound[days] & sound[days - 1] & sound[days - 7]]


def _issued_early(days: Midnights, unseen: int) -> Midnights:
    """Hide the last `unseen` hours before every midnight, as they are hidden before tonight's.

    Yesterday's stand in for them, so the models learn, and are judged, on what they will have.
    """
    past, hidden = days.past.copy(), np.arange(-unseen, 0)
    past[:, hidden] = past[:, hidden - DAY]
    return replace(days, past=past)
