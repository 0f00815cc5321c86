"""Reads `decisions.csv`, the instructor's table. The grader creates it, and never edits it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from grader.checks.versions import digest
from grader.classroom import names
from grader.classroom.sheet import HEADER_WITHIN_ROWS, Row, Sheet, readings
from grader.messages import Message, Unusable, entry, say

DECISIONS = "decisions.csv"
EVERYONE = "*"
FIELDS = ("student", "decision", "value", "comment")
WITH_POINTS = ("score", "add", "late_penalty")
WITH_NAME = ("file", "match")
ACTIONS = (*WITH_POINTS, "on_time", "accept", "excuse", *WITH_NAME, "drop", "comment")
FOR_EVERYONE = ("add", "late_penalty", "accept", "comment")
OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".numbers", ".tsv", ".txt")
AMOUNT = re.compile(r"([+-]?) ?(\d{0,4}[.,]\d+|\d{1,4}) ?(%?)")


@dataclass(frozen=True)
class Decision:
    row: int
    who: str
    action: str
    value: str
    comment: str

    def points(self, maximum: int) -> Decimal:
        """A percentage is of the maximum score."""
        found = AMOUNT.fullmatch(re.sub("[−–]", "-", self.value).removeprefix("'"))
        if not found or re.fullmatch(r"[1-9]\d*[.,]\d{3}", found[2]):  # one, or a thousand?
            raise self.mistake("number", value=self.value)
        amount = Decimal(found[1] + found[2].replace(",", "."))
        return amount * maximum / 100 if found[3] else amount

    @property
    def signature(self) -> str:
        """The same wherever the row moves to, and however a spreadsheet formats its number."""
        value = f"{self.points(1000):.4f}" if self.action in WITH_POINTS else self.value
        return digest(names.squashed(self.who), self.action, value, names.words(self.comment))

    def mistake(self, kind: str, **values: object) -> Unusable:
        return _mistake(self.row, say(f"class.decision_{kind}", **values))


def empty_table(language: str) -> bytes:
    titles = [entry(f"class.header_{field}", language)[0] for field in FIELDS]
    return (",".join(titles) + "\r\n").encode("utf-8-sig")


def read_decisions(folder: Path, language: str, must_exist: bool) -> list[Decision]:
    path = folder / DECISIONS
    saved = path.stat().st_mtime if path.exists() else 0
    for other in map(path.with_suffix, OTHER_FORMATS):
        if other.exists() and other.stat().st_mtime > saved:
            raise Unusable(say("class.decisions_elsewhere", other=str(other), file=DECISIONS))
    if not path.exists():
        if must_exist:
            raise Unusable(say("class.decisions_gone", file=str(path)))
        return []
    sheets = readings(path)
    if not sheets[0].text.strip():
        return []
    # The separator is the one that splits the rows as well as the header.
    headed = [(sheet, header) for sheet in sheets if (header := _header(sheet))]
    if not headed:
        titles = empty_table(language).decode("utf-8-sig").strip()
        raise Unusable(say("class.decisions_headless", file=DECISIONS, titles=titles))
    sheet, header = max(
        headed,
        key=lambda pair: sum(
            len(row.raw[:3]) for row in pair[0].rows() if row.number > pair[1].number
        ),
    )
    for field in FIELDS:
        if (rivals := header.columns(field))[1:]:
            titles = ", ".join(f'"{header[column]}"' for column in rivals)
            raise _mistake(header.number, say("class.decision_two_columns", titles=titles))
    rows = (row for row in sheet.rows() if row.number > header.number and any(row.cells()))
    columns = [header.column(field) for field in FIELDS]
    return [
        _decision(row, columns, len(header.raw), sheet.separator, language)
        for row in rows
        if row.cells() != header.cells()
    ]


def _header(sheet: Sheet) -> Row | None:
    for row in islice(sheet.rows(), HEADER_WITHIN_ROWS):
        # Where Excel expects semicolons, it puts all of our header in the first cell.
        header = row if any(row.cells()[1:]) else Row(row.number, row[0].split(","))
        if all(header.columns(field) for field in FIELDS):
            return header
    return None


def _decision(
    row: Row, columns: list[int | None], width: int, separator: str, language: str
) -> Decision:
    who, word, value, comment = (row[column] for column in columns)
    value = " ".join(value.split())
    is_split_number = separator == "," and value[-1:].isdecimal() and comment.isdecimal()
    if any(row.cells()[width:]) or is_split_number:
        raise _mistake(row.number, say("class.decision_split", separator=separator))
    action = _action(word) or ("comment" if comment and not word and not value else "")
    decision = Decision(row.number, who, action, value, comment)
    if not action:
        known = ", ".join(entry(f"class.action_{each}", language)[0] for each in ACTIONS)
        raise decision.mistake("unknown", word=word, known=known)
    if not who or who == EVERYONE and action not in FOR_EVERYONE:
        raise decision.mistake("nobody", word=word)
    if action == "comment":
        return Decision(row.number, who, action, "", f"{value} {comment}".strip())
    if bool(value) != (action in (*WITH_POINTS, *WITH_NAME)):
        raise decision.mistake("extra_value" if value else "no_value", word=word, value=value)
    if action in WITH_POINTS:
        decision.points(1)
    return decision


def _action(word: str) -> str | None:
    for action in ACTIONS:
        if names.squashed(word) in map(names.squashed, names.in_any_language(f"action_{action}")):
            return action
    return None


def _mistake(row: int, problem: Message) -> Unusable:
    return Unusable(say("class.decision_row", file=DECISIONS, row=row, problem=problem))
