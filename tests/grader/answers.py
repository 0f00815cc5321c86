"""Right answers to spoil, and short ways to grade the result."""

import ast
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from grader.checks.run import grade
from grader.intake import read_files
from grader.submission import Answer

ROOT = Path(__file__).parents[2]
PLAIN = (ROOT / "tests/calibration/right/plain.py").read_text(encoding="utf-8")


def edited(*pairs):
    """The plain answers with each `old` replaced by the `new` that follows it."""
    source = PLAIN
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def extended(code, source=PLAIN):
    return source + dedent(code)


def only(*names, source=PLAIN):
    """The imports, and the named functions."""
    nodes = ast.parse(source).body
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    functions = [node for node in nodes if getattr(node, "name", None) in names]
    return "\n".join(map(ast.unparse, imports + functions)) + "\n"


BLOCKS = only("pinball_loss", "coverage")
QUANTILES = (
    only("Net", "descend", "fit", "pinball_loss", "coverage", "train_quantiles")
    + 'QUANTILES_CONCLUSION = "a"\n'
)


def grade_names(workers, source, exercise_id, *names, **options):
    """The checks by id, with every answer but `names` left out to save time."""
    submission = read_files({"answers.py": source.encode()})
    programs = submission.answers[exercise_id].programs
    answers = {exercise_id: Answer({name: programs[name] for name in names or programs})}
    report = grade(
        replace(submission, answers=answers), workers, exercise_ids=[exercise_id], **options
    )
    return {check.id: check for check in report.exercises[0].checks}


def run_grader(*arguments, **options):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
