"""From the automatic result and the instructor's decisions to a grade, and `grades.csv`."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from grader.classroom.decisions import DECISIONS, EVERYONE, Decision
from grader.classroom.job import max_score
from grader.classroom.members import Member
from grader.classroom.records import check_key
from grader.classroom.roster import Person
from grader.classroom.students import Student
from grader.messages import Message, printable, say, verbatim
from grader.results import Report

# A spreadsheet runs a cell that starts like this. In some regions it also splits cells at ";".
FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@])')


@dataclass(frozen=True)
class Flag:
    """A reason for a person to look. It never shows on a student's page."""

    message: Message
    link: str = ""  # a page in the output folder


@dataclass
class Grade:
    student: Student
    max_score: int
    people: list[Person] = field(default_factory=list)
    automatic: int | None = None
    by_exercise: dict[str, int | None] = field(default_factory=dict)
    score: Decimal | None = None  # none if held or excused
    held: bool = False
    failed: bool = False  # held because the grader itself failed
    excused: bool = False
    late: bool = False
    reason: Message | None = None  # why some or all of the work could not be graded
    decisions: list[Message] = field(default_factory=list)  # as the student reads them
    review: list[Flag] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        """The score as text, or why there is none."""
        if self.score is None:
            return "excused" if self.excused else "held"
        return f"{self.score.normalize():f}"


def grade_of(member: Member, report: Report | None, ids: list[str], due: str) -> Grade:
    student = member.student
    is_current = report and [exercise.id for exercise in report.exercises] == ids
    most = report.max_score if report and is_current else max_score(ids)
    grade = Grade(student, most, member.people, excused=member.has("excuse"))
    is_late = student.late or "" < due < student.time or any(p.late for p in member.people)
    grade.late = is_late and not member.has("on_time")
    doubts = []
    if report:
        errors = [c.fact for e in report.exercises for c in e.checks if c.status == "error"]
        if not is_current:
            errors = [say("class.other_exercises_graded")]
        else:
            grade.automatic, grade.failed = report.score, bool(errors)
            grade.by_exercise = {exercise.id: exercise.score for exercise in report.exercises}
        attempted = any(exercise.status != "not_attempted" for exercise in report.exercises)
        grade.reason = next(
            iter(errors or report.doubts or ([] if attempted else report.notes)), None
        )
        doubts = errors[:1] or ([] if member.is_accepted else list(_doubts(student, report)))
    doubts = [] if member.has("score") else doubts
    doubts = [] if grade.excused else [*doubts, *filter(None, [member.doubt])]

    grade.held = bool(doubts)
    grade.failed &= grade.held and not member.has("score")
    lapsed = [decision for decision in member.outdated if decision.action == "accept"]
    score = _decide(grade, [decision for decision in member.decisions if decision not in lapsed])
    grade.score = None if grade.held or grade.excused else score
    grade.review = [Flag(doubt) for doubt in doubts]
    if report and grade.reason and not grade.held and not member.is_settled(report):
        grade.review.append(Flag(grade.reason))
    # That an acceptance of everyone's work has lapsed matters only to those whom it would free.
    is_waiting = grade.held and not member.is_accepted
    outdated = (each for each in member.outdated if each.who != EVERYONE or is_waiting)
    grade.review += [Flag(resubmitted(decision)) for decision in outdated]
    return grade


def _doubts(student: Student, report: Report) -> Iterator[Message]:
    """Why the automatic score needs a person to accept it."""
    yield from report.doubts
    if student.is_stray:
        yield say("class.stray")
    if student.places[1:]:
        yield say("class.several_places", folders=", ".join(student.places))
    for exercise in report.exercises:
        for check in exercise.checks:
            if check.status == "not_attempted" and check_key(exercise, check) in student.answered:
                yield say("class.answer_lost", exercise=exercise.id, fact=check.fact)
                break


def resubmitted(decision: Decision) -> Message:
    key = "class.accepted_earlier" if decision.action == "accept" else "class.resubmitted"
    return say(key, file=DECISIONS, row=decision.row)


def _decide(grade: Grade, decisions: list[Decision]) -> Decimal:
    """A score that is set replaces the automatic one and any late penalty. Points add to either."""
    last = {decision.action: decision for decision in decisions}  # a student's own come last
    score = (
        last["score"].points(grade.max_score) if "score" in last else Decimal(grade.automatic or 0)
    )
    for decision in sorted(decisions, key=lambda decision: decision.action != "score"):
        points = Decimal(0)
        if decision.action in ("score", "add"):
            points = decision.points(grade.max_score)
            score += points * (decision.action == "add")
        elif decision.action == "late_penalty":
            is_waived = "score" in last or "on_time" in last or decision is not last["late_penalty"]
            if is_waived or decision.who == EVERYONE and not grade.late:
                continue
            points = abs(decision.points(grade.max_score))
            score -= points
        elif decision.action == "match" or decision.action == "accept" and not grade.reason:
            continue
        said = say(f"class.decided_{decision.action}", points=float(points), file=decision.value)
        comment = verbatim(decision.comment)
        grade.decisions.append(say("report.both", first=said, second=comment))
    return max(score, Decimal(0)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def grades_csv(grades: list[Grade], exercise_ids: list[str], language: str) -> bytes:
    def words(messages: list[Message]) -> str:
        return " ".join(message.text(language).strip() for message in messages)

    text = io.StringIO()
    writer = csv.writer(text)
    others = ["id", "late", "reason", "feedback", "automatic", "decision", "review"]
    writer.writerow(["student", "score", "max_score", *exercise_ids, *others])
    for grade in grades:
        student = grade.student
        cells = [
            student.label,
            "" if grade.score is None else grade.outcome,
            grade.max_score,
            *(None if grade.held else grade.by_exercise.get(id) for id in exercise_ids),
            student.id,
            "late" if grade.late else "",
            words([grade.reason] if grade.reason else []),
            student.page,
            grade.automatic,
            words(grade.decisions),
            words([flag.message for flag in grade.review]),
        ]
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    # Without the byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: str) -> str:
    return FORMULA.sub(r"\1'", re.sub(r"[\t\r\n]+", " ", printable(cell)))
