"""Magics, shell lines and syntax errors."""

import pytest

from tests.grader.intake.building import ANSWER, STUB, code, program, read, read_cells, result

LINES = [
    "!pip install torch",
    "!echo it's (open \\\n  and goes on",
    "%pip install -q rnnlab",
    "pip install torch",
    "pip install -U torch",
    "%matplotlib inline",
    "%debug",
    "%timeit coverage()",
    "coverage?",
    "??np.mean",
    "files = !ls",
    "here = %pwd",
    "cd /content",
    "if True:\n    !pip install torch",
]


@pytest.mark.parametrize("line", LINES)
def test_ipython_lines_leave_the_definitions_beside_them_in_place(line):
    submission = read_cells(f"{line}\n{ANSWER}{line}")
    assert result(submission) == 7
    (statement,) = program(submission).statements
    assert (statement.cell, statement.line) == (1, line.count("\n") + 2)


@pytest.mark.parametrize(
    "magic", ["%%time", "%%capture", "%%capture out --no-stderr", "\n#@title Mine\n%%time"]
)
def test_a_cell_magic_around_a_definition(magic):
    submission = read_cells(f"{magic}\n{ANSWER}")
    assert result(submission) == 7
    assert program(submission).statements[0].line == magic.count("\n") + 2


@pytest.mark.parametrize(
    "cell",
    [
        "%time K = 7\ndef coverage(): return K",
        "K = %time max(1,\n  7)\ndef coverage(): return K",
        "%time def coverage(): return 7",
        "def coverage():\n    !nvidia-smi\n    %time k = 7\n    return k",
        "%ls\ndef coverage():\n    return (15\n        % 8\n        * (1\n        != 2))",
        "%ls\ndef coverage():\n    return len('''\n!ab\n%c''')",
        "    def coverage():\n        return 7",
        ">>> def coverage():\n...     return 7",
        "%ls\npip = 7\ncd = pip\ndef coverage(): return cd",
    ],
)
def test_code_among_magics_keeps_its_meaning(cell):
    assert result(read_cells(cell)) == 7


@pytest.mark.parametrize("magic", ["%%bash", "%%timeit", "%%script false", "%%html"])
def test_a_cell_that_defines_nothing_in_the_notebook_defines_nothing_here(magic):
    assert result(read_cells(ANSWER, f"{magic}\ndef coverage(): return 1")) == 7


WRITER = [
    "%%writefile helper.py\nK = 3",
    "%%writefile -a helper.py\nK += 4\nwhile True: pass",
    "%%time\nfrom helper import K",
    "%time J = K",
    "def coverage():\n    return J",
]


def test_a_helper_that_the_notebook_writes():
    assert result(read_cells(*WRITER)) == 7


def test_magics_as_jupytext_saves_them():
    import jupytext
    from nbformat.v4 import new_code_cell, new_notebook

    saved = jupytext.writes(new_notebook(cells=[*map(new_code_cell, WRITER)]), "py:percent")
    assert result(read({"a.py": saved})) == 7


def test_magics_as_jupyter_exports_them():
    from IPython.core.inputtransformer2 import TransformerManager

    exported = "\n\n".join(map(TransformerManager().transform_cell, WRITER))
    assert result(read({"a.py": exported})) == 7


def test_magics_as_colab_exports_them():
    exported = """
        # Commented out IPython magic to ensure Python compatibility.
        # %%writefile helper.py
        # K = 7

        from helper import K

        # Commented out IPython magic to ensure Python compatibility.
        # %%time
        # def coverage():
        #
        #     return K

        # coverage = lambda: 1
    """
    assert result(read({"a.py": exported})) == 7


@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("def coverage()\n    return 7", 1),
        ("import os\n\ndef coverage():\n    a = (1,\n    return a", 4),
        ("@staticmethod\ndef coverage():\n    a = 1\n      return a", 4),
        ("def coverage():\n    a = 1\nreturn a", 3),
        ("def coverage():\n    '''Cut off", 2),
        ("def coverage():\n    return “a”", 2),
        ("def coverage(): return helper()\ndef helper(:\n    pass", 2),
        ("def coverage(): return K\nK = [1, 2", 2),
    ],
)
def test_a_syntax_error_in_what_is_needed_names_its_place(broken, line):
    submission = read_cells(STUB, broken + "\ndef pinball_loss(): return 1")
    problem = program(submission).problem
    assert problem.text("en").startswith(f"a.ipynb, cell 2, line {line}: syntax error (")
    assert code(submission, "pinball_loss") == "def pinball_loss(): return 1"


def test_definitions_survive_a_syntax_error_elsewhere_in_a_script():
    submission = read({"a.py": "K = [\n7,\n]\nprint(1\ndef coverage(): return K[0]\nfor x in"})
    assert result(submission) == 7


def test_a_misspelt_def_is_reported_when_nothing_else_is_found():
    (note,) = read({"a.py": "\ndeff coverage():\n    return 7"}).notes
    assert note.text("es").startswith("a.py, línea 2: error de sintaxis")
