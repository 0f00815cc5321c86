"""Run the notebooks that the cache cannot answer for, one on each core."""

import ast
import importlib.metadata
import logging
import platform
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

import rnnlab
from grader.defaults import cores
from sitegen.cache import digest, file_digests, remember
from sitegen.course import ORIGINAL, Course, Fault, Source, code_cells, excerpt, has_tag
from sitegen.execution import kernel
from sitegen.execution.agreement import require_agreement
from sitegen.execution.kernel import CellFailed, Step
from sitegen.execution.kernel.process import run_apart, warm_up
from sitegen.syntax import imports

log = logging.getLogger("sitegen")

Run = list[dict[str, Any]]
"""For each code cell and language: its `outputs`, and the `values` that it changed."""


@dataclass(frozen=True)
class Job:
    source: Source
    notebooks: dict[str, NotebookNode]

    @property
    def steps(self) -> list[Step]:
        rows = zip(*map(code_cells, self.notebooks.values()), strict=True)
        return [
            Step(
                {language: cell.source for language, cell in zip(self.notebooks, row, strict=True)},
                hidden=has_tag(row[0], "hide"),
            )
            for row in rows
        ]


def execute(course: Course, jobs: list[Job]) -> dict[Source, Run]:
    code = [step.code[ORIGINAL] for job in jobs for step in job.steps]
    warm_up(torch=any("torch" in imports(text) for text in code))
    runner = Runner(course)
    with ThreadPoolExecutor(cores()) as pool:
        # The long notebooks come late in the course. Starting with them keeps every core busy.
        futures = {pool.submit(runner.result, job): job.source for job in reversed(jobs)}
        runs = {}
        try:
            for future in as_completed(futures):
                runs[futures[future]] = future.result()
                if seconds := runner.seconds.get(futures[future]):
                    done = f"{len(runs)} of {len(jobs)} ready"
                    log.info("Finished %s in %.0f s (%s)", futures[future], seconds, done)
        except Fault:
            log.info("%s failed. The notebooks under way will finish first.", futures[future])
            raise
        finally:
            pool.shutdown(cancel_futures=True)
    log.info(
        "Notebooks: %d executed, %d cached", len(runner.seconds), len(jobs) - len(runner.seconds)
    )
    return runs


class Runner:
    """A run stays good while its code, and the modules, data and libraries it used, stay."""

    def __init__(self, course: Course) -> None:
        self.folder = course.cache / "runs"
        # Read before anything runs: an edit made during the build must not pass as built.
        self.package = Path(rnnlab.__file__).parent
        self.rnnlab = file_digests(self.package)
        self.machinery = file_digests(Path(kernel.__file__).parent)
        self.version = cache(installed_version)
        self.owners = cache(importlib.metadata.packages_distributions)
        self.seconds: dict[Source, float] = {}

    def result(self, job: Job) -> Run:
        steps = job.steps
        code = [
            [step.hidden, {language: ast.dump(ast.parse(c)) for language, c in step.code.items()}]
            for step in steps
        ]
        key = digest(code, self.machinery, platform.python_version(), platform.machine())
        path = self.folder / f"{key}.gz"
        run = remember(path, lambda: self.run(job), self.is_fresh)["cells"] if steps else []
        require_agreement(job.source, steps, run)
        return run

    def is_fresh(self, entry: dict[str, Any]) -> bool:
        return (
            entry["rnnlab"].items() <= self.rnnlab.items()
            and all(self.data_in(folder) == data for folder, data in entry["data"].items())
            and all(self.version(name) == version for name, version in entry["libraries"].items())
        )

    def data_in(self, folder: str) -> dict[str, str]:
        """Code that reads one file of a folder may read any that is added to it."""
        files = (name for name in self.rnnlab if Path(name).is_relative_to(folder))
        return {name: self.rnnlab[name] for name in files if not name.endswith(".py")}

    def run(self, job: Job) -> dict[str, Any]:
        if any("grader" in imports(step.code[ORIGINAL]) for step in job.steps):
            raise Fault(job.source, "imports the grader, which only a `starter` cell may do.")
        log.info("Executing %s", job.source)
        start = time.monotonic()
        try:
            result = run_apart(job.steps)
        except CellFailed as failure:
            language, code, error = failure.args
            where = job.source.translated(language)
            raise Fault(where, f"the cell that starts {excerpt(code)} failed.\n{error}") from None
        except ChildProcessError as error:
            raise Fault(job.source, str(error)) from None
        modules = set(result["modules"])
        self.seconds[job.source] = time.monotonic() - start
        libraries = {name for module in modules for name in self.owners().get(module, [])}
        opened = {Path(path).resolve() for path in result["files"] if "rnnlab" in path}
        read = [name for name in self.data_in(".") if (self.package / name).resolve() in opened]
        folders = {Path(name).parent.as_posix() for name in read}
        return {
            "cells": result["cells"],
            "data": {folder: self.data_in(folder) for folder in folders},
            "rnnlab": {k: v for k, v in self.rnnlab.items() if module_name(k) in modules},
            "libraries": {name: self.version(name) for name in sorted(libraries)},
        }


def module_name(file: str) -> str:
    return f"rnnlab/{file}".removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def installed_version(library: str) -> str | None:
    try:
        return importlib.metadata.version(library)
    except importlib.metadata.PackageNotFoundError:
        return None
