"""A second run loses nothing: no grade, no edit, no student and no earlier assignment."""

import json
import re
import shutil
from pathlib import Path

import psutil
import pytest

from grader.classroom import lane_main
from grader.messages import Unusable
from tests.grader.answers import BLOCKS, only
from tests.grader.classroom.classes import (
    COVERAGE,
    decide,
    kill,
    page_of,
    rows,
    saved,
    scores,
    snapshot,
)

CLASS = {"ana_1_10_a.py": BLOCKS, "bo_2_20_a.py": COVERAGE}
NEXT = {"ana_1_30_a.py": only("make_windows"), "bo_2_40_a.py": only("make_windows")}
EXPORT = "Student,ID,Section,Lab (1)\nPoints Possible,,,50\nAna,1,A,{}\nBo,2,A,{}\n".format


def uploaded(out):
    lines = (out / "roster-graded.csv").read_text(encoding="utf-8").splitlines()
    return {line.split(",")[0]: line.split(",")[-1] for line in lines[2:]}


def test_a_grade_that_a_person_entered_stays_until_it_is_given_up(grade, out, tmp_path):
    grade(CLASS, EXPORT("", ""))
    assert uploaded(out) == {"Ana": "16.00", "Bo": "6.00"}
    better = CLASS | {"bo_2_21_b.py": BLOCKS}
    for export in (EXPORT("45", "6"), EXPORT("", "")):  # the second is one from before the appeal
        assert grade(better, export) == 0
        assert uploaded(out) == {"Bo": "16.00"}
        assert "45 for Ana" in rows(out)["ana"]["review"]
    grade(None, EXPORT("45", "16"))
    grade(None, EXPORT("45", "6"))  # Bo's first grade is back, and not by our hand
    assert uploaded(out) == {}
    grade(None, EXPORT("45", "0"), replace=["zeros"])
    assert uploaded(out) == {"Bo": "16.00"}
    grade(None, EXPORT("45", "16"), replace=["ana"])
    assert uploaded(out) == {"Ana": "16.00", "Bo": "16.00"}


def test_our_grade_is_still_ours_while_newer_ones_wait_to_be_uploaded(grade, out):
    grade(CLASS, EXPORT("", ""))
    for points, expected in ((2, "20.00"), (1, "22.00"), (-3, "16.00"), (4, "24.00")):
        decide(out, f"ana,add,{points},")
        for _ in range(2):
            grade(None, EXPORT("16", "6"))
            assert (uploaded(out)["Ana"], rows(out)["ana"]["review"]) == (expected, "")


def test_a_cleared_grade_is_not_said_to_be_there_and_can_be_replaced(grade, out):
    grade(CLASS, EXPORT("0", "45"))
    grade(None, EXPORT("", ""), replace=["zeros"])
    assert (uploaded(out), rows(out)["ana"]["review"]) == ({"Ana": "16.00"}, "")
    assert "An earlier export had 45" in rows(out)["bo"]["review"]


def test_a_corrected_match_is_a_change_and_the_grade_left_behind_is_listed(grade, out, capsys):
    def said(decision, export=None):
        table = f"student,decision,value,comment\nmystery,{decision},\n"
        (out / "decisions.csv").write_text(table, encoding="utf-8")
        capsys.readouterr()
        grade(None, export)
        return capsys.readouterr().out

    grade({"ana.py": BLOCKS, "mystery.py": COVERAGE}, EXPORT("", "") + "Cy,3,A,\n")
    assert "behind" not in said("match,Bo", EXPORT("16", "") + "Cy,3,A,\n")
    text = said("match,Cy")
    assert "to Bo (2), and is now matched to Cy (3)" in text and "gave 6.00 to Bo (2)" in text
    assert not (out / "roster-graded.csv").exists()
    assert "has 6 for Bo (2)" in said("match,Cy", EXPORT("16", "6") + "Cy,3,A,\n")
    assert uploaded(out) == {"Ana": "16.00", "Cy": "6.00"}
    text = said("drop,", EXPORT("16", "") + "Cy,3,A,6\n")
    assert "has 6 for Cy (3)" in text and "for Bo" not in text
    assert "has 6 for Cy (3)" in (out / "summary.html").read_text(encoding="utf-8")
    assert "behind" not in said("drop,", EXPORT("16", "") + "Cy,3,A,40\n")


