"""From a platform's zip to its gradebook, through the command."""

import io
import json
import os
import re
import shutil
import zipfile
from html import unescape

import pytest

from grader.classroom import Request, grade_class, plan
from grader.classroom.store import open_store
from grader.messages import Unusable
from grader.worker import confinement_available
from tests.grader.answers import BLOCKS, only, run_grader
from tests.grader.classroom.classes import (
    COVERAGE,
    SUMMED,
    page_of,
    rows,
    run_class,
    saved,
    scores,
    snapshot,
    write_zip,
)

MARKUP = "<script>alert(1)</script>"
NOISY = f"def coverage(low, high, target):\n    raise ValueError('{MARKUP}\\x1b[2J')\n"
VIA_HELPER = "import helpers\ndef coverage(low, high, y):\n    return helpers.share(low, high, y)\n"
CANVAS = {
    "garcíaana_11_100_answers.py": BLOCKS,
    "garcíaana_12_101_answers.py": COVERAGE,
    "mended_13_102_answers.py": SUMMED,
    "mended_LATE_13_1003_answers-1.py": BLOCKS,
    "spoilt_14_104_final.py": BLOCKS,
    "spoilt_14_105_answers.zip": write_zip(io.BytesIO(), {"a/b.py": SUMMED}).getvalue(),
    "parts_15_106_part-1.py": only("pinball_loss"),
    "parts_15_107_part-2.py": COVERAGE,
    "helped_16_108_answers.py": VIA_HELPER,
    "helped_16_109_helpers.py": "def share(low, high, y):\n    return 0.0\n",
    "helped_16_110_helpers-1.py": COVERAGE.replace("def coverage", "def share"),
    "summed_17_111_answers.py": SUMMED,
    "paper_18_112_answers.pdf": "%PDF-1.4",
    "cutoff_19_113_answers.ipynb": '{"cells": [',
    "idle_20_114_notes.py": "print('hello')\n",
    "noisy_21_115_answers.py": NOISY,
    "=cmd|<img src=x>\x1b[31m.py": "",
    "../../escaped.py": COVERAGE,
    "nobody/": "",
}


def call(source, out, **changes):
    usual = {"exercise_ids": ["quantiles"], "sandbox": confinement_available(), "jobs": 1}
    return grade_class(Request(source, out, **usual | changes))


@pytest.fixture(scope="module")
def canvas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("canvas") / "a" / "b"
    folder.mkdir(parents=True)
    source = write_zip(folder / "submissions.zip", CANVAS)
    done = run_class(source, folder / "out", cwd=folder)
    assert done.returncode == 1, done.stderr
    return source, folder / "out", done


@pytest.fixture
def again(canvas, tmp_path):
    """The graded class, with an output folder that a test may change."""
    return canvas[0], shutil.copytree(canvas[1], tmp_path / "out")


def test_everyone_has_a_row_and_the_newest_upload_counts(canvas):
    table = rows(canvas[1])
    score = scores(canvas[1])
    both, one = score["garcíaana (11)"], score["garcíaana (12)"]
    assert int(both) > int(one) > 0
    assert score == {
        **dict.fromkeys(["garcíaana (11)", "mended", "parts"], both),
        **dict.fromkeys(["garcíaana (12)", "spoilt", "helped", "summed", "escaped"], one),
        **dict.fromkeys(["idle", "noisy"], "0"),
        **dict.fromkeys(["paper", "cutoff", "nobody", "'=cmd|<img src=x>[31m"], ""),
    }
    assert list(table["mended"])[:4] == ["student", "score", "max_score", "quantiles"]
    assert {row["max_score"] for row in table.values()} == {"25"}
    assert [student for student, row in table.items() if row["late"]] == ["mended"]
    assert "final.py was not graded" in page_of(canvas[1], "spoilt")


@pytest.mark.parametrize(
    ("student", "reason"),
    [("paper", "PDF"), ("cutoff", "answers.ipynb"), ("idle", "No exercise"), ("nobody", "no file")],
)
def test_where_nothing_could_be_graded_both_sides_learn_why(canvas, student, reason):
    _, out, done = canvas
    assert reason in rows(out)[student]["reason"]
    assert reason in rows(out)[student]["review"]
    assert reason in page_of(out, student)
    assert re.search(f"{student}: .*{reason}", done.stdout)


def test_the_summary_counts_the_common_mistakes_and_links_every_page(canvas):
    out = canvas[1]
    summary = (out / "summary.html").read_text(encoding="utf-8")
    assert re.findall(r"<strong>(\d+) of 10</strong>", summary) == ["2", "1"]
    assert sum(map(int, re.findall(r"</span>(\d+)</dd>", summary))) == 10
    linked = {out / link for link in re.findall(r'href="(feedback/[^"]+)"', summary)}
    assert linked == set((out / "feedback").iterdir())
    assert len(linked) == 14


def test_names_and_output_stay_text_and_nothing_is_unpacked(canvas):
    _, out, done = canvas
    pages = "".join(path.read_text(encoding="utf-8") for path in out.rglob("*.html"))
    assert MARKUP in unescape(pages)
    assert not re.search("<script>alert|<img|\x1b", pages)
    assert "\x1b" not in done.stdout + done.stderr
    assert not list(out.parents[2].rglob("*.py"))


