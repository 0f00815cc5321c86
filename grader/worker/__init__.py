"""Starts, limits, confines and talks to the processes that run learner code.

In the grader: `pool` starts a `worker` through `forking` (from a warm process, which `sandbox`
confines) or `spawning`, and watches its `usage` and `output`. On the other side of the `channel`:
`warm` forks each `child`, into `namespaces` of its own.
`obstacles` says why a machine cannot confine.
"""

from grader.worker.errors import Stopped, WorkerFault
from grader.worker.limits import Limits
from grader.worker.pool import Confinement, Workers, confinement_available
from grader.worker.worker import Worker

__all__ = [
    "Confinement",
    "Limits",
    "Stopped",
    "Worker",
    "WorkerFault",
    "Workers",
    "confinement_available",
]
