"""Builds of Python other than the maintainers'."""

import shutil
import sysconfig

import pytest

from tests.environments.environment import PROJECT, output_of, uv
from tests.grader.worker.support import REPOSITORY

OLDEST = PROJECT["requires-python"].removeprefix(">=")
LIST_PROGRAMS = """
from tests.grader.worker.support import *
with open_workers("confined") as workers:
    print(*run(workers, "import os, sys; result = os.listdir(sys.prefix + '/bin')"))
"""


@pytest.mark.parametrize("python", [f"{OLDEST}.0", "3.11.2"], ids=["the oldest", "Debian 12's"])
def test_what_make_installs_can_be_resolved(tmp_path, python):
    # PyTorch is left out: to read its metadata, some mirrors make us download all of it.
    (tmp_path / "skip.txt").write_text("torch; python_version < '3'", encoding="utf-8")
    options = ["--all-extras", "-c", "constraints.txt", "--override", tmp_path / "skip.txt"]
    options += ["--python-version", python]
    assert "mkdocs==" in uv("pip", "compile", "pyproject.toml", *options, cwd=REPOSITORY)


@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")
def test_every_guard_holds_on_conda_forge_s_python(tmp_path):
    """It is built for old kernels, and lacks some system calls."""
    version = sysconfig.get_python_version()
    prefix = tmp_path / "conda"
    output_of("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", f"python={version}")
    ours = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    (prefix / f"lib/python{version}/site-packages/ours.pth").write_text(ours, encoding="utf-8")
    tests = ["tests/grader/worker/test_confinement.py", "-k", "not libraries and not ordinary_user"]
    tests += ["-p", "no:cacheprovider", "--disable-plugin-autoload"]
    assert " passed" in output_of(prefix / "bin/python", "-m", "pytest", *tests, cwd=REPOSITORY)

    (prefix / "bin/torch_shm_manager").touch()  # where conda's PyTorch would put it
    seen = output_of(prefix / "bin/python", "-c", LIST_PROGRAMS, cwd=REPOSITORY).split()
    assert "torch_shm_manager" in seen and "pip" not in seen
