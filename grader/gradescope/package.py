"""The zip that an instructor uploads: two scripts, the grader itself and a secret seed."""

import json
import secrets
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from packaging.requirements import Requirement

from grader.gradescope.results import without_score
from grader.messages import Unusable, say

SETTINGS = "settings.json"


def write_autograder(out: Path, exercise_ids: list[str], language: str) -> None:
    try:
        settings = {"seed": _seed(out), "exercises": exercise_ids, "language": language}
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
                _add(archive, "requirements.txt", "".join(_requirements()))
                for name, content in _package_files():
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


def _requirements() -> Iterator[str]:
    """The versions installed here, so that Gradescope grades as this machine does."""
    for requirement in map(Requirement, metadata.requires("rnnlab") or []):
        if requirement.marker is None:
            version = metadata.version(requirement.name).partition("+")[0]
            yield f"{requirement.name}=={version}\n"


def _package_files() -> Iterator[tuple[str, bytes]]:
    for package in ("grader", "rnnlab"):
        folder = Path(str(resources.files(package)))
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent)
            if path.is_file() and not any(
                part.startswith((".", "__pycache__")) for part in name.parts
            ):
                yield name.as_posix(), path.read_bytes()


def _add(archive: ZipFile, name: str, content: str | bytes, mode: int = 0o644) -> None:
    entry = ZipInfo(name, time.localtime()[:6])
    entry.create_system = 3  # Unix, even when written on Windows: else the mode is ignored.
    entry.external_attr = (stat.S_IFREG | mode) << 16
    archive.writestr(entry, content, ZIP_DEFLATED)
