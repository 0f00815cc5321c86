"""A person's decision outlives every rerun, and what could not be graded waits for one."""

import io
import os
from datetime import datetime

import pytest

from grader.classroom.decisions import read_decisions
from grader.messages import Unusable
from tests.grader.answers import BLOCKS, only
from tests.grader.classroom.classes import (
    COVERAGE,
    decide,
    page_of,
    rows,
    scores,
    snapshot,
    write_zip,
)

BOTH, ONE = "8", "3"  # the scores of BLOCKS and of COVERAGE
DRAFT = "def coverage(low, high, target):\n    return 0.5\n"
HEADER = "student,decision,value,comment\n"
ROSTER = "Student,ID,Section,Lab (1)\nPoints Possible,,,50\nAna,1,A,\nBo,2,A,\nCy,3,A,\nDi,4,A,\n"
CANVAS = {"ana_1_10_a.py": BLOCKS, "bo_LATE_2_20_a.py": BLOCKS, "cy_LATE_3_30_a.py": BLOCKS}


def uploaded(out):
    lines = (out / "roster-graded.csv").read_text(encoding="utf-8").splitlines()
    return {line.split(",")[0]: line.split(",")[-1] for line in lines[2:]}


def test_each_decision_shows_in_the_table_the_upload_and_the_page(grade, out):
    grade(CANVAS, ROSTER)
    decide(
        out,
        "*,late penalty,10%,",
        "cy,on time,,You had an extension.",
        "1,score,80%,=After your appeal",
        "ana,add,-1.5,",
        "Di,excuse,,",
        "bo,comment,,<b>Well</b> done",
    )
    table = (out / "decisions.csv").read_bytes()
    for _ in range(2):
        assert grade(CANVAS, ROSTER) == 0
        assert scores(out) == {"ana": "18.5", "bo": "5.5", "cy": BOTH, "Di (4)": ""}
        assert uploaded(out) == {"Ana": "37.00", "Bo": "11.00", "Cy": "16.00", "Di": "EX"}
    assert (out / "decisions.csv").read_bytes() == table
    ana = rows(out)["ana"]
    assert (ana["automatic"], ana["review"], list(ana)[-1]) == (BOTH, "", "review")
    assert ana["decision"] == "Score set to 20. =After your appeal Adjustment: -1.5."
    assert all(text in page_of(out, "ana") for text in ("Grade: 18.5 of 25", "your appeal"))
    assert all(text in page_of(out, "bo") for text in ("Late penalty: 2.5", "<b>Well</b>"))
    assert "extension" in page_of(out, "cy")
    assert "Excused" in page_of(out, "Di (4)")


def test_new_work_after_a_decision_is_pointed_out_until_the_row_is_touched(grade, out):
    grade({"ana.py": COVERAGE, "bo.py": COVERAGE})
    decide(out, "ana,score,5,", "bo,score,6,")
    for _ in range(2):  # the decision is first read in the run that brings the new work
        grade({"ana.py": BLOCKS, "bo.py": COVERAGE})
        assert scores(out) == {"ana": "5", "bo": "6"}
        assert ["row 2" in row["review"] for row in rows(out).values()] == [True, False]
    assert "row 2" not in page_of(out, "ana")
    (out / "decisions.csv").write_text(f"{HEADER}bo,score,6.00,\nana,score,5,Seen\n", "utf-8")
    grade()
    assert not any(row["review"] for row in rows(out).values())


