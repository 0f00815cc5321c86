"""What `check()` reads of a session, in a real IPython shell."""

import random
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from grader.commands.history import history_of
from grader.commands.kernel import what_has_run
from grader.intake import limits
from tests.grader.intake.building import (
    ANSWER,
    earlier_result,
    notebook,
    program,
    read_cells,
    result,
)
from tests.grader.intake.test_properties import random_cells

USES_K = "def coverage(): return K"
FRONT_ENDS = {"Jupyter": lambda id: {"cellId": id}, "Colab": lambda id: {"colab": {"cell_id": id}}}


class Shell(InteractiveShell):
    metadata = None

    def get_parent(self):
        return {"metadata": self.metadata}

    def run(self, *cells, **metadata):
        self.metadata = metadata
        for cell in cells:
            self.run_cell(cell, store_history=True)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(sys, "path", list(sys.path))
    shell = Shell.instance(config=Config({"HistoryManager": {"hist_file": ":memory:"}}))
    history_of(shell)
    yield shell
    shell.cleanup()
    Shell.clear_instance()


def graded(answer):
    """All that a verdict depends on, and the cells that its places will name."""
    programs = {
        name: ([(s.source, s.cell, s.line) for s in p.statements], p.helpers, p.problem)
        for name, p in answer.programs.items()
    }
    return programs, answer.earlier and graded(answer.earlier)


@pytest.mark.parametrize("seed", range(20))
def test_a_notebook_run_from_top_to_bottom_is_read_as_its_file_is(shell, seed):
    """Also after a session in which its cells held other code, and ran in any order."""
    dice = random.Random(seed)
    drafts, cells = random_cells(dice), random_cells(dice)
    cells[-1] = dice.choice([cells[-1], "1 / 0", "%%time\nn0 = 3", "not Python ("])
    sent = dice.choice(list(FRONT_ENDS.values()))
    tried = dice.sample(range(len(cells)), dice.choice([0, 10]))
    for number in tried:
        shell.run(drafts[number], **sent(f"cell {number}"))
    for number, cell in enumerate(cells):
        shell.run(cell, **sent(f"cell {number}"))
    prose = [{"cell_type": "markdown"}] * len(tried)  # so that cells count as In [n] does
    saved = read_cells(*prose, *cells)
    assert graded(what_has_run().answers["quantiles"]) == graded(saved.answers["quantiles"])


@pytest.mark.parametrize("front_end", FRONT_ENDS)
def test_an_edited_cell_leaves_nothing_behind(shell, front_end):
    for id, cell in [("a", "K = 7\nJ = 1"), ("b", "coverage = lambda: K * J"), ("a", "K = 2")]:
        shell.run(cell, **FRONT_ENDS[front_end](id))
    submission = what_has_run()
    assert submission.answers["quantiles"].earlier is None
    with pytest.raises(NameError, match="'J'"):
        result(submission)


def test_nor_does_a_deleted_one(shell):
    shell.run(ANSWER, cellId="a")
    shell.run("%%capture\ndef coverage(): return 1", cellId="b")
    assert result(what_has_run()) == 1
    shell.run("1", cellId="c", deletedCells=["b"])
    assert result(what_has_run()) == 7


def test_running_a_cell_again_does_not_put_its_users_out_of_order(shell):
    for id, cell in [("a", "K = 1"), ("b", "def coverage(k=K): return k"), ("a", "K = 7")]:
        shell.run(cell, cellId=id)
    submission = what_has_run()
    assert (result(submission), submission.answers["quantiles"].notes) == (7, ())


def test_without_ids_an_earlier_form_counts_only_if_a_saved_notebook_holds_it(shell, tmp_path):
    cells = ["K = 7", USES_K, "K = 2"]
    shell.run(*cells)
    (tmp_path / "a.ipynb").write_bytes(notebook(*cells[:2]))
    assert what_has_run().answers["quantiles"].earlier is None
    (tmp_path / "a.ipynb").write_bytes(notebook(*cells))
    submission = what_has_run()
    assert earlier_result(submission) == 7
    note = submission.answers["quantiles"].earlier.notes[0]
    assert "(In [3], line 1) replaces or changes K (In [1], line 1)" in note.text("en")


def test_a_failed_cell_counts_as_in_a_file(shell):
    shell.run("1 / 0\nK = 7", USES_K)
    assert result(what_has_run()) == 7
    shell.run("\ndef coverage(:")
    assert program(what_has_run()).problem.text("es").startswith("In [3], línea 2: error de")


def test_a_reset_forgets(shell):
    shell.run(ANSWER, "%reset -f")
    assert what_has_run().answers == {}
    shell.run(ANSWER)
    assert program(what_has_run()).statements[0].cell == 3


@pytest.mark.parametrize(
    "cells",
    [
        ["%run my-work.py"],
        ["%%writefile written.py\n" + ANSWER, "from written import coverage"],
        ["import sys\nsys.path.append('lib')", "from added import coverage"],
        ["%cd lib", "from added import *"],
        [ANSWER],
    ],
)
def test_only_the_files_that_are_used_are_read(shell, tmp_path, cells):
    (tmp_path / "lib").mkdir()
    for name in ("my-work.py", "lib/added.py"):
        (tmp_path / name).write_text(ANSWER)
    (tmp_path / "other.py").write_text("def coverage(): return 1")
    shell.run(*cells)
    submission = what_has_run()
    assert (result(submission), submission.doubts) == (7, ())


def test_a_long_session_keeps_its_definitions(shell):
    filler = f"print(len('{'x' * 10_000}'))"
    shell.run("K = 7", USES_K, *[filler] * (2 * limits.CODE_CHARACTERS // len(filler)))
    submission = what_has_run()
    assert result(submission) == 7
    assert submission.notes[-1].key == "intake.long_session"
