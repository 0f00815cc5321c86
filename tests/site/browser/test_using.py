"""What a reader does: move about, switch language, download, play with the figures."""

import re
from urllib.parse import urljoin

import nbformat
import pytest
from playwright.sync_api import expect

from tests.site.real import PAGES

DESKTOP = {"width": 1400, "height": 900}
EXPLORERS = ["lessons/03-memory/", "lessons/04-tomorrow/", "lessons/07-intervals/"]
NEXT = re.compile(r'href="([^"]*)" class="md-footer__link md-footer__link--next"')
SHAPES = "(paths) => paths.map((path) => path.getAttribute('d'))"


def follow(page, link):
    with page.expect_navigation(wait_until="networkidle"):
        link.click()


@pytest.mark.parametrize("home", ["", "es/"])
@pytest.mark.parametrize("screen", [(390, 664), (1280, 720)], ids=["phone", "laptop"])
def test_the_first_screen_shows_a_lesson_s_figure_and_leads_to_lesson_1(visit, site, home, screen):
    page = visit(home, viewport={"width": screen[0], "height": screen[1]})
    figure = page.locator(".cover img")
    expect(figure).to_be_in_viewport(ratio=1)
    svg = (site.folder / home / figure.get_attribute("src")).read_bytes()
    assert svg in [path.read_bytes() for path in (site.folder / home).glob("lessons/*/*.svg")]
    start = page.locator(".button.primary")
    expect(start).to_be_in_viewport(ratio=1)
    follow(page, start)
    assert page.url == f"{site.url}{home}lessons/01-carrying-state/"


def test_next_follows_the_home_page_s_path_and_never_reaches_a_solution(visit, site):
    page = visit("es/")
    path = page.locator(".path li > a").evaluate_all("(all) => all.map((a) => a.href)")
    notebooks = [each for each in PAGES if each.startswith(("lessons/", "exercises/"))]
    assert sorted(path) == sorted(f"{site.url}es/{each}" for each in notebooks)
    walked, here = [], page.url
    while link := NEXT.search(page.request.get(here).text()):
        walked.append(here := urljoin(here, link[1]))
    assert walked[1 : 1 + len(path)] == path
    assert len(walked) == len([each for each in PAGES if each and "solutions/" not in each])
    assert not [url for url in walked if "solutions/" in url]
    last = [url for url in path if "exercises/" in url][-1]
    page.goto(last)
    follow(page, page.locator(".md-footer__link--next"))
    assert page.url == walked[walked.index(last) + 1]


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


@pytest.mark.parametrize(
    ("path", "landmark"),
    [("lessons/02-forecasting/", "article h2 >> nth=4"), ("glossary/", "#noise-floor")],
)
def test_the_language_switch_keeps_the_theme_and_the_place(visit, site, path, landmark):
    page = visit(path)
    page.locator("[data-md-component=palette] label:visible").click()
    page.locator(landmark).evaluate("(it) => scrollBy(0, it.getBoundingClientRect().top - 60)")
    for name, url in [("Español", f"es/{path}"), ("English", path)]:
        with page.expect_navigation(wait_until="networkidle"):
            # `click` would scroll the page to where the sticky header belongs.
            page.mouse.click(**centre(page.get_by_role("link", name=name)))
        expect(page).to_have_url(site.url + url)
        expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
        assert page.locator(landmark).bounding_box()["y"] == pytest.approx(60, abs=25)


def centre(element):
    box = element.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


@pytest.mark.parametrize("knows_its_address", [True, False])
def test_a_missing_page_offers_help_in_the_reader_s_language(browser, request, knows_its_address):
    fixture = request.getfixturevalue
    url = fixture("site").url if knows_its_address else fixture("unaddressed")
    with browser.new_context() as context:
        page = context.new_page()
        for home, title in [("", "Page not found"), ("es/", "Página no encontrada")]:
            assert page.goto(f"{url}{home}lessons/09-lstm/", wait_until="networkidle").status == 404
            expect(page.locator("h1").first).to_have_text(title)
            expect(page.locator("header")).to_have_css("background-color", "rgb(18, 57, 90)")
            expect(page.get_by_role("link").first).to_have_js_property("href", url + home)
            follow(page, page.get_by_role("button").first)
            expect(page.locator(".md-search-result__link").first).to_be_visible()


@pytest.mark.parametrize("width", [390, 1400])
def test_the_copy_button_is_plain_to_see_and_covers_no_code(visit, width):
    screen = {"width": width, "height": 900}
    page = visit("exercises/gru/", viewport=screen, permissions=["clipboard-read"])
    button, code = page.locator(".cell pre button").first, page.locator(".cell pre > code").first
    ours, its = button.bounding_box(), code.bounding_box()
    is_above = ours["y"] + ours["height"] <= its["y"] + 0.5
    assert is_above or ours["x"] >= its["x"] + its["width"] - 0.5
    expect(button).to_have_css("color", "rgb(86, 93, 102)")  # As dark as small print.
    button.click()
    assert page.evaluate("navigator.clipboard.readText()").strip() == code.inner_text().strip()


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


def test_a_control_shows_that_it_has_the_keyboard(visit):
    page = visit(EXPLORERS[1])
    for control in page.locator(".explorer").first.locator("input, select").all():
        control.scroll_into_view_if_needed()
        before = control.locator("..").screenshot()
        control.press("Shift")
        assert control.locator("..").screenshot() != before
        expect(control).to_have_css("outline-style", "solid")
        control.blur()


@pytest.mark.parametrize("path", EXPLORERS)
def test_a_spanish_caption_has_a_decimal_comma(visit, path):
    figure = visit(f"es/{path}").locator(".explorer").first
    figure.locator("input").first.press("End")
    expect(figure.locator("figcaption")).to_contain_text(re.compile(r"\d,\d"))
    expect(figure.locator("figcaption")).not_to_contain_text(re.compile(r"\d\.\d"))


@pytest.mark.parametrize("path", EXPLORERS)
def test_without_javascript_a_figure_is_a_still_picture(visit, path):
    figure = visit(path, java_script_enabled=False).locator(".explorer").first
    expect(figure.locator("img")).to_be_visible()
    expect(figure.locator("figcaption")).not_to_be_empty()
    expect(figure.locator("input")).to_have_count(0)
