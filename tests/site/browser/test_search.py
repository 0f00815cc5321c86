"""Search finds the definition first, and gives nothing away."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from sitegen.course import prefix
from tests.site.real import COURSE

DESKTOP = {"width": 1400, "height": 900}
DEFINED = {
    "": {
        "forget gate": "forget-gate",
        "noise floor": "noise-floor",
        "seasonal naive": "seasonal-naive",
        "Gate": "gate",
        "bptt": "backpropagation-through-time",
    },
    "es/": {
        "compuerta de olvido": "forget-gate",
        "suelo de ruido": "noise-floor",
        "estacional ingenua": "seasonal-naive",
        "pronostico": "forecast",
    },
}


def search(page, words):
    page.locator(".md-search__input").fill("")
    page.locator(".md-search__input").press_sequentially(words)
    return page.locator(".md-search-result__link")


@pytest.mark.parametrize("typed", ["pronostico", "pronóstico"])
def test_search_ignores_accents_and_stays_in_its_language(visit, site, typed):
    results = search(visit("es/setup/", viewport=DESKTOP), typed)
    expect(results.locator("mark", has_text="pronóstico").first).to_be_visible()
    links = results.evaluate_all("(all) => all.map((a) => a.href)")
    assert links and all(link.startswith(f"{site.url}es/") for link in links)


def test_search_skips_little_words_and_worked_solutions(visit):
    def found(words):
        results = search(visit("es/setup/", viewport=DESKTOP), words)
        expect(results.locator("mark", has_text="olvido").first).to_be_attached()
        return results.evaluate_all("(all) => all.map((a) => a.pathname + a.hash)")

    links = found("compuerta de olvido")
    assert links == found("compuerta olvido")
    assert not [link for link in links if "/solutions/" in link]


def test_the_english_search_finds_english_alone(visit, site):
    page = visit("setup/", viewport=DESKTOP)
    expect(search(page, "baseline").first).to_be_visible()
    search(page, "descargues")
    expect(page.locator(".md-search-result__meta")).to_have_text("No matching documents")


@pytest.mark.parametrize("home", DEFINED)
def test_a_definition_comes_before_any_mention(visit, site, home):
    page = visit(f"{home}setup/", viewport=DESKTOP)
    for words, anchor in DEFINED[home].items():
        # The first link is the heading of the page that the result is on.
        best = search(page, words).nth(1)
        expect(best).to_have_attribute("href", re.compile(rf"/{home}glossary/.*#{anchor}$"))
    best.click()
    expect(page.locator(f"h3#{anchor}")).to_be_in_viewport()


@pytest.mark.parametrize("pasted", ["`make_windows`", "`make_windows()`", "`--timeout`"])
def test_a_name_is_found_with_its_punctuation(visit, pasted):
    results = search(visit("setup/", viewport=DESKTOP), pasted)
    expect(results.locator("mark", has_text=pasted.strip("`-()")).first).to_be_attached()


SCROLL_TO_THE_END = """() => {
    const pages = parseInt(document.querySelector(".md-search-result__meta").textContent);
    document.querySelector(".md-search__scrollwrap").scrollBy(0, 500);
    return document.querySelectorAll(".md-search-result__item").length === pages;
}"""


@pytest.mark.parametrize(("home", "word"), [("", "gate"), ("es/", "compuerta")])
def test_results_show_no_hint(visit, home, word):
    page = visit(f"{home}exercises/memory/", viewport=DESKTOP)
    hints = [" ".join(text.split()) for text in page.locator(".hint p").all_text_contents()]
    assert any(word in hint for hint in hints)
    expect(search(page, word).nth(1)).to_have_attribute("href", re.compile(f"h={word}#"))
    # Results are added as their list is scrolled.
    page.wait_for_function(SCROLL_TO_THE_END)
    shown = " ".join(page.locator(".md-search-result").text_content().split())
    assert [hint for hint in hints if hint[:50] in shown] == []


@pytest.mark.parametrize("language", COURSE.languages)
def test_the_index_holds_nothing_that_a_page_keeps_folded(site, language):
    def words(html):
        return " ".join(BeautifulSoup(html, "html.parser").get_text().split())

    folder = site.folder / prefix(language)
    index = json.loads((folder / "search/search_index.json").read_text("utf-8"))
    indexed = words(" ".join(entry["text"] for entry in index["docs"]))
    pages = [*folder.glob("exercises/*/index.html"), *folder.glob("lessons/*/index.html")]
    folds = r"<details.*?</summary>(.*?)</details>"
    folded = [words(f) for page in pages for f in re.findall(folds, page.read_text("utf-8"), re.S)]
    assert len(folded) > 20 and [text for text in folded if text[:80] in indexed] == []


def test_the_spanish_search_box_says_tu(visit):
    page = visit("es/setup/", viewport=DESKTOP)
    page.get_by_placeholder("Buscar").click()
    expect(page.locator(".md-search-result__meta")).to_have_text("Escribe para buscar")