def test_what_could_not_be_graded_is_held_until_it_is_decided(grade, out):
    inner = write_zip(io.BytesIO(), {"draft.py": DRAFT, "old.py": DRAFT * 2, "final.py": BLOCKS})
    files = {
        "ana/a.py": BLOCKS,
        "bo/draft.py": DRAFT,
        "bo/última.py": BLOCKS,
        "cy.zip": inner.getvalue(),
        "di.pdf": "%PDF-1.4",
        "ed/a.py": COVERAGE,
        "ed/rest.ipynb": '{"cells": [',
        "flo/a.py": COVERAGE,
        "flo/rest.pdf": "%PDF-1.4",
        "gil/": "",
    }
    listed = "Name\n" + "\n".join(["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gil"])
    assert grade(files, listed) == 1
    assert [name for name, score in scores(out).items() if score] == ["ana"]
    causes = {"bo": "draft.py", "cy": "draft.py", "di": "PDF", "ed": "rest.ipynb", "flo": "PDF"}
    for name, cause in causes.items():
        assert cause in rows(out)[name]["review"]
        assert all(text in page_of(out, name) for text in ("No grade yet", cause))
    assert (out / "roster-graded.csv").read_text("utf-8").count(".00") == 1
    assert f"{BOTH}.0 / 25" in (out / "summary.html").read_text("utf-8")

    decide(
        out, "bo,file,u\u0301ltima.py,", "cy,file,cy.zip/final.py,", "di,score,2,", "ed,accept,,"
    )
    assert grade() == 1
    decide(out, "flo,file,a.py,", "gil,drop,,")
    assert grade() == 0
    assert scores(out) == {"ana": BOTH, "bo": BOTH, "cy": BOTH, "di": "2", "ed": ONE, "flo": ONE}
    assert "draft.py was not graded" in page_of(out, "bo")
    assert not list(out.glob("feedback/gil*"))
    assert grade({"ed.pdf": "%PDF-1.4"}) == 1  # it was other work that was accepted
    assert "accepted earlier work" in rows(out)["ed"]["review"]


def test_accepting_everyone_covers_only_the_work_that_was_there(grade, out):
    grade({"ana.pdf": "%PDF-1.4", "bo.pdf": "%PDF-1.4"})
    decide(out, "*,accept,,")
    assert grade() == 0
    late = {"bo.ipynb": '{"cells": [', "cy.ipynb": '{"cells": [', "di.py": COVERAGE}
    for source in (late, None):
        assert grade(source, ROSTER) == 1
        assert uploaded(out) == {"Ana": "0.00", "Di": "6.00"}
        lapsed = [name for name, row in rows(out).items() if "accepted earlier" in row["review"]]
        assert lapsed == ["bo", "cy"]
    (out / "decisions.csv").write_text(f"{HEADER}*,accept,,Seen\n", "utf-8")
    assert grade() == 0


@pytest.mark.parametrize(
    ("layout", "first", "second", "score"),
    [
        ("*/{name}", "A/ana.py", "B/Ana.py", ""),
        ("{name} - {file}", "A/ana - a.py", "B/ana - b.py", ""),
        ("{name}/*/{file}", "ana/A/a.py", "ana/B/b.py", BOTH),
        ("*_{name}", "a_ana.py", "b_ana.py", BOTH),
        ("try {attempt}/{name}", "try 1/ana/a.py", "try 2/ana/b.py", BOTH),
        ("*/{name}_{id}", "A/ana_1.py", "B/ana_1.py", BOTH),
    ],
)
def test_a_name_in_two_folders_may_be_two_people(grade, out, layout, first, second, score):
    assert grade({first: only("pinball_loss"), second: COVERAGE}, layout=layout) == (not score)
    assert scores(out) == {"ana": score}
    assert ("A/, B/" in rows(out)["ana"]["review"]) == (not score)


@pytest.mark.parametrize("title", ["Comments", "comentario", "Full name", "Value"])
def test_two_columns_for_one_field_are_refused(tmp_path, title):
    table = f"student,decision,value,{title},comment\nana,add,1,private,Good\n"
    (tmp_path / "decisions.csv").write_text(table, "utf-8")
    with pytest.raises(Unusable, match=f"two_columns.*{title}"):
        read_decisions(tmp_path, "en", True)


def test_the_latest_attempt_counts_and_a_deadline_marks_it_late(grade, out):
    name = "HW_{}_attempt_2027-03-0{}-10-00-00_{}".format
    files = {
        name("ana", 1, "a.py"): BLOCKS,
        name("ana", 3, "b.py"): COVERAGE.replace("return", "_ = 0\n    return"),
        name("bo", 1, "a.pdf"): "%PDF",
        name("bo", 2, "a.py"): BLOCKS,
    }
    assert grade(files, due=datetime(2027, 3, 2, 23, 59)) == 0
    decide(out, "*,late penalty,1,")
    grade({name("ana", 1, "a.py"): BLOCKS})  # an earlier download
    assert scores(out) == {"ana": str(int(ONE) - 1), "bo": BOTH}


