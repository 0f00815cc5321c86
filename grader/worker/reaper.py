"""Cleans up after a spawned worker once stdin closes, as it does even if the grader is killed."""

import shutil
import sys
from contextlib import suppress

import psutil

from grader.worker.usage import kill_tree


def main(scratch: str) -> None:
    # Look the pid up now: by the end it could belong to a stranger.
    victims = []
    with suppress(psutil.Error, ValueError):
        victims.append(psutil.Process(int(sys.stdin.readline())))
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
