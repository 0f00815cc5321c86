"""What a reader does: move about, search, switch language, download, play with the figures."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.site.real import PAGES

DESKTOP = {"width": 1400, "height": 900}
EXPLORERS = ["lessons/03-memory/", "lessons/04-tomorrow/", "lessons/07-intervals/"]
SHAPES = "(paths) => paths.map((path) => path.getAttribute('d'))"


def follow(page, link):
    with page.expect_navigation(wait_until="networkidle"):
        link.click()


@pytest.mark.parametrize("home", ["", "es/"])
def test_the_home_page_s_first_screen_leads_to_lesson_1(visit, site, home):
    page = visit(home)
    start = page.locator(".button.primary")
    expect(start).to_be_in_viewport(ratio=1)
    follow(page, start)
    assert page.url == f"{site.url}{home}lessons/01-carrying-state/"
    follow(page, page.locator(".md-footer__link--next"))
    assert page.url == f"{site.url}{home}lessons/02-forecasting/"


def test_the_menu_holds_every_page_of_the_reader_s_language(visit, site):
    page = visit("es/setup/", viewport=DESKTOP)
    links = page.locator(".md-nav--primary a.md-nav__link:not([href^='#'])")
    assert set(links.evaluate_all("(all) => all.map((a) => a.href)")) == {
        f"{site.url}es/{path}" for path in PAGES
    }
    follow(page, links.filter(has_text="Inicio"))
    assert page.url == f"{site.url}es/"


@pytest.mark.parametrize("path", ["", "exercises/gru/"])
def test_the_language_switch_stays_on_the_page(visit, site, path):
    page = visit(path)
    for name, language, url in [("Español", "es", f"es/{path}"), ("English", "en", path)]:
        follow(page, page.get_by_role("link", name=name))
        assert page.url == site.url + url
        expect(page.locator("html")).to_have_attribute("lang", language)


def test_maths_is_typeset_in_the_site_s_font(visit):
    page = visit("es/lessons/01-carrying-state/")
    base, index = (page.locator(".formula msub").first.locator("> *").nth(i) for i in (0, 1))
    assert index.bounding_box()["y"] > base.bounding_box()["y"]
    assert page.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"]
    assert "$" not in page.locator("article").inner_text()


def test_figures_follow_the_theme(visit):
    page = visit("lessons/02-forecasting/", color_scheme="dark")
    image = page.locator(".cell img").first
    image.scroll_into_view_if_needed()
    address = image.evaluate("(img) => new URL(img.getAttribute('src'), location).href")
    expect(image).to_have_js_property("currentSrc", address.replace(".svg", "-dark.svg"))
    page.locator("[data-md-component=palette] label:visible").click()
    expect(image).to_have_js_property("currentSrc", address)


@pytest.mark.parametrize("path", ["lessons/02-forecasting/", "es/exercises/gru/", "solutions/gru/"])
def test_a_page_downloads_as_a_notebook(visit, site, path):
    page = visit(path)
    with page.expect_download() as download:
        page.locator(".notebook-links a[download]").click()
    assert download.value.suggested_filename.endswith(".ipynb")
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    wheel = next(site.folder.glob("*.whl")).name
    assert site.url + wheel in notebook.cells[0].source
    assert notebook.cells[1].source.startswith(f"# {page.locator('h1').inner_text()}")
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert ".md)" not in prose and "<!--" not in prose


def test_an_exercise_shows_its_terms_and_keeps_its_hints_folded(visit):
    page = visit("es/exercises/quantiles/")
    expect(page.locator("article table").first).to_contain_text("pinball")
    expect(page.locator("article")).to_contain_text("NotImplementedError")
    hint = page.locator("details", has_text="Pista 1")
    expect(hint.locator("p").first).to_be_hidden()
    hint.locator("summary").click()
    expect(hint.locator("p").first).to_be_visible()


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


@pytest.mark.parametrize("path", EXPLORERS)
def test_a_figure_answers_the_keyboard_and_a_finger(visit, path):
    figure = visit(f"es/{path}", has_touch=True, is_mobile=True).locator(".explorer").first
    shapes = figure.locator(".line, .band")

    def state():
        return shapes.evaluate_all(SHAPES), figure.locator("figcaption").inner_text()

    for control in figure.locator("input, select").all():
        control.press("Home")
        drawing, caption = state()
        control.press("End")
        assert state()[0] != drawing and state()[1] != caption
    slider = figure.locator("input").first
    before = state()
    slider.tap(position={"x": 2, "y": 20})
    expect(slider).to_have_value("0")
    assert state() != before and "NaN" not in str(state())


@pytest.mark.parametrize("path", EXPLORERS)
def test_without_javascript_a_figure_is_a_still_picture(visit, path):
    figure = visit(path, java_script_enabled=False).locator(".explorer").first
    expect(figure.locator("img")).to_be_visible()
    expect(figure.locator("figcaption")).not_to_be_empty()
    expect(figure.locator("input")).to_have_count(0)
