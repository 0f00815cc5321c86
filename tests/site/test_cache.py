"""Never stale, never half-built."""

import shutil
import subprocess
import sys
import time

import psutil
import pytest

import rnnlab
from tests.site.tiny import ROOT, SECOND, Tiny


def test_prose_and_comments_are_updated_without_executing(tiny):
    for language in ("en", "es"):
        tiny.edit(f"lessons/{language}/01-first.py", "of the runs", "of {{scores[rnn][0]}} runs")
        tiny.edit(f"lessons/{language}/01-first.py", "trainings = []", "trainings = []  # log")
    tiny.command("mark", "lessons/es")
    assert tiny.build() == []
    assert "of 2,5 runs" in tiny.text("es/lessons/01-first")
    assert "# log" in tiny.text("es/lessons/01-first")


def test_a_code_edit_executes_that_lesson_alone(tiny):
    tiny.edit("lessons/en/02-second.py", "6 * 7", "6 * 9")
    tiny.command("sync")
    assert tiny.build() == ["02-second"]
    assert "54" in tiny.text("es/lessons/02-second")


def test_an_edit_to_a_translated_string_is_executed(tiny):
    tiny.edit("lessons/es/01-first.py", "Entrenamientos", "Ajustes")
    assert tiny.build() == ["01-first"]
    assert "Ajustes 1" in tiny.text("es/lessons/01-first")


def test_a_change_to_rnnlab_executes_the_lessons_that_loaded_it(tiny, monkeypatch):
    monkeypatch.syspath_prepend(tiny.root / "lessons")
    monkeypatch.setattr(rnnlab, "__file__", str(tiny.root / "lessons/rnnlab/__init__.py"))
    tiny.write("lessons/rnnlab/outer.py", "from rnnlab.inner import VALUE")
    tiny.write("lessons/rnnlab/inner.py", "VALUE = 'before'")
    tiny.write_lesson("02-second", SECOND + "\n# %%\nfrom rnnlab.outer import VALUE\nVALUE\n")
    tiny.build()
    tiny.write("lessons/rnnlab/inner.py", "VALUE = 'afterwards'")
    assert tiny.build() == ["02-second"]
    assert "afterwards" in tiny.text("lessons/02-second")
    tiny.write("lessons/rnnlab/unused.py", "VALUE = 1")
    assert tiny.build() == []


def test_a_change_to_rnnlab_s_data_executes_the_lessons_that_read_its_folder(tiny, monkeypatch):
    monkeypatch.syspath_prepend(tiny.root / "lessons")
    monkeypatch.setattr(rnnlab, "__file__", str(tiny.root / "lessons/rnnlab/__init__.py"))
    tiny.write("lessons/rnnlab/words/a.txt", "one")
    read = """
# %%
from importlib.resources import files
print(*sorted(file.read_text() for file in (files("rnnlab") / "words").iterdir()))
"""
    tiny.write_lesson("02-second", SECOND + read)
    assert tiny.build() == ["02-second"]
    for name, text, shown in [("a", "ten", "ten"), ("b", "two", "ten two")]:
        tiny.write(f"lessons/rnnlab/words/{name}.txt", text)
        assert tiny.build() == ["02-second"]
        assert shown in tiny.text("lessons/02-second")
    tiny.write("lessons/rnnlab/other/a.txt", "unread")
    assert tiny.build() == []


def test_a_new_version_of_a_library_executes_the_lessons_that_loaded_it(tiny, monkeypatch):
    monkeypatch.syspath_prepend(tiny.root / "libraries")
    tiny.write("libraries/gadget.py", "")
    tiny.write("libraries/gadget.dist-info/top_level.txt", "gadget\n")
    tiny.write("libraries/gadget.dist-info/METADATA", "Name: gadget\nVersion: 1.0\n")
    tiny.write_lesson("02-second", SECOND + "\n# %%\nimport gadget\n")
    tiny.build("02-second")
    tiny.edit("libraries/gadget.dist-info/METADATA", "1.0", "1.1")
    assert tiny.build() == ["02-second"]


def test_a_cached_build_equals_a_cold_one(tiny):
    assert tiny.build() == []
    cached = tiny.snapshot()
    shutil.rmtree(tiny.root / ".cache")
    assert tiny.build() == ["01-first", "02-second"]
    assert tiny.snapshot() == cached


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-9], lambda b: b[:40] + bytes([b[40] ^ 1]) + b[41:]],
    ids=["empty", "cut short", "one bit flipped"],
)
def test_a_damaged_entry_is_rebuilt(tiny, damage):
    before = tiny.snapshot()
    for entry in tiny.root.glob(".cache/site/*/*.gz"):
        if entry.parent.name in ("runs", "cells"):
            entry.write_bytes(damage(entry.read_bytes()))
    assert tiny.build() == ["01-first", "02-second"]
    assert tiny.snapshot() == before


def test_a_killed_build_leaves_the_site_and_no_process_and_resumes(tiny):
    waiting, go = tiny.root / "waiting", tiny.root / "go"
    wait = f"""
# %%
import pathlib, time
pathlib.Path({str(waiting)!r}).touch()
while not pathlib.Path({str(go)!r}).exists():
    time.sleep(0.05)
"""
    tiny.write_lesson("02-second", SECOND + wait)
    tiny.write_lesson("03-third", SECOND.replace("7", "8"))
    before = tiny.snapshot()
    command = [sys.executable, "-m", "sitegen", "build"]
    with subprocess.Popen(command, cwd=tiny.root, stderr=subprocess.PIPE, text=True) as build:
        try:
            assert any("Finished lessons/en/03-third.py" in line for line in build.stderr)
            while not waiting.exists() and build.poll() is None:
                time.sleep(0.05)
            children = psutil.Process(build.pid).children(recursive=True)
        finally:
            build.kill()
    deadline = time.monotonic() + 30
    while any(map(is_alive, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert children and not any(map(is_alive, children))
    assert tiny.snapshot() == before
    go.touch()
    assert tiny.build() == ["02-second"]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_notebook_starts_in_an_empty_folder_and_hears_nothing_of_the_cache(tiny):
    look = f"""
# %%
import os
assert not os.listdir()
assert not any({str(tiny.root)!r} in place for place in [os.getcwd(), *os.environ.values()])
assert "scores" not in globals()
"""
    tiny.write_lesson("02-second", SECOND + look)
    assert tiny.build("02-second") == ["02-second"]


def test_notebooks_also_run_where_there_is_no_fork(tiny, monkeypatch):
    monkeypatch.setattr("sitegen.execution.kernel.process.CAN_FORK", False)
    tiny.write_lesson("02-second", SECOND.replace("7", "8"))
    assert tiny.build("02-second") == ["02-second"]
    assert "48" in tiny.text("es/lessons/02-second")


def test_an_exercise_s_page_follows_its_notebook_and_the_grader_s_words(tmp_path):
    for name in ("grader", "solutions"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    copy = Tiny(tmp_path)
    copy.write("pyproject.toml", "")
    script = (
        "import pathlib; from sitegen.course import Source; from sitegen.pages import exercises; "
        "print(ascii(exercises.statement(Source(pathlib.Path(), 'solutions', 'en', 'gru.py'))))"
    )

    def statement():
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)

    assert "Retitled" not in statement()
    copy.edit("solutions/en/gru.py", "# # ", "# # Retitled ")
    assert "Retitled" in statement()
    copy.edit("grader/exercises/gru/en.toml", "Your model", "Reworded. Your model")
    assert "Reworded." in statement()
