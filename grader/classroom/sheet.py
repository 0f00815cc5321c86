"""A CSV file as spreadsheets save it, whose cells can be written back just as they were.

The `csv` module cannot do that: it forgets how each cell was quoted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from charset_normalizer import from_bytes

from grader.classroom import names
from grader.messages import Unusable, say

SEPARATORS = ",;\t|"
MAX_MEGABYTES = 10
HEADER_WITHIN_ROWS = 20
# What Excel, LibreOffice and Numbers write. Any bytes are valid Mac Roman, and come back unchanged.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "mac_roman"]
WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, eq=False)
class Row:
    number: int  # as a spreadsheet shows it
    raw: list[str]  # its cells as written, quotes and all

    def __getitem__(self, column: int | None) -> str:
        """What a cell says. Spreadsheets may leave out the empty cells that end a row."""
        cell = self.raw[column].strip() if column is not None and column < len(self.raw) else ""
        if len(cell) > 1 and cell[0] == cell[-1] == '"':
            cell = cell[1:-1].replace('""', '"')
        return cell.strip()

    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]

    def columns(self, *fields: str) -> list[int]:
        """As a header: the columns with a title that the catalogues give for one of `fields`."""
        outlines = [_outline(cell) for cell in self.cells()]
        return [n for field in fields for n, each in enumerate(outlines) if each in _titles(field)]

    def column(self, field: str) -> int | None:
        return next(iter(self.columns(field)), None)


@dataclass(frozen=True)
class Sheet:
    text: str
    separator: str
    encoding: str = "utf_8"

    def rows(self) -> Iterator[Row]:
        cell = re.compile(rf'(?: *+"(?:[^"]++|"")*+")?[^{self.separator}\r\n]*')
        position, number, raw = 0, 1, []
        while found := cell.match(self.text, position):
            raw.append(found[0])
            position = found.end() + 1
            if self.text.startswith(self.separator, found.end()):
                continue
            yield Row(number, raw)
            position += self.text.startswith("\r\n", found.end())
            if position >= len(self.text):
                return
            number, raw = number + 1, []

    def with_cell(self, row: Row, column: int, value: str) -> Row:
        raw = row.raw + [""] * (column + 1 - len(row.raw))
        quoted = raw[column].startswith('"') or self.separator in value or '"' in value
        raw[column] = '"{}"'.format(value.replace('"', '""')) if quoted else value
        return Row(row.number, raw)

    def written(self, rows: list[Row], columns: list[int] | None = None) -> bytes:
        """These rows and columns, with the sheet's own separator, line ends and encoding."""
        ending = re.search(r"\r\n?|\n", self.text)
        lines = [
            self.separator.join(c for n, c in enumerate(row.raw) if not columns or n in columns)
            for row in rows
        ]
        return (ending[0] if ending else "\n").join([*lines, ""]).encode(self.encoding, "replace")


def readings(path: Path) -> list[Sheet]:
    """The file under each separator that it may have."""
    if not path.is_file():
        raise Unusable(say("class.table_missing", file=str(path)))
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        raise Unusable(say("class.table_too_big", file=path.name, limit=MAX_MEGABYTES))
    data = path.read_bytes()
    found = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if found is None or data.startswith(WORKBOOKS) or "\0" in str(found):
        raise Unusable(say("class.table_not_text", file=path.name))
    encoding = "utf_8_sig" if found.bom and found.encoding == "utf_8" else found.encoding
    return [Sheet(str(found).lstrip("\ufeff"), separator, encoding) for separator in SEPARATORS]


def _outline(title: str) -> str:
    """Accented letters are the first to be garbled."""
    return re.sub(r"[^a-z0-9]", "", title.lower())


@cache
def _titles(field: str) -> set[str]:
    titles = names.in_any_language(f"header_{field}")
    return {_outline(form) for title in titles for form in (title, names.squashed(title))}
