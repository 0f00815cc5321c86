"""Where workers come from."""

import os
import sys
import threading
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Literal, Self
from weakref import WeakSet

from grader.messages import Message, Unusable, say
from grader.worker import sandbox
from grader.worker.errors import WorkerFault
from grader.worker.forking import Forking, WarmProcess
from grader.worker.launch import Setup
from grader.worker.limits import Limits
from grader.worker.spawning import Spawning
from grader.worker.worker import Worker

Confinement = Literal["auto", "required", "off"]


class Workers:
    """Starts loading PyTorch at once, in a process that shares no memory with this one.

    - `hidden`: files and folders that a confined worker must not see, even if they lie inside
      Python's own folders.
    - `user`: when root runs workers unconfined, the uid and gid that they get.
    - `service`: the module whose `warm_up()` and `handle(message)` run in workers, found in the
      installed packages or in a folder of `import_from`.
    """

    def __init__(
        self,
        confinement: Confinement = "auto",
        *,
        hidden: Iterable[Path] = (),
        limits: Limits | None = None,
        user: int | None = None,
        service: str = "grader.learner.serve",
        import_from: Iterable[Path] = (),
    ) -> None:
        self._setup = setup = Setup(service, [*import_from], [*hidden], limits or Limits(), user)
        # PyTorch starts to load while we find out whether the sandbox works. It usually does.
        self.confined = confinement != "off" and _can_fork() and sandbox.installed()
        self._source = Forking(setup, self.confined) if _can_fork() else Spawning(setup)
        if confinement == "required" and (obstacle := _obstacle()):
            self._source.close()
            raise Unusable(say("worker.no_confinement", obstacle=obstacle))
        if self.confined and not confinement_available():
            self._source.close()
            self.confined, self._source = False, Forking(setup, confined=False)
        self._lock = threading.Lock()
        self._alive: WeakSet[Worker] = WeakSet()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> Worker:
        """A fresh worker in an empty scratch folder. Any thread may call this."""
        try:
            worker = Worker(self._source.start(), self._setup.limits)
        except OSError as error:
            raise WorkerFault(say("worker.cannot_start", detail=str(error))) from error
        with self._lock:
            self._alive.add(worker)
            if self._closed:
                worker.close()
        worker.wait_until_ready()
        return worker

    def close(self) -> None:
        """End every process. Requests that are waiting raise `WorkerFault`."""
        with self._lock:
            self._closed = True
            alive = list(self._alive)
        for worker in alive:
            worker.close()
        self._source.close()


def confinement_available() -> bool:
    return _obstacle() is None


def _can_fork() -> bool:
    # macOS has `fork`, but its system libraries crash in a fork that does not exec.
    return sys.platform == "linux" and os.environ.get("GRADER_START_METHOD") != "spawn"


def _obstacle() -> Message | None:
    if not _can_fork():
        return say("worker.needs_linux")
    if not sandbox.installed():
        return say("worker.needs_bubblewrap")
    return _try_confinement()


@cache
def _try_confinement() -> Message | None:
    """Containers and security modules refuse different steps, so take them all."""
    setup = Setup("grader.worker.trial")
    try:
        with (
            closing(WarmProcess(setup, confined=True)) as warm,
            Worker(warm.fork(), setup.limits) as worker,
        ):
            worker.wait_until_ready()
    except WorkerFault as fault:
        last_line = fault.message.values["detail"].strip().rpartition("\n")[2]
        return say("worker.needs_namespaces", detail=last_line)
    return None
