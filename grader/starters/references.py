"""What a class's answers are compared with: a course's solutions, and the code that it teaches.

A checkout has both at hand. A wheel has neither, and carries their fingerprints instead. The
wheel's build runs this too, where of the grader's libraries only Jupytext is installed.
"""

import ast
import json
from dataclasses import dataclass, field
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from grader.starters.fingerprints import DEFINITION, IMPORT, fingerprint, own_names, parse
from grader.starters.stripping import read_stripped, read_without, tags_of

FINGERPRINTS = "fingerprints.json"  # beside the stripped notebooks
LESSONS = "lessons"  # the folder, beside the solutions, whose code learners may adapt


@dataclass
class Solution:
    wholes: list[str] = field(default_factory=list)  # translated strings may give several
    lines: list[int] = field(default_factory=list)  # none, in the wheel of a private solution


@dataclass
class References:
    taught: frozenset[int]  # the lines of the lessons and the starters
    solutions: dict[str, Solution]  # by exercise id

    def to_json(self) -> str:
        solutions = {name: vars(solution) for name, solution in self.solutions.items()}
        return json.dumps({"taught": sorted(self.taught), "solutions": solutions})

    @classmethod
    def from_json(cls, text: str) -> "References":
        data = json.loads(text)
        solutions = {name: Solution(**fields) for name, fields in data["solutions"].items()}
        return cls(frozenset(data["taught"]), solutions)


def reference_files(solutions: Path) -> tuple[list[Path], list[Path]]:
    """The exercises' notebooks, and the lessons."""
    lessons = solutions.with_name(LESSONS)
    taught = [*lessons.rglob("*.py"), *lessons.rglob("*.ipynb")]
    return sorted(solutions.glob("??/*.py")), sorted(taught)


def make_references(solutions: Path, public: bool = True) -> References:
    notebooks, lessons = reference_files(solutions)
    taught: set[int] = set()
    found: dict[str, Solution] = {}
    for path in lessons:
        plain = path.suffix == ".py"
        code = [path.read_text("utf-8", "replace")] if plain else _code(jupytext.read(path))
        taught |= fingerprint(code).lines
    for path in notebooks:
        taught |= fingerprint(_code(read_stripped(path))).lines
        answer = fingerprint(solution_code(path))
        solution = found.setdefault(path.stem, Solution())
        solution.wholes = sorted({*solution.wholes, answer.whole})
        solution.lines = sorted({*solution.lines, *answer.lines}) if public else []
    return References(frozenset(taught), found)


def write_references(solutions: Path, folder: Path, public: bool) -> None:
    """Lines find an edited copy, but could be guessed back: only a public solution gives them."""
    text = make_references(solutions, public).to_json()
    (folder / FINGERPRINTS).write_text(text, encoding="utf-8")


def solution_code(path: Path) -> list[str]:
    """The functions in a notebook's `answer` cells, and whatever defines the names they use."""
    texts: dict[ast.stmt, str] = {}
    definitions: dict[str, ast.stmt] = {}
    wanted: list[ast.stmt] = []
    for cell in read_without(path, "starter", "hide").cells:
        for node in parse(cell.source) if cell.cell_type == "code" else []:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            texts[node] = "\n".join(cell.source.split("\n")[first - 1 : node.end_lineno])
            definitions |= dict.fromkeys(_defined_by(node), node)
            if "answer" in tags_of(cell) and isinstance(node, DEFINITION):
                wanted.append(node)
    for node in wanted:  # the list grows
        parts = list(ast.walk(node))
        used = {part.id for part in parts if isinstance(part, ast.Name)} - own_names(parts)
        wanted += {definitions[name] for name in used if name in definitions}.difference(wanted)
    return [text for node, text in texts.items() if node in wanted]


def _defined_by(node: ast.stmt) -> set[str]:
    if isinstance(node, IMPORT):
        return {alias.asname or alias.name.split(".")[0] for alias in node.names}
    return own_names([node] if isinstance(node, DEFINITION) else ast.walk(node))


def _code(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]
