"""Runs the statements that define one answer."""

import __future__

import ast
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.runtime.imports import Importer

# Where hosted notebooks keep their files. While graded, these lie inside the working folder.
HOSTED_FOLDERS = {"/content": "content/drive/MyDrive", "/kaggle/working": "kaggle/working"}


def define(
    name: str, program: dict[str, Any], allowed: list[str], errors: list[BaseException]
) -> Any:
    """What `name` stands for once the program has run.

    As in a notebook, a statement that raises does not stop the next: its error joins `errors`.
    """
    importer.offer(program["helpers"], allowed)
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = "answers.py"
    for filename, source in program["statements"]:
        try:
            _run(filename, source, main)
        except (Exception, SystemExit) as error:
            errors.append(error)
    if name not in vars(main):
        raise errors[-1] if errors else NameError(f"name {name!r} is not defined")
    return vars(main)[name]


def _run(filename: str, source: str, module: ModuleType) -> None:
    tree = ast.parse(source, filename)
    for hosted, own in HOSTED_FOLDERS.items():
        if hosted in source:
            Path(own).mkdir(parents=True, exist_ok=True)
            _make_relative(tree, hosted)
    # Annotations are never evaluated, so a name that only they use need not exist.
    exec(compile(tree, filename, "exec", __future__.annotations.compiler_flag), vars(module))


def _make_relative(tree: ast.AST, folder: str) -> None:
    """Rewriting the path works without a sandbox too, and spares the real folder on Colab."""
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=str(path)) if f"{path}/".startswith(f"{folder}/"):
                node.value = f".{path}"


importer = Importer(_run)
