"""Matches students to the roster's people. Where there is any doubt there is no match."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from grader.classroom import names
from grader.classroom.roster import Person, Roster
from grader.classroom.students import Student
from grader.messages import Message, Unusable, say

# These platforms' ids mean nothing outside their own gradebooks.
PRIVATE_IDS = ("Canvas", "Moodle", "Brightspace")


@dataclass(frozen=True)
class Match:
    people: list[Person] = field(default_factory=list)  # several for a team
    doubt: Message | None = None


class Directory:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._by_id, self._by_group = defaultdict(list), defaultdict(list)
        self._by_spelling = defaultdict(list)
        for person in roster.people:
            self._by_id[person.id.casefold()].append(person)
            self._by_group[names.squashed(person.group)].append(person)
            for spelling in person.spellings:
                self._by_spelling[spelling].append(person)

    def called(self, name: str) -> list[Person]:
        found = {p: None for each in names.spellings(name) for p in self._by_spelling.get(each, [])}
        return sorted(found, key=lambda person: person.row.number)

    def match_all(self, students: list[Student], told: dict[str, list[Person]]) -> dict[str, Match]:
        """By stem. `told` are the matches that the instructor made."""
        found = {
            s.stem: Match(told[s.stem]) if s.stem in told else self._match(s) for s in students
        }
        claims = defaultdict(list)
        for student in students:
            for person in found[student.stem].people:
                claims[person].append(student)
        for person, rivals in claims.items():
            for student in rivals if rivals[1:] else []:
                both = ", ".join(rival.label for rival in rivals)
                doubt = say("class.claimed_twice", person=person.label, students=both)
                found[student.stem] = Match(doubt=doubt)
        return found

    def refuse_another_class(self, students: list[Student], found: dict[str, Match]) -> None:
        platform = self.roster.book.platform
        for student in students:
            # One platform's ids could match the other's by chance, and grade the wrong people.
            if platform and student.platform not in (None, platform):
                raise Unusable(
                    say("class.other_platform", roster=platform, source=student.platform)
                )
        doubts = [match.doubt for match in found.values() if match.doubt]
        kinds, matched = Counter(doubt.key for doubt in doubts), len(found) - len(doubts)
        has_ids = any(student.platform for student in students)  # and none was mistyped
        if (
            has_ids
            and kinds["class.other_name"] >= max(1, matched)
            or kinds["class.unmatched"] == len(found) > 0
        ):
            first = min(doubts, key=lambda doubt: doubt.key != "class.other_name")
            raise Unusable(say("class.roster_of_others", doubt=first))

    def _match(self, student: Student) -> Match:
        # Moodle numbers a team's folder by its group, and that number may also be a participant's.
        if (name := names.squashed(student.name)) and name in self._by_group:
            return Match(self._by_group[name])
        book = self.roster.book
        has_own_id = student.id and book.has_download_ids and _is_from(student, book.platform)
        if has_own_id:
            people = self._by_id.get(student.id.casefold(), [])
        else:
            people = self.called("" if student.platform in PRIVATE_IDS else student.id)
        if people and not self._bears_out(student, people):
            return Match(doubt=say("class.other_name", name=student.name, person=people[0].label))
        if not people and not has_own_id:
            people = self.called(student.name)
        if not people:
            return Match(doubt=say("class.unmatched", student=student.label))
        if not is_one_person(people):
            several = ", ".join(person.label for person in people)
            return Match(doubt=say("class.several_people", people=several))
        return Match(people)

    def _bears_out(self, student: Student, people: list[Person]) -> bool:
        """Whether the name may be that of the people who have the id."""
        if student.name == student.id:
            return True
        if named := self.called(student.name):
            return not set(named).isdisjoint(people)
        if student.platform or not student.work:
            return _may_be(student, people[0])
        return any(names.overlap(student.name, person.name) for person in people)


def is_one_person(people: list[Person]) -> bool:
    """Someone in two sections has two rows."""
    return len({person.id or person.row.number for person in people}) == 1


def _is_from(student: Student, platform: str | None) -> bool:
    """The results of 0.1.0 kept a platform's id, but not which platform."""
    return student.platform == platform or not student.work


def _may_be(student: Student, person: Person) -> bool:
    """Whether a name that a platform wrote, and the roster lacks, bears out the id."""
    if student.platform == "Moodle":  # its ids begin anew on every site
        if person.name:
            return names.agree(student.name, person.name)
        return not person.group or any(names.agree(student.name, c) for c in person.row.cells())
    # A group's upload is named by the group, and `owls_2_11_900_a.py` may be 11's, not 2's.
    is_ambiguous = any(each.name.partition("_")[0].isdecimal() for each in student.uploads)
    return (
        student.platform != "Canvas" or not is_ambiguous or names.agree(student.name, person.name)
    )
