"""Reads a series from a file, as meters, grid operators and spreadsheets export it.

`cells` turns the file into text, `layout` finds the table, `times` and `numbers` read its columns,
and `columns` picks the series. `rnnlab.readings` then cleans it, as it would any other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rnnlab.remarks import Refusal, Remark, check_choice, refusing_in

try:
    import pandas as pd

    from rnnlab.files import cells, columns, layout
except ModuleNotFoundError as missing:
    advice = Remark("needs_extra", package=missing.name).text("en")
    raise ModuleNotFoundError(advice, name=missing.name) from None

from rnnlab.clocks import zone_named
from rnnlab.files.dates import ORDERS
from rnnlab.files.numbers import DECIMALS, read_numbers
from rnnlab.files.times import read_times
from rnnlab.meters import Export, Meter
from rnnlab.readings import cleaned

if TYPE_CHECKING:
    from rnnlab.tomorrow import Tomorrow


@dataclass(frozen=True, eq=False)
class SeriesFile:
    """What `read_series` found, indexed by the start of each hour."""

    series: pd.Series
    known: pd.DataFrame | None
    notes: list[Remark]  # how the file was read
    language: str

    def forecast(
        self, country: str | None = None, progress: Callable[[int, int], None] | None = None
    ) -> "Tomorrow":
        """`forecast_tomorrow`, told that the readings are clean already."""
        from rnnlab.tomorrow import forecast_tomorrow  # reading a file needs no PyTorch

        result = forecast_tomorrow(
            self.series,
            self.known,
            country=country,
            stamps="start",
            readings="level",
            keep_extremes=True,
            keep_zeros=True,
            language=self.language,
            progress=progress,
        )
        return replace(result, notes=self.notes + result.notes)


def read_series(
    path: str | Path,
    *,
    value: str | None = None,
    known: str | Sequence[str] = (),
    time: str | Sequence[str] = (),
    where: str | Sequence[str] = (),
    sheet: str | None = None,
    dates: str | None = None,
    decimal: str | None = None,
    zone: str | None = None,
    utc: bool = False,
    stamps: str | None = None,
    readings: str | None = None,
    keep_extremes: bool = False,
    keep_zeros: bool = False,
    language: str = "en",
) -> SeriesFile:
    """Read a text file or a workbook. The arguments are the options of `rnnlab forecast`.

    A file that could be read in two ways raises a ValueError that names the argument to give.
    """
    with refusing_in(language):
        check_choice("dates", dates, ORDERS)
        check_choice("decimal", decimal, tuple(DECIMALS))
        meter = Meter(stamps, readings, zone and str(zone_named(zone)), keep_extremes, keep_zeros)
        notes: list[Remark] = []
        path = Path(path).expanduser()
        grids, separator = cells.grids(path)
        table = layout.with_hours(_table(path, grids, sheet, notes), _several(time), notes)
        del grids
        rows = columns.rows_where(table.rows, _several(where))

        hours = rows[table.hour] if table.hour else None
        times, written_as = read_times(rows[table.date], hours, table.counted, dates, zone, notes)
        columns.check_timeless(rows[times.isna()], table, notes)
        rows, times = rows[times.notna()], times.dropna()
        if rows.empty:
            raise Refusal("no_table", file=path.name)
        if times.tz is None and (utc or table.utc):
            times = times.tz_localize("UTC")

        others = [name for name in rows if name not in table.time_columns]
        inputs = list(dict.fromkeys(layout.column_named(name, others) for name in _several(known)))
        chosen = table.by_day or (value and layout.column_named(value, others))
        if chosen in inputs:
            raise Refusal("known_is_value", name=chosen)
        others = [name for name in others if name not in (*inputs, chosen)]
        columns.check_one_series(rows, times, others)
        chosen = chosen or columns.value_column(rows, others)
        read = {"name": chosen, "time": layout.listed(table.time_columns), "count": len(rows)}
        notes.insert(0, Remark("read_columns", **read, line=rows.index[0]))

        def numbers(name: str) -> pd.Series:
            return pd.Series(read_numbers(rows[name], decimal, separator, notes), times, name=name)

        export = Export(written_as or table.stamps, columns.unit_of(rows, others))
        named = [(repr(name), numbers(name)) for name in inputs]
        series, hourly = cleaned(numbers(chosen), named, meter, notes, export)
        notes.append(Remark("read_span", first=series.index[0], last=series.index[-1]))
        if inputs:
            notes.append(Remark("read_known", columns=layout.listed(inputs)))
        frame = pd.DataFrame({column.name: column for _, column in hourly}) if inputs else None
        return SeriesFile(series.rename(chosen).rename_axis("time"), frame, notes, language)


def _several(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _table(
    path: Path, grids: dict[str, pd.DataFrame], sheet: str | None, notes: list[Remark]
) -> layout.Table:
    if sheet is not None and sheet not in grids:
        raise Refusal("which_sheet", sheets=layout.listed(list(grids)))
    found = {name: layout.find_table(grid) for name, grid in grids.items() if sheet in (None, name)}
    tables = {name: table for name, table in found.items() if table}
    if not tables:
        raise Refusal("no_table", file=path.name)
    if len(tables) > 1:
        raise Refusal("which_sheet", sheets=layout.listed(list(tables)))
    name, table = tables.popitem()
    if len(grids) > 1:
        notes.append(Remark("read_sheet", name=name))
    return table
