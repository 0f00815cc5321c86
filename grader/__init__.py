"""Grades the course's exercises: intake -> worker (learner code) -> checks (pytest) -> report."""

import sys
from typing import Any

from grader.defaults import TIMEOUT


def check(
    *exercises: str, lang: str | None = None, seed: int = 0, timeout: float = TIMEOUT
) -> dict[str, Any]:
    """Grade the definitions that are live in this notebook, and show the report.

    Name the exercises, as in `check("quantiles")`, or none to grade all. Returns what
    `grader check --json` would print.
    """
    # Imported here so that `import grader` stays instant.
    from grader.live import check_namespace

    return check_namespace(sys._getframe(1).f_globals, exercises, lang, seed, timeout)
