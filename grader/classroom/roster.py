"""Reads the instructor's Canvas gradebook or Moodle worksheet: its people and its grade column."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from grader.classroom.sheet import SEPARATORS, Row, Sheet
from grader.messages import Unusable, entry, languages, say

MAX_MEGABYTES = 10
HEADER_WITHIN_ROWS = 20
# What Excel, LibreOffice and Numbers write. Any bytes are valid Mac Roman, and come back unchanged.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "mac_roman"]
CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
CANVAS_ALIASES = ("ID", "SIS User ID", "SIS Login ID")


@dataclass(frozen=True)
class Person:
    row: Row
    id: str
    name: str
    aliases: list[str]  # what else a plain folder might call them: a login, an e-mail address
    group: str
    maximum: Decimal | None


@dataclass(frozen=True)
class Roster:
    platform: str
    sheet: Sheet
    encoding: str
    column: int
    title: str  # of the grade column
    people: list[Person]
    decimal_mark: str


def read_roster(path: Path, wanted: str | None = None, last_used: str | None = None) -> Roster:
    """`wanted` and `last_used` name a Canvas assignment: by request, and from an earlier run."""
    text, encoding = _decode(path)
    for separator in SEPARATORS:
        sheet = Sheet(text, separator)
        rows = sheet.rows()
        for header in islice(rows, HEADER_WITHIN_ROWS):
            if _find(header, "ID") is not None and _find(header, "Student", "LastName") is not None:
                return _canvas(sheet, encoding, header, list(rows), wanted, last_used)
            if _moodle_column(header, "identifier") is not None:
                return _moodle(sheet, encoding, header, list(rows))
    raise Unusable(say("class.roster_unknown", file=path.name))


def _decode(path: Path) -> tuple[str, str]:
    if not path.is_file():
        raise Unusable(say("class.roster_missing", file=str(path)))
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        raise Unusable(say("class.roster_too_big", file=path.name, limit=MAX_MEGABYTES))
    found = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1.0).best()
    if found is None:
        raise Unusable(say("class.roster_unknown", file=path.name))
    return str(found), "utf_8_sig" if found.bom and found.encoding == "utf_8" else found.encoding


def _canvas(
    sheet: Sheet,
    encoding: str,
    header: Row,
    rows: list[Row],
    wanted: str | None,
    last_used: str | None,
) -> Roster:
    students = [row for row in rows if _id(_cell(row, _find(header, "ID")))]
    if not students:
        raise Unusable(say("class.roster_empty"))
    column = _canvas_column(header, students, wanted, last_used)
    # The row of points is known by its label, or by lying above the students if that was edited.
    points = [
        row[column]
        for row in rows
        if _find(row, "Points Possible") is not None
        or (row.start < students[0].start and re.search(r"\d", row[column]))
    ]
    maximum = _maximum(points[0]) if points else None
    names = [_find(header, name) for name in ("Student", "LastName", "FirstName")]
    aliases = [_find(header, name) for name in CANVAS_ALIASES]
    people = [
        Person(
            row,
            id=_id(_cell(row, aliases[0])),
            name=", ".join(row[index] for index in names if index is not None),
            aliases=[_cell(row, index) for index in aliases],
            group="",
            maximum=maximum,
        )
        for row in students
    ]
    mark = _decimal_mark(points + [row[column] for row in students])
    return Roster("Canvas", sheet, encoding, column, header[column], people, mark)


def _canvas_column(
    header: Row, students: list[Row], wanted: str | None, last_used: str | None
) -> int:
    assignments = {
        index: found
        for index, title in enumerate(header.cells())
        if (found := CANVAS_ASSIGNMENT.fullmatch(title))
    }
    if not assignments:
        raise Unusable(say("class.roster_no_assignment"))

    def called(name: str | None) -> list[int]:
        return [i for i, found in assignments.items() if name in (found[0], found[1], found[2])]

    ungraded = [i for i in assignments if not any(re.search(r"\d", row[i]) for row in students)]
    choices = [called(wanted)] if wanted else [called(last_used), list(assignments), ungraded]
    for choice in choices:
        if len(choice) == 1:
            return choice[0]
    titles = "; ".join(header[index] for index in assignments)
    raise Unusable(say("class.roster_which_assignment", titles=titles))


def _moodle(sheet: Sheet, encoding: str, header: Row, rows: list[Row]) -> Roster:
    identifier, name, email, group, column, maximum, scale = (
        _moodle_column(header, field)
        for field in ("identifier", "name", "email", "group", "grade", "maximum", "scale")
    )
    if column is None or scale is not None:
        raise Unusable(say("class.roster_no_grade"))
    people = [
        Person(
            row,
            id=participant,
            name=_cell(row, name),
            aliases=[participant, _cell(row, email), _cell(row, email).partition("@")[0]],
            group=_cell(row, group),
            maximum=None if maximum is None else _maximum(row[maximum]),
        )
        for row in rows
        if (participant := _id("".join(_cell(row, identifier).split()[-1:])))
    ]
    if not people:
        raise Unusable(say("class.roster_empty"))
    # The maximum is the assignment's. Where only some rows give it, the rest must not go unscaled.
    if len({person.maximum is None for person in people}) > 1:
        raise Unusable(say("class.roster_bad_maximum", value=""))
    mark = _decimal_mark([_cell(row, index) for row in rows for index in (column, maximum)])
    return Roster("Moodle", sheet, encoding, column, header[column], people, mark)


def _moodle_column(header: Row, field: str) -> int | None:
    """Moodle writes its headers in the teacher's language, whichever the grader speaks."""
    return _find(header, *(entry(f"class.moodle_{field}", language) for language in languages()))


def _find(row: Row, *titles: str) -> int | None:
    """The first cell with one of these titles. Accented letters are the first to be garbled."""

    def outline(title: str) -> str:
        return re.sub(r"[^a-z]", "", title.lower())

    wanted = {outline(title) for title in titles}
    return next((i for i, cell in enumerate(row.cells()) if outline(cell) in wanted), None)


def _cell(row: Row, column: int | None) -> str:
    return "" if column is None else row[column]


def _id(cell: str) -> str:
    """A platform's id, which a spreadsheet may have formatted as 1,234 or 1234.00."""
    digits = re.sub(r"[.,\s]", "", re.sub(r"[.,]0{1,2}$", "", cell))
    return digits.lstrip("0") if digits.isdecimal() else ""


def _maximum(cell: str) -> Decimal | None:
    if not cell:
        return None
    number = re.fullmatch(r"(\d{1,3}(?:[.,\s]\d{3})+(?=[.,])|\d{1,9})(?:[.,](\d+))?", cell)
    # 1,000 could be one or a thousand.
    if number and len(number[2] or "") != 3:
        whole = re.sub(r"\D", "", number[1])
        if maximum := Decimal(f"{whole}.{number[2] or 0}"):
            return maximum
    raise Unusable(say("class.roster_bad_maximum", value=cell))


def _decimal_mark(numbers: list[str]) -> str:
    """Both platforms read a point in any language, so a comma is used only if the file has it."""
    return "," if any(re.search(r"\d,\d+$", number) for number in numbers) else "."
