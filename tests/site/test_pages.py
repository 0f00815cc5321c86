"""What a build makes of a notebook, and which faults stop it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.course import Fault
from sitegen.pages.fields import fill, localised
from tests.site.tiny import SECOND

SPANISH_MARKS = {"decimal_mark": ",", "thousands_mark": " ", "percent_sign": " %"}


def test_numbers_come_from_the_run_in_each_language_s_notation(built):
    assert "The LSTM scores 1.23 in 80% of" in built.text("lessons/01-first")
    assert "La LSTM obtiene 1,23 in 80\N{NO-BREAK SPACE}% of" in built.text("es/lessons/01-first")


def test_shared_cells_run_once_and_translated_cells_once_for_each_language(built):
    assert built.page("lessons/01-first").select_one(".output").text.strip() == "Trainings 1"
    assert (
        built.page("es/lessons/01-first").select_one(".output").text.strip() == "Entrenamientos 1"
    )


def test_a_page_shows_code_values_and_maths_but_no_hidden_cell(built):
    assert built.page("lessons/02-second").select_one(".output").text.strip() == "42"
    assert "# por modelo" in built.text("es/lessons/01-first")
    assert "assert" not in built.text("lessons/01-first")
    formulas = built.page("lessons/01-first").select("math")
    assert [formula.get("display") for formula in formulas] == [None, "block"]


def test_a_figure_has_translated_alt_text_labels_and_a_dark_version(built):
    picture = built.page("es/lessons/01-first").picture
    assert picture.img["alt"] == "Una recta que sube"
    light = built.read(f"site/es/lessons/01-first/{picture.img['src']}")
    dark = built.read(f"site/es/lessons/01-first/{picture.source['srcset']}")
    assert "hora" in light
    for colour in ("#ffffff", "#000000"):
        assert colour in light and colour not in dark


def test_a_new_lesson_joins_the_menu_and_the_home_page_and_its_output_stays_text(tiny):
    hidden = '\n# %% tags=["hide-input"]\nprint("<script>" + "$x$")\n'
    tiny.write_lesson("03-third", SECOND.replace("Second", "Third") + hidden)
    tiny.build()
    assert "Third" in tiny.page("es").select_one(".md-nav--primary").text
    assert tiny.page("es").article.select_one('a[href="lessons/03-third/"]')
    assert "<script>$x$" in tiny.text("lessons/03-third")
    assert "print" not in tiny.text("lessons/03-third")


def test_outputs_keep_their_order_and_a_semicolon_silences_the_last(tiny):
    cell = """
# %%
from IPython.display import HTML, display
print("a")
display(HTML("<b>b</b>"))
print("c")
"d";
"""
    tiny.write_lesson("02-second", SECOND + cell)
    tiny.build("02-second")
    outputs = tiny.page("lessons/02-second").select(".output")
    assert [output.text.strip() for output in outputs] == ["42", "a", "b", "c"]
    assert outputs[2].b


def test_a_number_is_quoted_as_it_stood_at_that_point(tiny):
    cells = [f"# %%\nx = {x}\n\n# %% [markdown]\n# Now {{{{x}}}}.\n" for x in (1, 2)]
    tiny.write_lesson("02-second", "\n".join([SECOND, *cells]))
    tiny.build("02-second")
    assert tiny.text("lessons/02-second").split("x = 2")[0].split()[-2:] == ["Now", "1."]
    assert "Now 2." in tiny.text("lessons/02-second")


def test_a_name_reused_after_a_translated_cell_is_shared_again(tiny):
    cells = """
# %%
runs = []

# %%
for name in ["hour"]:
    print(name)

# %%
runs += [name for name in "a"]
for name in "b":
    runs.append(name)

