"""A student's result on disk. Format 1, which every later release must open:

    {"format": 1, "student": ..., "fingerprint": ..., "report": ..., "code": ...}

A report is laid out as in `grader.results`, but each message in it is {"key": ..., "text":
{"en": ..., "es": ...}}. It carries its own words, so it outlives changes to the catalogues.
0.1.0 kept no code.
"""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from grader.classroom.job import Code
from grader.messages import DEFAULT_LANGUAGE, Message, languages
from grader.results import CheckResult, ExerciseResult, Report
from grader.submission import Statement

FORMAT = 1
spoken = cache(languages)


@dataclass(frozen=True)
class Result:
    fingerprint: str  # of the files, and of all else that the grade depends on
    report: Report
    code: Code

    @property
    def is_lasting(self) -> bool:
        """False if another try might end otherwise: after a time-out, or the grader's own fault."""
        checks = (check for exercise in self.report.exercises for check in exercise.checks)
        return self.report.score is not None and all(check.lasting for check in checks)

    @property
    def attempted(self) -> set[str]:
        return {each.id for each in self.report.exercises if each.status in ("passed", "failed")}

    @property
    def answered(self) -> set[str]:
        """The checks whose code was there, rightly or not."""
        return {
            check_key(exercise, check)
            for exercise in self.report.exercises
            for check in exercise.checks
            if check.status in ("passed", "failed", "blocked")
        }


def check_key(exercise: ExerciseResult, check: CheckResult) -> str:
    return f"{exercise.id}/{check.id}"


def written(result: Result, label: str) -> bytes:
    record = {
        "format": FORMAT,
        "student": label,
        "fingerprint": result.fingerprint,
        "report": _spell_out(result.report.to_json()),
        "code": result.code,
    }
    return json.dumps(record, default=vars).encode()


def read(path: Path, language: str) -> Result | None:
    def read_message(data: dict[str, Any]) -> dict[str, Any]:
        if len(data) != 2 or data.keys() != {"key", "text"}:
            return data
        text = data["text"].get(language) or data["text"][DEFAULT_LANGUAGE]
        return {"key": "class.stored", "values": {"text": text, "key": data["key"]}}

    with suppress(FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        record = json.loads(path.read_bytes(), object_hook=read_message)
        if record["format"] == FORMAT:
            units = record.get("code", {}).items()
            code = {id: [Statement(**each) for each in statements] for id, statements in units}
            return Result(record["fingerprint"], Report.from_json(record["report"]), code)
    return None


def _spell_out(data: Any) -> Any:
    """Plain JSON: messages in words, and null for NaN."""
    match data:
        case {"key": str(key), "values": dict()}:
            message = Message.from_json(data)
            return {"key": key, "text": {lang: message.text(lang) for lang in spoken()}}
        case {"truth": list()} if not all(
            math.isfinite(value)
            for line in ("truth", "forecast", "low", "high")
            for value in data[line] or ()
        ):
            return None
        case dict():
            return {name: _spell_out(value) for name, value in data.items()}
        case list():
            return [_spell_out(value) for value in data]
        case float() if not math.isfinite(data):
            return None
    return data
