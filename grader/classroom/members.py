"""All that is known of each student: their work, their row in the roster, and any decision."""

from collections import defaultdict
from dataclasses import dataclass, field

from grader.classroom import names
from grader.classroom.decisions import EVERYONE, Decision
from grader.classroom.job import max_score
from grader.classroom.matching import Directory, is_one_person
from grader.classroom.roster import Person, Roster
from grader.classroom.students import Student
from grader.intake import clean_name
from grader.messages import Message, Unusable, say
from grader.results import Report

NO_WORK = "none"
ONLY_ONE = ({"score", "excuse"}, {"late_penalty", "on_time"}, {"match"})
WHATEVER_THE_WORK = ("late_penalty", "on_time", "match")


@dataclass(eq=False)
class Member:
    student: Student
    people: list[Person] = field(default_factory=list)  # in the roster: several for a team
    doubt: Message | None = None  # why there are none
    decisions: list[Decision] = field(default_factory=list)
    outdated: list[Decision] = field(default_factory=list)  # those made about earlier work
    preferred: list[str] = field(default_factory=list)  # the files that the instructor chose

    @property
    def handed_in(self) -> bool:
        return self.student.work != NO_WORK

    def has(self, *actions: str) -> bool:
        return any(decision.action in actions for decision in self.decisions)

    @property
    def is_accepted(self) -> bool:
        """To accept one upload as it stands is not to accept a zero for the next."""
        return any(d.action == "accept" and d not in self.outdated for d in self.decisions)

    def is_settled(self, report: Report) -> bool:
        """Whether a person has had the last word on this result."""
        return self.has("score", "excuse") or self.is_accepted and report.score is not None


