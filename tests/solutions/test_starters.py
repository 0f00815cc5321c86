"""A starter holds all that a learner needs, and nothing of the solution."""

import ast
import json
import re

import nbformat
import pytest

from grader.course import exercises
from grader.starters.hints import hints
from grader.starters.notebooks import starter, worked_solution, write_starters
from grader.starters.stripping import tags_of
from grader.starters.terms import terms
from tests.grader.answers import run_grader
from tests.solutions.parts import NOTEBOOKS, relative_links, secret_lines, text_of

every_notebook = pytest.mark.parametrize(("exercise_id", "language"), NOTEBOOKS)


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


@every_notebook
def test_a_starter_is_a_valid_notebook_with_its_terms_and_check(exercise_id, language):
    notebook = starter(exercise_id, language)
    nbformat.validate(notebook)
    assert notebook.metadata.rnnlab == {"language": language}
    assert notebook.metadata.kernelspec.name == "python3"
    assert terms(exercise_id, language) in text_of(notebook)
    options = re.findall(r"^- \*\*(\w)\.\*\*", text_of(notebook), re.MULTILINE)
    assert options == (list("abcd") if exercises()[exercise_id].conclusion else [])
    assert notebook.cells[-1].source.endswith(f'check("{exercise_id}", lang="{language}")')
    assert notebook == starter(exercise_id, language)


@every_notebook
def test_nothing_of_the_solution_is_in_the_starter(exercise_id, language):
    text = text_of(starter(exercise_id, language))
    solution = text_of(worked_solution(exercise_id, language))
    secrets = secret_lines(exercise_id, language)
    assert any(line.startswith(exercises()[exercise_id].conclusion or "return") for line in secrets)
    assert all(line in solution for line in secrets)
    assert [line for line in secrets if line in text] == []
    assert not re.search(r"\{\{|^assert ", text, re.MULTILINE)
    assert "import check" not in solution


@every_notebook
def test_each_graded_name_is_bound_once(exercise_id, language):
    for notebook in (starter(exercise_id, language), worked_solution(exercise_id, language)):
        nodes = list(ast.walk(ast.parse("\n".join(code_of(notebook)))))
        bound = [node.name for node in nodes if isinstance(node, ast.FunctionDef)]
        bound += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        assert {bound.count(name) for name in exercises()[exercise_id].names} == {1}


@pytest.mark.parametrize("exercise_id", exercises())
def test_running_an_untouched_starter_stops_at_a_line_that_says_what_to_do(exercise_id, tmp_path):
    path = tmp_path / "starter.py"
    path.write_text("\n".join(code_of(starter(exercise_id, "es"))), encoding="utf-8")
    with pytest.raises(NotImplementedError) as stop:
        exec(compile(path.read_bytes(), path, "exec"), {})
    assert stop.traceback[-1].name in exercises()[exercise_id].functions
    assert "sustituye esta línea" in str(stop.traceback[-1].statement)


@pytest.mark.parametrize("language", ["en", "es"])
def test_untouched_starters_score_zero_as_not_attempted(language, tmp_path):
    assert run_grader("start", tmp_path, "--lang", language).returncode == 0
    done = run_grader("check", tmp_path, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["score"]) == (1, 0)
    assert {e["id"]: e["status"] for e in report["exercises"]} == dict.fromkeys(
        ["gru", "memory", "forget-bias", "quantiles"], "not_attempted"
    )


def test_a_learners_file_is_never_overwritten(tmp_path):
    folder = tmp_path / "new" / "años"
    assert write_starters(folder, "es", ["gru"]) == ([folder / "gru.ipynb"], [])
    (folder / "gru.ipynb").write_bytes(b"my work")
    written, kept = write_starters(folder, "es")
    assert kept == [folder / "gru.ipynb"]
    assert [path.stem for path in written] == ["memory", "forget-bias", "quantiles"]
    assert kept[0].read_bytes() == b"my work"


@pytest.mark.parametrize("folder", ["notes.txt", "notes.txt/work"])
def test_a_folder_that_cannot_be_made_is_refused_by_name(folder, tmp_path):
    (tmp_path / "notes.txt").touch()
    done = run_grader("start", tmp_path / folder, "--lang", "en")
    assert done.returncode == 2
    assert "notes.txt" in done.stderr
    assert "Traceback" not in done.stderr


@every_notebook
def test_a_written_starter_has_no_link_that_leads_nowhere(exercise_id, language, tmp_path):
    (path,), _ = write_starters(tmp_path, language, [exercise_id])
    assert relative_links(nbformat.read(path, as_version=4)) == []


def test_a_link_keeps_its_words_off_the_site_and_its_target_on_it(tmp_path):
    (path,), _ = write_starters(tmp_path, "en", ["gru"])
    assert "In lesson 2 the networks" in path.read_text(encoding="utf-8")
    assert "](../lessons/02-forecasting.md)" in relative_links(starter("gru", "en"))


def test_english_stands_in_for_a_language_with_no_notebook():
    assert text_of(starter("gru", "xx")) == text_of(starter("gru", "en"))
    assert hints("gru", "xx") == hints("gru", "en")


@pytest.mark.parametrize("exercise_id", exercises())
def test_every_hint_is_translated_and_none_is_the_code(exercise_id):
    english, spanish = hints(exercise_id, "en"), hints(exercise_id, "es")
    assert len(english) == len(spanish) >= 3
    assert not set(english) & set(spanish)
    text = " ".join(english + spanish)
    assert [line for line in secret_lines(exercise_id, "en") if line in text] == []


@every_notebook
def test_the_worked_solution_keeps_the_asserts_behind_its_claims(exercise_id, language):
    cells = worked_solution(exercise_id, language).cells
    assert any("hide" in tags_of(cell) and "assert " in cell.source for cell in cells)
