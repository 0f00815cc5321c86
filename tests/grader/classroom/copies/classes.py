"""Answers as the finder takes them, and copies planted among them."""

from grader.classroom.copies.finder import find_copies
from grader.classroom.lane_main import code_of
from grader.course import exercises
from grader.intake import read_files
from tests.grader.answers import ROOT
from tests.grader.classroom.copies.disguises import disguise

RIGHT = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted((ROOT / "tests/calibration/right").glob("*.py"))
}


def work(source):
    """Of one script, or of several by name."""
    files = {"answers.py": source} if isinstance(source, str) else source
    return code_of(read_files({name: text.encode() for name, text in files.items()}))


def solution(exercise_id, language="en"):
    path = exercises()[exercise_id].course.solutions / language / f"{exercise_id}.py"
    return path.read_text(encoding="utf-8")


def copy_of(original, rng, edits=0):
    """Each answer in its own disguise, and read again as an upload is."""
    sources = {id: "\n".join(part.source for part in code) for id, code in original.items()}
    return {id: work(disguise(source, rng, edits))[id] for id, source in sources.items()}


def matches(works, *options):
    """For each flagged student, the pairs of an exercise and whom it matches."""
    return {
        student: {(f.exercise_id, other) for f in flags for other in (f.match.other, *f.others)}
        for student, flags in find_copies(works, *options).items()
    }