class Members:
    """The students, and the people in the roster who have handed in nothing."""

    def __init__(
        self, students: list[Student], roster: Roster | None, decisions: list[Decision]
    ) -> None:
        self.all = [Member(student) for student in students]
        self.directory = Directory(roster) if roster else None
        self._by_label: dict[str, list[Member]] = defaultdict(list)
        self._by_spelling: dict[str, list[Member]] = defaultdict(list)
        self._of_person: dict[Person, Member] = {}
        for member in self.all:
            self._index(member)
        if self.directory:
            self._match(self.directory, decisions)
        everyone = [member for member in self.all if member.handed_in]
        for decision in sorted(decisions, key=lambda decision: decision.who != EVERYONE):
            for member in everyone if decision.who == EVERYONE else [self._named_by(decision)]:
                _refuse_contradiction(decision, member.decisions)
                member.decisions.append(decision)

    def counted(self) -> list[Member]:
        """Those who get a row."""
        wanted = (m for m in self.all if m.handed_in or m.has("score", "excuse"))
        return sorted((m for m in wanted if not m.has("drop")), key=lambda m: m.student.stem)

    def absent(self) -> list[Member]:
        return [m for m in self.all if not m.handed_in and not m.has("score", "excuse", "drop")]

    def one_called(self, name: str) -> Member:
        found = self._students_called(name)
        people = (
            self.directory.called(name) if self.directory and name not in self._by_label else []
        )
        found += [self._of_person[person] for person in people if person in self._of_person]
        found = list(dict.fromkeys(found))
        if len(found) != 1:
            labels = ", ".join(member.student.label for member in found)
            raise Unusable(
                say(f"class.{'several' if found else 'nobody'}_called", name=name, labels=labels)
            )
        (member,) = found
        if not self._students_called(name) and not is_one_person(member.people):
            raise Unusable(say("class.in_a_team", name=name, team=member.student.label))
        return member

    def date_decisions(self, decided: dict[str, str], earlier: list[Student]) -> dict[str, str]:
        """Which work each decision was made about: a new one, about what the last run showed.

        The keys are each decision's signature, and that with the stem of each student it was for.
        """
        shown = {student.stem: student.work for student in earlier}
        dated = {}
        for member in self.all:
            stem, work = member.student.stem, member.student.work
            for decision in member.decisions:
                signature = decision.signature
                dated[signature] = ""
                is_for_any_work = decision.action in WHATEVER_THE_WORK or (
                    decision.who == EVERYONE and decision.action != "accept"
                )
                if is_for_any_work:
                    continue
                if signature in decided:
                    about = decided.get(f"{signature} {stem}", NO_WORK)
                else:
                    about = shown.get(stem, NO_WORK if earlier else work)
                about = dated[f"{signature} {stem}"] = about or work
                if about != work and member.handed_in:
                    member.outdated.append(decision)
                if decision.action == "file":
                    _choose_file(member, decision)
        return dated

    def check_scores(self, exercise_ids: list[str]) -> None:
        for decision in (d for member in self.all for d in member.decisions if d.action == "score"):
            most = max_score(exercise_ids)
            if not 0 <= decision.points(most) <= most:
                raise decision.mistake("out_of_range", value=decision.value, maximum=most)

    def _index(self, member: Member) -> None:
        student = member.student
        self._by_label[student.label].append(member)
        forms = (student.name, student.id, f"{student.name} {student.id}")
        for spelling in {spelling for form in forms for spelling in names.spellings(form)}:
            self._by_spelling[spelling].append(member)

    def _students_called(self, name: str) -> list[Member]:
        spelt = (
            m for spelling in names.spellings(name) for m in self._by_spelling.get(spelling, [])
        )
        return list(self._by_label.get(name) or dict.fromkeys(spelt))

    def _named_by(self, decision: Decision) -> Member:
        try:
            return self.one_called(decision.who)
        except Unusable as problem:
            raise decision.mistake("name", problem=problem.message) from None

    def _match(self, directory: Directory, decisions: list[Decision]) -> None:
        drops = [self._students_called(d.who) for d in decisions if d.action == "drop"]
        dropped = {found[0] for found in drops if len(found) == 1}
        told = {}
        for decision in (decision for decision in decisions if decision.action == "match"):
            if not (people := directory.called(decision.value)) or not is_one_person(people):
                raise decision.mistake("no_match", value=decision.value)
            told[self._named_by(decision).student.stem] = people
        members = [member for member in self.all if member not in dropped]
        students = [member.student for member in members]
        found = directory.match_all(students, told)
        directory.refuse_another_class(students, found)
        for member in members:
            match = found[member.student.stem]
            member.people, member.doubt = match.people, match.doubt
            self._of_person |= dict.fromkeys(match.people, member)
        absent: dict[object, Member] = {}
        for person in directory.roster.people:
            if person not in self._of_person:
                student = Student(person.label, person.id, label=person.label, work=NO_WORK)
                self._of_person[person] = absent.setdefault(person.id or person, Member(student))
                self._of_person[person].people.append(person)
        self.all += absent.values()


def _refuse_contradiction(decision: Decision, others: list[Decision]) -> None:
    """A student's own row prevails over one for everyone, but not over another of their own."""
    for other in others:
        same_scope = (other.who == EVERYONE) == (decision.who == EVERYONE)
        if same_scope and any({decision.action, other.action} <= kind for kind in ONLY_ONE):
            raise decision.mistake("contradicts", row=other.row)


def _choose_file(member: Member, decision: Decision) -> None:
    wanted, uploads = clean_name(decision.value), member.student.uploads
    exact = [u.name for u in uploads if wanted in (u.name, u.path)]
    ending = [u.name for u in uploads if f"/{u.path}".casefold().endswith(f"/{wanted}".casefold())]
    zips = [u.name for u in uploads if u.name.lower().endswith(".zip")]
    inside = [wanted for name in zips if wanted.startswith(f"{name}/")]
    found = exact or ending or inside
    if len(found) == 1:
        member.preferred += found
    elif decision not in member.outdated:
        files = ", ".join(upload.name for upload in uploads[:20])
        raise decision.mistake("no_file", value=decision.value, files=files)
