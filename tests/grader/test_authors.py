"""The authors' page, followed word for word outside the checkout."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from zipfile import ZipFile

import nbformat
import pytest
from distributed import LocalCluster

from grader.worker import confinement_available
from tests.grader.answers import BLOCKS
from tests.grader.classroom.classes import rows
from tests.grader.gradescope_mock import Container
from tests.installing import ROOT, build_wheel, copy_of_the_project, environment_with

FILE = re.compile(r'^```\w+ title="(.+?)"\n(.*?)^```', re.MULTILINE | re.DOTALL)
COMMANDS = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
# To pip, "no build isolation = 0" turns isolation off: the tests need no network.
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "LC_ALL": "C.UTF-8"}
RIGHT = """from sklearn.naive_bayes import GaussianNB
def rescale(x): return (x - x.mean(0)) / x.std(0)
def train_species(x, y): return GaussianNB().fit(x, y)
"""
WRONG = RIGHT.replace("x.std(0)", "x.std()")
SANDBOX = "" if confinement_available() else "--no-sandbox"


def page(language):
    return (ROOT / "docs" / language / "authors.md").read_text(encoding="utf-8")


class Shell:
    def __init__(self, commands, folder):
        self.commands, self.folder = commands, folder

    def __call__(self, line, code=0):
        path = f"{self.commands}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | OFFLINE | {"PATH": path, "PYTHONPATH": ""}
        done = subprocess.run(
            line, shell=True, cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    @contextmanager
    def edited(self, name, old, new):
        before = (self.folder / name).read_text(encoding="utf-8")
        assert old in before
        self.write(name, before.replace(old, new))
        try:
            yield
        finally:
            self.write(name, before)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    project = copy_of_the_project(tmp_path_factory.mktemp("checkout"))
    return build_wheel(project, tmp_path_factory.mktemp("wheel"))


def follow(language, wheel, folder):
    shell = Shell(environment_with(folder / "environment", wheel), folder / "project")
    for name, text in FILE.findall(page(language)):
        shell.write(name, text)
    shell.printed = [shell(line) for line in COMMANDS.search(page(language))[1].splitlines()]
    return shell


@pytest.fixture(scope="module")
def author(wheel, tmp_path_factory):
    # The Spanish page has the same code, and shows that a course needs no English.
    return follow("es", wheel, tmp_path_factory.mktemp("author"))


@pytest.fixture
def learner(author, installed, tmp_path):
    return Shell(installed, tmp_path)


@pytest.fixture(scope="module")
def installed(author, wheel, tmp_path_factory):
    wheels = wheel, *author.folder.glob("dist/*.whl")
    return environment_with(tmp_path_factory.mktemp("learners"), *wheels)


def test_the_example_is_short_and_the_same_in_both_languages():
    def shape(language):
        text = "".join(text for _, text in FILE.findall(page(language)))
        text += COMMANDS.search(page(language))[1].replace(f"/{language}", "")
        return re.sub(r'"[^"\n]* [^"\n]*"|# # .*|(?<=metric_accuracy).*', "", text)

    assert shape("en") == shape("es")
    assert len([line for line in shape("en").splitlines() if line]) <= 60


def test_the_reference_passes_and_calibration_proposes_the_pages_threshold(author):
    _, checked, calibrated, _ = author.printed
    assert "Score: 25 of 25" in checked
    proposed, in_use = map(float, re.findall(r"low=([\d.]+)", calibrated))
    assert proposed == pytest.approx(in_use, abs=0.011)


def test_the_wheel_has_the_starter_and_no_solution(author, learner):
    with ZipFile(next(author.folder.glob("dist/*.whl"))) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
        prints = json.loads(archive.read("flowers/stripped/fingerprints.json"))
    assert prints["solutions"]["species"]["lines"] == []  # they could be guessed back
    assert b"def train_species" in everything
    assert b"LogisticRegression" not in everything
    assert b"x / x.std" not in everything

    assert "species" in learner("grader start")
    assert not (learner.folder / "species.ipynb").exists()
    learner("grader start --exercise species")
    starter = nbformat.read(learner.folder / "species.ipynb", 4)
    assert "| 15 |" in starter.cells[0].source
    assert "`sklearn`" in starter.cells[0].source
    assert "not attempted" in learner("grader check species.ipynb --exercise species", 1)
    assert "clasificador lineal" in learner("grader hint species 2")


def test_a_failed_assert_is_the_learners_failure_in_every_interface(learner):
    learner.write("answers.py", WRONG)
    learner.write("script.py", WRONG + "import grader; grader.check('species')")
    said = [
        learner("grader check answers.py", 1),
        learner("python script.py"),
        learner("python -m pytest --pyargs grader --submission answers.py", 1),
    ]
    assert all("Divide cada columna" in text and "answers.py" in text for text in said[::2])
    assert [re.search(r"Score: (\d+ of \d+)", text)[1] for text in said] == [
        "15 of 125",
        "15 of 25",
        "15 of 25",
    ]


def test_each_course_has_its_own_imports(learner):
    learner.write("a.py", "import sklearn\ndef coverage(*band): return sklearn")
    learner.write("b.py", "import torch\ndef rescale(x): return torch.tensor(x)")
    said = learner("grader check a.py b.py", 1)
    assert "needs sklearn" in said
    assert "needs torch" in said


def test_a_class_is_graded_here_and_on_dask(learner):
    learner.write("class/one.py", RIGHT)
    learner.write("class/two.py", WRONG)
    command = f"grader class class --exercise species --seed 1 {SANDBOX}"
    learner(f"{command} --out here")
    scores = {name: float(row["score"]) for name, row in rows(learner.folder / "here").items()}
    assert scores == {"one": 25, "two": 15}

    with LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, processes=True
    ) as cluster:
        address = cluster.scheduler_address
        options = ["--no-nanny", "--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
        worker = [learner.commands / "python", "-m", "dask", "worker", address, *options]
        with subprocess.Popen(worker, cwd=learner.folder, stderr=subprocess.DEVNULL) as process:
            try:
                learner(f"{command} --out there --scheduler {address}")
            finally:
                process.kill()
    assert rows(learner.folder / "there") == rows(learner.folder / "here")


@pytest.mark.skipif(os.name != "posix", reason="Gradescope runs Linux")
def test_the_gradescope_zip_brings_the_course_and_its_libraries(author, tmp_path):
    author(f"grader gradescope --exercise species --out {tmp_path}/autograder.zip")
    with ZipFile(tmp_path / "autograder.zip") as archive:
        assert b"scikit-learn==" in archive.read("requirements.txt")
        assert not [name for name in archive.namelist() if name.startswith("packages/sklearn")]
    code, results = Container(tmp_path, tmp_path / "autograder.zip", {"a.py": WRONG}).run()
    assert (code, results["score"]) == (0, 15)


def test_installing_it_changes_no_default_and_no_stored_result(author, tmp_path):
    shell = Shell(author.commands, tmp_path)
    shell.write("class/one.py", BLOCKS)
    grade_class = f"grader class class --exercise quantiles --out out {SANDBOX}"
    shell("python -m pip uninstall -y flowers")
    try:
        before = shell("grader check class --json", 1)
        shell(grade_class)
    finally:
        author("python -m pip install -e .")
    stored = [*tmp_path.glob("out/results/*.json")]
    times = [path.stat().st_mtime_ns for path in stored]

    after = shell("python -X importtime -m grader check class --json", 1)
    assert before.splitlines()[0] in after
    assert json.loads(before.splitlines()[0])["max_score"] == 100
    assert "_pytest.main" not in after, "a check had to run"
    shell(grade_class)
    assert stored
    assert times == [path.stat().st_mtime_ns for path in stored]


CHECKS, MESSAGES = "flowers/species/checks.py", "flowers/species/es.toml"
DECLARATION, SOLUTION = "flowers/__init__.py", "solutions/es/species.py"


@pytest.mark.parametrize(
    ("file", "old", "new", "words", "code"),
    [
        (CHECKS, "def classify(learner, seed):", "def classify(", "checks.py:", 2),
        (CHECKS, '10, "rescale"', '10, "rescal"', "rescal, which its Exercise", 2),
        (CHECKS, "def test_each", "def each", "starts with test_", 2),
        (CHECKS, '"accuracy", 15', '"spread", 15', "two checks", 2),
        (CHECKS, '10, "rescale"', '10, "rescale", needs=["accuracy"]', "waits for one", 2),
        (CHECKS, "scaled.std", "scaled.sdt", "checks.py:17", 3),
        (CHECKS, '{"accuracy"', '{"acuracy"', "KeyError('accuracy')", 3),
        (MESSAGES, "metric_accuracy", "metric", '"metric_accuracy"', 2),
        (MESSAGES, 'title = "', "title = ", "line 1", 2),
        (DECLARATION, "[SPECIES]", "[SPECIE]", "__init__.py:4", 2),
        (DECLARATION, '["rescale"]', '["coverage"]', "already taken", 2),
        (DECLARATION, '["rescale"]', '"rescale"', "lists of names", 2),
    ],
)
def test_an_authors_slip_names_the_file(author, file, old, new, words, code):
    with author.edited(file, old, new):
        said = author("python -B -m grader check solutions/es --exercise species", code)
    assert words in said
    assert file in said
    assert "Traceback" not in said


def test_a_solution_outside_its_answer_cell_is_never_handed_out(author, tmp_path):
    with author.edited(SOLUTION, '# %% tags=["answer"]', "# %%"):
        assert "species.py: rescale must be" in author(f"grader wheel --out {tmp_path}", 2)
    assert not list(tmp_path.iterdir())


def test_a_broken_course_does_not_stop_the_others(author, tmp_path):
    (tmp_path / "answers.py").write_text(BLOCKS, encoding="utf-8")
    with author.edited(DECLARATION, "[SPECIES]", "[SPECIE]"):
        said = author(f"python -B -m grader check {tmp_path}", 1)
    assert "Score: 8 of 100" in said
    assert "__init__.py:4" in said
