"""The wheel that the site hosts, so that a notebook can install the course from it."""

import base64
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from sitegen.cache import digest, file_digests, remember
from sitegen.course import Course, Fault, code_cells

INGREDIENTS = (
    "*.toml",
    "*.py",
    "README*",
    "LICENSE*",
    "grader/**/*",
    "lessons/rnnlab/**/*",
    "solutions/**/*",
)


def wheel_name(course: Course) -> str:
    project = tomllib.loads((course.root / "pyproject.toml").read_text("utf-8"))["project"]
    return f"{project['name']}-{project['version']}-py3-none-any.whl"


def wheel(course: Course) -> bytes:
    files = [file_digests(course.root, pattern) for pattern in INGREDIENTS]
    # Its fingerprints depend on that setting, and on the lessons' code but not their prose.
    lessons = [source for source in course.sources() if source.folder == "lessons"]
    code = [cell.source for lesson in lessons for cell in code_cells(lesson.notebook)]
    key = digest([files, code, os.environ.get("SOLUTIONS", "true")])
    return base64.b64decode(remember(course.cache / "wheels" / f"{key}.gz", lambda: _build(course)))


def _build(course: Course) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
        done = subprocess.run(command, cwd=course.root, capture_output=True, text=True)
        if done.returncode:
            raise Fault("pyproject.toml", f"the wheel did not build.\n{done.stderr}")
        return base64.b64encode(Path(folder, wheel_name(course)).read_bytes()).decode()
