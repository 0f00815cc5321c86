"""Builds submissions, and runs their programs as a worker would."""

import __future__

import builtins
import io
import json
import zipfile
from textwrap import dedent
from types import ModuleType

import pytest

from grader.intake import read_files
from grader.messages import Unusable, languages

ANSWER = "def coverage():\n    return 7\n"
STUB = 'def coverage():\n    """Your turn."""\n    raise NotImplementedError\n'


def notebook(*cells, **top):
    """A cell is its code, or a whole dictionary."""
    made = [
        {"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []}
        if isinstance(cell, str)
        else cell
        for cell in cells
    ]
    content = {"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 5} | top
    return json.dumps(content, indent=1, ensure_ascii=False).encode()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_bytes(files):
    return {k: dedent(v).encode() if isinstance(v, str) else v for k, v in files.items()}


def read(files):
    return read_files(as_bytes(files))


def read_cells(*cells):
    return read({"a.ipynb": notebook(*cells)})


def program(submission, name="coverage"):
    return submission.answers["quantiles"].programs[name]


def code(submission, name="coverage"):
    found = program(submission, name)
    return "\n".join([*(s.source for s in found.statements), *found.helpers.values()])


def execute(sources, helpers=None):
    """The names that statements leave behind. One that raises does not stop the next."""
    helpers, loaded = helpers or {}, {}

    def load(name):
        if name not in loaded:
            parent, _, last = name.rpartition(".")
            module = loaded[name] = ModuleType(name)
            module.__builtins__ = environment
            if parent:
                setattr(load(parent), last, module)
            run(helpers[name], vars(module))
        return loaded[name]

    def importer(name, globals=None, locals=None, fromlist=(), level=0):
        if name not in helpers:
            return __import__(name, globals, locals, fromlist, level)
        for part in fromlist or ():
            if f"{name}.{part}" in helpers:
                load(f"{name}.{part}")
        module = load(name)
        return module if fromlist else load(name.partition(".")[0])

    def run(source, names):
        exec(compile(source, "learner", "exec", __future__.annotations.compiler_flag), names)

    environment = vars(builtins) | {"__import__": importer, "print": lambda *a, **k: None}
    names = {"__name__": "__main__", "__builtins__": environment}
    for source in sources:
        try:
            run(source, names)
        except SyntaxError:
            raise
        except Exception:
            continue
    return names


def result(submission):
    """What the answer `coverage` returns."""
    found = program(submission)
    assert found.problem is None, found.problem.text("en")
    return execute([s.source for s in found.statements], found.helpers)["coverage"]()


def refusal(action, *arguments):
    """The message that input is refused with, which every language must be able to say."""
    with pytest.raises(Unusable) as caught:
        action(*arguments)
    message = caught.value.message
    assert len({message.text(language) for language in languages()}) > 1
    return message
