"""Defaults that every interface shares."""

import os

TIMEOUT = 120.0  # CPU seconds for one training


def cores() -> int:
    """The cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
