"""Cleans up after a spawned worker once stdin closes, as it does even if the grader is killed."""

import shutil
import sys
from contextlib import suppress

import psutil

from grader.worker.usage import kill_tree


def main(pid: int, scratch: str) -> None:
    # Without the pid's start time we could later kill a stranger that was given the same one.
    victims = []
    with suppress(psutil.Error):
        victims.append(psutil.Process(pid))
    born = psutil.Process().create_time() - 60
    sys.stdin.read()
    # A process whose parent has ended is no longer a descendant, but it has the worker's home.
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.create_time() >= born and process.environ().get("HOME") == scratch:
                victims.append(process)
    for victim in victims:
        kill_tree(victim)
    if sys.platform == "win32":
        psutil.wait_procs(victims, timeout=5)  # Windows cannot remove a folder that is in use.
    shutil.rmtree(scratch, ignore_errors=True)
