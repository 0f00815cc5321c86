"""From a file's bytes to grids of text, with a row for each of its lines."""

import io
from datetime import timedelta
from pathlib import Path

import pandas as pd
from charset_normalizer import from_bytes
from clevercsv import Sniffer
from python_calamine import CalamineError

from rnnlab.remarks import Refusal

MAX_TEXT_MEGABYTES = 200
MAX_WORKBOOK_MEGABYTES = 20
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = [",", ";", "\t", "|"]
SAMPLE = 20_000  # characters


def grids(path: Path) -> tuple[dict[str, pd.DataFrame], str | None]:
    """Each sheet's cells by its name, and the separator. A text file has one nameless sheet."""
    workbook = path.suffix.lower() in WORKBOOKS
    limit = MAX_WORKBOOK_MEGABYTES if workbook else MAX_TEXT_MEGABYTES
    if not path.is_file():
        raise Refusal("no_file", file=str(path))
    if path.stat().st_size > limit * 1_000_000:
        raise Refusal("too_large", file=path.name, limit=limit)
    try:
        return (_sheets(path), None) if workbook else _text(path)
    except (OSError, CalamineError, pd.errors.ParserError) as error:
        raise Refusal("unreadable", file=path.name, cause=str(error).strip()) from None


def _text(path: Path) -> tuple[dict[str, pd.DataFrame], str]:
    decoded = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise Refusal("not_text", file=path.name)
    text = str(decoded)
    lines = text[:SAMPLE].splitlines()
    dialect = Sniffer().sniff("\n".join(lines[:-1]), delimiters=SEPARATORS)
    if not dialect or not dialect.delimiter:
        raise Refusal("no_table", file=path.name)
    # Titles and footers may be wider than the table, and pandas must be told the widest.
    width = 1 + max(line.count(dialect.delimiter) for line in lines + text[-SAMPLE:].splitlines())
    grid = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=dialect.delimiter,
        names=range(width),
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    if not isinstance(grid.index, pd.RangeIndex):  # a stray quote joined lines into a wider one
        raise Refusal("no_table", file=path.name)
    return {"": grid.set_axis(grid.index + 1)}, dialect.delimiter


def _sheets(path: Path) -> dict[str, pd.DataFrame]:
    sheets = pd.read_excel(
        path, None, header=None, dtype=object, na_filter=False, engine="calamine"
    )
    return {name: grid.map(_as_text).set_axis(grid.index + 1) for name, grid in sheets.items()}


def _as_text(cell: object) -> str:
    if isinstance(cell, timedelta):  # how a workbook holds 24:00
        return "{}:{:02}".format(*divmod(round(cell.total_seconds() / 60), 60))
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
