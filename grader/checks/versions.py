"""A fingerprint of all that is installed and can change an exercise's results."""

import hashlib
import json
import platform
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from grader.course import Course, Exercise, courses, folder_of

ENGINE = Path(__file__).parents[1]
ENGINE_DISTRIBUTION = "rnnlab"
# These only present results. Any other part of the engine counts, even one added later.
FRONT_ENDS = ("commands", "report", "classroom", "gradescope", "starters", "locales")
ALWAYS_LOADED = ("numpy", "torch")


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@cache
def version_of(exercise: Exercise) -> str:
    """Its checks, what its course shares, the engine and the libraries. No other exercise."""
    return digest(_engine(), _course(exercise.course), _files(exercise.folder))


@cache
def _engine() -> str:
    skipped = [*(ENGINE / name for name in FRONT_ENDS), *(course.folder for course in courses())]
    return digest(sys.version_info[:2], platform.machine(), _files(ENGINE, skipped))


@cache
def _course(course: Course) -> str:
    # A wheel's starters are not in a checkout, and the two must grade a class together.
    skipped = [course.folder / "stripped", *(exercise.folder for exercise in course.exercises)]
    libraries = [_library(name, course) for name in sorted({*course.imports, *ALWAYS_LOADED})]
    return digest(_files(course.folder, skipped), libraries)


def _library(package: str, course: Course) -> Any:
    try:
        folder = folder_of(package)
    except ModuleNotFoundError:
        return None
    names = [package] if _release(package) else metadata.packages_distributions().get(package, [])
    # A number says nothing of code that is still being written.
    is_released = folder.parent.name.endswith("-packages") and names
    if not is_released or {ENGINE_DISTRIBUTION, course.distribution} & set(names):
        return _files(folder)
    needed = [each for name in names for each in metadata.requires(name) or [] if ";" not in each]
    beneath = {re.split(r"[^\w.-]", requirement)[0] for requirement in needed}
    return [(name, _release(name)) for name in sorted({*names, *beneath})]


@cache
def _release(distribution: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        # PyTorch's builds for the CPU and for CUDA compute the same on a CPU.
        return metadata.version(distribution).partition("+")[0]
    return None


def _files(folder: Path, skipped: Collection[Path] = ()) -> str:
    """Code and data. Catalogues are left out: results hold the names of messages, not words."""
    summary, pending = hashlib.sha256(), [folder]
    while pending:
        path = pending.pop()
        if path in skipped or path.name.startswith((".", "__pycache__")) or path.match("??.toml"):
            continue
        if path.is_dir():
            pending += sorted(path.iterdir())
        else:
            content = path.read_bytes().replace(b"\r\n", b"\n")
            summary.update(f"{path.relative_to(folder).as_posix()} {len(content)}".encode())
            summary.update(content)
    return summary.hexdigest()