# %%
print(*runs, name)
"""
    tiny.write_lesson("02-second", SECOND + cells)
    tiny.build("02-second")
    assert tiny.page("es/lessons/02-second").select(".output")[-1].text.strip() == "a b b"


FAULTS = {
    "failing cell": ("# %%\n1 / 0", "ZeroDivisionError"),
    "false claim": ('# %% tags=["hide"]\nassert 1 > 2', "AssertionError"),
    "exit": ("# %%\nraise SystemExit(0)", "SystemExit"),
    "crash": ("# %%\nimport os\nos._exit(0)", "process died"),
    "bad syntax": ("# %%\nx = (", "never closed"),
    "leaning on a hidden cell": ('# %% tags=["hide"]\nx = 1\n\n# %%\nx', "NameError"),
    "grader": ("# %%\nfrom grader import check", "imports the grader"),
    "no alt text": ("# %%\nimport matplotlib.pyplot as plt\nplt.plot([1]);", "no alt text"),
    "image without alt text": ("# %% [markdown]\n# ![](https://example.org/a.png)", "no alt text"),
    "bad formula": ("# %% [markdown]\n# $\\alpah$", "bad formula"),
    "unclosed formula": ("# %% [markdown]\n# Take $\\alpha here.", "not read as a formula"),
    "unknown number": ("# %% [markdown]\n# {{rmse:.2f}}", "not a finite number"),
    "NaN": ('# %%\nx = float("nan")\n\n# %% [markdown]\n# {{x}}', "not a finite number"),
    "expression": ("# %% [markdown]\n# {{a - b}}", "is not a field"),
    "broken link": ("# %% [markdown]\n# [gone](gone.md)", "gone.md"),
    "broken anchor": ("# %% [markdown]\n# [gone](01-first.md#gone)", "#gone"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_names_its_file_and_leaves_the_last_site(tiny, caplog, fault):
    cell, cause = FAULTS[fault]
    before = tiny.snapshot()
    for language in ("en", "es"):
        tiny.edit(f"lessons/{language}/02-second.py", "6 * 7\n", f"6 * 7\n\n{cell}\n")
    with pytest.raises(Fault) as error:
        tiny.command("mark", "lessons/es")
        tiny.build()
    said = caplog.text + str(error.value)
    assert "lessons/en/02-second.py: " in said and cause in said
    assert tiny.snapshot() == before
    assert [path.name for path in tiny.root.glob("site*")] == ["site"]


def test_a_broken_link_in_a_translation_alone_fails_the_build(tiny):
    tiny.edit("lessons/es/01-first.py", "02-second.md", "02-segunda.md")
    assert "lessons/es/01-first.py: contains a link '02-segunda.md'" in tiny.complaint()


def test_a_build_does_not_replace_a_folder_that_is_not_a_site(tiny):
    with pytest.raises(Fault, match="something other than a built site"):
        tiny.command("build", "--out", "lessons")
    assert (tiny.root / "lessons/en/01-first.py").exists()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(-1e7, 1e7), st.integers(0, 4))
def test_a_spanish_number_reads_back_as_the_same_value(value, digits):
    text = fill(f"{{{{a[b]:,.{digits}f}}}}", {"a": {"b": value}}, SPANISH_MARKS)
    assert "." not in text
    assert float(text.translate(str.maketrans(",\N{MINUS SIGN}", ".-", " "))) == round(
        value, digits
    )


@pytest.mark.parametrize(
    ("caption", "spanish"),
    [
        ("Cobertura 78.6%, anchura 0.52.", "Cobertura 78,6 %, anchura 0,52."),
        ("1,500 pueblos: 1.2e-03, 2.5", "1 500 pueblos: 1,2e-03, 2,5"),
        ("2014-11-03, 3.11.7, 0,125 o 2,5", "2014-11-03, 3.11.7, 0,125 o 2,5"),
    ],
)
def test_a_caption_s_numbers_take_the_language_s_marks(caption, spanish):
    assert localised(caption, SPANISH_MARKS) == spanish


@pytest.mark.parametrize("text", ["`{{x}}`", "$a^{{x}}$", "$$\n{{x}}\n$$", "```\n{{x}}\n```"])
def test_braces_in_code_and_maths_are_not_fields(text):
    assert fill(text, {"x": 1}, SPANISH_MARKS) == text
