"""The folder of pages, from one run to the next."""

import random

import pytest
from bs4 import BeautifulSoup

from grader.classroom.copies.folder import review_copies
from grader.classroom.copies.page import Author
from grader.classroom.files import Outputs
from tests.grader.answers import edited
from tests.grader.classroom.copies.classes import RIGHT, copy_of, solution, work

MARKUP = "</code></pre><script>alert(1)</script>"


@pytest.fixture
def authors():
    plain = work(edited("x[:, 0, 0] = y", f"x[:, 0, 0] = y  # {MARKUP}\u202e"))
    return {
        "ana": Author(f"Ana {MARKUP}", plain),
        "bo": Author("Bo", copy_of({"memory": plain["memory"]}, random.Random(0))),
        "cy": Author("Cy", work(solution("memory")) | work(solution("gru"))),
        "di": Author("Di", work(solution("gru"))),
        "ed": Author("Ed", work(RIGHT["cells"])),
    }


@pytest.fixture
def review(tmp_path):
    runs = [Outputs(tmp_path, {})]

    def review(authors, language):
        runs.append(Outputs(tmp_path, runs[-1].written))
        reasons = review_copies(runs[-1], authors, language)
        runs[-1].remove_the_rest()
        return reasons

    return review


def read(out, student):
    return BeautifulSoup((out / "copies" / f"{student}.html").read_bytes(), "html.parser")


def test_each_reason_says_whom_to_compare_with_and_where(authors, review):
    assert review(authors, "en") == {
        "ana": "Matches Bo: memory.",
        "bo": f"Matches Ana {MARKUP}: memory.",
        "cy": "Matches the solution: gru, memory.",
        "di": "Matches the solution, but is short enough to do so by chance: gru.",
    }


def test_the_same_lines_are_marked_on_both_sides_and_no_lessons_line(authors, review, tmp_path):
    review(authors, "es")
    own, theirs = (
        [mark.code.text.strip() for mark in side("mark")]
        for side in read(tmp_path, "cy").select("section:last-of-type .pair > div")
    )
    assert "y = 2.0 * torch.randint(2, (n,)) - 1" in own
    assert "y = 2.0 * torch.randint(2, (n,)) - 1" in theirs
    assert len(own) == len(theirs)
    assert "optimiser.step()" not in own


def test_code_and_names_stay_text(authors, review, tmp_path):
    review(authors, "en")
    page = read(tmp_path, "bo")
    assert not page("script")
    assert f"x[:, 0, 0] = y  # {MARKUP}" in page.text
    assert "\u202e" not in page.text


def test_a_rerun_follows_what_changed(authors, review, tmp_path):
    def files():
        return {path.name: path.stat().st_ino for path in (tmp_path / "copies").iterdir()}

    reasons = review(authors, "en")
    first = files()
    assert review(authors, "en") == reasons
    assert files() == first

    (tmp_path / "copies/bo.html").unlink()
    assert review(authors, "en") == reasons
    assert files().keys() == first.keys()

    (tmp_path / ".copies.json").write_text('{"version": ')
    assert review(authors, "en") == reasons

    authors["bo"] = Author("Bob", authors["bo"].work)
    assert review(authors, "en")["ana"] == "Matches Bob: memory."
    assert "matches Bob" in read(tmp_path, "ana").text

    authors["bo"] = Author("Bo", work(RIGHT["library"]))
    assert review(authors, "es").keys() == {"cy", "di"}
    assert files().keys() == {"cy.html", "di.html"}
    assert "La solución" in read(tmp_path, "cy").text
