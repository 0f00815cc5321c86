import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.gradebook import check_platform, fill_in
from grader.classroom.grades import Grade, grades_csv
from grader.classroom.roster import read_roster
from grader.classroom.sheet import Sheet
from grader.classroom.students import Student
from grader.messages import Unusable

# {0} and {1} are the cells to be filled in.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (70),Redes (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"García, Ana",11,0042,ana@example.org,A,4.50,{0},90.00
"García, Ana",12,0043,ana2@example.org,A,3.00,{1},60.00
"Li, Bo",13,0044,bo@example.org,A,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Grade,"Maximum Grade","Feedback comments"
"Participant 11","Ana García",ana@example.org,{0},20.00,"Said ""hi"",
twice"
"Participant 12","Ana García",ana2@example.org,{1},20.00,
"Participant 13","Bo Li",bo@example.org,,20.00,
"""
MOODLE_SPANISH = """\
Identificador;Nombre completo;Calificación;Calificación máxima;Última modificación (calificación)
Participante 11;Ana García;{0};20,00;-
Participante 12;Ana García;{1};20,00;-
Participante 13;Bo Li;;20,00;-
"""


def grade(score, id="", platform=None, name="ana"):
    return Grade(Student(name, id, platform, label=name), score, 75, {}, "")


@pytest.fixture
def fill(tmp_path):
    def fill(content, grades=None, **options):
        path = tmp_path / "roster.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        roster = read_roster(path, **options)
        return fill_in(
            roster, grades or [grade(75, "11", roster.platform), grade(25, "12", roster.platform)]
        )

    return fill


def told(gradebook):
    return [
        (note.key.removeprefix("class."), note.values.get("student")) for note in gradebook.notes
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (CANVAS, ("20.00", "6.67")),
        (CANVAS.replace(",", "\t"), ("20.00", "6.67")),
        ("sep=;\n" + CANVAS.replace(",", ";").replace(".", ","), ("20,00", "6,67")),
        (CANVAS.replace("20.00", '"1,000.00"'), ("1000.00", "333.33")),
        (CANVAS.replace(",11,", ",11.0,") + ",,,,\n\n", ("20.00", "6.67")),
        (CANVAS.replace("Points Possible", "Puntos") + "Media,,,,,3.75,9.00,\n", ("20.00", "6.67")),
        (MOODLE, ("20.00", "6.67")),
        (MOODLE.replace("20.00", "10").rstrip(), ("10.00", "3.33")),
        (MOODLE_SPANISH, ("20,00", "6,67")),
        (MOODLE_SPANISH.replace("20,00", '"20,00"').replace(";", ","), ('"20,00"', '"6,67"')),
    ],
    ids=range(10),
)
def test_scaled_grades_are_the_only_bytes_that_change(fill, form, expected, newline, encoding):
    form = form.replace("\n", newline)
    filled = fill(form.format("", "").encode(encoding))
    assert filled.content == form.format(*expected).encode(encoding)


def test_everyone_left_out_is_listed_and_their_cells_stay(fill):
    before = CANVAS.format("EX", "7.00")
    grades = [
        grade(75, "11", "Canvas"),
        grade(None, "12", "Canvas"),
        grade(5, "99", "Canvas", "cy"),
    ]
    filled = fill(before, grades, wanted="Redes")
    assert filled.content == before.encode()
    assert told(filled)[1:] == [
        ("roster_excused", "García, Ana (11)"),
        ("roster_error", "García, Ana (12)"),
        ("not_in_roster", "cy (99)"),
        ("no_submission", "Li, Bo (13)"),
    ]


def test_without_a_maximum_scores_are_written_as_they_are(fill):
    filled = fill("Student,ID,Section,Redes (71)\nAna,11\nAna,12,A,\n")
    assert filled.content == b"Student,ID,Section,Redes (71)\nAna,11,,75.00\nAna,12,A,25.00\n"
    assert ("roster_unscaled", None) in told(filled)


@pytest.mark.parametrize(
    "options", [{"wanted": "71"}, {"wanted": "Redes"}, {"last_used": "Redes (71)"}]
)
def test_a_named_assignment_is_overwritten_though_another_is_empty(fill, options):
    form = CANVAS.replace("4.50", "").replace("3.00", "")
    assert fill(form.format(1, 2), **options).content == form.format("20.00", "6.67").encode()


def test_plain_names_match_a_login_or_a_name_that_only_one_person_has(fill):
    filled = fill(
        MOODLE.format("", ""), [grade(75, name=n) for n in ("ana2", "li_bo", "Ana Garcia")]
    )
    rows = csv.DictReader(io.StringIO(filled.content.decode()))
    assert [row["Grade"] for row in rows] == ["", "20.00", "20.00"]
    assert ("not_in_roster", "Ana Garcia") in told(filled)


def test_two_submissions_for_one_person_fill_in_neither(fill):
    before = MOODLE.format("", "")
    assert (
        fill(before, [grade(75, "13", "Moodle"), grade(0, name="Bo Li")]).content == before.encode()
    )


def test_a_team_s_grade_goes_to_its_members_and_not_to_the_participant_with_its_number(fill):
    form = "Identifier,Group,Grade\nParticipant 1,Red,{0}\nParticipant 2,Red,{0}\nParticipant 3,,\n"
    filled = fill(form.format(""), [grade(50, "3", "Moodle", "Red")])
    assert filled.content == form.format("50.00").encode()


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (b"", "roster_unknown"),
        (b"name,grade\nana,\n", "roster_unknown"),
        (b"PK\x03\x04" + bytes(range(256)), "roster_unknown"),
        (b"x" * 10_000_001, "roster_too_big"),
        (CANVAS.splitlines()[0], "roster_empty"),
        (MOODLE.splitlines()[0], "roster_empty"),
        ("Student,ID,Section\nAna,11,A\n", "roster_no_assignment"),
        (CANVAS.format(1, 2), "roster_which_assignment"),
        (CANVAS.format("", "").replace("20.00", '"1,000"'), "roster_bad_maximum"),
        (CANVAS.format("", "").replace("20.00", "0.00"), "roster_bad_maximum"),
        (MOODLE.format("", "").replace("20.00", "", 1), "roster_bad_maximum"),
        (MOODLE.format("", "").replace("Maximum Grade", "Scale"), "roster_no_grade"),
    ],
    ids=lambda value: value if str(value).startswith("roster") else "",
)
def test_a_roster_that_would_need_a_guess_is_refused(fill, content, key):
    with pytest.raises(Unusable) as refusal:
        fill(content)
    assert refusal.value.message.key == f"class.{key}"


def test_one_platform_s_ids_are_never_looked_up_in_the_other_s_roster(tmp_path):
    (tmp_path / "r.csv").write_text(MOODLE.format("", ""), encoding="utf-8")
    with pytest.raises(Unusable, match="roster_other_platform"):
        check_platform(read_roster(tmp_path / "r.csv"), [Student("ana", "11", "Canvas")])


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
    edited = io.StringIO(sheet.replaced(1, [(rows[-1], "1,5")]), newline="")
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
    table = grades_csv([grade(5, name=name)], [])
    assert table.startswith(b"\xef\xbb\xbfstudent,score,max_score")
    assert next(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))["student"] == cell
