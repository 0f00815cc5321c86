"""Makes the upload: the roster with our grades, in the cells that no person has graded."""

import re
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from grader.classroom import names
from grader.classroom.gradebooks import ALIASES, NAMES
from grader.classroom.grades import Flag, Grade
from grader.classroom.roster import Person, Roster
from grader.messages import Message, say

# For each person: the `value` last seen or written, and the `export`, if we wrote it.
Cells = dict[str, dict[str, str]]


@dataclass
class Filling:
    roster: Roster
    export: str  # tells one export from the next, even if they read the same
    cells: Cells
    earlier: dict[str, str]  # each student's score after the last run, by stem
    replace: set[str]  # "all", "zeros", and the stems whose cells the instructor gave up
    values: dict[Person, str] = field(default_factory=dict)

    def fill(self, grade: Grade) -> None:
        """Adds to the grade's review if a person's grade stays in its place."""
        for person in grade.people:
            cell = _grade_in(person.row[self.roster.column])
            if (value := self._value(grade)) is None:
                if grade.excused and self.roster.book.platform:
                    grade.review.append(Flag(say("class.excuse_by_hand")))
                continue
            key = person.id or person.label
            last = self.cells.get(key) or self._from_last_score(grade)
            if self._is_free(cell, last, grade) or _same(cell, value) and last.get("export"):
                self.cells[key], self.values[person] = (
                    {"value": value, "export": self.export},
                    value,
                )
                continue
            self.cells[key] = {"value": (theirs := cell or last["value"])}
            if not _same(theirs, value):
                kept = say("class.cell_kept", person=person.label, theirs=theirs, ours=value)
                grade.review.append(Flag(kept))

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

    def _is_free(self, cell: str, last: dict[str, str], grade: Grade) -> bool:
        if (
            self.replace & {"all", grade.student.stem}
            or "zeros" in self.replace
            and _same(cell, "0")
        ):
            return True
        if not last:
            return not cell
        if "export" not in last:  # a person's. If it is empty now, this export is an older one
            return False
        return not cell or _same(cell, last["value"]) or last["export"] == self.export

    def _from_last_score(self, grade: Grade) -> dict[str, str]:
        """0.1.0 kept no note of what it wrote, and a score may have been copied in by hand."""
        score = self.earlier.get(grade.student.stem, "")
        if not re.fullmatch(r"[\d.]+", score):
            return {}
        return {"value": self._scaled(Decimal(score), grade.max_score), "export": "unknown"}

    def _value(self, grade: Grade) -> str | None:
        if grade.excused:
            return self.roster.book.excused
        return None if grade.score is None else self._scaled(grade.score, grade.max_score)

    def _scaled(self, score: Decimal, most: int) -> str:
        scaled = score * (self.roster.maximum or most) / (most or 1)
        text = str(scaled.quantize(Decimal("0.01"), ROUND_HALF_UP))
        return text.replace(".", self.roster.decimal_mark)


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
