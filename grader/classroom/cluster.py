"""A pool of Dask workers. Jobs carry their files, so the machines need share none."""

import logging
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress

from distributed import Client, KilledWorker
from distributed.comm import resolve_address

from grader.classroom.job import Graded, Job, graders_fault
from grader.classroom.lanes import Lanes
from grader.messages import Unusable, say

# On a Dask worker: the lanes of each run that it has served.
_lanes: dict[str, Lanes] = {}


class ClusterPool:
    def __init__(self, address: str, limit: int | None) -> None:
        self._address, self._limit, self._run = address, limit, uuid.uuid4().hex
        # It would log tracebacks of the failures that are explained below.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with self._explained():
            resolve_address(address)  # a client that is given a malformed one hangs as it closes
            self._client = Client(address, set_as_default=False)
        self._executor = self._client.get_executor(pure=False)

    def size(self) -> int:
        with self._explained():
            threads = sum(self._client.nthreads().values())
        return min(threads, self._limit or threads)

    def submit(self, job: Job) -> Future[Graded]:
        with self._explained():
            return self._executor.submit(_grade, self._run, job)

    def outcome(self, job: Job, future: Future[Graded]) -> Graded:
        with self._explained():
            try:
                return future.result()
            except KilledWorker:  # several workers in a row were lost while they ran this job
                return graders_fault(job, KilledWorker.__name__)

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._executor.shutdown(wait=False)
            self._client.run(_finish, self._run, on_error="ignore")
        self._client.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Unusable:
            raise
        except Exception as error:  # each of Dask's many ways to fail has a type of its own
            cause = f"{type(error).__name__}: {error}".removesuffix(": ")
            raise Unusable(
                say("class.cluster_failed", address=self._address, cause=cause)
            ) from None


def _grade(run: str, job: Job) -> Graded:
    return _lanes.setdefault(run, Lanes()).grade(job)


def _finish(run: str) -> None:
    _lanes.setdefault(run, Lanes()).close()
