"""Whose files are whose, in every layout. Nothing here is graded."""

import io
import re
import stat
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom import names
from grader.classroom.download import open_download
from grader.intake import limits
from grader.messages import Unusable
from tests.grader.classroom.classes import write_zip

ANSWER = "def coverage(low, high, target):\n    return 0\n"


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def students_in(source, layout=None, known=(), assignment=""):
    spellings = {spelling for name in known for spelling in names.spellings(name)}
    with open_download(source, [], spellings, layout, assignment) as download:
        return download.found.students


def found(paths, source="download.zip", **options):
    files = paths if isinstance(paths, dict) else dict.fromkeys(paths, ANSWER)
    with tempfile.TemporaryDirectory() as scratch:
        return students_in(write_zip(Path(scratch, source), files), **options)


def owners(paths, **options):
    return {s.label: [upload.name for upload in s.uploads] for s in found(paths, **options)}


def test_a_plain_folder_has_a_file_folder_or_zip_per_student():
    expected = {
        "ana.garcia": ["ana.garcia.py"],
        "ana.lopez": ["ana.lopez.ipynb.json"],
        "bo": ["gru.ipynb", "lib/helpers.py"],
        "cy": ["cy.zip"],
        "di": ["di.pdf", "di.py"],
        "Ed": ["Ed.ipynb", "ed.py"],
        "empty": [],
        "student-1": ["student-1.py"],
        "student-2": ["student-2.py"],
        "flo_2027_1_final": ["flo_2027_1_final.py"],
    }
    paths = [f"bo/{f}" if who == "bo" else f for who, files in expected.items() for f in files]
    assert owners([*paths, "empty/", "Thumbs.db"]) == expected


def test_a_canvas_download_is_read_by_id_with_the_newest_upload_first():
    students = found(
        [
            "garcíaana_11_900_answers.ipynb",
            "garcíaana_LATE_11_1002_answers-1.ipynb",
            "garcíaana_12_901_2027_my_answers.py",
            "de_la_rosa_13_text.html",
            "LATE_anon_x7Yz1_903_a.py",
            "anon_12345_904_a.py",
            "team_2_14_905_a.py",
            "team_3_LATE_15_906_a.py",
            "again_16_907_a.py",
            "again_16_908_a.py",
            "emailed.py",
        ]
    )
    assert {(s.label, s.id, s.late, *(u.name for u in s.uploads)) for s in students} == {
        ("garcíaana (11)", "11", True, "answers-1.ipynb", "answers.ipynb"),
        ("garcíaana (12)", "12", False, "2027_my_answers.py"),
        ("de_la_rosa", "13", False, "text.html"),
        ("anon_x7Yz1", "anon_x7Yz1", True, "a.py"),
        ("anon_12345", "anon_12345", False, "a.py"),
        ("team_2", "14", False, "a.py"),
        ("team_3", "15", True, "a.py"),
        ("again", "16", False, "a.py", "1/a.py"),
        ("emailed", "", False, "emailed.py"),
    }


@pytest.mark.parametrize("name", ["शर्माप्रिया", "สมศักดิ์", "مُحَمَّد", "李明"])
def test_a_canvas_name_may_be_in_any_script(name):
    (student,) = found([f"{name}_LATE_11_900_a.py"])
    assert (student.name, student.id, student.late) == (name, "11", True)


def test_a_moodle_download_is_read_in_each_of_its_layouts():
    students = found(
        [
            "Ana García_7_assignsubmission_file/gru.ipynb",
            "Ana García_7_assignsubmission_onlinetext/onlinetext.html",
            "Ana García_8_assignsubmission_file_/work/gru.ipynb",
            "Bo Li_9_assignsubmission_file_my_1_2_answers.py",
        ]
    )
    assert {(s.label, s.folder, s.uploads[0].name) for s in students} == {
        ("Ana García (7)", "Ana García_7_assignsubmission_file", "gru.ipynb"),
        ("Ana García (8)", "Ana García_8_assignsubmission_file_", "work/gru.ipynb"),
        ("Bo Li", "Bo Li_9_assignsubmission_file_", "my_1_2_answers.py"),
    }


def test_blackboard_s_receipts_are_no_work_and_a_username_may_hold_the_separator():
    assert owners(
        [
            "Homework_1_20231001_attempt_2027-03-01-10-00-00.txt",
            "Homework_1_20231001_attempt_2027-03-01-10-00-00_a.py",
            "Homework_1_20231001_attempt_2027-03-01-10-00-00_a.pdf",
            "Homework_1_20231001_attempt_2027-03-02-09-00-00_a.py",
            "Homework_1_bo_li_attempt_2027-03-01-10-00-00_my_a.py",
            "Homework_1_cy_attempt_2027-03-01-10-00-00.txt",
        ]
    ) == {"20231001": ["a.py"], "bo_li": ["my_a.py"], "cy": []}
    late = ["Homework_1_bo_li_attempt_2027-03-05-10-00-00_a.py"]
    assert list(owners(late, assignment="Homework_1")) == ["bo_li"]


