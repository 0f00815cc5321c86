from concurrent.futures import Future
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import pytest

from grader.classroom import Request, grade_class, lane_main, run
from tests.grader.classroom.classes import write_zip


class OwnPool:
    """Grades for real, but in this process, so that no test waits for PyTorch to load again."""

    def __init__(self, workers):
        self.workers = workers

    def size(self):
        return 1

    def submit(self, job):
        future = Future()
        future.set_result(lane_main.graded(job, self.workers))
        return future

    def outcome(self, job, future):
        return future.result()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def grade(out, tmp_path, workers, monkeypatch):
    """Runs `class` into `out`, on files by name and the text of a new export."""
    monkeypatch.setattr(run, "open_pool", lambda *_: nullcontext(OwnPool(workers)))
    numbers = count()

    def grade(source=None, roster=None, **options):
        if isinstance(source, dict):
            source = write_zip(tmp_path / f"download{next(numbers)}.zip", source)
        if roster and not isinstance(roster, Path):
            text, roster = roster, tmp_path / f"export{next(numbers)}.csv"
            roster.write_bytes(text.encode() if isinstance(text, str) else text)
        options = {"exercise_ids": ["quantiles"]} | options
        return grade_class(Request(source, out, roster=roster, **options))

    return grade
