"""Reading quality, on every page of every language."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from rnnlab.plots import COLOURS
from tests.site.real import EVERY_PAGE

SMALLEST_TEXT_PX = 8.5
UNFOLD = """async () => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    for (const image of document.images) image.loading = "eager";
    await Promise.all([...document.images].map((image) => image.decode()));
}"""
# Colours fade between the themes, and axe would measure them on the way.
NO_FADING = "* { transition: none !important }"


def serious_findings(page, **options):
    results = Axe().run(page, options={"resultTypes": ["violations"], **options}).response
    return [
        (violation["id"], node["html"][:200])
        for violation in results["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def check_both_themes(page):
    page.add_style_tag(content=NO_FADING)
    page.evaluate(UNFOLD)
    assert serious_findings(page) == []
    page.locator("[data-md-component=palette] label:visible").click()
    page.wait_for_selector("body[data-md-color-scheme=slate]")
    # Only the colours differ.
    assert serious_findings(page, runOnly=["color-contrast", "link-in-text-block"]) == []


@pytest.mark.parametrize("path", EVERY_PAGE)
def test_a_page_reads_well_on_a_phone(visit, site, path):
    assert (site.folder / path / "index.html").stat().st_size <= 100_000
    page = visit(path)
    assert page.locator("article h1").count() == 1
    check_both_themes(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for table in page.locator(".md-typeset__scrollwrap:not(.output *)").all():
        assert table.evaluate("(box) => box.scrollWidth <= box.clientWidth"), table.inner_text()
    for image in page.locator(".cell picture img").all():
        svg = (site.folder / path / image.get_attribute("src")).read_text("utf-8")
        zoom = image.bounding_box()["width"] / float(re.search(r'viewBox="0 0 (\S+)', svg)[1])
        # Matplotlib draws each text at 100 points, and scales it to its size.
        sizes = [100 * float(size) for size in re.findall(r"scale\((0\.\d+) -\1\)", svg)]
        assert min(sizes) * zoom >= SMALLEST_TEXT_PX, image.get_attribute("alt")


@pytest.mark.parametrize("path", ["", "es/lessons/03-memory/"])
def test_the_wide_layout_is_accessible_too(visit, path):
    check_both_themes(visit(path, viewport={"width": 1400, "height": 900}))


def test_every_link_within_the_site_leads_somewhere(site):
    for path in EVERY_PAGE:
        html = (site.folder / path / "index.html").read_text("utf-8")
        for link in set(re.findall(r'<a [^>]*href="([^"#:]+)[#"]', html)):
            assert (site.folder / path / link).resolve().is_relative_to(site.folder), (path, link)
            assert (site.folder / path / link).exists(), (path, link)


def test_figures_take_their_colours_from_the_colour_blind_safe_palette(site):
    figures = list(site.folder.rglob("figure-*[0-9].svg"))
    assert figures
    for figure in figures:
        used = set(re.findall(r"(?:fill|stroke): (#\w{6})", figure.read_text("utf-8")))
        greys = {colour for colour in used if colour[1:] == colour[1:3] * 3}
        assert used - greys <= set(COLOURS.values()), figure
