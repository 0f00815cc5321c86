"""Finds the table in a grid of cells: its header, its rows, and the columns that hold the time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from rnnlab.files.dates import CLOCK, is_date, time_of
from rnnlab.files.numbers import is_number
from rnnlab.files.times import PERIOD, counted_times, period_length
from rnnlab.remarks import Refusal, Remark

HEAD = 400  # rows, in which the table must begin
RUN = 5  # dates, one below another, are a table and no longer a title
UNIT = re.compile(r"[(\[].*[)\]]|[kMG]?W h?|[kMG]?Wh?|m3|m³|°?[CF]|%|-|units?", re.I)
START = re.compile(r"\b(start\w*|begin\w*|from|inicio|inicial|desde)\b")
END = re.compile(r"\b(end(ing)?|he|to|fin(al)?|hasta)\b")
UTC = re.compile(r"\b(utc|gmt)\b(?! ?[-+])")


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame  # of text, indexed by line, with the header's names
    date: str
    hour: str | None = None
    counted: bool = False  # the date is a spreadsheet's serial or a Unix time
    by_day: str | None = None  # the column of readings, if the file had a row for each day

    @property
    def time_columns(self) -> list[str]:
        return [self.date] if self.hour is None else [self.date, self.hour]

    @property
    def stamps(self) -> str | None:
        words = _words(" ".join(self.time_columns))
        starts, ends = bool(START.search(words)), bool(END.search(words))
        return None if starts == ends else "start" if starts else "end"

    @property
    def utc(self) -> bool:
        return bool(UTC.search(_words(" ".join(self.time_columns))))


def column_named(wanted: str, names: Sequence[str]) -> str:
    """The column with that name, or the only one with it in its name, in either letter case."""
    key = wanted.strip().casefold()
    exact = [name for name in names if name == wanted]
    whole = [name for name in names if name.casefold() == key]
    matches = exact or whole or [name for name in names if key in name.casefold()]
    if len(matches) != 1:
        raise Refusal("no_column", name=wanted, columns=listed(names))
    return matches[0]


def listed(names: Sequence[object], most: int = 12) -> str:
    return ", ".join(map(repr, names[:most])) + (", …" if len(names) > most else "")


def find_table(grid: pd.DataFrame) -> Table | None:
    """The rows from the first run of dates onwards, under the names in the row above them."""
    head = _trimmed(grid.head(HEAD))
    dated = head.map(is_date)
    counted = not _runs(dated).any(axis=None)
    if counted:
        for column, cells in head.items():
            if (times := counted_times(cells)) is not None:
                dated[column] = times.notna()
    runs = _runs(dated)
    if not runs.any(axis=None):
        return None
    column = runs.sum().idxmax()
    first = runs[column].idxmax()
    # A subtotal or a flawed row may cut the first run short.
    for line in reversed(head.index[head.index < first]):
        if dated.at[line, column] and not _is_header(head.loc[line + 1 : first - 1]):
            first = line
    body = head.loc[first:][dated.loc[first:, column]]
    header = _header(head.loc[: first - 1], body, column)
    _check_width(grid.loc[first:], header, column)
    names = _names(header, body)
    rows = grid.loc[first:, list(names)].rename(columns=names)
    dates = [names[c] for c in names if dated.loc[first:, c].sum() > dated[column].sum() / 2]
    # Of a start and an end, the start; of UTC and the local time, the local time.
    date = min(dates, key=lambda name: [bool(p.search(_words(name))) for p in (UTC, END)])
    return Table(rows, date, counted=counted)


def with_hours(table: Table, chosen: Sequence[str], notes: list[Remark]) -> Table:
    """Find the time of day: beside the date, in a column of its own, or across the header."""
    names = list(table.rows)
    if chosen:
        date, *hour = (column_named(name, names) for name in chosen)
        table = replace(table, date=date, hour=hour[0] if hour else None)
    head = _trimmed(table.rows.head(10 * HEAD))
    if table.hour or _has_hours(head[table.date], table.counted):
        return table

    at = names.index(table.date)
    hours = [name for name in names[at + 1 :] + names[:at] if _are_hours(head[name])]
    if hours:
        return replace(table, hour=min(hours, key=lambda name: bool(END.search(_words(name)))))
    across = [n for n in names if "#" not in n and (CLOCK.fullmatch(n) or PERIOD.fullmatch(n))]
    if len(across) >= 23 and _are_hours(pd.Series(across)):
        notes.append(Remark("read_by_day", first=across[0], last=across[-1]))
        return _unfolded(table, across)
    raise Refusal("no_hours", name=table.date, text=next(iter(head[table.date])))


def _unfolded(table: Table, hours: list[str]) -> Table:
    """From a row for each day to a row for each reading."""
    hour, value = f"{hours[0]}…{hours[-1]}", f"[{hours[0]}…{hours[-1]}]"
    others = [name for name in table.rows if name not in hours]
    rows = table.rows.melt(others, hours, hour, value, ignore_index=False).sort_index(kind="stable")
    unused = (rows[value] == "") & (rows[value].eq("").groupby(rows[hour]).transform("mean") > 0.9)
    return replace(table, rows=rows[~unused], hour=hour, by_day=value)


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()


def _trimmed(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.map(str.strip)
    return cells[(cells != "").any(axis=1)]


def _runs(dated: pd.DataFrame) -> pd.DataFrame:
    """True where a run of dates begins or goes on."""
    return dated[::-1].astype(int).rolling(RUN).sum()[::-1] == RUN


def _is_header(rows: pd.DataFrame) -> bool:
    """Whether any of the rows has several cells and no number."""
    return bool((((rows != "").sum(axis=1) > 1) & ~rows.map(is_number).any(axis=1)).any())


def _has_hours(dates: pd.Series, counted: bool) -> bool:
    times = counted_times(dates) if counted else None
    if times is None:
        times = pd.DatetimeIndex([time_of(text) for text in dates.unique()[:HEAD]])
    return len(set(times.dropna().time)) > 1


def _are_hours(cells: pd.Series) -> bool:
    clocks = cells[cells.str.fullmatch(CLOCK)]
    return (len(clocks) > len(cells) / 2 and clocks.nunique() > 1) or bool(period_length(cells))


def _header(above: pd.DataFrame, body: pd.DataFrame, date: int) -> pd.Series:
    """The row above the table. If it holds units, or repeats a name, the one above joins it."""
    header = above.iloc[-1] if len(above) else pd.Series("", body.columns)
    used = (body != "").any()
    labels = header[used & (header != "")]
    units = labels.drop(date, errors="ignore").str.fullmatch(UNIT).all()
    if len(above) > 1 and (labels.duplicated().any() or (units and above.iloc[-2][used].all())):
        return (above.iloc[-2] + " " + header).str.strip()
    return header


def _check_width(rows: pd.DataFrame, header: pd.Series, date: int) -> None:
    """A comma in a number that has no quotes spills its end into a column with no name."""
    named = header.index[header != ""].union([date])
    beyond = rows.loc[:, named.max() + 1 :] if len(named) > 1 else rows[[]]
    for line, cells in beyond[(beyond != "").any(axis=1)].head(HEAD).iterrows():
        if cells.map(is_number).any() and is_date(rows.at[line, date]):
            raise Refusal("extra_cells", line=line)


def _names(header: pd.Series, body: pd.DataFrame) -> dict[int, str]:
    """A distinct name for each column in use."""
    names: dict[int, str] = {}
    for column in body.columns[(body != "").any() | (header != "")]:
        name = " ".join(header[column].split())
        names[column] = name if name and name not in names.values() else f"{name}#{column + 1}"
    return names
