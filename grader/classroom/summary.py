"""The class at a glance: how the scores spread, and which mistakes were common."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, median

from grader.classroom.grades import Grade
from grader.classroom.store import original_key
from grader.classroom.students import Student
from grader.messages import Message, say
from grader.report.html import templates
from grader.results import Report

BINS = 10
MISTAKES_SHOWN = 12
TEMPLATE = Path(__file__).with_name("summary.html")


@dataclass
class Mistake:
    exercise_id: str
    check: Message
    wording: Message  # as it was said to `example`; the numbers in it differ between students
    example: Student
    students: int = 0


@dataclass
class Summary:
    """Takes reports one at a time and keeps only counts, so any size of class fits in memory."""

    grades: list[Grade] = field(default_factory=list)
    statuses: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: dict[tuple[str, str], Mistake] = field(default_factory=dict)

    def add(self, grade: Grade, report: Report) -> None:
        self.grades.append(grade)
        made = set()
        for exercise in report.exercises:
            self.statuses[exercise.id][exercise.status] += 1
            for check in exercise.checks:
                if check.status == "failed":
                    wording = check.advice or check.fact
                    kind = (exercise.id, original_key(wording))
                    first = Mistake(exercise.id, check.title, wording, grade.student)
                    self.mistakes.setdefault(kind, first)
                    made.add(kind)
        for kind in made:
            self.mistakes[kind].students += 1

    def page(self, roster_notes: list[Message], language: str) -> str:
        scores = [grade.score for grade in self.grades if grade.score is not None]
        maximum = self.grades[0].max_score
        common = sorted(self.mistakes.values(), key=lambda mistake: -mistake.students)
        return templates.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
            language=language,
            words=lambda key, **values: say(f"class.{key}", **values).text(language),
            grades=self.grades,
            maximum=maximum,
            centre={"mean": fmean(scores), "median": float(median(scores))} if scores else {},
            bins=distribution(scores, maximum),
            statuses=self.statuses,
            mistakes=common[:MISTAKES_SHOWN],
            roster_notes=roster_notes,
        )


def distribution(scores: list[int], maximum: int) -> list[tuple[int, int, int]]:
    """(lowest, highest, students) for ranges of equal width. Full marks stand alone."""
    width = 5 * max(1, round(maximum / BINS / 5))
    ranges = [(low, min(low + width, maximum) - 1) for low in range(0, maximum, width)]
    return [
        (low, high, sum(low <= score <= high for score in scores))
        for low, high in [*ranges, (maximum, maximum)]
    ]
