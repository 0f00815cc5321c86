"""Which rows and which column of a table are the series."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rnnlab.files.dates import CLOCK, is_date
from rnnlab.files.layout import Table, column_named, listed
from rnnlab.files.numbers import is_number
from rnnlab.remarks import Refusal, Remark

SAMPLE = 2000  # rows
MAX_FOOTNOTES = 10


def rows_where(rows: pd.DataFrame, conditions: Sequence[str]) -> pd.DataFrame:
    """Each condition is COLUMN=VALUE."""
    for condition in conditions:
        column, _, wanted = condition.partition("=")
        cells = rows[column_named(column, list(rows))]
        values = list(cells.unique())
        same = [text for text in values if text.strip().casefold() == wanted.strip().casefold()]
        if not same:
            raise Refusal("no_rows", name=cells.name, text=wanted, values=listed(values))
        rows = rows[cells.isin(same)]
    return rows


def check_timeless(rows: pd.DataFrame, table: Table, notes: list[Remark]) -> None:
    """Totals and footnotes are left out, but not a reading whose time could not be read."""
    texts = rows[table.time_columns].map(str.strip)
    dates, last = texts[table.date], texts.iloc[:, -1]
    broken = dates.str.match(r"\d") & last.str.contains(r"\d")
    if dates.str.contains(r"\d").sum() > MAX_FOOTNOTES:
        broken = dates.str.contains(r"\d") & last.str.contains(r"\d")
    if broken.any():
        row = texts[broken].iloc[0]
        raise Refusal("bad_time", text=" ".join(row), line=row.name)
    lines = rows.index[(rows.map(str.strip) != "").any(axis=1)].unique()
    if len(lines):
        notes.append(Remark("read_without", count=len(lines), line=lines[0]))


def check_one_series(rows: pd.DataFrame, times: pd.DatetimeIndex, others: Sequence[str]) -> None:
    """Several rows for each time are several series, if a column tells them apart."""
    if times.duplicated().mean() < 0.05:
        return
    for name in sorted(others, key=lambda name: is_number(rows[name].iloc[0])):
        values = rows[name].unique()
        pairs = pd.DataFrame({"time": times, "label": rows[name].to_numpy()})
        fewer = pairs.duplicated().sum() < 0.9 * times.duplicated().sum()
        if fewer and len(values) < times.nunique() / 10:
            raise Refusal("several_series", name=name, values=listed(list(values)))


def value_column(rows: pd.DataFrame, others: Sequence[str]) -> str:
    """The one column of numbers that vary, other than a count of the rows."""
    sample = rows.iloc[np.unique(np.random.default_rng(0).integers(len(rows), size=SAMPLE))]
    numeric = [name for name in others if _holds_numbers(sample[name])]
    varying = [n for n in numeric if rows[n][rows[n] != ""].nunique() > 1 and not _counts(rows[n])]
    candidates = varying or numeric
    if len(candidates) > 1:
        raise Refusal("several_columns", columns=listed(candidates))
    if not candidates:
        raise Refusal("no_values", columns=listed(list(rows)))
    return candidates[0]


def unit_of(rows: pd.DataFrame, others: Sequence[str]) -> str:
    """What the columns that never change say, such as kWh."""
    head = rows.head(SAMPLE)
    return " ".join(head[name].iloc[0] for name in others if head[name].nunique() == 1)


def _holds_numbers(cells: pd.Series) -> bool:
    """Loosely, so that `12 kWh` is chosen and then refused by name."""
    texts = cells[cells.str.contains(r"\d")].str.strip().head(100)
    numeric = [text for text in texts if not CLOCK.fullmatch(text) and not is_date(text)]
    return sum(is_number(text.strip("$€£%").split()[0]) for text in numeric) > len(texts) / 2


def _counts(cells: pd.Series) -> bool:
    return bool((pd.to_numeric(cells.head(100), errors="coerce").diff().abs()[1:] == 1).all())
