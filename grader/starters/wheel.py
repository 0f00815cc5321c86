"""`grader wheel`: a course's package for its learners, with starters in place of solutions."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.checks.declare import checks_of
from grader.course import courses
from grader.messages import DEFAULT_LANGUAGE, Unusable, say
from grader.starters.notebooks import starter
from grader.starters.references import write_references
from grader.starters.stripping import PACKAGED, write_stripped


def build_wheel(project: Path, out: Path) -> Path:
    """It is built from a copy with no solution in it, whatever the project's settings include."""
    project = project.resolve()
    own = [course for course in courses() if course.solutions == project / "solutions"]
    if not own:
        raise Unusable(say("starters.no_course", folder=str(project)))
    with TemporaryDirectory() as scratch:
        copy, built = Path(scratch, "project"), Path(scratch, "built")
        # Of its folders, only the package's: others may hold right answers for calibration.
        packages = {course.folder.relative_to(project).parts[0] for course in own}
        copy.mkdir()
        for path in project.iterdir():
            if path.name in packages:
                shutil.copytree(path, copy / path.name)
            elif path.is_file() and path.suffix not in (".py", ".ipynb"):
                shutil.copy(path, copy)
        for course in own:
            for exercise in course.exercises:  # a slip should stop the author, not a learner
                checks_of(exercise)
                starter(exercise.id, DEFAULT_LANGUAGE)
            packaged = copy / course.folder.relative_to(project) / PACKAGED
            write_stripped(course.solutions, packaged)
            write_references(course.solutions, packaged, public=False)
        command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", built, copy]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if done.returncode:
            raise Unusable(say("starters.build_failed", detail=done.stdout + done.stderr))
        (wheel,) = built.glob("*.whl")
        try:
            out.mkdir(parents=True, exist_ok=True)
            return Path(shutil.copy(wheel, out))
        except OSError as error:
            raise Unusable(say("cli.cannot_write", path=str(out), reason=error.strerror)) from None
