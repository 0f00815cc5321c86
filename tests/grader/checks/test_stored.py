"""No answer trains twice, and no verdict outlives anything that could change it."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from grader.checks import cache
from grader.checks.cache import Cache
from grader.checks.run import grade
from grader.intake import read_files
from grader.worker import Limits, Workers
from tests.grader.answers import BLOCKS, QUANTILES, ROOT, only, run_grader

CRASHING = "import math\nSCALE = 0\ndef coverage(low, high, target):\n    return 1 / SCALE\n"
SHORT = QUANTILES.replace("range(10)", "range(1)")
FUNCTIONS = ["pinball-loss", "coverage-function", "pinball"]


def ran(workers, store, files, **options):
    """The report, and the ids of the checks that had to run for it."""
    events = []
    files = {"a.py": files} if isinstance(files, str) else files
    submission = read_files({name: text.encode() for name, text in files.items()})
    report = grade(submission, workers, store=store, on_event=events.append, **options)
    return report, [event.result.id for event in events if event.result]


def test_a_stored_report_is_the_fresh_one_and_starts_no_worker(workers):
    store = {}
    first, checks = ran(workers, store, SHORT)
    assert "pinball" in checks
    with Workers() as unused:
        unused.warm_up = unused.start = pytest.fail
        assert ran(unused, json.loads(json.dumps(store)), SHORT) == (first, [])


@pytest.mark.parametrize(
    ("old", "new", "again"),
    [
        ('"a"', '"b"', ["conclusion"]),
        ("(low <= target)", "(target >= low)", FUNCTIONS),
        ("lr=0.003", "lr=0.004", FUNCTIONS),
        (
            "import torch\n",
            "import torch\ndef make_sign_batch(n, length): return 0\n",
            ["sign-batch"],
        ),
        ("import torch\n", "import torch\n\n# A note.\nprint('an experiment')\n", []),
    ],
)
def test_only_what_an_edit_reaches_runs_again(workers, old, new, again):
    store = {}
    ran(workers, store, SHORT)
    assert old in SHORT
    assert ran(workers, store, SHORT.replace(old, new, 1))[1] == again


def test_a_failure_that_another_function_caused_goes_when_that_one_is_mended(workers):
    right = BLOCKS.replace(".float().mean().item()", ".float().sum() / torch.numel(low)")
    spoiling = right.replace("    q = torch", "    torch.numel = None\n    q = torch")
    store = {}
    assert [ran(workers, store, source)[0].score for source in (spoiling, right)] == [5, 8]


def test_a_helper_module_the_seed_and_the_time_limit_are_in_the_key(workers):
    files = {"a.py": "import mine\ndef coverage(*band): return mine.SHARE", "mine.py": "SHARE = 1"}
    store = {}
    assert ran(workers, store, files)[1]
    assert not ran(workers, store, files)[1]
    assert ran(workers, store, files | {"mine.py": "SHARE = 0"})[1]
    assert ran(workers, store, files, seed=1)[1]
    assert ran(workers, store, files, timeout=50)[1]


def test_the_memory_limit_and_confinement_are_in_the_key(workers):
    store = {}
    ran(workers, store, CRASHING)
    with Workers(limits=replace(Limits(), memory_mb=1024)) as smaller:
        assert ran(smaller, store, CRASHING)[1]
    with Workers("off") as unconfined:
        assert bool(ran(unconfined, store, CRASHING)[1]) == workers.conditions[1]


def test_the_place_and_the_code_follow_an_answer_that_moves(workers):
    store = {}
    ran(workers, store, CRASHING)
    moved = {"renamed.py": "\n" * 10 + CRASHING.replace("def ", "\n\ndef ")}
    report, checks = ran(workers, store, moved)
    assert (report, checks) == (ran(workers, {}, moved)[0], [])
    failure = report.exercises[3].checks[1]
    assert failure.place.text("en") == "See renamed.py, line 16."
    assert failure.code.lines[-1] == [failure.code.marked, "    return 1 / SCALE"]


def test_a_time_out_and_our_own_fault_are_not_kept(workers, monkeypatch):
    source, store = BLOCKS + "def train_quantiles(*data):\n    while True: pass", {}
    with monkeypatch.context() as patch:
        patch.setattr("grader.exercises.quantiles.checks.one_number", lambda *_: 1 / 0)
        assert ran(workers, store, source, timeout=0.2)[0].score is None
    assert ran(workers, store, source, timeout=0.2)[1] == [
        "pinball-loss",
        "coverage-function",
        "pinball",
    ]
    assert ran(workers, store, source, timeout=0.2)[1] == ["pinball"]


def test_two_exercises_that_share_a_trial_do_not_share_its_outcome(workers, monkeypatch):
    from grader.checks import trials
    from grader.checks.declare import checks_of
    from grader.course import chosen

    monkeypatch.setattr(trials.Trials, "_run", lambda self, exercise, *_: exercise.id)
    running = trials.Trials(None, workers, 0, 1, 1)
    check = checks_of(chosen(["quantiles"])[0])["pinball"]
    both = chosen(["gru", "quantiles"])
    assert [running.start(exercise, check).result() for exercise in both] == ["gru", "quantiles"]


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """The versions of two exercises, in a copy of the packages with one file changed."""
    folder = tmp_path_factory.mktemp("packages")
    for source in (ROOT / "grader", ROOT / "lessons/rnnlab"):
        shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns("*.pyc"))
    code = (
        "from grader.checks.versions import version_of; from grader.course import chosen;"
        "print(*map(version_of, chosen(['gru', 'quantiles'])))"
    )

    def with_line(name, line):
        path = folder / name
        before = path.read_bytes() if path.exists() else None
        path.parent.mkdir(exist_ok=True)
        path.write_bytes((before or b"") + line.encode())
        try:
            return subprocess.check_output([sys.executable, "-c", code], cwd=folder).split()
        finally:
            shutil.rmtree(path.parent) if before is None else path.write_bytes(before)

    unchanged = with_line("grader/course.py", "")
    return lambda *edit: [new != old for new, old in zip(with_line(*edit), unchanged, strict=True)]


@pytest.mark.parametrize(
    ("file", "changes"),
    [
        ("grader/exercises/gru/checks.py", [True, False]),
        ("grader/exercises/data.py", [True, True]),
        ("grader/exercises/probes/wiring.py", [True, True]),
        ("grader/checks/trials.py", [True, True]),
        ("grader/runtime/serve.py", [True, True]),
        ("grader/added_later/new.py", [True, True]),
        ("rnnlab/training.py", [True, True]),
        ("grader/exercises/gru/en.toml", [False, False]),
        ("grader/report/text.py", [False, False]),
    ],
)
def test_an_exercises_checks_and_all_beneath_them_are_in_its_key(versions, file, changes):
    assert versions(file, "\n# changed\n") == changes


@pytest.mark.parametrize("library", ["torch", "numpy", "matplotlib", "sympy"])
def test_the_libraries_versions_are_in_the_key(versions, library):
    record = f"Metadata-Version: 2.1\nName: {library}\nVersion: 99\n"
    assert versions(f"{library}-99.dist-info/METADATA", record) == [True, True]


def checked(path, *options):
    """The report, and whether any check had to run."""
    done = run_grader(
        "check", path, "--json", *options, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert "Traceback" not in done.stderr
    return json.loads(done.stdout), "_pytest.main" in done.stderr


def test_the_command_stores_and_survives_damage_and_grades_afresh_on_request(tmp_path):
    path = tmp_path / "a.py"
    path.write_text(only("coverage"), encoding="utf-8")
    report, trained = checked(path)
    assert trained
    assert checked(path) == (report, False)
    assert checked(path, "--fresh") == (report, True)
    (entry,) = Path(os.environ["GRADER_CACHE"]).rglob("*.gz")
    entry.write_bytes(entry.read_bytes()[:-9])
    assert checked(path) == (report, True)


@pytest.mark.parametrize(
    "damage", [[], "text", {"coverage-function": 3}, {"coverage-function": []}]
)
def test_an_entry_of_the_wrong_form_costs_only_time(workers, damage):
    store = {}
    report, _ = ran(workers, store, CRASHING)
    assert ran(workers, dict.fromkeys(store, damage), CRASHING) == (report, ["coverage-function"])


def test_a_cache_that_cannot_be_written_costs_only_time(workers, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "file"))
    first = Cache()
    report, _ = ran(workers, first, CRASHING)
    first.trim()
    assert ran(workers, first, CRASHING) == (report, [])
    assert ran(workers, Cache(), CRASHING) == (report, ["coverage-function"])


def test_the_cache_is_bounded_and_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 3 * cache.BLOCK)
    full = Cache()
    for age, key in enumerate("edcba"):
        full[key] = {}
        os.utime(full.folder / f"{key}.json.gz", (1000 - age, 1000 - age))
    assert Cache().get("a") == {}
    full.trim()
    assert [key for key in "abcde" if Cache().get(key) is not None] == ["a", "d", "e"]
