"""Where a flag shows in a real run, and where it does not."""

import random
from zipfile import ZipFile

from tests.grader.answers import only
from tests.grader.classroom.classes import rows
from tests.grader.classroom.copies.classes import RIGHT
from tests.grader.classroom.copies.disguises import disguise

ORIGINAL = only("pinball_loss", "coverage", source=RIGHT["cells"])


def upload(name, number, source):
    return {f"{name}_{number}_assignsubmission_file/answers.py": source}


def test_a_late_copy_is_flagged_for_the_instructor_alone(grade, out):
    assert grade(upload("Ana", 1, ORIGINAL), "name\nAna\nBo\n") == 0
    before = rows(out)["Ana"]
    page = (out / before["feedback"]).read_bytes()
    assert not before["review"] and not (out / "copies").exists()

    assert grade(upload("Bo", 2, disguise(ORIGINAL, random.Random(0))), "name\nAna\nBo\n") == 0
    after = rows(out)
    assert after["Ana"] == before | {"review": "Matches Bo: quantiles."}
    assert after["Bo"]["score"] == before["score"]
    assert (out / before["feedback"]).read_bytes() == page
    pages = [f"copies/{path.name}" for path in (out / "copies").iterdir()]
    assert len(pages) == 2
    assert all(f'href="{name}"' in (out / "summary.html").read_text("utf-8") for name in pages)
    with ZipFile(out / "feedback.zip") as archive:
        returned = b"".join(map(archive.read, archive.namelist()))
    assert b"Matches" not in returned + (out / "roster-graded.csv").read_bytes()

    assert grade(upload("Bo", 2, only("pinball_loss", "coverage"))) == 0
    assert not any(row["review"] for row in rows(out).values())
    assert not list((out / "copies").iterdir())
