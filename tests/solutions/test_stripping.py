"""Blanking an answer cell lets through its signatures and docstrings, and nothing else."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.starters.stripping import blank_answers

HEADINGS = [
    'def f(x):\n    """Año."""',
    'def g(\n    x: int,\n    y: str = ":",\n) -> int:\n    """One.\n\n    Two.\n    """',
    '@torch.no_grad()\ndef h(x):\n\t"""Tabs, and a form feed: \f."""',
]
BODIES = ["return secret", "# secret\nx = 1  # secret", 'def secret():\n    """secret"""']


@st.composite
def answers(draw):
    """An answer cell, and the headings that it holds."""
    headings = draw(st.lists(st.sampled_from(HEADINGS), min_size=1, max_size=3))
    lines = []
    for heading in headings:
        indent = "\t" if "\t" in heading else "    "
        lines += [draw(st.sampled_from(["", "# secret", "LETTER = 'secret'  # secret"]))]
        lines += [heading + draw(st.sampled_from(["", "  # secret", "; secret()"]))]
        lines += [indent + line for line in draw(st.sampled_from(BODIES)).split("\n")]
    return "\n".join(lines), headings


@settings(derandomize=True, max_examples=100, deadline=None)
@given(answers())
def test_only_the_headings_survive(answer):
    source, headings = answer
    blank = blank_answers(source)
    assert "secret" not in blank
    assert all(heading in blank for heading in headings)
    functions = [node for node in ast.parse(blank).body if isinstance(node, ast.FunctionDef)]
    assert [ast.unparse(f.body[1:]) for f in functions] == ["raise NotImplementedError"] * len(
        headings
    )
    assert blank_answers(blank) == blank


@pytest.mark.parametrize("source", ["def f():\n    return 1", "class Net: ...", "import torch"])
def test_anything_else_in_an_answer_cell_is_refused_by_name(source):
    with pytest.raises(ValueError, match=source[:5]):
        blank_answers(source)
