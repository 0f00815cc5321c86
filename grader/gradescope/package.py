"""The zip that an instructor uploads: two scripts, the grader itself and a secret seed."""

import json
import secrets
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from packaging.requirements import Requirement

from grader.checks.versions import ENGINE_DISTRIBUTION
from grader.course import Course, chosen, courses, folder_of
from grader.defaults import Visibility
from grader.gradescope.results import without_score
from grader.messages import Unusable, say

SETTINGS = "settings.json"


def write_autograder(
    out: Path, exercise_ids: list[str], language: str, visibility: Visibility = Visibility.visible
) -> None:
    own = [exercise.course for exercise in chosen(exercise_ids)]
    own = [c for c in courses() if c in own or c.distribution == ENGINE_DISTRIBUTION]
    try:
        settings = {
            "seed": _seed(out),
            "exercises": exercise_ids,
            "language": language,
            "visibility": visibility,
        }
        unfinished = without_score(say("gradescope.unfinished"), language)
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent) as folder:
            draft = Path(folder, out.name)
            with ZipFile(draft, "w") as archive:
                for script in ("setup.sh", "run_autograder"):
                    # Read as text, because a Windows checkout may have given it CRLF.
                    text = Path(__file__).with_name(script).read_text(encoding="utf-8")
                    _add(archive, script, text, 0o755)
                _add(archive, SETTINGS, json.dumps(settings), 0o600)
                _add(archive, "unfinished.json", json.dumps(unfinished))
                _add(archive, "python-version", "{}.{}\n".format(*sys.version_info))
                _add(archive, "requirements.txt", "".join(_requirements(own)))
                for name, content in _package_files(own):
                    _add(archive, f"packages/{name}", content)
            draft.chmod(0o600)
            draft.replace(out)
    except OSError as error:
        raise Unusable(say("cli.cannot_write", path=str(out), reason=error.strerror)) from None


def _seed(out: Path) -> int:
    """A zip that replaces one of ours keeps its seed, so that the class keeps its data."""
    if not out.exists():
        return secrets.randbits(128)
    try:
        with ZipFile(out) as archive:
            archive.getinfo("packages/grader/__init__.py")
            return int(json.loads(archive.read(SETTINGS))["seed"])
    except (BadZipFile, KeyError, ValueError, TypeError):
        raise Unusable(say("gradescope.taken", path=str(out))) from None


def _requirements(own: list[Course]) -> list[str]:
    """The versions installed here, so that Gradescope grades as this machine does."""
    shipped = {course.distribution for course in own}
    listed = [Requirement(line) for name in shipped for line in metadata.requires(name) or []]
    names = {each.name for each in listed if each.marker is None} - shipped
    names |= {name for course in own for name in _providers(course) if name not in shipped}
    pins = {name.lower(): metadata.version(name).partition("+")[0] for name in names}
    return [f"{name}=={version}\n" for name, version in sorted(pins.items())]


def _providers(course: Course) -> list[str]:
    providers = metadata.packages_distributions()
    return [name for package in course.imports for name in providers.get(package, [])]


def _package_files(own: list[Course]) -> Iterator[tuple[str, bytes]]:
    """The courses' packages, those of their imports that pip would not bring, and entry points."""
    packages = {"grader"}
    providers = metadata.packages_distributions()
    shipped = {course.distribution for course in own}
    for course in own:
        packages.add(course.package.partition(".")[0])
        packages |= {name for name in course.imports if set(providers.get(name, [])) <= shipped}
    for folder in map(folder_of, sorted(packages)):
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent)
            if path.is_file() and not any(
                part.startswith((".", "__pycache__")) for part in name.parts
            ):
                yield name.as_posix(), path.read_bytes()
    for installed in map(metadata.distribution, sorted(shipped)):
        record = f"{installed.name.replace('-', '_')}-{installed.version}.dist-info"
        for file in ("METADATA", "entry_points.txt"):
            yield f"{record}/{file}", (installed.read_text(file) or "").encode()


def _add(archive: ZipFile, name: str, content: str | bytes, mode: int = 0o644) -> None:
    entry = ZipInfo(name, time.localtime()[:6])
    entry.create_system = 3  # Unix, even when written on Windows: else the mode is ignored.
    entry.external_attr = (stat.S_IFREG | mode) << 16
    archive.writestr(entry, content, ZIP_DEFLATED)
