"""Python environments other than the one that the tests run in."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from tests.grader.worker.support import REPOSITORY

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments, **options):
    return output_of(sys.executable, "-m", "uv", *arguments, **options)


@dataclass
class Environment:
    prefix: Path

    @classmethod
    def create(cls, prefix, requirements):
        """With our Python and our PyTorch, which would take minutes to download again."""
        uv("venv", "--python", sys.executable, prefix)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))
        torch = metadata.distribution("torch")
        same_disk = packages.stat().st_dev == torch.locate_file("").stat().st_dev
        for name in {file.parts[0] for file in torch.files} - {".."}:
            copy = os.link if same_disk else shutil.copy2
            shutil.copytree(torch.locate_file(name), packages / name, copy_function=copy)
        uv("pip", "install", "--python", prefix, "pip", "torch", *requirements)
        return cls(prefix)

    def program(self, name):
        return self.prefix / "bin" / name

    def versions(self):
        listed = json.loads(uv("pip", "list", "--python", self.prefix, "--format", "json"))
        return {package["name"]: package["version"] for package in listed}
