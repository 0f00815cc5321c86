"""Defaults that every interface shares."""

import os
from enum import StrEnum, auto

TIMEOUT = 120.0  # CPU seconds for one training


class Visibility(StrEnum):
    """When students see their tests on Gradescope, in its own words."""

    visible = auto()
    after_due_date = auto()
    after_published = auto()
    hidden = auto()


def cores() -> int:
    """The cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
