"""The class at a glance: what needs a person, how the scores spread, and the common mistakes."""

import base64
import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, median

from grader.classroom.grades import Grade
from grader.classroom.pages import render
from grader.classroom.students import Student
from grader.messages import Message
from grader.results import CheckResult, Report

BINS = 10
MISTAKES_SHOWN = 12
SCRIPT = Path(__file__).with_name("sorting.js")


@dataclass
class Mistake:
    exercise_id: str
    check: CheckResult  # as `example` failed it; the numbers in it differ between students
    example: Student
    students: int = 0


@dataclass
class Summary:
    """Takes reports one at a time and keeps only counts, so any size of class fits in memory."""

    graded: int = 0
    statuses: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: dict[tuple[str, ...], Mistake] = field(default_factory=dict)

    def add(self, grade: Grade, report: Report) -> None:
        if grade.score is None:
            return
        self.graded += 1
        for exercise in report.exercises:
            self.statuses[exercise.id][exercise.status] += 1
            for check in exercise.checks:
                if check.status == "failed":
                    kind = (exercise.id, check.id, *_mistake_in(check))
                    first = Mistake(exercise.id, check, grade.student)
                    self.mistakes.setdefault(kind, first).students += 1

    def page(
        self,
        grades: list[Grade],
        warnings: list[Message],
        changes: list[Message] | None,
        absent: list[Message],
        exercise_ids: list[str],
        language: str,
    ) -> str:
        scores = [float(grade.score) for grade in grades if grade.score is not None]
        maximum = grades[0].max_score if grades else 0
        common = sorted(self.mistakes.values(), key=lambda mistake: -mistake.students)
        script = SCRIPT.read_text(encoding="utf-8")
        return render(
            "summary.html",
            language,
            grades=grades,
            graded=self.graded,
            warnings=warnings,
            changes=changes,
            absent=absent,
            maximum=maximum,
            centre={"mean": fmean(scores), "median": median(scores)} if scores else {},
            bins=distribution(scores, maximum),
            statuses={id: self.statuses[id] for id in exercise_ids},
            mistakes=common[:MISTAKES_SHOWN],
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _mistake_in(check: CheckResult) -> list[str]:
    """Its words without their numbers. A missed threshold is known by its likely cause."""
    messages = [check.advice] if check.value is not None else [check.fact, check.advice]
    texts = [message.values["text"] for message in messages if message]
    return [re.sub(r"-?\b\d[\d.,]*(e[-+]?\d+)?", "0", text) for text in texts]


def distribution(scores: list[float], maximum: int) -> list[tuple[int, int, int]]:
    """(lowest, highest, students) for ranges of equal width. Full marks stand alone."""
    width = 5 * max(1, round(maximum / BINS / 5))
    ranges = [(low, min(low + width, maximum) - 1) for low in range(0, maximum, width)]
    return [
        (low, high, sum(low <= min(int(score), maximum) <= high for score in scores))
        for low, high in [*ranges, (maximum, maximum)]
    ]