def test_the_seed_is_long_and_in_one_private_file(canvas):
    _, out, done = canvas
    seed = json.loads((out / "class.json").read_bytes())["seed"]
    assert int(seed) > 2**64
    assert seed not in done.stdout + done.stderr
    assert [p.name for p, data in snapshot(out).items() if seed.encode() in data] == ["class.json"]
    assert os.name == "nt" or (out / "class.json").stat().st_mode & 0o077 == 0


def test_another_seed_is_refused_and_nothing_changes(again):
    source, out = again
    before = snapshot(out)
    with pytest.raises(Unusable, match="other_seed"):
        call(source, out, seed=1)
    assert snapshot(out) == before


def test_a_rerun_in_another_language_grades_nobody(again, capsys):
    source, out = again
    assert call(source, out, language="es") == 1
    assert "Por calificar: 0." in capsys.readouterr().out
    assert "Resumen de la clase" in (out / "summary.html").read_text(encoding="utf-8")
    assert "No se intentó" in page_of(out, "idle")


def test_a_rerun_grades_the_new_the_changed_and_the_damaged_only(again, tmp_path, capsys):
    _, out = again
    files = CANVAS | {"summed_17_111_answers.py": BLOCKS, "new_40_200_a.py": COVERAGE}
    del files["paper_18_112_answers.pdf"]
    next(out.glob("results/parts-*.json")).write_text('{"format": 1, "rep', encoding="utf-8")
    before = {path: path.stat().st_mtime_ns for path in saved(out)}
    assert call(write_zip(tmp_path / "later.zip", files), out) == 1
    regraded = [p.stem.split("-")[0] for p in saved(out) if p.stat().st_mtime_ns != before.get(p)]
    assert regraded == ["new", "parts", "summed"]
    assert rows(out)["summed"]["score"] == rows(out)["parts"]["score"]
    assert "PDF" in page_of(out, "paper")


def test_changed_checks_regrade_everyone_but_never_with_other_checks(again, monkeypatch, capsys):
    monkeypatch.setattr(plan, "grading_version", lambda ids: "newer")
    with pytest.raises(Unusable, match="other_checks"):
        call(*again)
    assert "Already graded: 0. To grade: 14." in capsys.readouterr().out


def test_a_moodle_folder_gets_its_worksheet_and_a_zip_of_feedback(tmp_path):
    folders = ["Ana Núñez_7_assignsubmission_file_", "Ana Núñez_8_assignsubmission_file"]
    for folder, source in zip(folders, [BLOCKS, "pass"], strict=True):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "respuestas.py").write_text(source, encoding="utf-8")
    (tmp_path / folders[0] / "data.json").write_bytes(b"")
    os.truncate(tmp_path / folders[0] / "data.json", 60 << 20)
    sheet = "Identificador;Calificación;Calificación máxima\r\n"
    sheet += "Participante 7;{};25,00\r\nParticipante 8;{};25,00\r\n"
    (tmp_path / "hoja.csv").write_bytes(sheet.format("", "").encode("cp1252"))
    for _ in range(2):  # the second time, the output folder is among the submissions
        assert call(tmp_path, tmp_path / "out", roster=tmp_path / "hoja.csv", language="es") == 0
    table = rows(tmp_path / "out")
    assert list(table) == ["Ana Núñez (7)", "Ana Núñez (8)"]
    score = int(table["Ana Núñez (7)"]["score"])
    filled = (tmp_path / "out/roster-graded.csv").read_bytes()
    assert score > 0
    assert filled == sheet.format(f"{score},00", "0,00").encode("cp1252")
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        assert archive.namelist() == [f"{folder}/feedback.html" for folder in folders]


def test_without_confinement_it_refuses_and_says_what_to_do(canvas, tmp_path):
    nowhere = os.environ | {"PATH": str(tmp_path), "GRADER_START_METHOD": "spawn"}
    done = run_grader("class", canvas[0], "--out", tmp_path, "--lang", "en", env=nowhere)
    assert done.returncode == 2
    assert all(advice in done.stderr for advice in ("bubblewrap", "WSL", "--no-sandbox"))
    assert not saved(tmp_path)
    with open_store(tmp_path, 7) as store:  # the folder is bound to nothing
        assert (store.seed, store.memory.students) == (7, [])


@pytest.mark.parametrize(
    ("files", "source", "out", "key"),
    [
        ({}, "in", "out", "missing"),
        ({"in/.DS_Store": ""}, "in", "out", "no_students"),
        ({"list.csv": ""}, "list.csv", "out", "not_a_class"),
        ({"in.zip": "PK"}, "in.zip", "out", "damaged_zip"),
        ({"in/ana.py": ""}, "in", "in", "out_is_source"),
        ({"in/ana.py": "", "out": "a file"}, "in", "out", "out_taken"),
        ({"in/ana.py": "", "out/grades.csv": "mine"}, "in", "out", "out_taken"),
        ({"in/ana.py": "", "out/class.json": "{"}, "in", "out", "settings_damaged"),
        ({"in/ana.py": "", "out/class.json": '{"format": 3}'}, "in", "out", "newer_format"),
    ],
)
def test_an_unusable_call_names_its_cause_and_changes_no_file(tmp_path, files, source, out, key):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(Unusable, match=key):
        call(tmp_path / source, tmp_path / out)
    assert all((tmp_path / name).read_text("utf-8") == text for name, text in files.items())


def test_two_runs_cannot_share_a_folder(again):
    source, out = again
    with open_store(out, None):
        done = run_class(source, out)
    assert (done.returncode, "Another run" in done.stderr) == (2, True)
