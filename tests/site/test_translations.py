"""Keeping the languages in step."""

import ast
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.course import Course
from sitegen.translation.sync import merge_code
from tests.site.tiny import FIRST, ROOT, Tiny, in_spanish

ENGLISH, SPANISH = "lessons/en/01-first.py", "lessons/es/01-first.py"


@pytest.mark.parametrize("name", [SPANISH, "docs/es/index.md"])
def test_a_missing_translation_fails_and_sync_starts_it(tiny, name):
    (tiny.root / name).unlink()
    assert f"{name}: is missing" in tiny.complaint()
    tiny.command("sync")
    assert tiny.read(name) == tiny.read(name.replace("/es/", "/en/"))
    assert f"{name}: has never been marked" in tiny.complaint()


def test_a_translation_without_an_original_fails(tiny):
    (tiny.root / "lessons/en/02-second.py").unlink()
    assert "lessons/es/02-second.py: has no original" in tiny.complaint()


@pytest.mark.parametrize("edit", [("1.234", "1.3"), (' tags=["hide"]', ""), ("label,", "1,")])
def test_code_that_differs_fails(tiny, edit):
    tiny.edit(SPANISH, *edit)
    assert f"{SPANISH}: differs from {ENGLISH}" in tiny.complaint()


@pytest.mark.parametrize(
    ("name", "old"), [(ENGLISH, "LSTM scores"), (ENGLISH, "rising"), ("docs/en/index.md", "Home")]
)
def test_edited_english_is_stale_until_it_is_marked(tiny, name, old):
    tiny.edit(name, old, "novelty")
    translation = name.replace("/en/", "/es/")
    complaint = tiny.complaint()
    assert f"{translation}: is stale" in complaint and "novelty" in complaint
    tiny.command("mark", translation)
    assert tiny.build() == []


def test_wrapping_line_endings_and_a_byte_order_mark_change_nothing(tiny):
    text = tiny.read(ENGLISH).replace("next. Here", "next.\n# Here").replace("\n", "\r\n")
    (tiny.root / ENGLISH).write_bytes(text.encode("utf-8-sig"))
    assert tiny.build() == []


EDITS = {
    "nothing": ("# First", "# First"),
    "a number": ("1.234", "1.5"),
    "a line among translated strings": ('plt.xlabel("hour")', 'plt.grid()\nplt.xlabel("hour")'),
    "a string that is code": ('append("lstm")', 'append("gru")'),
    "a new string before a translated one": ("plt.plot([1, 2])", 'plt.plot([1, 2], c="red")'),
    "a new cell": ("# %%\nlabel", "# %%\nprint(1)\n\n# %%\nlabel"),
    "new prose": ("# %% [markdown]\n# The", "# %% [markdown]\n# New.\n\n# %% [markdown]\n# The"),
    "a cell fewer": ('# %%\ntrainings.append("lstm")\n\n', ""),
    "a tag": ("# %%\nlabel", '# %% tags=["hide-input"]\nlabel'),
}


@pytest.mark.parametrize("edit", EDITS)
def test_sync_carries_an_edit_over_and_keeps_every_translated_word(tiny, edit):
    tiny.edit(ENGLISH, *EDITS[edit])
    tiny.command("sync", ENGLISH)
    assert tiny.read(SPANISH) == in_spanish(FIRST.replace(*EDITS[edit]))


def test_sync_changes_nothing_in_the_course_as_it_stands(tmp_path):
    for folder in ("docs", "lessons", "solutions"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    copy = Tiny(tmp_path)
    before = {str(source): source.read() for source in Course(tmp_path).sources("es")}
    copy.command("sync")
    assert [name for name, text in before.items() if copy.read(name) != text] == []


def test_sync_prints_the_translated_prose_that_it_removes(tiny, capsys):
    tiny.write(ENGLISH, FIRST[: FIRST.rindex("\n# %% [markdown]")])
    tiny.command("sync")
    assert "La LSTM obtiene" in capsys.readouterr().out


def test_sync_does_not_keep_a_translated_f_string_whose_fields_changed():
    assert merge_code('print(f"mean {b}")', 'print(f"media {a}")', set()) == 'print(f"mean {b}")'
    assert merge_code('g(f"{a} of {b}")', 'f(f"{b}: {a}")', set()) == 'g(f"{b}: {a}")'


def test_sync_keeps_the_layout_of_a_translation_whose_code_is_the_same():
    translated = 'show(\n    "una frase más larga",  # nota\n)'
    assert merge_code('show("short")', translated, set()) == translated


LINES = st.lists(
    st.sampled_from(
        [
            "x = 1",
            "# a WORD\n# and a WORD",
            'show("WORD", x)  # WORD',
            'show(f"WORD {x:.2f} {y}")',
            'show(\n    "WORD "\n    "WORD"\n)',
            'def f():\n    """WORD."""\n    return {"WORD": b"raw"}',
        ]
    ),
    max_size=6,
).map("\n".join)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(LINES, LINES)
def test_merged_code_is_the_original_s_whatever_the_translation_held(new, old):
    def without_words(code):
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and "WORD" in str(node.value).replace("VOZ", "WORD"):
                node.value = ""
        return ast.dump(tree)

    translated = old.replace("WORD", "VOZ")
    assert without_words(merge_code(new, translated, set())) == without_words(new)
    assert merge_code(old, translated, set()) == translated


def test_a_third_language_takes_a_catalogue_and_content(tiny):
    tiny.write("docs/fr/site.toml", tiny.read("docs/en/site.toml").replace("English", "Français"))
    tiny.command("sync")
    tiny.edit("lessons/fr/01-first.py", '"Trainings"', '"Entraînements"')
    tiny.command("mark", "docs/fr", "lessons/fr")
    tiny.build()
    assert "Entraînements 1" in tiny.text("fr/lessons/01-first")
    assert tiny.page("fr").html["lang"] == "fr"
    assert [a.text for a in tiny.page("es").select(".language-switch")] == ["English", "Français"]
