"""Where workers come from."""

import threading
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Literal, Self
from weakref import WeakSet

from grader.messages import Unusable, say
from grader.worker import obstacles
from grader.worker.errors import WorkerFault
from grader.worker.forking import Forking, can_fork
from grader.worker.launch import Setup
from grader.worker.limits import Limits
from grader.worker.spawning import Spawning
from grader.worker.worker import Worker

Confinement = Literal["auto", "required", "off"]


class Workers:
    """Loads PyTorch once, in a process that shares no memory with this one.

    It starts to at `warm_up()`, or when the first worker is asked for.

    - `preload`: more modules to load there. It may be added to until then.
    - `hidden`: files and folders that a confined worker must not see, even if they lie inside
      Python's own folders. Every course's checks, hints and solutions are hidden anyway.
    - `user`: when root runs workers unconfined, the uid and gid that they get.
    - `service`: the module whose `warm_up()` and `handle(message)` run in workers, found in the
      installed packages or in a folder of `import_from`.
    """

    def __init__(
        self,
        confinement: Confinement = "auto",
        *,
        preload: Iterable[str] = (),
        hidden: Iterable[Path] = (),
        limits: Limits | None = None,
        user: int | None = None,
        service: str = "grader.runtime.serve",
        import_from: Iterable[Path] = (),
    ) -> None:
        self.preload = set(preload)
        self._setup = Setup(service, [*import_from], [*hidden], limits or Limits(), user)
        self._forks = can_fork()
        self.confined = confinement != "off" and not obstacles.missing()
        self.conditions = asdict(self._setup.limits), self.confined  # all here that sways a result
        self._source: Forking | Spawning | None = None
        self._lock = threading.Lock()
        self._alive: WeakSet[Worker] = WeakSet()
        self._closed = False
        if confinement == "required" and (obstacle := obstacles.obstacle()):
            raise Unusable(say("worker.no_confinement", obstacle=obstacle))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm_up(self) -> Forking | Spawning:
        with self._lock:
            if self._closed:
                raise WorkerFault(say("worker.closed"))
            if self._source:
                return self._source
            setup = replace(self._setup, preload=sorted(self.preload))
            # PyTorch starts to load while we find out whether the sandbox works. It usually does.
            self._source = Forking(setup, self.confined) if self._forks else Spawning(setup)
            if self.confined and not confinement_available():
                self._source.close()
                self.confined, self._source = False, Forking(setup, confined=False)
            return self._source

    def start(self) -> Worker:
        """A fresh worker in an empty scratch folder. Any thread may call this."""
        try:
            worker = Worker(self.warm_up().start(), self._setup.limits)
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
        if self._source:
            self._source.close()


def confinement_available() -> bool:
    return obstacles.obstacle() is None