def test_brightspace_s_attempts_are_in_the_order_of_their_dates():
    folder = "397063-2557369 - Ana Ruiz-Paz - {}"
    times = ["Oct 1, 2024 126 PM", "Oct 1, 2024 1210 PM", "Sep 24, 2024 926 PM"]
    paths = [f"{folder.format(time)}/{n}.py" for n, time in enumerate(times)]
    flat = "1-2557369 - Bo Li - Sep 2, 2024 926 AM - Li - answers.py"
    ana, bo = found([*paths, flat, "index.html"])
    assert [upload.name for upload in ana.uploads] == ["0.py", "1.py", "2.py"]
    assert (ana.name, ana.time) == ("Ana Ruiz-Paz", "2024-10-01T13:26:00")
    assert (bo.name, bo.uploads[0].name) == ("Bo Li", "Li - answers.py")


@pytest.mark.parametrize(
    ("layout", "paths", "expected"),
    [
        ("{name} - {file}", ["w/Ana Ruiz - a - b.py", "w/Bo - a.py"], ["a - b.py", "a.py"]),
        ("*_*_*_{name}", ["hw_1_2_ana.py", "hw_1_2_bo.zip"], ["hw_1_2_ana.py", "hw_1_2_bo.zip"]),
        ("*/{name}", ["A/ana.py", "B/bo/a.py"], ["ana.py", "a.py"]),
        (
            "Submitted files/{name}/*/Version {attempt}/{file}",
            [f"Submitted files/{p}.py" for p in ("Ana/HW1/Version 9/a", "Ana/HW1/Version 10/b")],
            ["b.py", "a.py"],
        ),
    ],
)
def test_a_pattern_describes_any_other_layout(layout, paths, expected):
    students = found(paths, layout=layout)
    assert [upload.name for student in students for upload in student.uploads] == expected
    assert [s.name[:2].lower() for s in students] == ["an", "bo"][: len(students)]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["week3/", "week3/ana.py", "week3/bo.py"], "ana bo"),
        (["Networks/spring/ana/a.py", "Networks/spring/bo/a.py"], "ana bo"),
        (["export\\ana\\answers.py", "export\\bo\\answers.py"], "ana bo"),
        (["week3/ana.py"], "ana"),
        ([f"spring/{name}.py" for name in ("ana", "bo", "cy", "di")], "ana bo cy di"),
        (["week3/ana_1_2_a.py"], "ana"),
        (["A/ana_1_2_a.py", "B/bo_3_4_a.py"], "ana bo"),
        (["ana/answers.py", "ana/helpers.py"], "ana"),
        (["late/ana/hw1/gru.ipynb", "late/ana/hw1/draft.ipynb"], "ana"),
        (["ana/mine.py", "ana/better.py", "bo.py", "cy.py", "di.py"], "ana bo cy di"),
        (["group1/answers.py", "group2/answers.py"], "group1 group2"),
        ({"export.zip": zipped({"ana.py": ANSWER, "bo.py": ANSWER})}, "ana bo"),
        ({"export.zip": zipped({"ana_1_2_a.py": ""}), "cy.py": ""}, "ana cy"),
        ({"ana.zip": zipped({"gru.py": ANSWER, "draft.py": ANSWER})}, "ana"),
        (["ana.py", "old/class.json", "old/grades.csv", "old/summary.html"], "ana"),
    ],
)
def test_what_wraps_a_class_is_told_from_a_student(files, expected):
    assert list(owners(files)) == expected.split()


def test_a_folder_may_hold_the_zip(tmp_path):
    write_zip(tmp_path / "submissions.zip", {"ana_1_2_a.py": "", "bo_3_4_a.py": ""})
    assert [student.id for student in students_in(tmp_path)] == ["1", "3"]


@pytest.mark.parametrize(
    ("paths", "key", "layout", "expected"),
    [
        (["sectionA/ana.py", "sectionB/bo.py"], "whose_folder", "*/{name}", "ana bo"),
        (["mon/ana.py", "mon/bo.py", "tue/cy/a.py"], "whose_folder", "*/{name}", "ana bo cy"),
        (["ana/mine.py"], "whose_folder", "{name}", "ana"),
        (["gru.py", "memory.py"], "whose_folder", "plain", "gru memory"),
        (["hw_1_20231001_ana.py", "hw_1_20231001_bo.py"], "like_canvas", "*_*_*_{name}", "ana bo"),
        (["p_1_20231001_ana.py", "p_1_20231002_bo.py"], "like_canvas", "*_*_*_{name}", "ana bo"),
        (["ana_2027_1_a.py", "bo_2027_2_a.py"], "like_canvas", "{name}_*", "ana bo"),
        (["ana_11_1_a.py", "ana_11_2_b.py"], "like_canvas", "canvas", "ana"),
    ],
)
def test_where_it_cannot_tell_it_asks_and_a_layout_settles_it(paths, key, layout, expected):
    with pytest.raises(Unusable, match=key) as refusal:
        found(paths)
    question = refusal.value.message.text("en")
    assert paths[0] in question
    assert key != "whose_folder" or layout.replace("plain", "{name}") in question
    assert list(owners(paths, layout=layout)) == expected.split()


