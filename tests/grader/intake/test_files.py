"""Files, folders and zips, as learners hand them in."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from grader.course import exercises
from grader.intake import CONFLICT, open_entries, read_submission
from grader.report.html import page
from grader.results import Report
from tests.grader.intake.building import (
    ANSWER,
    STUB,
    as_bytes,
    code,
    notebook,
    program,
    read,
    read_cells,
    refusal,
    result,
    zipped,
)

ROOT = Path(__file__).parents[3]
OTHER = "def coverage(): return 1"
MARKS = f"<<<<<<< HEAD\n{ANSWER}=======\n{OTHER}\n>>>>>>> theirs\n"


def write(folder, files):
    for name, data in as_bytes(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.py", b"\xef\xbb\xbf" + ANSWER.replace("\n", "\r\n").encode()),
        ("a.py", ANSWER.replace("\n", "\r")),
        ("a.py", f"# coding: cp1252\n# año\n{ANSWER}".encode("cp1252")),
        ("a.ipynb", notebook(ANSWER).decode().encode("utf-16")),
        ("a.ipynb", notebook({"cell_type": "code", "source": ANSWER.replace("\n", "\r\n")})),
        ("a.py", notebook(ANSWER)),
        ("a.ipynb", ANSWER),
        ("answers", ANSWER),
        ("tarea.v2", notebook(ANSWER)),
        ("homework.bin", zipped({"work/a.py": ANSWER})),
        ("a.zip", zipped({"..\\..\\a.py": ANSWER, "/b.py": ANSWER})),
    ],
)
def test_the_content_decides_what_a_file_is(tmp_path, name, data):
    assert result(read_submission([write(tmp_path, {name: data}) / name])) == 7
    assert result(read_submission([tmp_path])) == 7


UNUSABLE = [
    ("a.pdf", b"%PDF-1.7", "pdf"),
    ("a.ipynb", b"%PDF-1.7", "pdf"),
    ("a.html", "<html>", "html"),
    ("a.ipynb", "\n<!DOCTYPE html>\n<html>", "html"),
    ("a.docx", zipped({"word/document.xml": ""}), "not_code"),
    ("a.png", b"\x89PNG\r\n", "not_code"),
    ("a.py", "", "empty"),
    ("a.ipynb", b"\xef\xbb\xbf\r\n", "empty"),
    ("a.ipynb", notebook(ANSWER)[:-20], "cut_off"),
    ("a.ipynb", notebook(ANSWER).replace(b' "cells"', b'<<<<<<< HEAD\n "cells"'), "merge"),
    ("a.ipynb", b"<<<<<<< HEAD\n" + notebook(ANSWER), "merge"),
    ("a.ipynb", notebook(MARKS), "merge"),
    ("a.py", MARKS, "merge"),
    ("a.py", f"{ANSWER}x = 'año'".encode("cp1252"), "encoding"),
    ("a.py", ANSWER.encode("utf-16"), "encoding"),
    ("a.py", f"# coding: hex\n{ANSWER}", "encoding"),
    ("a.ipynb", notebook("# año").decode().encode("cp1252"), "encoding"),
    *(("a.ipynb", text, "no_notebook") for text in ("{}", "[]", "null", '[{"cells": []}]')),
    ("a.ipynb", notebook(ANSWER)[60:], "no_notebook"),
    ("a.ipynb", '{"worksheets": []}', "not_notebook"),
    ("a.ipynb", notebook({"cell_type": "code", "source": [1]}), "not_notebook"),
    ("a.zip", zipped({"a.py": ANSWER})[:-30], "damaged_zip"),
    ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"a.py": ANSWER})})}), "nested_zip"),
]


@pytest.mark.parametrize(("name", "data", "key"), UNUSABLE, ids=[key for *_, key in UNUSABLE])
def test_an_unusable_file_is_refused_alone_and_noted_beside_an_answer(tmp_path, name, data, key):
    path = write(tmp_path, {name: data, "good.py": ANSWER}) / name
    message = refusal(read_submission, [path])
    assert message.key == f"intake.{key}"
    assert message.values["file"] == ("b.zip/c.zip" if key == "nested_zip" else name)
    both = read_submission([path, tmp_path / "good.py"])
    assert result(both) == 7
    assert [note.values["reason"].key for note in both.notes] == [message.key]


COMPLETE = ROOT / "tests/calibration/right/plain.py"


@pytest.mark.parametrize(
    ("name", "data", "beside_some", "beside_all"),
    [
        ("memory.ipynb", notebook(ANSWER)[:-20], True, True),
        ("memory.ipynb", "[]", True, True),
        ("memory.py", "", True, False),
        ("memory.pdf", b"%PDF", True, False),
        ("memory.html", "<html>", True, False),
        ("work.tar.gz", b"\x1f\x8b", True, False),
        ("good.pdf", b"%PDF", False, False),
        ("good.ipynb - Colab.pdf", b"%PDF", False, False),
        ("figures/loss.pdf", b"%PDF", False, False),
        ("report.html", page(Report([]), "en"), False, False),
        ("data.csv.gz", b"\x1f\x8b", False, False),
        ("data.json", "[", False, False),
        ("plot.png", b"\x89PNG", False, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_only_a_file_that_may_hold_work_raises_a_doubt(name, data, beside_some, beside_all):
    saving = "\nplt.savefig('figures/loss.pdf')"
    for answers, doubted in ((ANSWER, beside_some), (COMPLETE.read_text(), beside_all)):
        doubts = read({"good.py": answers + saving, name: data}).doubts
        assert [doubt.values["file"] for doubt in doubts] == [name] * doubted


def test_a_zip_may_hold_a_zip(tmp_path):
    write(tmp_path, {"a.zip": zipped({"inner.zip": zipped({"a.py": ANSWER})})})
    assert result(read_submission([tmp_path / "a.zip"])) == 7


def test_nothing_to_read(tmp_path):
    assert refusal(read_submission, [tmp_path / "no.py"]).key == "intake.missing"
    assert refusal(read_submission, [tmp_path]).key == "intake.no_code"
    files = {"data.csv": "1,2", "notes.txt": "My coverage was fine.", "LICENSE": "MIT"}
    assert refusal(read, files).key == "intake.no_code"


@pytest.mark.parametrize(
    "beside",
    [
        {"starter.ipynb": notebook(STUB, "QUANTILES_CONCLUSION = None")},
        {"copy.ipynb": notebook("print(1)", 'def coverage():\n  "Otra."\n  return (7)  # same')},
        {"conftest.py": OTHER, "pytest.ini": "[pytest]", "__MACOSX/._a.py": b"\0\5"},
        {".ipynb_checkpoints/a-checkpoint.py": OTHER, "env/lib/site-packages/b.py": OTHER},
        {"data.json": "{", "requirements.txt": "coverage", "model.pt": b"\x80", "empty.txt": ""},
        {"test_a.py": "from a import coverage\nassert coverage() == 7"},
        {"plots.ipynb": notebook("from a import *"), "more.py": "from a import coverage"},
    ],
)
def test_no_conflict(beside):
    submission = read({"a.py": ANSWER} | beside)
    assert result(submission) == 7
    assert not [note for note in submission.notes if "skipped" in note.key]


def test_two_different_answers_name_both_files():
    message = refusal(read, {"a.py": ANSWER, "b.ipynb": notebook(OTHER)})
    assert message.text("en").startswith("a.py and b.ipynb hold different answers to quantiles")
    same_function = "def coverage(): return K\nK = "
    assert refusal(read, {"a.py": same_function + "1", "b.py": same_function + "2"}).key == CONFLICT


def test_a_conflict_spares_the_other_exercises():
    submission = read({"a.py": ANSWER, "b.py": OTHER + "\nGRU_CONCLUSION = 'a'"})
    assert program(submission).problem.key == CONFLICT
    assert submission.doubts == (program(submission).problem,)
    assert submission.answers["gru"].programs["GRU_CONCLUSION"].problem is None


def test_files_of_one_name_in_two_folders_stay_two(tmp_path):
    write(tmp_path, {"old/a.py": OTHER, "new/a.py": ANSWER})
    assert refusal(read_submission, [tmp_path / "old/a.py", tmp_path / "new/a.py"]).key == CONFLICT


HELPER = """
    import seaborn
    SETTINGS = {"k": 7}
    def seven(): return SETTINGS["k"]
    def set_k(k): SETTINGS["k"] = k
    def experiment(): seaborn.show(seven())
    experiment()
    if __name__ == "__main__":
        set_k(0)
