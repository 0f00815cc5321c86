"""Gradescope's layout in a folder, for the tests and the benchmark."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from zipfile import ZipFile

from tests.grader.worker.support import IS_ROOT, open_to_all


class Container:
    """All is open to every user, and namespaces are missing: the worst that we can expect."""

    def __init__(self, folder, autograder_zip, files):
        self.root, self.prefix = folder / "autograder", folder / "prefix"
        with ZipFile(autograder_zip) as archive:
            archive.extractall(self.root / "source")
        shutil.copy(self.root / "source/run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        (self.root / "results").mkdir()
        (self.root / "submission").mkdir()
        for name, text in files.items():
            (self.root / "submission" / name).write_text(text, encoding="utf-8")
        for path in [folder, self.root, self.root / "results"]:
            path.chmod(0o777)
        # In place of what setup.sh installs.
        self.write_program("python", f'exec {shlex.quote(sys.executable)} "$@"')
        self.write_program("bwrap", "echo 'bwrap: no namespaces here' >&2; exit 1")

    def write_program(self, name, line):
        path = self.prefix / "venv/bin" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{line}\n", encoding="utf-8")
        path.chmod(0o755)

    def start(self, minutes=10):
        settings = {
            "AUTOGRADER": self.root,
            "GRADER_PREFIX": self.prefix,
            "GRADER_MINUTES": minutes,
            "PATH": f"{self.prefix}/venv/bin:{os.defpath}",
        }
        command = ["env", "-i", *(f"{k}={v}" for k, v in settings.items()), "./run_autograder"]
        command = open_to_all(command) if IS_ROOT else command
        with (self.root / "results/stdout").open("wb") as stdout:
            return subprocess.Popen(command, cwd=self.root, stdout=stdout)

    def run(self, minutes=10):
        return self.start(minutes).wait(), self.results()

    def stdout(self):
        """What Gradescope shows to instructors alone."""
        return (self.root / "results/stdout").read_text(encoding="utf-8")

    def results(self):
        path = self.root / "results/results.json"
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
