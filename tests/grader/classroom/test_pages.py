"""The summary and the students' pages, in real Chromium."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.grader.answers import BLOCKS
from tests.grader.classroom.classes import COVERAGE, SUMMED, decide, page_of, rows
from tests.site.browser import conftest

PHONE, browser, chromium = conftest.PHONE, conftest.browser, conftest.chromium

CRASH = "def coverage(low, high, target):\n    return {}\n".format
VIA_HELPER = "import helpers\ndef coverage(low, high, y):\n    return helpers.share(low, high, y)\n"
CLASS = {
    "ana_1_1_a.py": BLOCKS,
    "bo_LATE_2_2_a.py": SUMMED,
    "cy_3_3_a.py": SUMMED + "# in other words\n",
    "di_4_4_<i>.pdf": "%PDF-1.4",
    "ed_5_5_a.py": VIA_HELPER + "print('an experiment')\n",
    "ed_5_6_helpers-1.py": COVERAGE.replace("def coverage", "def share"),
    **{f"x{n}_1{n}_1{n}_a.py": CRASH(c) for n, c in enumerate(["torhc", "lwo", "1 / 0", "low.x"])},
}


def test_only_the_same_mistake_in_the_same_check_is_counted_together(grade, out):
    grade(CLASS)
    summary = (out / "summary.html").read_text(encoding="utf-8")
    mistakes = re.findall(r"<strong>(\d+) of 8</strong>(.*?)</li>", summary, re.DOTALL)
    assert [count for count, _ in mistakes] == ["2", "1", "1", "1", "1"]
    for (_, said), cause in zip(mistakes, ["sum", "torhc", "lwo", "zero", "x"], strict=True):
        assert cause in said


def test_a_page_shows_all_the_code_that_was_graded_and_the_real_names(grade, out):
    grade(CLASS)
    page = page_of(out, "ed")
    assert all(s in page for s in ("  2 def coverage", "def share", "ed_5_6_helpers-1.py"))
    assert "an experiment" not in page


@pytest.mark.parametrize(
    ("language", "first", "held"),
    [("en", "For you to look at", "No grade yet"), ("es", "Pendiente", "Aún sin calificación")],
)
def test_the_summary_starts_with_what_needs_a_person_and_sorts(
    grade,
    out,
    browser,
    language,
    first,
    held,
):
    grade(CLASS)
    decide(out, "cy,score,12.5,Well argued")
    grade(language=language)
    page, problems = browser.new_page(viewport=PHONE), []
    page.on("console", lambda said: problems.append(said.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.goto((out / "summary.html").as_uri())
    assert page.locator("h2").first.inner_text().startswith(first)
    orders = []
    for _ in range(2):
        page.locator("#students button").nth(1).press("Enter")
        orders.append(page.locator("#students tbody th").all_inner_texts())
    assert (orders[0][0], orders[0][-2:], orders[1][:2]) == ("di", ["ana", "cy"], ["cy", "ana"])
    page.locator(".needs a").first.click()
    assert held in page.inner_text("main")
    assert (page.locator("i").count(), problems) == (0, [])

    audited = browser.new_page(viewport=PHONE, bypass_csp=True)
    for name in ("summary.html", rows(out)["cy"]["feedback"]):
        audited.goto((out / name).as_uri())
        assert audited.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert [each["id"] for each in Axe().run(audited).response["violations"]] == []
