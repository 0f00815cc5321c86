"""Hatch's build hook: the wheel gets each exercise's notebook with the solution taken out,
and the fingerprints by which `grader class` knows a copy."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StrippedNotebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staging = TemporaryDirectory()
        if version == "editable":
            return  # it reads `solutions/` itself, and so is never stale
        sys.path.insert(0, self.root)  # the package is not installed during its build
        from grader.starters.references import write_references
        from grader.starters.stripping import PACKAGED, write_stripped

        solutions, staging = Path(self.root, "solutions"), Path(self.staging.name)
        write_stripped(solutions, staging)
        # A site built with SOLUTIONS=false hosts this wheel, and keeps its solutions private.
        write_references(solutions, staging, public=os.environ.get("SOLUTIONS", "true") == "true")
        build_data["force_include"][self.staging.name] = f"grader/exercises/{PACKAGED}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()
