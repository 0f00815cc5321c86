"""The catalogues agree with each other, and with the code that quotes them."""

import re
from string import Formatter

import pytest

from grader.exercise import exercises
from grader.messages import LOCALES, catalogue, say
from grader.terms import terms

AREAS = sorted(path.stem for path in (LOCALES / "en").glob("*.toml"))


def fields(entry):
    return {name for _, name, _, _ in Formatter().parse(entry) if name} if type(entry) is str else 0


@pytest.mark.parametrize("area", AREAS)
def test_spanish_has_every_message_with_the_same_fields(area):
    english, spanish = ({k: fields(v) for k, v in catalogue(area, n).items()} for n in ("en", "es"))
    assert spanish == english


def test_every_message_named_in_the_code_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in LOCALES.parent.rglob("*.py"))
    named = set(re.findall(r'say\(\s*"([\w-]+)\.([\w-]+)"', source))
    assert len(named) > 100
    assert [(area, key) for area, key in named if key not in catalogue(area, "en")] == []


def test_spanish_prose_has_a_decimal_comma():
    assert say("report.number", value=0.5).text("es") == "0,500"


@pytest.mark.parametrize("exercise_id", exercises())
def test_the_terms_state_thresholds_imports_and_limits(exercise_id):
    text = terms(exercise_id, "en")
    assert re.search(r"\*\*at (most|least) \d\.\d\d", text)
    assert "`torch`" in text
    assert "120 CPU seconds" in text
