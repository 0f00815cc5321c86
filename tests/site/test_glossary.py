"""Each term has one anchor in all languages, and points to a page that uses it."""

import re
import unicodedata

import pytest

from sitegen.course import ORIGINAL, Source, has_tag
from sitegen.translation.wording import paragraphs
from tests.site.real import COURSE

ENTRY = re.compile(r"^### (?P<term>.+) \{ #(?P<anchor>[\w-]+) \}\n\n(?P<text>.+)", re.M)
POINTER = re.compile(r"\]\((?:(\w+)/)?([\w-]+)\.md\)")


def entries(language):
    text = Source(COURSE.root, "docs", language, "glossary.md").read()
    found = list(ENTRY.finditer(text))
    assert len(found) == text.count("\n### ") > 0 and "\n**" not in text
    return found


def plain(text):
    letters = unicodedata.normalize("NFD", text.lower()).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[a-z0-9]+", letters))


def passages(language, folder, name):
    """What the page shows. An exercise's page has none of its worked solution."""
    if not folder:
        return paragraphs(Source(COURSE.root, "docs", language, f"{name}.md").read())
    source = Source(COURSE.root, folder.replace("exercises", "solutions"), language, f"{name}.py")
    shown = [c for c in source.notebook.cells if not has_tag(c, "solution") | has_tag(c, "hide")]
    return [passage for cell in shown for passage in paragraphs(cell.source)]


def uses(passage, term):
    """Its acronym, or all of its words. They may be inflected: "explodes" is "exploding"."""
    names = [re.sub(r" \(.*", "", term), *re.findall(r"\(([A-Z]+)\)", term)]
    stems = ([word[:5] for word in plain(name).split()] for name in names)
    return any(all(f" {stem}" in f" {plain(passage)}" for stem in each) for each in stems)


@pytest.mark.parametrize("language", COURSE.languages)
def test_a_term_points_only_to_pages_that_use_it(language):
    unused = [
        f"{entry['term']}: {page[1]}"
        for entry in entries(language)
        for page in POINTER.findall(entry["text"])
        if not any(uses(passage, entry["term"]) for passage in passages(language, *page))
    ]
    assert not unused, "\n".join(unused)


@pytest.mark.parametrize("language", COURSE.languages[1:])
def test_the_languages_have_the_same_anchors_and_pointers(language):
    ours, theirs = (
        sorted((entry["anchor"], POINTER.findall(entry["text"])) for entry in entries(each))
        for each in (ORIGINAL, language)
    )
    assert ours == theirs and len(dict(ours)) == len(ours)
