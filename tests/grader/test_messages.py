"""The catalogues agree with each other, and with the code that quotes them."""

import re
from string import Formatter

import pytest

from grader.course import courses, exercises
from grader.messages import LOCALES, catalogue, entry, say
from grader.starters.terms import terms

ENGLISH = [*LOCALES.glob("en/*.toml"), *(p for c in courses() for p in c.folder.rglob("en.toml"))]


def fields(entry):
    return {name for _, name, _, _ in Formatter().parse(entry) if name} if type(entry) is str else 0


@pytest.mark.parametrize("path", sorted(ENGLISH), ids=lambda path: "/".join(path.parts[-2:]))
def test_spanish_has_every_message_with_the_same_fields(path):
    other = path.with_stem("es") if path.stem == "en" else LOCALES / "es" / path.name
    english, spanish = ({k: fields(v) for k, v in catalogue(p).items()} for p in (path, other))
    assert spanish == english


def test_every_message_named_in_the_code_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in LOCALES.parent.rglob("*.py"))
    named = set(re.findall(r'say\(\s*"([\w-]+)\.([\w-]+)"', source))
    assert len(named) > 100
    assert [(area, key) for area, key in named if not entry(f"{area}.{key}", "en", "")] == []


def test_spanish_prose_has_a_decimal_comma():
    assert say("report.number", value=0.5).text("es") == "0,500"


@pytest.mark.parametrize("exercise_id", exercises())
def test_the_terms_state_thresholds_imports_and_limits(exercise_id):
    text = terms(exercise_id, "en")
    if exercises()[exercise_id].trainers:
        assert re.search(r"\*\*at (most|least) \d\.\d\d", text)
    assert "`torch`" in text
    assert f"take {120 if exercises()[exercise_id].trainers else 20} CPU seconds" in text
