"""In one real kernel: the first cell, a lesson, a mistake, a hint, a pass."""

import json
import os
from unittest import mock

import nbformat
from nbclient import NotebookClient

from grader.course import exercises
from grader.messages import say
from grader.starters.hints import hints
from sitegen.course import Course, code_cells
from sitegen.pages.downloads import install_cell
from sitegen.pages.package import wheel_name
from tests.grader.answers import QUANTILES
from tests.grader.worker.support import REPOSITORY

COURSE = Course(REPOSITORY)
# The first lesson is the quickest. Its hidden cells stay in, so its claims are checked too.
LESSON = next(source for source in COURSE.sources() if source.folder == "lessons").notebook
CELLS = {
    "import": "from grader import check, hint",
    "mistake": "def coverage(low, high, target):\n    return 1 / 0",
    "wrong": "check('quantiles')",
    "hint": "hint('quantiles')",
    "answers": QUANTILES,
    "right": "check('quantiles')",
}


def follow_the_path(environment, folder, confined):
    before = environment.versions()
    first = install_cell(LESSON, wheel_name(COURSE), COURSE.catalogue("en"))
    lesson = [nbformat.v4.new_code_cell(cell.source) for cell in code_cells(LESSON)]
    own = {name: nbformat.v4.new_code_cell(source) for name, source in CELLS.items()}
    path = os.environ["PATH"] if confined else str(environment.program(""))
    execute([first, *lesson, *own.values()], environment, folder, path)

    assert before.items() < environment.versions().items(), "the first cell changed a package"
    shown = [output for cell in [*lesson, *own.values()] for output in cell.outputs]
    assert any("image/png" in output.get("data", {}) for output in shown)
    assert not [output.text for output in shown if output.get("name") == "stderr"]
    wrong, hint, right = (own[name].outputs[-1].data for name in ("wrong", "hint", "right"))
    assert "ZeroDivisionError" in wrong["text/html"] and "1 / 0" in wrong["text/plain"]
    assert hints(exercises()["quantiles"].id, "en")[0].strip() in hint["text/markdown"]
    assert say("report.score", score=25, max_score=25).text("en") in right["text/html"]
    warning = say("cli.unconfined").text("en")
    assert (warning in " ".join(right["text/plain"].split())) != confined


def execute(cells, environment, folder, path):
    start = [str(environment.program("python")), "-m", "ipykernel_launcher"]
    settings = {"PATH": path, "LC_ALL": "C.UTF-8", "OMP_NUM_THREADS": "1"}
    settings["IPYTHONDIR"] = str(environment.prefix / "ipython")
    kernel = environment.prefix / "kernels/learner"
    kernel.mkdir(parents=True, exist_ok=True)
    specification = {"argv": [*start, "-f", "{connection_file}"], "env": settings}
    (kernel / "kernel.json").write_text(json.dumps(specification), encoding="utf-8")
    notebook = nbformat.v4.new_notebook()
    notebook.cells = cells
    with mock.patch.dict(os.environ, JUPYTER_PATH=str(environment.prefix)):
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, kernel_name="learner", timeout=600, resources=resources).execute()
