"""Takes the solution out of an exercise's notebook.

The wheel's build hook runs this file too, where only Jupytext is installed: it must import
no other library of the grader's.
"""

import ast
from pathlib import Path

import jupytext
from nbformat import NotebookNode

STUB = "raise NotImplementedError"
PACKAGED = "stripped"  # the folder, in a course's wheel, that stands in for its solutions


def read_without(path: Path, *tags: str) -> NotebookNode:
    """The notebook at `path`, less the cells that carry any of `tags`."""
    notebook = jupytext.read(path, fmt="py:percent")
    notebook.cells = [cell for cell in notebook.cells if not set(tags) & set(tags_of(cell))]
    return notebook


def read_stripped(path: Path) -> NotebookNode:
    """All that a learner may see of the notebook. Stripping it again changes nothing."""
    notebook = read_without(path, "solution", "hide")
    for cell in notebook.cells:
        if "answer" in tags_of(cell):
            cell.source = blank_answers(cell.source)
    return notebook


def write_stripped(solutions: Path, folder: Path) -> None:
    for solution in solutions.glob("??/*.py"):
        copy = folder / solution.relative_to(solutions)
        copy.parent.mkdir(parents=True, exist_ok=True)
        jupytext.write(read_stripped(solution), copy, fmt="py:percent")


def tags_of(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def blank_answers(source: str) -> str:
    """Keep each function's signature and docstring, and set each variable to None.

    The result is put together from those parts alone, so that no stray comment gets through.
    """
    lines = source.split("\n")
    return "\n\n\n".join(_blank(node, lines) for node in ast.parse(source).body)


def _blank(node: ast.stmt, lines: list[str]) -> str:
    match node:
        case ast.FunctionDef(body=[docstring, *_]) if ast.get_docstring(node):
            start = (node.decorator_list[0] if node.decorator_list else node).lineno
            *heading, last = lines[start - 1 : docstring.end_lineno]
            last = last.encode()[: docstring.end_col_offset].decode()  # offsets count bytes
            indent = lines[docstring.lineno - 1][: docstring.col_offset]
            return "\n".join([*heading, last, indent + STUB])
        case ast.Assign(targets=[ast.Name(id=name)]):
            return f"{name} = None"
    raise ValueError(
        "An `answer` cell holds only functions with docstrings and plain assignments. "
        f"Move this to a `solution` cell, or give it a docstring: {lines[node.lineno - 1]}"
    )
