"""Works out what a folder of format 1 did not note: its students, exercises and outputs."""

import csv
import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.classroom import records
from grader.classroom.files import CLASS_OUTPUTS, FEEDBACK, GRADES, MOODLE_FEEDBACK
from grader.classroom.layouts import PLATFORMS
from grader.classroom.students import Student, matches, students_of
from grader.messages import DEFAULT_LANGUAGE


@dataclass(frozen=True)
class Recovered:
    students: list[Student]
    exercises: list[str]
    outcomes: dict[str, str]
    written: dict[str, str]


def recover(folder: Path, results: Path) -> Recovered:
    """The files that were handed in are not among them, so these students have no `work`."""
    students, exercises, outcomes = [], [], {}
    late, folders = _late_pages(folder), _moodle_folders(folder)
    for path in sorted(results.glob("*.json"), key=lambda path: path.stat().st_mtime):
        result = records.read(path, DEFAULT_LANGUAGE)
        if result and (student := _student(json.loads(path.read_bytes())["student"], path.stem)):
            student.late, student.folder = student.page in late, folders.get(student.stem, "")
            students.append(student)
            exercises = [exercise.id for exercise in result.report.exercises]
            score = result.report.score
            outcomes[student.stem] = "held" if score is None else str(score)
    # Nothing says whether an output was edited, so each counts as one that was.
    written = {
        name: "unknown"
        for name in (*CLASS_OUTPUTS, *(student.page for student in students))
        if (folder / name).exists()
    }
    return Recovered(students, exercises, outcomes, written)


def _student(label: str, stem: str) -> Student | None:
    """A stem ends in a hash of the name and the id, which confirms the right reading."""
    name, _, bracketed = label.removesuffix(")").rpartition(" (")
    readings = [(label, ""), (name, bracketed), (label, label), (label, ["", *stem.split("-")][-2])]
    found = (Student(name, id, label=label) for name, id in readings)
    return next((student for student in found if student.stem == stem), None)


def _late_pages(folder: Path) -> set[str]:
    with (
        suppress(OSError, ValueError, csv.Error),
        (folder / GRADES).open(encoding="utf-8-sig", newline="") as file,
    ):
        return {row.get(FEEDBACK, "") for row in csv.DictReader(file) if row.get("late")}
    return set()


def _moodle_folders(folder: Path) -> dict[str, str]:
    moodle = PLATFORMS["moodle"]
    with (
        suppress(OSError, zipfile.BadZipFile),
        zipfile.ZipFile(folder / MOODLE_FEEDBACK) as zipped,
    ):
        return {s.stem: s.folder for s in students_of(moodle, matches(moodle, zipped.namelist()))}
    return {}
