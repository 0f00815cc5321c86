"""The term of the instructors' page, through the command, against a gradebook that imports."""

import csv
import io
import json

from grader.worker import confinement_available
from tests.grader.answers import BLOCKS, only, run_grader
from tests.grader.classroom.classes import (
    COVERAGE,
    decide,
    page_of,
    rows,
    running_class,
    saved,
    snapshot,
    wait_for,
    write_zip,
)

LAB, NEXT, EXAM = "RNN lab (1)", "Windows (2)", "Final exam (3)"
IDS = {"Ana": 11, "Bo": 12, "Cy": 13, "Di": 14, "Ed": 15, "Flo": 16}
SLOW = COVERAGE.replace("    return", "    import time; time.sleep(0.2)\n    return")
UNCONFINED = [] if confinement_available() else ["--no-sandbox"]


class Canvas:
    """Like the real one, it takes every cell of an upload as meant, even an empty one."""

    def __init__(self, path):
        self.path = path
        self.cells = {title: dict.fromkeys(IDS, "") for title in (LAB, NEXT, EXAM)}

    def export(self):
        lines = [["Student", "ID", "Section", *self.cells], ["Points Possible", "", "", 50, 25, 10]]
        lines += [[n, id, "A", *(c[n] for c in self.cells.values())] for n, id in IDS.items()]
        with self.path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(lines)
        return self.path

    def upload(self, out):
        text = (out / "roster-graded.csv").read_text(encoding="utf-8")
        for row in csv.DictReader(io.StringIO(text)):
            for title in self.cells.keys() & row.keys() if row["ID"] else []:
                self.cells[title][row["Student"]] = row[title].removesuffix(".00")

    def grades(self, title):
        return {name: cell for name, cell in self.cells[title].items() if cell}


def test_after_every_step_the_gradebook_holds_what_the_instructor_meant(tmp_path):
    canvas, lab, download = Canvas(tmp_path / "export.csv"), tmp_path / "lab", tmp_path / "s.zip"

    def run(*arguments, out=lab):
        common = ("--out", out, "--roster", canvas.export(), "--lang", "en", "--jobs", 1)
        return run_grader("class", *arguments, *common, *UNCONFINED)

    # The first deadline. The run is killed part-way, and Di hands in a PDF.
    files = {"ana_11_1_a.py": BLOCKS, "bo_12_2_a.py": SLOW, "cy_13_3_a.py": SLOW}
    files["di_14_4_a.pdf"] = "%PDF-1.4"
    write_zip(download, files)
    asked = run(download, "--exercise", "quantiles", "--dry-run")
    assert (asked.returncode, "--column" in asked.stderr, lab.exists()) == (2, True, False)
    options = ("--roster", canvas.export(), "--column", "RNN lab", "--jobs", 1)
    with running_class(download, lab, *options) as grader:
        wait_for(lambda: saved(lab))
        grader.kill()
    assert len(saved(lab)) < len(files)
    assert run(download).returncode == 1
    canvas.cells[EXAM]["Ana"] = "9"  # entered between the export and the upload
    canvas.cells[LAB]["Flo"] = "40"
    canvas.upload(lab)
    meant = {"Ana": "16", "Bo": "6", "Cy": "6", "Flo": "40"}
    assert (canvas.grades(LAB), canvas.grades(EXAM)) == (meant, {"Ana": "9"})

    # An appeal, replayed and then settled in the gradebook; another, in the table.
    assert "def coverage" in page_of(lab, "bo") and "bo_12_2_a.py" in page_of(lab, "bo")
    before = snapshot(lab)
    replayed = run_grader("replay", lab, "Bo", "--lang", "en", *UNCONFINED)
    assert (replayed.returncode, "Score: 3 of 25" in replayed.stdout) == (0, True)
    assert json.loads((lab / "class.json").read_bytes())["seed"] not in replayed.stdout
    assert snapshot(lab) == before
    canvas.cells[LAB]["Bo"] = "30"
    decide(lab, "Cy,score,10,Your reasoning holds.", "Di,score,0,", "*,late penalty,2,")
    assert run().returncode == 0
    canvas.upload(lab)
    meant |= {"Bo": "30", "Cy": "20", "Di": "0"}
    assert canvas.grades(LAB) == meant

    # Late work. Canvas has written a zero for Ed, and Cy hands in again after the decision.
    canvas.cells[LAB]["Ed"] = "0"
    del files["cy_13_3_a.py"]
    write_zip(download, files | {"ed_LATE_15_5_a.py": BLOCKS, "cy_LATE_13_6_a.py": BLOCKS})
    assert "To grade: 2." in run(download).stdout
    canvas.upload(lab)
    assert canvas.grades(LAB) == meant | {"Ed": "0"}
    assert [name for name, row in rows(lab).items() if row["review"]] == ["bo", "cy", "ed"]
    run("--replace", "zeros")
    canvas.upload(lab)
    meant |= {"Ed": "12"}
    assert canvas.grades(LAB) == meant

    # The next assignment, first into the same folder by mistake.
    write_zip(download, {f"{n.lower()}_{IDS[n]}_{IDS[n]}_a.py": only("make_windows") for n in IDS})
    before = snapshot(lab)
    for options in ([], ["--exercise", "gru", "--column", "Windows"]):
        assert run(download, *options).returncode == 2
    assert snapshot(lab) == before
    assert run(download, *options, out=tmp_path / "next").returncode == 0
    canvas.upload(tmp_path / "next")
    score = rows(tmp_path / "next")["ana"]["score"]
    assert int(score) > 0
    assert canvas.grades(NEXT) == dict.fromkeys(IDS, score)
    assert (canvas.grades(LAB), canvas.grades(EXAM)) == (meant, {"Ana": "9"})
