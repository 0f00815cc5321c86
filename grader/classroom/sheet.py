"""A CSV file in which cells can be replaced while every other byte stays as it was.

The `csv` module cannot do that: it forgets how each cell was quoted and each line ended.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Row:
    start: int  # where the row begins in the text
    raw: list[str]  # its cells as written, quotes and all

    def __getitem__(self, column: int) -> str:
        """What a cell says. Spreadsheets may leave out the empty cells that end a row."""
        cell = self.raw[column].strip() if column < len(self.raw) else ""
        if len(cell) > 1 and cell[0] == cell[-1] == '"':
            cell = cell[1:-1].replace('""', '"')
        return cell.strip()

    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


@dataclass(frozen=True)
class Sheet:
    text: str
    separator: str

    def rows(self) -> Iterator[Row]:
        cell = re.compile(rf'(?: *+"(?:[^"]++|"")*+")?[^{self.separator}\r\n]*')
        position, start, raw = 0, 0, []
        while found := cell.match(self.text, position):
            raw.append(found[0])
            position = found.end() + 1
            if self.text.startswith(self.separator, found.end()):
                continue
            yield Row(start, raw)
            position += self.text.startswith("\r\n", found.end())
            if position >= len(self.text):
                return
            start, raw = position, []

    def replaced(self, column: int, changes: list[tuple[Row, str]]) -> str:
        """The text with a new value in `column` of some rows. A value holds no quote."""
        pieces, position = [], 0
        for row, value in sorted(changes, key=lambda change: change[0].start):
            raw = row.raw + [""] * (column + 1 - len(row.raw))
            quoted = raw[column].startswith('"') or self.separator in value
            raw[column] = f'"{value}"' if quoted else value
            pieces += [self.text[position : row.start], self.separator.join(raw)]
            position = row.start + len(self.separator.join(row.raw))
        return "".join([*pieces, self.text[position:]])
