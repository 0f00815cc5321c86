"""Where jobs run: on this machine's cores, or on a Dask cluster."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from importlib.util import find_spec
from typing import Protocol

import psutil

from grader.classroom.job import Graded, Job
from grader.classroom.lanes import Lanes
from grader.defaults import cores
from grader.messages import Unusable, say
from grader.worker import Limits


class Pool(Protocol):
    def size(self) -> int:
        """How many jobs can run at once. A cluster's size may change."""

    def submit(self, job: Job) -> Future[Graded]: ...

    def outcome(self, job: Job, future: Future[Graded]) -> Graded: ...

    def close(self) -> None: ...


class LocalPool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._lanes = Lanes()
        self._threads = ThreadPoolExecutor(size)

    def size(self) -> int:
        return self._size

    def submit(self, job: Job) -> Future[Graded]:
        return self._threads.submit(self._lanes.grade, job)

    def outcome(self, job: Job, future: Future[Graded]) -> Graded:
        return future.result()

    def close(self) -> None:
        self._lanes.close()
        self._threads.shutdown(cancel_futures=True)


def open_pool(scheduler: str | None, jobs: int | None) -> closing[Pool]:
    if scheduler is None:
        # If memory ran out, the system might end a careful student's worker for a greedy one's.
        memory_for = (psutil.virtual_memory().total >> 20) // Limits().memory_mb
        return closing(LocalPool(jobs or max(1, min(cores(), memory_for))))
    if not find_spec("distributed"):
        raise Unusable(say("class.no_dask"))
    from grader.classroom.cluster import ClusterPool

    return closing(ClusterPool(scheduler, jobs))
