"""A class trains an answer once. Each run of these answers leaves its own mark in the report."""

import os
import re
from pathlib import Path

from tests.grader.classroom.classes import reports

STAMP = "def {}(*arguments):\n    import time\n    raise ValueError(f'<{{time.time_ns()}}>')\n"
WINDOWS, COVERAGE = STAMP.format("make_windows"), STAMP.format("coverage")


def test_only_the_exercise_that_changed_runs_again(grade, out):
    def stamps(coverage, **options):
        files = {f"{name}.py": WINDOWS + coverage for name in ("ana", "bo")}
        assert grade(files, exercise_ids=["gru", "quantiles"], **options) == 0
        return {
            (name, exercise["id"]): re.search(r"<\d+>", str(exercise))[0]
            for name, report in reports(out).items()
            for exercise in report["exercises"]
        }

    first = stamps(COVERAGE)
    assert len(set(first.values())) == 4  # equal answers share nothing
    next(out.glob("results/bo-*.gz")).write_bytes(b"damaged")
    edited = "\n\n" + COVERAGE.replace("ValueError", "KeyError")
    second = stamps(edited)
    assert [key for key in first if first[key] == second[key]] == [("ana", "gru")]
    assert set(stamps(edited, fresh=True).values()).isdisjoint(second.values())
    assert not any(Path(os.environ["GRADER_CACHE"]).iterdir())
    assert os.name == "nt" or (out / "results").stat().st_mode & 0o077 == 0
