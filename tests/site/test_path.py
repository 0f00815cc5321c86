"""The home page's path through lessons and exercises, and its figure."""

import pytest

from tests.site.tiny import SECOND

LINES = "02-second | 90 | Go *on*.\n01-first | 40 | Begin."


def write_home(tiny, lines=LINES, more=""):
    for language in ("en", "es"):
        text = f"# Home\n\nAllow <!-- hours --> h.\n\n<!-- path\n{lines}\n-->\n\n{more}\n"
        tiny.write(f"docs/{language}/index.md", text)
    tiny.command("mark", "docs/es")


def test_lines_set_the_order_and_a_page_without_one_comes_last(tiny):
    write_home(tiny)
    tiny.write_lesson("00-new", SECOND.replace("Second", "New"))
    tiny.build()
    stops = [" ".join(item.text.split()) for item in tiny.page("es").select(".path li")]
    assert stops == ["Segunda 90 min Go on.", "Primera 40 min Begin.", "New"]
    assert "Allow 2 h." in tiny.text("es")
    assert tiny.page("lessons/02-second").select_one("[rel=next]")["href"] == "../01-first/"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("03-third | 5 | Gone.", "'03-third' is on the path twice, or is no lesson"),
        ("01-first | 5 | Again.", "'01-first' is on the path twice"),
        ("01-first | an hour | Begin.", "should read: name | minutes"),
    ],
)
def test_a_wrong_line_stops_the_build(tiny, line, cause):
    write_home(tiny, f"{LINES}\n{line}")
    complaint = tiny.complaint()
    assert "docs/en/index.md: " in complaint and cause in complaint


def test_a_translation_may_not_take_another_path(tiny):
    write_home(tiny)
    tiny.edit("docs/es/index.md", "90", "9")
    assert "docs/es/index.md: has other names, minutes or order" in tiny.complaint()


def test_the_cover_is_the_figure_with_that_tag(tiny):
    write_home(tiny, more="<!-- cover -->")
    assert "no cell has that tag" in tiny.complaint()
    for language in ("en", "es"):
        tiny.edit(f"lessons/{language}/01-first.py", "# %% alt=", '# %% tags=["cover"] alt=')
    assert tiny.build() == []
    assert tiny.page("es").article.img["alt"] == "Una recta que sube"
    assert "plt" not in tiny.text("es") and "plt" in tiny.text("es/lessons/01-first")
