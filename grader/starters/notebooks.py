"""An exercise's starter and worked solution, both made from its one notebook in `solutions/`."""

import re
from collections.abc import Iterable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from grader.course import chosen, exercises
from grader.messages import DEFAULT_LANGUAGE, Unusable, say
from grader.starters.stripping import PACKAGED, STUB, read_stripped, read_without, tags_of
from grader.starters.terms import terms

TERMS_MARK = "<!-- terms -->"
KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
PAGE_LINK = re.compile(r"\[([^\[\]]+)\]\([\w./-]+\.md(?:#[^)]*)?\)")


def starter(exercise_id: str, language: str) -> NotebookNode:
    """The statement, the blanks to fill in and the experiment."""
    course = exercises()[exercise_id].course
    packaged = course.folder / PACKAGED  # a wheel has these, and a checkout has the solutions
    path = _source(packaged if packaged.is_dir() else course.solutions, exercise_id, language)
    try:
        notebook = read_stripped(path)
    except (ValueError, SyntaxError) as error:
        raise Unusable(say("course.slip", where=str(path), detail=str(error))) from None
    blank = "\n".join(cell.source for cell in notebook.cells if "answer" in tags_of(cell))
    for name in exercises()[exercise_id].names:
        # In any other cell, the solution would be handed out.
        if not re.search(rf"^(def {name}\(|{name} = )", blank, re.MULTILINE):
            raise Unusable(say("starters.not_an_answer", file=str(path), name=name))
    # A traceback shows this line, so running an unfinished notebook explains itself.
    explained_stub = f"{STUB}  # {say('starters.stub').text(language)}"
    for cell in notebook.cells:
        if "answer" in tags_of(cell):
            cell.source = cell.source.replace(STUB, explained_stub)
    return _finish(notebook, exercise_id, language)


def worked_solution(exercise_id: str, language: str) -> NotebookNode:
    """The statement, the answers and their study, not yet executed. Needs a checkout."""
    solutions = exercises()[exercise_id].course.solutions
    notebook = read_without(_source(solutions, exercise_id, language), "starter")
    return _finish(notebook, exercise_id, language)


def write_starters(
    folder: Path, language: str, exercise_ids: Iterable[str] | None = None
) -> tuple[list[Path], list[Path]]:
    """Write `ID.ipynb` for each exercise. Returns the paths written, and those already taken."""
    written: list[Path] = []
    kept: list[Path] = []
    for exercise_id in exercise_ids or [exercise.id for exercise in chosen(None)]:
        path = folder / f"{exercise_id}.ipynb"
        text = nbformat.writes(_without_page_links(starter(exercise_id, language))) + "\n"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (written if _create(path, text) else kept).append(path)
        except OSError as error:
            problem = say("starters.cannot_write", folder=str(folder), reason=error.strerror)
            raise Unusable(problem) from error
    return written, kept


def _create(path: Path, text: str) -> bool:
    """Write a new file. False if there is one already."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True


def _source(folder: Path, exercise_id: str, language: str) -> Path:
    """A notebook that is not translated comes in English, or as it was written."""
    name = f"{exercise_id}.py"
    wanted = [folder / language / name, folder / DEFAULT_LANGUAGE / name]
    for path in [*wanted, *sorted(folder.glob(f"??/{name}"))]:
        if path.exists():
            return path
    raise Unusable(say("starters.no_solution", file=str(wanted[0])))


def _finish(notebook: NotebookNode, exercise_id: str, language: str) -> NotebookNode:
    notebook.metadata = {"kernelspec": KERNELSPEC, "rnnlab": {"language": language}}
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number}"  # Jupytext's ids are random
        cell.metadata.pop("lines_to_next_cell", None)
        if cell.cell_type == "markdown" and TERMS_MARK in cell.source:
            cell.source = cell.source.replace(TERMS_MARK, terms(exercise_id, language))
    return notebook


def _without_page_links(notebook: NotebookNode) -> NotebookNode:
    """Away from the site, a link to one of its pages leads nowhere: keep only its words."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = PAGE_LINK.sub(r"\1", cell.source)
    return notebook
