"""The learner's notebooks that both graders are timed on."""

import re

import nbformat

from tests.calibration.study import REFERENCE, submission

FIRST_CELL = "from __future__ import annotations\nimport torch\ntorch.set_num_threads(1)"
DATA = """from rnnlab.series import Scaler, demand
from rnnlab.windows import training_set
history = demand()[:2400]
history = Scaler.fit(history).standardise(history)
"""
TRIAL_RUNS = {
    "gru": 'train_forecaster("gru", *make_windows(history, 48, True))\n'
    'train_forecaster("gru", *make_windows(history, 168, False))',
    "memory": 'train_memory("lstm", 100)',
    "forget-bias": "train_lstm(*training_set(history), 1.0)",
    "quantiles": "train_quantiles(*training_set(history, horizon=24), [0.1, 0.5, 0.9])",
}


def code_of(exercise_id, style):
    programs = submission(style).answers[exercise_id].programs.values()
    statements = sorted({s for p in programs for s in p.statements}, key=lambda s: s.line)
    code = "\n".join(statement.source for statement in statements)
    # The grader never starts loader processes. They would only slow the others down.
    return code.replace("num_workers=2", "num_workers=0")


def cells(exercise_ids, trial_runs=False, style=REFERENCE):
    code = [FIRST_CELL, *(code_of(name, style) for name in exercise_ids)]
    return code + ([DATA, *(TRIAL_RUNS[name] for name in exercise_ids)] if trial_runs else [])


def save(path, code, variant=0):
    """Each `variant` changes the code of `quantiles` but not its work, so that it trains again."""
    marked = [
        re.sub(r"(def (pinball_loss|coverage)\(.*:)\n", rf"\1  # {variant}\n", c) for c in code
    ]
    assert marked != code
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, marked)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".saving")
    nbformat.write(notebook, partial)
    partial.replace(path)
    return path
