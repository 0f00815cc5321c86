"""Reads a platform's gradebook, or a plain list of people: who is in it, and where grades go."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from pathlib import Path

from grader.classroom import names
from grader.classroom.gradebooks import ALIASES, CANVAS, MOODLE, NAMES, PLAIN, PLATFORMS, Gradebook
from grader.classroom.sheet import HEADER_WITHIN_ROWS, Row, Sheet, readings
from grader.messages import Unusable, say

NEW_COLUMN = "score"


@dataclass(frozen=True, eq=False)
class Person:
    row: Row
    id: str
    name: str
    aliases: list[str]  # what else a file or a decision might call them: a login, an address
    group: str = ""
    late: bool = False

    @property
    def label(self) -> str:
        known_as = self.id or next(iter(self.aliases), "")
        name = " ".join(self.name.split())
        return f"{name} ({known_as})" if name and known_as else name or known_as

    @cached_property
    def spellings(self) -> set[str]:
        mailboxes = [alias.partition("@")[0] for alias in self.aliases]
        forms = {self.name, self.label, self.id, *self.aliases, *mailboxes}
        return {spelling for form in forms for spelling in names.spellings(form)}


@dataclass(frozen=True)
class Roster:
    book: Gradebook
    sheet: Sheet
    head: list[Row]  # the header, if there is one, and the rows between it and the people
    people: list[Person]
    column: int
    title: str  # of that column
    maximum: Decimal | None
    decimal_mark: str

    def is_column(self, title: str) -> bool:
        """Whether `title`, from an earlier export, is this assignment's. It may be renamed."""
        ours, theirs = self.book.parts(self.title), self.book.parts(title)
        return not theirs or _identity(ours) == _identity(theirs)


def read_roster(path: Path, wanted: str | None = None, last_used: str | None = None) -> Roster:
    """`wanted` and `last_used` name an assignment: by request, and from an earlier run."""
    book, sheet, header = _recognise(readings(path))
    rows = [
        r for r in sheet.rows() if r.number > (header.number if header else 0) and any(r.cells())
    ]
    people = _people(book, header, rows) if header else list(map(_listed_person, rows))
    if not people:
        raise Unusable(say("class.roster_empty"))
    if not header:
        width = max(len(row.raw) for row in rows)
        return Roster(book, sheet, [], people, width, wanted or NEW_COLUMN, None, ".")

    above = [row for row in rows if row.number < people[0].row.number]
    column = _grade_column(book, header, wanted, last_used)
    title = header[column] or wanted or NEW_COLUMN
    maxima = [book.parts(title).get("maximum", "")]
    if book is MOODLE:
        maxima = [person.row[header.column("maximum")] for person in people]
    elif book is CANVAS:
        # The row of points is known by its label, or else by lying above the students.
        above += [row for row in rows if row not in above and row.columns("points")]
        maxima = [row[column] for row in above if re.search(r"\d", row[column])][:1] or [""]
    # The maximum is the assignment's. Where only some rows give it, the rest must not go unscaled.
    maximum, *others = set(map(_maximum, maxima))
    if others:
        raise Unusable(say("class.roster_bad_maximum", value=min(maxima)))
    mark = _decimal_mark([*maxima, *(person.row[column] for person in people)])
    head = [sheet.with_cell(header, column, title) if not header[column] else header, *above]
    return Roster(book, sheet, head, people, column, title, maximum, mark)


def _recognise(sheets: list[Sheet]) -> tuple[Gradebook, Sheet, Row | None]:
    tops = [(sheet, row) for sheet in sheets for row in islice(sheet.rows(), HEADER_WITHIN_ROWS)]
    for book in PLATFORMS:
        for sheet, row in tops:
            if book.fits(row):
                return book, sheet, row
    sheet, row = max(tops, key=lambda top: len(top[1].columns(*NAMES, *ALIASES)))
    if PLAIN.fits(row):
        # Under a header of one title, a comma is part of a name: "García, Ana".
        return PLAIN, sheet if row.raw[1:] else replace(sheet, separator="\t"), row
    return PLAIN, max(sheets, key=lambda sheet: len(next(sheet.rows()).raw)), None


def _people(book: Gradebook, header: Row, rows: list[Row]) -> list[Person]:
    whole, parts = header.columns("student"), header.columns("last_name", "first_name")
    keys, aliases = header.columns(*book.keys), header.columns(*ALIASES)
    group, status = header.column("group"), header.column("status")
    late = names.in_any_language("late_words")
    people = []
    for row in rows:
        id = next(filter(None, (row[key].removeprefix("#") for key in keys)), "")
        if book in (CANVAS, MOODLE):
            id = names.number(re.sub(r"^\D+ ", "", id) if book is MOODLE else id)
        split = ", ".join(filter(None, (row[n] for n in parts)))
        called = [*filter(None, (row[n].removeprefix("#") for n in (*aliases, *whole)))]
        name = split or next((row[n] for n in whole), "")
        is_late = not set(names.words(row[status])).isdisjoint(late)
        if (id if book.platform else name or called) and row.cells() != header.cells():
            team = row[group] if book is MOODLE else ""
            people.append(Person(row, id, name, [c for c in called if c != name], team, is_late))
    return people


def _listed_person(row: Row) -> Person:
    """In a list with no header, a cell with a digit or an @ is an alias. The rest is the name."""
    aliases = [cell for cell in row.cells() if re.search(r"[\d@]", cell)]
    name = " ".join(cell for cell in row.cells() if cell and cell not in aliases)
    return Person(row, "", name, aliases)


def _grade_column(book: Gradebook, header: Row, wanted: str | None, last_used: str | None) -> int:
    if book is PLAIN:
        titles = [title.casefold() for title in header.cells()]
        title = (wanted or last_used or NEW_COLUMN).casefold()
        return titles.index(title) if title in titles else len(titles)
    if book is MOODLE:
        if (column := header.column("grade")) is None or header.columns("scale"):
            raise Unusable(say("class.roster_no_grade"))
        return column
    if not (assignments := book.assignments(header)):
        raise Unusable(say("class.roster_no_assignment", platform=book.platform))
    if wanted:
        typed = " ".join(wanted.casefold().split())
        choices = [
            column
            for column, parts in assignments.items()
            if typed in (s.casefold() for s in (header[column], parts["title"], _identity(parts)))
        ]
    else:
        earlier = _identity(book.parts(last_used or ""))
        choices = [n for n, parts in assignments.items() if _identity(parts) == earlier]
        choices = choices or list(assignments)
    if len(choices) == 1:
        return choices[0]
    listed = "; ".join(header[column] for column in assignments)
    raise Unusable(say("class.roster_which_assignment", titles=listed))


def _identity(parts: dict[str, str]) -> str:
    return parts.get("number") or parts.get("title", "")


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
    """A comma is used only if the file has it."""
    return "," if any(re.search(r"\d,\d+$", number) for number in numbers) else "."
