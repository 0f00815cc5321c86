"""The exercises' notebooks, and the lines of each that a learner must never be given."""

import ast
import re
from itertools import product

from grader.course import exercises
from grader.starters.stripping import read_without, tags_of

NOTEBOOKS = list(product(exercises(), ("en", "es")))


def secret_lines(exercise_id, language):
    """The answers' bodies and letter, and each line found only in the worked solution."""
    secret, public = set(), ""
    for cell in read_without(
        exercises()[exercise_id].course.solutions / language / f"{exercise_id}.py"
    ).cells:
        if "answer" in tags_of(cell):
            for node in ast.parse(cell.source).body:
                for part in node.body[1:] if isinstance(node, ast.FunctionDef) else [node]:
                    secret.update(ast.get_source_segment(cell.source, part).splitlines())
        elif {"solution", "hide"} & set(tags_of(cell)):
            secret.update(cell.source.splitlines())
        else:
            public += cell.source
    # A line as short as `return model` could be anybody's.
    return {line for line in map(str.strip, secret) if len(line) >= 20 and line not in public}


def text_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


def relative_links(notebook):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(r"\]\((?!https?://)[^)]*\)", prose)
