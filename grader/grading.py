"""Grades one submission, by running the checks under pytest."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

from grader.checks.plugin import Grading
from grader.defaults import TIMEOUT
from grader.exercise import chosen
from grader.results import Progress, Report
from grader.submission import Submission
from grader.worker import Workers

PACKAGE = Path(__file__).parent
# These would print, write files, change the calling process, or only take time to load.
UNWANTED_PLUGINS = (
    "terminal cacheprovider stepwise capture logging warnings faulthandler unraisableexception "
    "threadexception assertion tmpdir legacypath doctest junitxml pastebin unittest "
    "debugging monkeypatch recwarn setuponly setupplan subtests"
)
PYTEST_OPTIONS = [
    *(f"-pno:{plugin}" for plugin in UNWANTED_PLUGINS.split()),
    *("-c", os.devnull, "--noconftest", "--disable-plugin-autoload", "--import-mode=importlib"),
    *(f"--{option}={PACKAGE / 'checks'}" for option in ("rootdir", "confcutdir")),
]


def grade(
    submission: Submission,
    workers: Workers,
    *,
    exercise_ids: Sequence[str] | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    jobs: int = 1,
    on_event: Callable[[Progress], None] | None = None,
) -> Report:
    """Run `jobs` trainings at a time. Like `pytest.main`, it is not for two threads at once."""
    wanted = chosen(exercise_ids)
    grading = Grading(submission, workers, seed, timeout, jobs, on_event)
    files = [_file_of(exercise.module) for exercise in wanted if exercise.id in submission.answers]
    if files:
        with _without_pytest_settings():
            ending = pytest.main([*PYTEST_OPTIONS, *files], plugins=[grading])
        if ending == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
    return Report([grading.result(exercise) for exercise in wanted], list(submission.notes))


@cache
def checks_version() -> str:
    """A fingerprint of all the code that can change a grade."""
    folders = [PACKAGE / name for name in ("checks", "intake", "learner", "worker")]
    folders.append(Path(_file_of("rnnlab")).parent)
    files = [PACKAGE / f"{name}.py" for name in ("exercise", "grading", "results", "submission")]
    files += [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


def _file_of(module: str) -> str:
    spec = find_spec(module)
    assert spec and spec.origin
    return spec.origin


@contextmanager
def _without_pytest_settings() -> Iterator[None]:
    settings = {name: os.environ.pop(name) for name in list(os.environ) if name[:7] == "PYTEST_"}
    try:
        yield
    finally:
        os.environ.update(settings)
