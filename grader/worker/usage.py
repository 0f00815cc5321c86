"""The CPU time and memory of a worker and its descendants, measured from outside."""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

# Finding descendants reads the whole process table, so it is done less often than the rest.
SEARCH_SECONDS = 0.5


class Usage:
    def __init__(self, roots: Iterable[int]) -> None:
        self._roots = []
        for pid in roots:
            with suppress(psutil.Error):
                self._roots.append(psutil.Process(pid))
        self._processes = self._roots
        self._own_seconds: dict[psutil.Process, float] = {}
        self._seconds = 0.0
        # On Windows, a virtual environment's python.exe runs the real one as its child.
        self._next_search = 0 if sys.platform == "win32" else time.monotonic() + SEARCH_SECONDS

    def _find_descendants(self) -> None:
        self._next_search = time.monotonic() + SEARCH_SECONDS
        found = set(self._roots)
        for root in self._roots:
            with suppress(psutil.Error):
                found.update(root.children(recursive=True))
        self._processes = list(found)

    def has_ended(self) -> bool:
        with suppress(psutil.NoSuchProcess, IndexError):
            return self._roots[0].status() == psutil.STATUS_ZOMBIE
        return True

    def freeze(self) -> None:
        """Take a last reading: once the processes end, others may get their pids."""
        self.cpu_seconds()
        self._roots = self._processes = []

    def cpu_seconds(self) -> float:
        if time.monotonic() >= self._next_search:
            self._find_descendants()
        # A process that ended counts through the parent that waited for it, else as last seen.
        with_waited_for = 0.0
        for process in self._processes:
            with suppress(psutil.Error):
                times = process.cpu_times()
                self._own_seconds[process] = own = times.user + times.system
                with_waited_for += own + times.children_user + times.children_system
        self._seconds = max(self._seconds, with_waited_for, sum(self._own_seconds.values()))
        return self._seconds

    def memory_exceeds(self, limit: int) -> bool:
        resident = {}
        for process in self._processes:
            with suppress(psutil.Error):
                resident[process] = process.memory_info().rss
        if sum(resident.values()) <= limit:
            return False
        if max(resident.values()) > limit:
            return True
        # Forked helpers, such as a DataLoader's, share most of their pages: count those once.
        for process in resident:
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                resident[process] = getattr(memory, "pss", memory.uss)
        return sum(resident.values()) > limit


def kill_tree(process: psutil.Process) -> None:
    """Freeze them all first, so that none can start another while we kill."""
    frozen: set[psutil.Process] = set()
    fresh = {process}
    while fresh:
        for member in fresh:
            with suppress(psutil.Error):
                member.suspend()
        frozen |= fresh
        fresh = set()
        with suppress(psutil.Error):
            fresh = set(process.children(recursive=True)) - frozen
    for member in frozen:
        with suppress(psutil.Error):
            member.kill()
