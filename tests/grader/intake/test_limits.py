"""Input past a limit is refused, and input up to it is read, within bounded memory and time."""

import subprocess
import sys
from pathlib import Path

import pytest

from grader.intake import limits, open_entries, read_submission
from tests.grader.intake.building import ANSWER, refusal, result, zipped

pytest.importorskip("resource")
from tests.grader.intake.hostile import CASES


@pytest.mark.parametrize("case", CASES)
def test_hostile_input_under_caps(case):
    command = [sys.executable, "-m", "tests.grader.intake.hostile", case]
    ended = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    key = CASES[case][1]
    assert (ended.stdout.strip(), ended.stderr) == (f"intake.{key}" if key else "quantiles", "")


def test_large_data_beside_an_answer_is_never_read(tmp_path):
    (tmp_path / "a.py").write_text(ANSWER)
    with (tmp_path / "data.csv").open("wb") as data:
        data.truncate(limits.FILE_BYTES + 1)
    submission = read_submission([tmp_path])
    assert (result(submission), submission.notes) == (7, ())
    assert refusal(read_submission, [tmp_path / "data.csv"]).key == "intake.big_file"


def test_a_folder_has_the_limit_on_entries_too(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 2)
    for name in "abc":
        (tmp_path / name).touch()
    assert refusal(open_entries(tmp_path).__enter__).key == "intake.many_entries"


def test_ignored_files_count_towards_no_limit(monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 2)
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 100)
    clutter = [".git/a", ".git/b", "ana/bin/tool.py"]
    kept = {"ana/a.py": ANSWER, "ana/pyvenv.cfg": ""}
    with open_entries(zipped(dict.fromkeys(clutter, "x" * 99) | kept)) as entries:
        assert [entry.name for entry in entries] == list(kept)
