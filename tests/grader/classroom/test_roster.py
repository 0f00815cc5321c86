"""From a roster and some scores to the upload. Nothing here is graded."""

import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.cells import Filling
from grader.classroom.grades import Grade, grades_csv
from grader.classroom.members import Members
from grader.classroom.roster import read_roster
from grader.classroom.sheet import Sheet
from grader.classroom.students import Student, Upload
from grader.messages import Unusable

# {0} and {1} are the cells to be filled in.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Redes (71)
,,,,,Manual Posting
    Points Possible,,,,,20.00
"García, Ana",11,0042,ana@example.org,A,{0}
"García, Ana",12,0043,ana2@example.org,A,{1}
"""
MOODLE = """\
Identifier,"Full name","Email address",Grade,"Maximum Grade","Feedback comments"
"Participant 11","Ana García",ana@example.org,{0},20.00,"Said ""hi"",
twice"
"Participant 12","Ana García",ana2@example.org,{1},20.00,
"""
MOODLE_SPANISH = """\
Identificador;Nombre completo;Calificación;Calificación máxima;Última modificación (calificación)
Participante 11;Ana García;{0};20,00;-
Participante 12;Ana García;{1};20,00;-
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability",\
"Redes [Total Pts: 20 Score] |1344236"
"García","Ana","11","42","2027-03-01 10:00:00","Yes","{0}"
"García","Ana","12","43","2027-03-01 10:00:00","Yes","{1}"
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Redes Points Grade <Numeric MaxPoints:20 Weight:5>,\
End-of-Line Indicator
#0042,#agarcia,García,Ana,{0},#
#0043,#bli,Li,Bo,{1},#
"""


def student(name, id="", platform=None, file="a.py"):
    return Student(name, id, platform, label=name, uploads=[Upload(file, file)], work="kept")


@pytest.fixture
def roster(tmp_path):
    def roster(content, **options):
        path = tmp_path / "roster.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path, **options)

    return roster


def upload(roster, students=None):
    """The first student has 75 of 75, and the second 25."""
    platform = roster.book.platform
    second = "Bo Li" if platform == "Brightspace" else "Ana García"
    students = students or [student("Ana García", "11", platform), student(second, "12", platform)]
    filling = Filling(roster, "export", {}, {}, set())
    for member, score in zip(Members(students, roster, []).all, (75, 25), strict=False):
        filling.fill(Grade(member.student, 75, member.people, score=Decimal(score)))
    return filling.content()


def matched(roster, *students):
    members = Members(list(students), roster, []).all[: len(students)]
    return [m.doubt.key[6:] if m.doubt else [p.row.number for p in m.people] for m in members]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (CANVAS, ("20.00", "6.67")),
        (CANVAS.replace(",", "\t"), ("20.00", "6.67")),
        (CANVAS.replace(",", ";").replace(".", ","), ("20,00", "6,67")),
        (CANVAS.replace("20.00", '"1,000.00"'), ("1000.00", "333.33")),
        (CANVAS.replace(",11,", ",11.0,").replace("Points Possible", "Puntos"), ("20.00", "6.67")),
        (MOODLE, ("20.00", "6.67")),
        (MOODLE_SPANISH, ("20,00", "6,67")),
        (MOODLE_SPANISH.replace("20,00", '"20,00"').replace(";", ","), ('"20,00"', '"6,67"')),
        (BLACKBOARD, ("20.00", "6.67")),
        (BLACKBOARD.replace('","', '"\t"'), ("20.00", "6.67")),
        (BRIGHTSPACE, ("20.00", "6.67")),
        (BRIGHTSPACE.lower().replace("maxp", "max p"), ("20.00", "6.67")),
    ],
    ids=range(12),
)
def test_scaled_grades_are_the_only_bytes_that_change(roster, form, expected, newline, encoding):
    form = form.replace("\n", newline)
    untidy = f"sep=;{newline}{form.format('', '')},,,{newline}{newline}"
    assert upload(roster(untidy.encode(encoding))) == form.format(*expected).encode(encoding)


@pytest.mark.parametrize(
    ("form", "others"),
    [
        (CANVAS, "Notes,Essay (70),Current Score"),
        (BLACKBOARD, "Total [Total Pts: up to 30 Score] |1,Essay [Total Pts: 5 Score] |2,x"),
        (BRIGHTSPACE, "Essay Points Grade <Numeric MaxPoints:5>,Calculated Final Grade,x"),
    ],
    ids=["canvas", "blackboard", "brightspace"],
)
def test_other_assignments_are_asked_about_and_left_out_of_the_upload(roster, form, others):
    header, *lines = form.format("", "").splitlines()
    export = "\n".join([f"{header},{others}", *(f"{line},1,,3" for line in lines)])
    with pytest.raises(Unusable, match="which_assignment"):
        roster(export)
    title = roster(export, wanted="redes").title
    for options in ({"wanted": "Redes"}, {"wanted": title}, {"last_used": title}):
        assert upload(roster(export, **options)).decode() == form.format("20.00", "6.67")


def test_a_renamed_column_is_known_by_its_number(roster):
    export = "Student,ID,Section,Essay (70),Redes (71)\nAna,11,A,,\n"
    assert roster(export, last_used="Networks (71)").title == "Redes (71)"
    assert roster(export, wanted="71").is_column("Networks (71)")


def test_blackboard_s_needs_grading_is_no_grade_unless_one_follows_it(roster):
    filled = upload(roster(BLACKBOARD.format("Needs Grading", "Needs Grading(18.00)"))).decode()
    assert filled.splitlines() == BLACKBOARD.format("20.00", "").splitlines()[:2]


@pytest.mark.parametrize(
    ("listed", "called"),
    [
        ("Name\nGarcía, Ana\nBo Li\nCy Wu\n", ["ana_garcia", "LiBo"]),
        (
            "Apellidos;Nombre;Correo\nGarcía;Ana;a@x.org\nLi;Bo;b.li@x.org\n;;c@x\n",
            ["a", "b.li"],
        ),
        ("Student number,Year\n0042,1\n43,1\n44,1\n", ["42", "0043"]),
        ("ana@example.org\nbo@example.org\ncy@example.org\n", ["ana@example.org", "Bo"]),
        ("Ana García,42\nBo Li,43\nCy Wu,44\n", ["garcia ana", "43"]),
    ],
)
def test_a_plain_list_gains_a_column_and_loses_no_row(roster, listed, called):
    filled = upload(roster(listed), list(map(student, called))).decode().splitlines()
    before = listed.splitlines()
    added = [after.removeprefix(line)[1:] for line, after in zip(before, filled, strict=True)]
    assert added == ["score", "75.00", "25.00", ""][-len(before) :]


def test_a_platform_s_students_are_found_in_a_plain_list_by_name_never_by_its_ids(roster):
    listed = roster("Name,Number\nAna García López,12\nBo Li,11\n")
    students = student("garcíalópezana", "11", "Canvas"), student("wucy", "12", "Canvas")
    assert matched(listed, *students) == [[2], "unmatched"]


def test_a_name_that_two_people_have_and_a_person_whom_two_claim_match_nothing(roster):
    sheet = roster(MOODLE.format("", ""))
    assert matched(sheet, student("ana2"), student("Ana Garcia")) == [[3], "several_people"]
    both = student("Ana García", "12", "Moodle"), student("ana2")
    assert matched(sheet, *both) == ["claimed_twice"] * 2


@pytest.mark.parametrize(
    ("name", "platform", "expected"),
    [
        ("Ana Garcia", None, "other_name"),
        ("Ana", None, "other_name"),
        ("garciaana", "Canvas", "other_name"),
        ("Diana", None, [3]),
        ("ruizdiana", None, [3]),
        ("druiz", None, [3]),
        ("12", None, [3]),
    ],
)
def test_an_id_counts_only_if_the_name_is_not_someone_else_s(roster, name, platform, expected):
    people = '"García, Ana",11,ag,A,\n"Ruiz, Diana",12,druiz,A,\nCy,13,c,A,\nEd,14,e,A,\n'
    sheet = roster(f"Student,ID,SIS Login ID,Section,Lab (1)\n{people}")
    assert (
        matched(sheet, student(name, "12", platform), student("Cy"), student("Ed"))[0] == expected
    )


def test_a_team_s_grade_goes_to_its_members_and_not_to_the_participant_with_its_number(roster):
    groups = ["Ana's team", "Ana's team", "Default group", "R&D: 1/2"]
    lines = [f"Participant {n},P{n} Q,{group}," for n, group in enumerate(groups, 1)]
    sheet = roster("\n".join(["Identifier,Full name,Group,Grade", *lines]))
    teams = [("Anas team", "3"), ("Default group", "0"), ("RD 12", "1"), ("Gone", "2")]
    found = matched(sheet, *(student(*team, "Moodle") for team in teams))
    assert found == [[2, 3], [4], [5], "other_name"]


def test_a_canvas_group_s_number_is_not_taken_for_someone_s_id(roster):
    sheet = roster(CANVAS.format("", "") + '"Li, Bo",13,,,A,\n')
    owls = student("owls", "12", "Canvas", file="900_a.py")
    others = student("team_2", "11", "Canvas"), student("libo", "13", "Canvas", file="03_a.py")
    assert matched(sheet, owls, *others) == ["other_name", [4], [6]]


@pytest.mark.parametrize(
    ("students", "key"),
    [
        ([student("Bo Li", "11", "Moodle"), student("Cy Wu", "12", "Moodle")], "of_others"),
        ([student("Ana García", "51", "Moodle")], "of_others"),
        ([student("Ana García", "11", "Canvas")], "other_platform"),
    ],
)
def test_the_worksheet_of_another_course_assignment_or_platform_is_refused(roster, students, key):
    with pytest.raises(Unusable, match=key):
        matched(roster(MOODLE.format("", "")), *students)


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (b"", "roster_empty"),
        (b"PK\x03\x04" + bytes(range(256)), "table_not_text"),
        (b"x" * 10_000_001, "table_too_big"),
        (CANVAS.splitlines()[0], "roster_empty"),
        (MOODLE.splitlines()[0], "roster_empty"),
        ("Student,ID,SIS Login ID,Section\nAna,11,a,A\n", "roster_no_assignment"),
        ("Student,ID,RNN lab (1),Final exam (2)\nAna,11,0,\n", "roster_which_assignment"),
        (CANVAS.format("", "").replace("20.00", '"1,000"'), "roster_bad_maximum"),
        (CANVAS.format("", "").replace("20.00", "0.00"), "roster_bad_maximum"),
        (MOODLE.format("", "").replace("20.00", "", 1), "roster_bad_maximum"),
        (MOODLE.format("", "").replace("Maximum Grade", "Scale"), "roster_no_grade"),
    ],
    ids=lambda value: value if str(value).startswith(("roster", "table")) else "",
)
def test_a_roster_that_would_need_a_guess_is_refused(roster, content, key):
    with pytest.raises(Unusable) as refusal:
        roster(content)
    assert refusal.value.message.key == f"class.{key}"


CELLS = st.text(' ab,;"\r\n\té', max_size=5)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(CELLS, min_size=2, max_size=4), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_a_sheet_reads_and_edits_as_the_csv_module_would(table, separator, quoting):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(table)
    sheet = Sheet(text.getvalue(), separator)
    rows = list(sheet.rows())
    assert [row.cells() for row in rows] == [[cell.strip() for cell in row] for row in table]
    table[-1][1] = "1,5"
    edited = io.StringIO(
        sheet.written([*rows[:-1], sheet.with_cell(rows[-1], 1, "1,5")]).decode(), newline=""
    )
    assert list(csv.reader(edited, delimiter=separator)) == table


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(1)", "' @SUM(1)"),
        ("a;-1", "a;'-1"),
        ("a\n+1", "a +1"),
        ("Ana-María O'Neil", "Ana-María O'Neil"),
    ],
)
def test_a_name_is_never_a_formula_in_the_table_of_grades(name, cell):
    table = grades_csv([Grade(Student(name, label=name), 25)], [], "en")
    assert table.startswith(b"\xef\xbb\xbfstudent,score,max_score")
    assert next(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))["student"] == cell
