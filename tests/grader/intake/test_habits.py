"""Names used twice, cells out of order, a newer Python, and names that another exercise has."""

import sys

import pytest

from grader.course import Course, Exercise, exercises
from grader.exercises import COURSE
from grader.intake import answers, read_files
from tests.grader.intake.building import (
    ANSWER,
    as_bytes,
    code,
    earlier_result,
    program,
    read,
    read_cells,
    result,
)

USES_K = "def coverage(): return K"


@pytest.mark.parametrize(
    ("cells", "name", "first", "later"),
    [
        (["K = 7", USES_K, "K = 2"], "K", 1, 3),
        ([USES_K, "K = 7", "print(K)", "for K in (1, 2): pass"], "K", 2, 4),
        (["K = 7", USES_K, "del K"], "K", 1, 3),
        (["c = {'k': 7}", "def coverage(): return c['k']", "c['k'] = 2"], "c", 1, 3),
        (["class N: k = 7", "def coverage(): return N.k", "class N: k = 2"], "N", 1, 3),
        (["def f(): return 7", "def coverage(): return f()", "def f(:"], "f", 1, 3),
        (["K = 1", "def coverage(): return 0", "K = 7", USES_K, "K = 2"], "K", 3, 5),
        (["def coverage(): return f()", "def f(): return K", "K = 7", "K = 2"], "K", 3, 4),
        (
            ["def pinball_loss(): return 0", "def coverage(): return pinball_loss() + K", "K = 3"]
            + ["def pinball_loss(): return 4", "K = 2"],
            *("K", 3, 5),
        ),
    ],
)
def test_an_answer_is_also_offered_as_it_stood_when_complete(cells, name, first, later):
    submission = read_cells(*cells)
    assert earlier_result(submission) == 7
    (note,) = submission.answers["quantiles"].earlier.notes
    assert note.text("en").startswith(
        f"Later code (a.ipynb, cell {later}, line 1) replaces or changes {name} "
        f"(a.ipynb, cell {first}, line 1)"
    )


@pytest.mark.parametrize(
    "cells",
    [
        [ANSWER, "def coverage(): return 1"],
        [USES_K, "K = 1"],
        ["K = 1", USES_K, "J = K\nJ = 2"],
        ["def pinball_loss(): 7", "coverage = lambda: pinball_loss()", "def pinball_loss(): -1"],
    ],
)
def test_there_is_no_earlier_form_without_a_later_change(cells):
    assert read_cells(*cells).answers["quantiles"].earlier is None


@pytest.mark.parametrize(
    "cells",
    [
        ["def coverage(k=K): return k", "K = 7"],
        ["def coverage(k=K): return k", "c = []", "c.append(7)", "K = c[0]", "K = 1"],
        ["@functools.cache\n" + ANSWER, "import functools"],
        ["class A(B): pass", "coverage = lambda: A.k", "class B: k = K", "K = J", "J = 7"],
        ["def f(): return J\nK = f()", USES_K, "J = 7"],
    ],
)
def test_a_definition_below_its_use_is_run_first_with_a_note(cells):
    submission = read_cells(*cells)
    assert result(submission) == 7
    note = submission.answers["quantiles"].notes[0].text("en")
    assert "is used (a.ipynb, cell 1, line" in note


@pytest.mark.parametrize(
    "cells",
    [
        [USES_K, "K = 7"],
        ["try:\n    K = J\nexcept NameError:\n    K = 7", USES_K, "J = 1"],
        ["from math import *\nK = floor(7.5)", USES_K, "floor = 1"],
        ["K = 7", "K = J", "J = K + 1", USES_K],
        ["print(J)", ANSWER, "J = 1"],
    ],
)
def test_what_already_works_is_not_moved(cells):
    submission = read_cells(*cells)
    assert (result(submission), submission.answers["quantiles"].notes) == (7, ())


