import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.job import File, Job, Rules
from grader.classroom.students import find_students
from grader.classroom.uploads import submission_of


def owners(*paths, source="class"):
    return {s.label: [u.name for u in s.uploads] for s in find_students(paths, source)}


def test_a_plain_folder_has_a_file_folder_or_zip_per_student():
    assert owners(
        "ana.garcia.py",
        "ana.lopez.ipynb.json",
        "bo/gru.ipynb",
        "bo/lib/helpers.py",
        "cy.zip",
        "di.pdf",
        "di.py",
        "empty/",
        "student-1.py",
        "student-2.py",
        "ed_2027_1_final.py",
        "Thumbs.db",
    ) == {
        "ana.garcia": ["ana.garcia.py"],
        "ana.lopez": ["ana.lopez.ipynb.json"],
        "bo": ["gru.ipynb", "lib/helpers.py"],
        "cy": ["cy.zip"],
        "di": ["di.pdf", "di.py"],
        "empty": [],
        "student-1": ["student-1.py"],
        "student-2": ["student-2.py"],
        "ed_2027_1_final": ["ed_2027_1_final.py"],
    }


def test_a_canvas_download_is_read_by_id_with_the_newest_upload_first():
    students = find_students(
        [
            "garcíaana_11_900_answers.ipynb",
            "garcíaana_LATE_11_1002_answers-1.ipynb",
            "garcíaana_12_901_my_2_answers.py",
            "de_la_rosa_13_text.html",
            "LATE_anon_x7Yz1_903_a.py",
            "anon_12345_904_a.py",
            "emailed.py",
        ],
        "submissions.zip",
    )
    assert {(s.label, s.id, s.late, *(u.name for u in s.uploads)) for s in students} == {
        ("garcíaana (11)", "11", True, "answers-1.ipynb", "answers.ipynb"),
        ("garcíaana (12)", "12", False, "my_2_answers.py"),
        ("de_la_rosa", "13", False, "text.html"),
        ("anon_x7Yz1", "anon_x7Yz1", True, "a.py"),
        ("anon_12345", "anon_12345", False, "a.py"),
        ("emailed", "", False, "emailed.py"),
    }


@pytest.mark.parametrize("name", ["शर्माप्रिया", "สมศักดิ์", "مُحَمَّد", "李明"])
def test_a_canvas_name_may_be_in_any_script(name):
    (student,) = find_students([f"{name}_LATE_11_900_a.py"], "submissions.zip")
    assert (student.name, student.id, student.late) == (name, "11", True)


def test_two_uploads_with_one_name_are_both_kept():
    assert owners("ana_1_5_a.py", "ana_1_6_a.py") == {"ana": ["a.py", "1/a.py"]}


def test_a_moodle_download_is_read_in_each_of_its_layouts():
    students = find_students(
        [
            "Ana García_7_assignsubmission_file/gru.ipynb",
            "Ana García_7_assignsubmission_onlinetext/onlinetext.html",
            "Ana García_8_assignsubmission_file_/work/gru.ipynb",
            "Bo Li_9_assignsubmission_file_my_1_2_answers.py",
        ],
        "course.zip",
    )
    assert {(s.label, s.folder, s.uploads[0].name) for s in students} == {
        ("Ana García (7)", "Ana García_7_assignsubmission_file", "gru.ipynb"),
        ("Ana García (8)", "Ana García_8_assignsubmission_file_", "work/gru.ipynb"),
        ("Bo Li", "Bo Li_9_assignsubmission_file_", "my_1_2_answers.py"),
    }


@pytest.mark.parametrize(
    ("source", "paths", "expected"),
    [
        ("a.zip", ["week3/", "week3/ana.py", "week3/bo.py"], "ana bo"),
        ("downloads", ["week3/ana/a.py", "week3/bo.zip"], "ana bo"),
        ("week3", ["week3/ana.py"], "ana"),
        ("downloads", ["week3/ana_1_2_a.py"], "ana"),
        ("class", ["ana/answers.py", "ana/helpers.py"], "ana"),
        ("class.zip", ["ana/answers.py"], "ana"),
        ("class.zip", ["ana/gru.ipynb", "ana/memory.ipynb"], "ana"),
        (
            "class.zip",
            ["ana_1_assignsubmission_file/a.py", "ana_1_assignsubmission_file/b.py"],
            "ana",
        ),
    ],
)
def test_a_folder_around_the_class_is_told_from_a_class_of_one(source, paths, expected):
    assert list(owners(*paths, source=source)) == expected.split()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text(st.characters(exclude_characters="/"), max_size=300), min_size=2, max_size=5)
)
def test_whatever_their_names_students_stay_apart_and_get_safe_file_names(names):
    paths = [f"{name}_{id}_assignsubmission_file/a.py" for id, name in enumerate(names * 2)]
    stems = {student.stem for student in find_students(paths, "class.zip")}
    assert len(stems) == len(paths)
    assert all(re.fullmatch(r"[a-z0-9-]{10,100}", stem) for stem in stems)


def test_a_new_upload_replaces_only_the_exercises_that_it_answers():
    def file(name, **returns):
        code = "".join(f"def {f}(*args):\n    return {value}\n" for f, value in returns.items())
        return File(name, len(code), code.encode())

    files = [
        file("fix.py", coverage=3),
        file("second.py", coverage=2, make_windows=2),
        file("first.py", coverage=1, make_windows=1, make_sign_batch=1),
    ]
    rules = Rules("", ["gru", "memory", "quantiles"], 120, True, [], 0)
    answers = submission_of(Job(rules, files, newest_first=True)).answers
    assert {
        name: program.statements[-1].file
        for answer in answers.values()
        for name, program in answer.programs.items()
    } == {"coverage": "fix.py", "make_windows": "second.py", "make_sign_batch": "first.py"}
