"""Hatch's build hook: the wheel gets each exercise's notebook with the solution taken out."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StrippedNotebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staging = TemporaryDirectory()
        if version == "editable":
            return  # it reads `solutions/` itself, and so is never stale
        root = Path(self.root)
        # Run by path: the package and its dependencies are not installed during a build.
        stripping = runpy.run_path(str(Path(__file__).with_name("stripping.py")))
        stripping["write_stripped"](root / "solutions", Path(self.staging.name))
        build_data["force_include"][self.staging.name] = f"grader/exercises/{stripping['PACKAGED']}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()
