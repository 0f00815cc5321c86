"""Builds submissions, and runs their programs as a worker would."""

import builtins
import io
import json
import sys
import zipfile
from contextlib import ExitStack
from textwrap import dedent
from unittest.mock import patch

import pytest

from grader.exercises import COURSE
from grader.intake import read_files
from grader.messages import Unusable, languages
from grader.runtime.program import define, importer
from grader.submission import Submission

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


def returned(sources, helpers=None):
    """What `coverage()` returns once a worker's own runtime has run these statements."""
    sent = {
        "statements": [["<cell>", source] for source in sources],
        "helpers": {name: [name, source] for name, source in (helpers or {}).items()},
    }
    errors = []
    with ExitStack() as undo:  # all that the runtime does to its process
        undo.enter_context(patch.object(builtins, "__import__", builtins.__import__))
        undo.enter_context(patch.object(sys, "meta_path", list(sys.meta_path)))
        undo.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
        undo.callback(importer.offer, {}, ())
        answer = define("coverage", sent, list(COURSE.imports), errors)
        assert not [error for error in errors if isinstance(error, SyntaxError)]
        return answer()


def result(submission):
    found = program(submission)
    assert found.problem is None, found.problem.text("en")
    return returned([s.source for s in found.statements], found.helpers)


def earlier_result(submission):
    return result(Submission({"quantiles": submission.answers["quantiles"].earlier}))


def refusal(action, *arguments):
    """The message that input is refused with, which every language must be able to say."""
    with pytest.raises(Unusable) as caught:
        action(*arguments)
    message = caught.value.message
    assert len({message.text(language) for language in languages()}) > 1
    return message