"""
USES_HELPER = "from helper import seven\ndef coverage(): return seven()"
WITH_HELPERS = [
    {"a.py": USES_HELPER},
    {"a.py": "from helper import seven as coverage, experiment\nexperiment()"},
    {"a.py": "from helper import *\nexperiment()\ncoverage = seven"},
    {"a.py": "%run lib/my-work.py", "lib/my-work.py": ANSWER},
    {"a.py": "%run helper.py\ncoverage = seven"},
    {"a.py": "import helper as h\nh.experiment()\ndef coverage(): return h.seven()"},
    {"a.py": "def coverage():\n    import helper\n    return helper.seven()"},
    {"a.py": "import helper\nhelper.set_k(6)\ndef coverage(): return helper.seven() + 1"},
    {"a.py": "import helper\nhelper.SETTINGS = {'k': 6}\ncoverage = lambda: helper.seven() + 1"},
    {"a.py": "from b import coverage", "b.py": USES_HELPER},
    {"a.py": "from b import K\ndef coverage(): return K", "b.py": "K = 7\n" + OTHER},
    {
        "a.py": "import b\ncoverage = lambda: b.K",
        "b.py": "import c\nK = c.K",
        "c.py": "import b\nK=7",
    },
    {
        "a.py": "from lib.inner import coverage",
        "lib/__init__.py": "",
        "lib/inner.py": "from . import sizes\nfrom .sizes import K\ncoverage = lambda: sizes.J + K",
        "lib/sizes.py": "J = 3\nK = 4",
    },
    {"a.py": "import lib.b\ncoverage = lambda: lib.b.K", "lib/b.py": "K = 7"},
    {"a.py": "import numpy\ncoverage = lambda: numpy.abs(7)", "numpy.py": "abs = None"},
]


@pytest.mark.parametrize("files", WITH_HELPERS)
def test_helpers_import_without_their_experiments(tmp_path, files):
    write(tmp_path, {"helper.py": HELPER} | files)
    for path in (tmp_path, tmp_path / "a.py"):
        submission = read_submission([path])
        assert result(submission) == 7
        assert "seaborn" not in code(submission)


def test_a_helper_keeps_its_line_numbers_and_may_be_in_another_folder():
    submission = read({"a.py": USES_HELPER, "src/helper.py": HELPER})
    assert program(submission).helpers["helper"].splitlines()[3].startswith("def seven")


def test_one_exercise_split_between_a_helper_and_a_notebook():
    cells = ["from b import coverage, pinball_loss", "QUANTILES_CONCLUSION = 'a'"]
    submission = read({"a.ipynb": notebook(*cells), "b.py": ANSWER + "def pinball_loss(): pass"})
    assert list(submission.answers["quantiles"].programs) == ["coverage", "QUANTILES_CONCLUSION"]


@pytest.mark.parametrize("helper", ["\ndef seven(:\n    return 7", "ñ = 1".encode("cp1252"), MARKS])
def test_a_helper_that_cannot_be_read_stops_only_the_answers_that_need_it(helper):
    submission = read({"a.py": USES_HELPER + "\ndef pinball_loss(): return 1", "helper.py": helper})
    assert "helper.py" in program(submission).problem.text("en")
    assert program(submission, "pinball_loss").problem is None


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and pipes")
def test_links_and_pipes_are_not_followed(tmp_path):
    write(tmp_path, {"outside/helper.py": HELPER, "outside/b.py": OTHER, "in/a.py": USES_HELPER})
    (tmp_path / "in/helper.py").symlink_to(tmp_path / "outside/helper.py")
    (tmp_path / "in/more").symlink_to(tmp_path / "outside")
    os.mkfifo(tmp_path / "in/pipe.py")
    for path in (tmp_path / "in", tmp_path / "in/a.py"):
        assert program(read_submission([path])).helpers == {}
    assert refusal(read_submission, [tmp_path / "in/pipe.py"]).key == "intake.not_code"


def test_a_listing_has_safe_names_and_folders_on_request():
    archive = zipped({"../e\u0301/a.py": "1", "empty/": "", "__MACOSX/x": ""})
    with open_entries(archive, folders=True) as entries:
        assert [(e.name, e.read()) for e in entries] == [("empty/", b""), ("é/a.py", b"1")]


def test_a_zip_from_a_spanish_windows_and_a_link_in_a_zip():
    link = zipfile.ZipInfo("link.py")
    link.external_attr = 0o120777 << 16
    archive = zipped({"#lvaro.py": "1", link: "/etc/hosts"})
    archive = archive.replace(b"#lvaro", "Álvaro".encode("cp850"))
    with open_entries(archive, folders=True) as entries:
        assert [(e.name, e.read()) for e in entries] == [("link.py/", b""), ("Álvaro.py", b"1")]


def test_language():
    spanish = {"rnnlab": {"language": "es"}}
    assert read({"a.ipynb": notebook(ANSWER, metadata=spanish)}).language == "es"
    assert read_cells(ANSWER, 'check("gru", lang="es")').language == "es"
    assert read_cells(ANSWER, 'check("gru", lang="xx")').language is None


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_course_grades_as_it_stands(language):
    assert read_submission([ROOT / "lessons" / language]).answers == {}
    solved = read_submission([ROOT / "solutions" / language, ROOT / "lessons" / language])
    for exercise in exercises().values():
        assert tuple(solved.answers[exercise.id].programs) == exercise.names
        for found in solved.answers[exercise.id].programs.values():
            assert found.problem is None
            for statement in found.statements:
                first = statement.source.split()[0]
                assert first in ("import", "from", "def", "class") or first.isupper()


def test_reading_imports_nothing_heavy():
    script = (
        "import sys, pathlib, grader.intake\n"
        "assert grader.intake.read_submission([pathlib.Path(sys.argv[1])]).answers\n"
        "assert not {'torch', 'IPython', 'nbformat', 'libcst'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, ROOT / "solutions/en"], check=True)
