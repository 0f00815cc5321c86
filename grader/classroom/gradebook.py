"""Matches students to the roster's people, and fills in their grades."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from grader.classroom.grades import Grade
from grader.classroom.roster import Person, Roster
from grader.classroom.students import Student
from grader.messages import Message, Unusable, say

EXCUSED = "EX"


@dataclass(frozen=True)
class Gradebook:
    content: bytes
    notes: list[Message]  # what was filled in, and who was left out


def check_platform(roster: Roster, students: list[Student]) -> None:
    """One platform's ids could match the other's by chance, and grade the wrong people."""
    for student in students:
        if student.platform not in (None, roster.platform):
            raise Unusable(
                say("class.roster_other_platform", roster=roster.platform, source=student.platform)
            )


def fill_in(roster: Roster, grades: list[Grade]) -> Gradebook:
    matches = _match(roster, [grade.student for grade in grades])
    changes, left_out = [], []
    for grade, people in zip(grades, matches, strict=True):
        if not people:
            left_out.append(say("class.not_in_roster", student=_label(grade.student)))
        for person in people:
            if grade.score is None:
                left_out.append(say("class.roster_error", student=_label(person)))
            elif person.row[roster.column].upper() == EXCUSED:
                left_out.append(say("class.roster_excused", student=_label(person)))
            else:
                scaled = (
                    Decimal(grade.score) * (person.maximum or grade.max_score) / grade.max_score
                )
                text = str(scaled.quantize(Decimal("0.01"), ROUND_HALF_UP))
                changes.append((person.row, text.replace(".", roster.decimal_mark)))
    matched = {person.id for people in matches for person in people}
    left_out += [
        say("class.no_submission", student=_label(person))
        for person in roster.people
        if person.id not in matched
    ]
    notes = [say("class.roster_filled", column=roster.title, count=len(changes))]
    if any(person.maximum is None for person in roster.people):
        notes.append(say("class.roster_unscaled"))
    content = roster.sheet.replaced(roster.column, changes).encode(roster.encoding)
    return Gradebook(content, notes + left_out)


def _match(roster: Roster, students: list[Student]) -> list[list[Person]]:
    """Each student's rows. Where there is any doubt there are none: a guess could misgrade."""
    by_id, by_group, by_alias = defaultdict(list), defaultdict(list), defaultdict(list)
    for person in roster.people:
        by_id[person.id].append(person)
        by_group[_words(person.group)].append(person)
        for alias in {_words(alias) for alias in (person.name, *person.aliases)}:
            by_alias[alias].append(person)

    def candidates(student: Student) -> list[Person]:
        words = _words(student.name)
        # Moodle numbers a team's folder by its group, and that number may also be a participant's.
        if words and words in by_group:
            return by_group[words]
        if student.platform:
            return by_id.get(student.id, [])
        people = by_alias.get(words, []) if words else []
        return people if len({person.id for person in people}) == 1 else []

    matches = [candidates(student) for student in students]
    claims = Counter(person.row.start for people in matches for person in people)
    return [[person for person in people if claims[person.row.start] == 1] for people in matches]


def _words(name: str) -> tuple[str, ...]:
    """Equal for "García, Ana" and "ana_garcia". Numbers keep their order."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return tuple(sorted(re.findall(r"[^\W_]+", plain), key=lambda w: "" if w.isdecimal() else w))


def _label(who: Person | Student) -> str:
    return " ".join([*who.name.split(), f"({who.id})" if who.id else ""]).strip()
