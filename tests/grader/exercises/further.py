"""Right answers to the further exercises, to spoil, and what the grader first says of them."""

from grader.checks.run import grade
from grader.intake import read_files
from tests.grader.answers import ROOT

RIGHT = ROOT / "tests/calibration/right"
PLAIN = (RIGHT / "further_plain.py").read_text(encoding="utf-8")


def edited(*pairs):
    source = PLAIN
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def graded(workers, exercise_id, source, seed=0):
    submission = read_files({"answers.py": source.encode()})
    return grade(submission, workers, exercise_ids=[exercise_id], seed=seed).exercises[0].checks


def failures(workers, exercise_id, source, seed=0):
    """Each failed check, with the name of its advice, or else of its fact."""
    checks = graded(workers, exercise_id, source, seed)
    assert all(check.status != "error" for check in checks), [c.message("en") for c in checks]
    failed = [check for check in checks if check.status == "failed"]
    assert all(check.message("en") != check.message("es") for check in failed)
    return [(check.id, (check.advice or check.fact).key.partition(".")[2]) for check in failed]