def test_new_work_that_lacks_an_earlier_answer_is_held(grade, out):
    grade({"ana.py": BLOCKS, "bo.py": BLOCKS})
    for less in (COVERAGE, COVERAGE, COVERAGE + "# again\n"):
        assert grade({"ana.py": less, "bo.py": less}, EXPORT("", "")) == 1
        assert uploaded(out) == {}
        assert "pinball_loss is missing" in rows(out)["ana"]["review"]
    decide(out, "bo,accept,,")
    assert grade({"ana/a.py": only("pinball_loss"), "ana/b.py": COVERAGE}) == 0
    assert scores(out) == {"ana": "8", "bo": "3"}


def test_work_under_another_s_id_neither_replaces_theirs_nor_gets_their_grade(grade, out):
    grade({"Bo_2.py": COVERAGE}, EXPORT("", ""), layout="{name}_{id}")
    assert grade({"Ana_2.py": BLOCKS}, EXPORT("", ""), layout="{name}_{id}") == 1
    assert uploaded(out) == {"Bo": "6.00"}
    assert "belongs to Bo" in rows(out)["Ana"]["review"]


def test_one_export_may_serve_twice_with_a_warning(grade, out, tmp_path, capsys):
    grade(CLASS, EXPORT("", ""))
    (tmp_path / "later.csv").write_text(EXPORT("16", "6"), encoding="utf-8")
    for points in (1, 2):
        decide(out, f"bo,add,{points},")
        grade(None, tmp_path / "later.csv")
        assert ("used before" in capsys.readouterr().out) == (points == 2)
    assert uploaded(out) == {"Ana": "16.00", "Bo": "12.00"}


def test_an_upload_that_is_out_of_date_is_removed(grade, out):
    grade(CLASS, EXPORT("", ""))
    grade()
    assert uploaded(out)
    decide(out, "bo,add,1,")
    grade()
    assert not (out / "roster-graded.csv").exists()


def test_edited_outputs_are_kept_and_the_run_says_where(grade, out, capsys):
    grade(CLASS, EXPORT("", ""))
    edited = ["grades.csv", "roster-graded.csv", rows(out)["ana"]["feedback"]]
    for name in edited:
        (out / name).write_text(f"my {name}", encoding="utf-8")
    decide(out, "bo,add,1,")
    grade()
    grade()
    (kept,) = (out / "kept").iterdir()
    assert snapshot(kept) == {kept / name: f"my {name}".encode() for name in edited}
    assert capsys.readouterr().out.count(str(kept)) == 1


def test_one_late_file_is_added_and_the_run_ends_with_what_changed(grade, out, tmp_path, capsys):
    grade(CLASS)
    (tmp_path / "cy.py").write_text(COVERAGE, encoding="utf-8")
    decide(out, "bo,add,1,")
    grade(tmp_path / "cy.py", exercise_ids=None)
    assert scores(out) == {"ana": "8", "bo": "4", "cy": "3"}
    assert len(list(out.glob("feedback/*"))) == 3
    assert capsys.readouterr().out.endswith("last run:\n  bo: 3 → 4\n  cy: no row → 3\n")


def test_the_folder_is_enough_to_grade_again(grade, out, tmp_path):
    grade(CLASS)
    next(tmp_path.glob("*.zip")).unlink()
    saved(out)[0].write_text("damaged", encoding="utf-8")
    assert grade(timeout=60) == 0
    assert scores(out) == {"ana": "8", "bo": "3"}
    grade()
    assert json.loads((out / "class.json").read_bytes())["timeout"] == 60


MOODLE = "{}_{}_assignsubmission_file/a.py".format
BLACKBOARD = "{}_ana_attempt_2027-03-01-10-00-00_a.py".format


