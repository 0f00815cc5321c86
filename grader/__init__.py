"""Grades exercises: intake -> worker (learner code) -> checks (pytest) -> report.

A learner imports `check` and `hint`; an exercise's author, the rest. Each name loads on first use,
so that `import grader` is instant.
"""

import sys
from importlib import import_module
from typing import Any

_HOMES = {
    "check": "commands.notebook",
    "hint": "commands.notebook",
    "Course": "course",
    "Exercise": "course",
    "Check": "checks.declare",
    "Limit": "checks.limit",
    "Outcome": "checks.outcome",
    "Failed": "checks.failure",
    "tensor": "checks.learner",
    "say": "messages",
    "Plot": "results",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{_HOMES[name]}"), name)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    import_module("grader.commands.history").history_of(_shell)