def test_a_known_name_settles_it_too():
    assert list(owners(["ana/mine.py"], known=["Ana"])) == ["ana"]


@pytest.mark.parametrize(
    ("paths", "layout", "key"),
    [
        (["a.py"], "{student}", "bad_layout"),
        (["a.py"], "{name}/{name}", "bad_layout"),
        (["a.py"], "moodle", "layout_unfit"),
        ([f"HW_{n}_ana_attempt_2027-03-01-10-00-00_a.py" for n in (1, 2)], None, "several_assign"),
    ],
)
def test_a_layout_that_cannot_be_right_is_refused(paths, layout, key):
    with pytest.raises(Unusable, match=key):
        found(paths, layout=layout)


def test_a_zip_from_windows_in_spain_keeps_its_names(tmp_path):
    data = zipped({"#lvaro.py": "", "bo.py": ""}).replace(b"#lvaro", "Álvaro".encode("cp850"))
    (tmp_path / "a.zip").write_bytes(data)
    assert [student.name for student in students_in(tmp_path / "a.zip")] == ["Álvaro", "bo"]


def test_the_environments_in_clones_do_not_count(monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 20)
    clutter = [f"{who}/.venv/lib/m{n}.py" for who in ("ana", "bo") for n in range(15)]
    assert owners([*clutter, "ana/a.py", "bo/a.py"]) == {"ana": ["a.py"], "bo": ["a.py"]}


def test_a_link_has_a_row_and_no_files(tmp_path):
    link = zipfile.ZipInfo("bo.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    students = found({"ana.py": "", link: "ana.py"})
    assert [(s.name, len(s.uploads)) for s in students] == [("ana", 1), ("bo", 0)]


PEOPLE = st.lists(
    st.tuples(
        st.sampled_from(["Ana", "Bo", "Íñigo", "Mary Jo", "Li", "O'Neil", "明"]),
        st.sampled_from(["García", "de la Rosa", "Wu", "Smith-Paz", "Final"]),
    ).map(" ".join),
    min_size=1,
    max_size=6,
    unique=True,
)
FILES = st.lists(
    st.sampled_from(["answers.py", "gru.ipynb", "mine.py", "03_rnn.py", "hw_1_2_x.py", "a - b.py"]),
    min_size=1,
    max_size=3,
    unique=True,
)
LAYOUTS = {
    "files": lambda name, id, n, file: f"{name}.py",
    "folders": lambda name, id, n, file: f"{name}/{file}",
    "projects": lambda name, id, n, file: f"{name}/hw1/{file}",
    "dated": lambda name, id, n, file: f"hw_1_2023100{id % 2}_{name}.py",
    "canvas": lambda name, id, n, file: f"{names.squashed(name)}_{id}_{id}{n}_{file}",
    "moodle": lambda name, id, n, file: f"{name}_{id}_assignsubmission_file/{file}",
    "blackboard": lambda name, id, n, file: f"HW_1_u{id}_attempt_2027-03-0{n + 1}-10-00-00_{file}",
    "brightspace": lambda name, id, n, file: f"{id}-77 - {name} - Sep {n + 1}, 2024 926 PM/{file}",
}
WRAPPINGS = ["", "export/", "export/Networks 101/", "week3\\", "section{}/", "x/Grupo {}/"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.data(), PEOPLE, st.sampled_from([*LAYOUTS]), st.sampled_from(WRAPPINGS), st.booleans())
def test_it_finds_exactly_the_students_or_asks(data, people, layout, wrapping, is_zipped_again):
    work = [
        {
            wrapping.format(id % 2) + LAYOUTS[layout](name, id, n, file)
            for n, file in enumerate(data.draw(FILES))
        }
        for id, name in enumerate(people, 101)
    ]
    files = dict.fromkeys(set().union(*work), ANSWER)
    try:
        students = found({"export.zip": zipped(files)} if is_zipped_again else files)
    except Unusable as question:
        assert question.message.key in ("class.whose_folder", "class.like_canvas")
        assert layout not in ("moodle", "blackboard", "brightspace")
        return
    assert len(students) == len(people)
    if any(upload.path != "export.zip" for student in students for upload in student.uploads):
        theirs = [{u.path.removeprefix("export.zip/") for u in s.uploads} for s in students]
        meant = [{path.replace("\\", "/") for path in paths} for paths in work]
        assert sorted(map(sorted, theirs)) == sorted(map(sorted, meant))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(st.characters(exclude_characters="/\\\0."), max_size=200), min_size=2))
def test_whatever_their_names_students_stay_apart_and_get_safe_file_names(people):
    people = [name.encode(errors="replace").decode() for name in people]
    paths = [f"{name}_{id}_assignsubmission_file/a.py" for id, name in enumerate(people * 2)]
    stems = {student.stem for student in found(paths)}
    assert len(stems) == len(paths)
    assert all(re.fullmatch(r"[a-z0-9-]{10,100}", stem) for stem in stems)
