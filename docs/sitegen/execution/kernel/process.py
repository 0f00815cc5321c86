"""A fresh process for each notebook, forked from one that has already paid for the imports."""

import multiprocessing
import os
import sys
import threading
from contextlib import chdir
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory
from typing import Any

from sitegen.execution.kernel import CellFailed, Step

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()


def warm_up(torch: bool) -> None:
    """Choose what the warm process will import. It starts when the first notebook needs it."""
    # The build gives each core a notebook of its own.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if CAN_FORK:
        # PyTorch imports its compiler when the first optimiser is built.
        heavy = ["torch", "torch._dynamo"] if torch else []
        multiprocessing.set_forkserver_preload(["sitegen.execution.kernel.session", *heavy])


def run_apart(steps: list[Step]) -> dict[str, Any]:
    context: Any = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(steps, sender))
    process.start()
    sender.close()
    try:
        result = receiver.recv()
    except EOFError:
        process.join()
        raise ChildProcessError(f"its process died, with code {process.exitcode}.") from None
    process.join()
    if isinstance(result, CellFailed):
        raise result
    return result


def _serve(steps: list[Step], sender: Connection) -> None:
    from sitegen.execution.kernel.session import Session

    threading.Thread(target=_end_with_the_build, daemon=True).start()
    opened = _watch_files()
    # An empty folder, as a reader would have: a notebook cannot lean on the checkout or the cache.
    with TemporaryDirectory() as empty, chdir(empty), TemporaryDirectory() as profile:
        try:
            session = Session(list(steps[0].code), profile)
            cells = [session.run(step) for step in steps]
            sender.send({"cells": cells, "modules": [*sys.modules], "files": [*opened]})
        except CellFailed as failure:
            sender.send(failure)
    os._exit(0)  # Unloading PyTorch in good order takes most of a second.


def _watch_files() -> set[str]:
    """From now on, the path of each file that is opened joins this set."""
    paths: set[str] = set()

    def note(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(details[0], int):
            paths.add(os.fsdecode(details[0]))

    sys.addaudithook(note)
    return paths


def _end_with_the_build() -> None:
    if build := multiprocessing.parent_process():
        build.join()
        os._exit(1)