@pytest.mark.parametrize(
    ("first", "second", "options", "sign"),
    [
        (CLASS, NEXT, {"exercise_ids": ["gru"]}, "named"),
        (CLASS, NEXT, {"exercise_ids": None}, "moved"),
        (CLASS, CLASS, {"roster": EXPORT("", "").replace("Lab (1)", "Exam (2)")}, "named"),
        ([MOODLE("Ana", 1), MOODLE("Bo", 2)], [MOODLE("Ana", 3), MOODLE("Bo", 4)], {}, "twice"),
        ([MOODLE("Ana", 1), MOODLE("Bo", 2)], [MOODLE("Cy", 1), MOODLE("Di", 2)], {}, "strangers"),
        ([BLACKBOARD("HW_1")], [BLACKBOARD("HW_2")], {}, "named"),
        (CLASS, [MOODLE("Ana", 1)], {}, "named"),
    ],
)
def test_a_folder_holds_one_assignment(grade, out, first, second, options, sign):
    first, second = (
        f if isinstance(f, dict) else dict.fromkeys(f, "pass") for f in (first, second)
    )
    grade(first, EXPORT("", "") if "roster" in options else None)
    before = snapshot(out)
    with pytest.raises(Unusable, match=f"other_assignment.*sign_{sign}"):
        grade(second, **options)
    assert snapshot(out) == before
    grade(second, **options, same_assignment=True)
    assert all(row["score"] or "earlier work" in row["review"] for row in rows(out).values())
    assert snapshot(out) != before


def test_a_forgotten_exercise_option_gives_no_upload_and_may_be_added(grade, out):
    with pytest.raises(Unusable, match="no_upload.*--exercise quantiles'"):
        grade(CLASS, EXPORT("", ""), exercise_ids=None)
    assert not (out / "roster-graded.csv").exists()
    assert grade(CLASS, EXPORT("", "")) == 0
    assert uploaded(out) == {"Ana": "16.00", "Bo": "6.00"}


def test_a_dry_run_shows_files_matches_and_the_column_and_writes_nothing(grade, out, capsys):
    assert grade(CLASS | {"cy.py": ""}, EXPORT("", "") + "Di,4,A,\n", dry_run=True) == 0
    said = capsys.readouterr().out
    assert "ana (to grade): a.py\n  In the roster: Ana (1)\n" in said
    assert all(text in said for text in ("matches cy", "submission: Di (4)", '"Lab (1)"'))
    assert not out.exists()


def test_a_killed_worker_is_tried_again_and_then_held(grade, out, workers, monkeypatch):
    real, kills = workers.start, [1]

    def start():
        worker = real()
        request = worker.request

        def killed_first(*arguments):
            if kills and kills.pop():
                kill(map(psutil.Process, worker._process.pids[:1]))
            return request(*arguments)

        worker.request = killed_first
        return worker

    monkeypatch.setattr(workers, "start", start)
    assert (grade({"ana.py": COVERAGE}), scores(out)["ana"]) == (0, "3")
    kills += [1] * lane_main.TRIES_WHEN_KILLED
    assert (grade({"bo.py": COVERAGE}), scores(out)["bo"]) == (1, "")
    assert (grade(), scores(out)["bo"]) == (0, "3")


def test_a_time_out_is_not_kept_unless_a_person_has_accepted_it(grade, out, capsys):
    endless = BLOCKS + "def train_quantiles(x, y, quantiles):\n    while True: pass\n"
    grade({"ana.py": endless}, timeout=0.2)
    grade()
    decide(out, "ana,accept,,")
    grade()
    assert re.findall(r"To grade: (\d)", capsys.readouterr().out) == ["1", "1", "0"]


def test_a_folder_of_the_first_format_opens_whole_though_its_keys_are_gone(grade, out):
    shutil.copytree(Path(__file__).with_name("format-1"), out)
    (out / "grades.csv").write_text("student,score\nana,4\n", encoding="utf-8")
    seed = json.loads((out / "class.json").read_bytes())["seed"]
    grade({"bo.py": COVERAGE}, EXPORT("6", ""), exercise_ids=None, language="es")
    assert scores(out) == {"ana": "3", "bo": "3"}
    assert "Un consejo que ya no existe." in page_of(out, "ana")
    assert "Un consejo que ya no existe." in (out / "summary.html").read_text(encoding="utf-8")
    assert next(out.glob("kept/*/grades.csv")).read_text(encoding="utf-8").endswith("ana,4\n")
    assert grade({"ana.py": BLOCKS}) == 1  # her first work had train_quantiles too
    decide(out, "ana,accept,,")
    grade(None, EXPORT("6", "6"))
    assert uploaded(out) == {"Ana": "16.00", "Bo": "6.00"}
    assert json.loads((out / "class.json").read_bytes())["seed"] == seed
