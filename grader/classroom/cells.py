"""Makes the upload: the roster with our grades, in the cells that no person has graded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import TypedDict

from grader.classroom import names
from grader.classroom.gradebooks import ALIASES, NAMES
from grader.classroom.grades import Flag, Grade
from grader.classroom.roster import Person, Roster
from grader.messages import Message, say


class Cell(TypedDict, total=False):
    """What is known of one person's cell: either `theirs`, or the other two."""

    theirs: str  # the grade that a person entered
    ours: list[str]  # what we wrote that the gradebook may still show, oldest first
    export: str  # the export that we last wrote from


@dataclass
class Filling:
    roster: Roster
    export: str  # tells one export from the next, even if they read the same
    cells: dict[str, Cell]
    earlier: dict[str, str]  # each student's score after the last run, by stem
    replace: set[str]  # "all", "zeros", and the stems whose cells the instructor gave up
    values: dict[Person, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for person in self.roster.people:
            if last := self.cells.get(_key(person)):
                self.cells[_key(person)] = self._after_seeing(self._shown(person), last)

    def fill(self, grade: Grade) -> None:
        """Adds to the grade's review if a person's grade stays in its place."""
        for person in grade.people:
            if (value := self._value(grade)) is None:
                if grade.excused and self.roster.book.platform:
                    grade.review.append(Flag(say("class.excuse_by_hand")))
                continue
            key, cell = _key(person), self._shown(person)
            last = self.cells.get(key) or self._after_seeing(cell, self._from_last_score(grade))
            theirs = last.get("theirs")
            if theirs is None or self._is_given_up(theirs, grade):
                ours = [each for each in last.get("ours", []) if not _same(each, value)]
                self.cells[key] = Cell(ours=[*ours, value], export=self.export)
                self.values[person] = value
                continue
            self.cells[key] = last
            if not _same(cell, value):
                # An empty cell may have been cleared, or the export may be an older one.
                why = "class.cell_kept" if cell else "class.cell_emptied"
                grade.review.append(Flag(say(why, person=person.label, theirs=theirs, ours=value)))

    def unclaimed(self) -> Iterator[Message]:
        """After filling: what we wrote that may be in the gradebook, and that nothing replaces."""
        for person in {_key(person): person for person in self.roster.people}.values():
            last, cell = self.cells.get(_key(person), Cell()), self._shown(person)
            if person in self.values or "ours" not in last:
                continue
            if last["export"] == self.export:  # it is from before the upload, if there was one
                yield say("class.cell_maybe_left", person=person.label, value=last["ours"][-1])
            elif cell:
                yield say("class.cell_left", person=person.label, value=cell)

    def content(self) -> bytes:
        """An importer takes any cell for a change, so only what we filled in goes to a platform."""
        roster, sheet = self.roster, self.roster.sheet
        rows = [
            sheet.with_cell(p.row, roster.column, self.values[p]) if p in self.values else p.row
            for p in roster.people
            if p in self.values or not roster.book.platform
        ]
        columns = None
        if roster.book.assignment:
            kept = (*NAMES, *ALIASES, "canvas", "section", "end_of_line")
            columns = [*roster.head[0].columns(*kept), roster.column]
        return sheet.written([*roster.head, *rows], columns)

    def notes(self) -> list[Message]:
        filled = say("class.roster_filled", column=self.roster.title, count=len(self.values))
        unscaled = self.roster.book.platform and self.roster.maximum is None
        return [filled, *[say("class.roster_unscaled")] * bool(unscaled)]

    def _shown(self, person: Person) -> str:
        return _grade_in(person.row[self.roster.column])

    def _after_seeing(self, cell: str, last: Cell) -> Cell:
        """Once an export shows a value of ours, only a person can bring back an older one."""
        if not cell or last.get("export") == self.export:
            return last
        for position, value in enumerate(ours := last.get("ours", [])):
            if _same(cell, value):
                return Cell(ours=ours[position:], export=last["export"])
        return Cell(theirs=cell)

    def _is_given_up(self, theirs: str, grade: Grade) -> bool:
        is_zero = "zeros" in self.replace and _same(theirs, "0")
        return is_zero or bool(self.replace & {"all", grade.student.stem})

    def _from_last_score(self, grade: Grade) -> Cell:
        """0.1.0 kept no note of what it wrote, and a score may have been copied in by hand."""
        score = self.earlier.get(grade.student.stem, "")
        if not re.fullmatch(r"[\d.]+", score):
            return Cell()
        return Cell(ours=[self._scaled(Decimal(score), grade.max_score)], export="unknown")

    def _value(self, grade: Grade) -> str | None:
        if grade.excused:
            return self.roster.book.excused
        return None if grade.score is None else self._scaled(grade.score, grade.max_score)

    def _scaled(self, score: Decimal, most: int) -> str:
        scaled = score * (self.roster.maximum or most) / (most or 1)
        text = str(scaled.quantize(Decimal("0.01"), ROUND_HALF_UP))
        return text.replace(".", self.roster.decimal_mark)


def _key(person: Person) -> str:
    return person.id or person.label


def _grade_in(cell: str) -> str:
    """Blackboard writes "Needs Grading" where there is no grade, or before an earlier one."""
    for words in names.in_any_language("ungraded_words"):
        if found := re.fullmatch(rf"{words}\s*(?:\((.*)\))?", cell, re.IGNORECASE):
            return found[1] or ""
    return cell


def _same(cell: str, value: str) -> bool:
    """A platform may give back 7.50 as 7,5."""

    def plain(text: str) -> str:
        whole, mark, decimals = (
            re.sub(r"[.,\s](?=\d{3}[.,])", "", text).replace(",", ".").partition(".")
        )
        return f"{whole}{mark}{decimals.rstrip('0')}".removesuffix(".").casefold()

    return plain(cell) == plain(value)
