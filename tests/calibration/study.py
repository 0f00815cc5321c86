"""The right answers: the references, and those in other styles."""

from functools import cache
from pathlib import Path

from grader.intake import read_submission

REFERENCE = "reference"
STYLES = {REFERENCE: Path(__file__).parents[2] / "solutions" / "en"} | {
    path.stem: path for path in sorted(Path(__file__).with_name("right").glob("*.py"))
}


@cache
def submission(style):
    return read_submission([STYLES[style]])


def styles_of(exercise):
    return [style for style in STYLES if exercise.id in submission(style).answers]
