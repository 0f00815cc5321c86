"""The one record of a grading, which every renderer reads."""

import json
import math
from dataclasses import dataclass, field
from typing import Any, Literal

from grader.messages import Message

FORMAT = 1

Status = Literal["passed", "failed", "not_attempted", "blocked", "error"]


@dataclass(frozen=True)
class Plot:
    """A learner's predictions, and band if there is one, against the truth."""

    truth: list[float]
    forecast: list[float]
    low: list[float] | None = None
    high: list[float] | None = None
    caption: Message | None = None
    marks: list[Message] = field(default_factory=list)  # labels of equal stretches of the axis

    @classmethod
    def of(cls, *arrays: Any, **words: Any) -> "Plot":
        lines: list[Any] = [[float(f"{v:.5g}") for v in array.ravel()] for array in arrays]
        return cls(*lines, **words)


@dataclass(frozen=True)
class Excerpt:
    """Some of the learner's own code."""

    lines: list[list[Any]]  # each line's number and text
    marked: int | None = None  # the number of the line at fault


@dataclass(frozen=True)
class CheckResult:
    id: str
    title: Message
    status: Status
    points: int
    fact: Message  # what was measured, and what was needed
    advice: Message | None = None  # the likely cause
    place: Message | None = None  # the learner's own cell and line
    value: float | None = None
    threshold: float | None = None
    baseline: float | None = None
    baseline_name: Message | None = None
    plot: Plot | None = None
    output: str = ""  # an excerpt of what the learner's code printed
    code: Excerpt | None = None  # the function that failed
    curve: list[float] = field(default_factory=list)  # the training's loss, from start to end
    trained: bool = False  # whether a training ran and was measured, however well it did
    tips: list[Message] = field(default_factory=list)  # why a pass may not hold with another seed
    lasting: bool = True  # False if another try might end otherwise, as after a time-out

    @property
    def score(self) -> int | None:
        return {"passed": self.points, "error": None}.get(self.status, 0)

    def message(self, language: str) -> str:
        parts = (self.fact, self.place, self.advice, *self.tips)
        return " ".join(part.text(language) for part in parts if part)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "CheckResult":
        """The reverse of `as_json`."""
        fields = _with_messages(data)
        plot, code = fields.pop("plot"), fields.pop("code", None)
        return cls(
            **fields, plot=plot and Plot(**_with_messages(plot)), code=code and Excerpt(**code)
        )


@dataclass(frozen=True)
class ExerciseResult:
    id: str
    checks: list[CheckResult]
    notes: list[Message] = field(default_factory=list)

    @property
    def status(self) -> Status:
        statuses = {check.status for check in self.checks}
        if "error" in statuses or not statuses:
            return "error"
        if statuses == {"not_attempted"}:
            return "not_attempted"
        return "passed" if statuses == {"passed"} else "failed"

    @property
    def score(self) -> int | None:
        return _total([check.score for check in self.checks])

    @property
    def max_score(self) -> int:
        return sum(check.points for check in self.checks)


@dataclass(frozen=True)
class Report:
    exercises: list[ExerciseResult]
    notes: list[Message] = field(default_factory=list)
    doubts: list[Message] = field(default_factory=list)  # why some work could not be judged

    @property
    def score(self) -> int | None:
        """None when the grader itself failed: that is never a learner's zero."""
        return _total([exercise.score for exercise in self.exercises])

    @property
    def max_score(self) -> int:
        return sum(exercise.max_score for exercise in self.exercises)

    def exit_code(self, named: bool) -> int:
        """0 when all that was asked for passes: the exercises `named`, else those attempted."""
        statuses = {exercise.status for exercise in self.exercises}
        if "error" in statuses:
            return 3
        if self.doubts:
            return 1
        return 0 if statuses - (set() if named else {"not_attempted"}) == {"passed"} else 1

    def summary(self, language: str) -> dict[str, Any]:
        """The public JSON of `grader check --json`."""
        return {
            "format": FORMAT,
            "score": self.score,
            "max_score": self.max_score,
            "notes": [note.text(language) for note in self.notes],
            "doubts": [doubt.text(language) for doubt in self.doubts],
            "exercises": [
                {
                    "id": exercise.id,
                    "status": exercise.status,
                    "score": exercise.score,
                    "max_score": exercise.max_score,
                    "notes": [note.text(language) for note in exercise.notes],
                    "checks": [_check_summary(check, language) for check in exercise.checks],
                }
                for exercise in self.exercises
            ],
        }

    def to_json(self) -> dict[str, Any]:
        """The whole record, in no language. `from_json` reads it back."""
        return as_json(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Report":
        exercises = [
            ExerciseResult(e["id"], [CheckResult.from_json(c) for c in e["checks"]], _notes(e))
            for e in data["exercises"]
        ]
        return cls(exercises, _notes(data), list(map(Message.from_json, data.get("doubts", []))))


@dataclass(frozen=True)
class Progress:
    """A check has ended, or (with no result yet) is waiting for its training."""

    exercise_id: str
    title: Message
    result: CheckResult | None
    done: int
    total: int


def as_json(record: object) -> Any:
    """As `dataclasses.asdict`, which would copy a plot's numbers one by one."""
    return json.loads(json.dumps(record, default=_fields))


def _fields(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else vars(value)  # NumPy's, or our records


def _total(scores: list[int | None]) -> int | None:
    return None if None in scores else sum(score or 0 for score in scores)


def _notes(data: dict[str, Any]) -> list[Message]:
    return [Message.from_json(note) for note in data["notes"]]


def _with_messages(data: dict[str, Any]) -> dict[str, Any]:
    def read(value: Any) -> Any:
        match value:
            case {"key": _, "values": _}:
                return Message.from_json(value)
            case [{"key": _}, *_]:
                return list(map(read, value))
        return value

    return {name: read(value) for name, value in data.items()}


def _check_summary(check: CheckResult, language: str) -> dict[str, Any]:
    numbers = {"value": check.value, "threshold": check.threshold, "baseline": check.baseline}
    return {
        "id": check.id,
        "status": check.status,
        "score": check.score,
        "max_score": check.points,
        "message": check.message(language),
        **{k: v if v is not None and math.isfinite(v) else None for k, v in numbers.items()},
        "output": check.output,
    }
