"""Hatch's build hook: the wheel gets each exercise's notebook with the solution taken out."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StrippedNotebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staging = TemporaryDirectory()
        if version == "editable":
            return  # it reads `solutions/` itself, and so is never stale
        root = Path(self.root)
        # Run by path: the package and its dependencies are not installed during a build.
        read_stripped = runpy.run_path(str(root / "grader" / "stripping.py"))["read_stripped"]
        for solution in root.glob("solutions/*/*.py"):
            copy = Path(self.staging.name, solution.parent.name, solution.name)
            copy.parent.mkdir(exist_ok=True)
            jupytext.write(read_stripped(solution), copy, fmt="py:percent")
        build_data["force_include"][self.staging.name] = "grader/stripped"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()