# Each as Python 3.12 evaluates it.
@pytest.mark.parametrize(
    ("string", "value"),
    [
        ('f"loss {d["k"]:.2f}"', "loss 1.50"),
        ('f"{{{d["s"]!r:>{d["w"]}}}}"', "{  'a'}"),
        ('f"{d["s"] = } {d["k"]=:.0f}"', 'd["s"] = \'a\' d["k"]=2'),
        ('f"{"\\n".join("ab")}\\N{BULLET}"', "a\nb•"),
        ('rf"\\d{f"{d["s"]}"}"', "\\da"),
        ('("{}" f"{d["s"]}"  # why\n  f"{1}" "%").upper()', "{}A1%"),
        ('f"{d["s"] # why\n  }"', "a"),
        ('f"{d["w"], d["s"]}"', "(5, 'a')"),
    ],
)
def test_f_strings_of_a_newer_python_keep_their_value_and_their_lines(string, value):
    cells = [
        "d = {}\nd = dict(k=1.5, s='a', w=5); f'{d['k']}'",
        f"def coverage():\n return {string}",
    ]
    submission = read_cells(*cells)
    assert result(submission) == value
    assert program(submission).statements[-1].source.count("\n") == cells[1].count("\n")


@pytest.mark.parametrize(
    ("cell", "version"),
    [
        ("def coverage[T](x: T): return 7", (3, 12)),
        ("type K = int\n" + USES_K, (3, 12)),
        ("def coverage[T = int](): return 7", (3, 13)),
        ("def coverage(): return t'{7}'", (3, 14)),
        ("def coverage():\n try: 1\n except OSError, KeyError: 2", (3, 14)),
    ],
)
def test_syntax_that_cannot_run_here_names_both_versions(cell, version):
    if sys.version_info >= version:
        pytest.skip("this Python has it")
    (doubt,) = read_cells(cell).doubts
    assert "needs Python {}.{} or later".format(*version) in doubt.text("en")
    assert "running on Python {}.{}.".format(*sys.version_info) in doubt.text("en")


def test_a_plain_syntax_error_is_no_doubt():
    submission = read_cells("def coverage(): return f'{7'")
    assert (program(submission).problem.key, submission.doubts) == ("intake.syntax", ())


@pytest.fixture
def extra(monkeypatch):
    """Another course's exercise, with names that a learner might well give to helpers."""
    exercise = Exercise("extra", ["prepare"], ["learn"])
    Course(COURSE.package, [exercise], imports=["helper"], training_calls=["descend"])
    monkeypatch.setattr(answers, "exercises", lambda: exercises() | {"extra": exercise})
    return exercise


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "c = []\ndef learn(): c.append(7)\nlearn()\ndef coverage(): return c[0]"},
        {"a.py": "def prepare(): 1\ndef learn(): 2\nprepare = 7\ncoverage = lambda: prepare"},
        {"a.py": f"{ANSWER}def learn(): return 1", "b.py": f"{ANSWER}def learn(): return 2"},
        {"a.py": "import helper\ncoverage = helper.learn", "helper.py": "def learn(): return 7"},
    ],
)
def test_a_helper_may_share_a_name_with_a_further_exercise(extra, files):
    submission = read(files)
    assert result(submission) == 7
    assert submission == read_files(as_bytes(files), [e for e in COURSE.exercises if e.default])


def test_a_further_exercise_is_found_when_it_is_meant_or_asked_for(extra):
    helper = {"a.py": f"{ANSWER}def learn(): return 1"}
    assert list(read_files(as_bytes(helper), [extra]).answers) == ["extra"]
    both = read({"a.py": f"{ANSWER}def learn(): return 1\ndef prepare(): pass"})
    assert (list(both.answers), both.notes) == (["quantiles", "extra"], ())
    (found,) = read(helper | {"b.py": "def learn(): return 2"}).answers["extra"].programs.values()
    assert found.statements[0].file == "b.py"


def test_the_course_says_which_calls_train(monkeypatch):
    cells = [
        "import rnnlab\nM = rnnlab.Model()",
        "rnnlab.descend(M)\nM.eval()",
        "coverage = lambda: M",
    ]
    sharing = ["import rnnlab\nM = rnnlab.Model()", "rnnlab.descend([], M())", cells[2]]
    assert "descend" in code(read_cells(*sharing))
    monkeypatch.setattr(COURSE, "training_calls", ["descend"])
    assert "descend" in code(read_cells(*cells))
    assert "descend" not in code(read_cells(*sharing))


def test_a_later_star_import_is_not_said_to_replace_the_answer():
    cells = "from math import floor", "def coverage(): return floor(7)", "from numpy import *"
    (note,) = read_cells(*cells).answers["quantiles"].earlier.notes
    assert note.key == "intake.changed_by_star"