def test_moodle_s_late_work_stays_late_without_the_worksheet(grade, out):
    sheet = "Identifier,Full name,Status,Grade\nParticipant 1,Ana,Submitted - 2 days late,\n"
    grade({"Ana_1_assignsubmission_file/a.py": BLOCKS}, sheet)
    decide(out, "*,late penalty,1,")
    grade()
    assert scores(out) == {"Ana": str(int(BOTH) - 1)}


def test_someone_unmatched_is_held_until_matched_and_so_is_a_file_beside_a_pattern(grade, out):
    files = {"Ana - a.py": BLOCKS, "Robert - a.py": COVERAGE, "cy.py": BLOCKS}
    assert grade(files, ROSTER, layout="{name} - {file}") == 1
    assert uploaded(out) == {"Ana": "16.00"}
    decide(out, "Robert,match,2,", "Bo,add,1,", "cy,accept,,")
    assert grade(None, ROSTER) == 0
    assert uploaded(out) == {"Ana": "16.00", "Bo": "8.00", "Cy": "16.00"}


def test_a_mistake_names_its_row_and_changes_nothing(grade, out):
    sheet = "Identifier,Full name,Group,Grade\n"
    sheet += "Participant 1,Ana,Red,\nParticipant 2,Bo,Red,\n"
    sheet += "Participant 3,Cy,,\nParticipant 4,Cy,,\n"
    grade({"Red_9_assignsubmission_file/a.py": COVERAGE}, sheet)
    mistakes = {
        "Zed,score,1,": "No submission",
        "Cy,excuse,,": "could be any",
        "Ana,excuse,,": "team Red",
        "Red,scor,1,": "not a decision",
        "Red,score,,": "needs a value",
        "Red,score,ten,": "not a number",
        'Red,add,"1,000",': "not a number",
        "Red,score,90,": "from 0 to 25",
        "Red,score,22,5": "split a cell",
        "Red,add,1,good, very good": "split a cell",
        "Red,accept,5,": "takes no value",
        "*,drop,,": "one student",
        ",add,1,": "one student",
        "Red,file,b.py,": "a.py",
        "Red,match,Cy,": "not exactly one",
        "Red,late penalty,1,": "Row 2",
    }
    for row, said in mistakes.items():
        (out / "decisions.csv").write_text(f"{HEADER}Red,on time,,\n\n{row}\n", "utf-8")
        before = snapshot(out)
        with pytest.raises(Unusable) as refusal:
            grade()
        text = refusal.value.message.text("en")
        assert text.startswith("decisions.csv, row 4: ") and said in text, row
        assert snapshot(out) == before


def test_decisions_are_not_lost_to_a_deleted_table_or_one_saved_as_a_workbook(grade, out):
    grade({"ana.py": COVERAGE})
    decide(out, "ana,score,5,")
    grade()
    (out / "decisions.xlsx").write_bytes(b"PK")
    os.utime(out / "decisions.csv", (1, 1))
    with pytest.raises(Unusable, match="decisions_elsewhere"):
        grade()
    for table in out.glob("decisions.*"):
        table.unlink()
    with pytest.raises(Unusable, match="decisions_gone"):
        grade()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "table",
    [
        HEADER + "Íñigo Núñez,late penalty,2.5,Perdón\n",
        'Week 3\n\nComment,Value,Decision,Student,X\r\nPerdón,"2,5",Late_Penalty, Íñigo Núñez,x',
        "estudiante;decisión;valor;comentario\nÍñigo Núñez;penalizacion;10,00\xa0%;Perdón\n;;;\n",
        "student,decision,value,comment;;;\nÍñigo Núñez;late penalty;+2,50;Perdón\n",
        HEADER.replace(",", "\t") + 'Íñigo Núñez\tLATE PENALTY\t10%\t"Perdón"\n',
    ],
    ids=range(5),
)
def test_the_table_is_read_as_spreadsheets_save_it(tmp_path, table, encoding):
    (tmp_path / "decisions.csv").write_bytes(table.encode(encoding))
    (found,) = read_decisions(tmp_path, "en", True)
    assert (found.who, found.action, found.comment) == ("Íñigo Núñez", "late_penalty", "Perdón")
    assert found.points(25) == 2.5
