"""The code that this Python has run, read by the same intake as a saved file."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from IPython import get_ipython

from grader.intake import read_files, read_submission
from grader.submission import KERNEL, Answer, Program, Submission

NAME = "kernel.ipynb"


def what_has_run() -> Submission:
    shell = get_ipython()
    if not shell:
        return read_submission([Path(getattr(sys.modules["__main__"], "__file__", ""))])
    history = shell.history_manager.input_hist_raw[1:]
    cells = [{"cell_type": "code", "source": source, "metadata": {}} for source in history]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    imported = [path for path in Path().glob("*.py") if path.stem in sys.modules]
    helpers = {path.name: path.read_bytes() for path in imported}
    read = read_files({NAME: json.dumps(notebook).encode(), **helpers})
    answers = {
        id: Answer({name: _in_kernel(p) for name, p in answer.programs.items()}, answer.notes)
        for id, answer in read.answers.items()
    }
    return Submission(answers)


def _in_kernel(program: Program) -> Program:
    statements = (replace(s, file=KERNEL) if s.file == NAME else s for s in program.statements)
    return replace(program, statements=tuple(statements))
