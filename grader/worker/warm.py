"""The warm process: it loads the service once, then forks a child for each order (Linux only).

An order is four descriptors: the child's three standard streams and a lifeline. On the lifeline
we send the child's pids and, later, its exit code. When the grader lets go of it, the child dies.
"""

import fcntl
import json
import os
import select
import signal
import socket
import tempfile
import traceback
from contextlib import suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NoReturn

import psutil

from grader.worker import child, linux, namespaces
from grader.worker.limits import Limits
from grader.worker.usage import kill_tree


@dataclass
class Job:
    lifeline: socket.socket
    pid: int
    init: int | None = None
    scratch: tempfile.TemporaryDirectory[str] | None = None


def main(
    modules: list[str], limits: dict[str, Any], user: int | None, confined: bool, orders: int
) -> None:
    os.set_inheritable(orders, False)
    if confined:
        namespaces.take_charge()
    else:
        linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
    _exit_when_stdin_closes()
    module = child.load(modules)
    signal.signal(signal.SIGIO, signal.SIG_IGN)  # From here on, the loop notices and cleans up.
    Forker(module, Limits(**limits), user, confined).run(socket.socket(fileno=orders))
    os._exit(0)


def _exit_when_stdin_closes() -> None:
    """Loading takes seconds, and the grader may be gone before then."""
    signal.signal(signal.SIGIO, lambda *_: os._exit(0))
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([0], [], [], 0)[0]:
        os._exit(0)


@dataclass
class Forker:
    service: ModuleType
    limits: Limits
    user: int | None
    confined: bool

    def run(self, orders: socket.socket) -> None:
        jobs: dict[int, Job] = {}
        events = select.poll()
        events.register(orders, select.POLLIN)
        try:
            while True:
                ready, _ = events.poll()[0]
                if ready in jobs:
                    events.unregister(ready)
                    self._finish(jobs.pop(ready), jobs)
                    continue
                _, descriptors, _, _ = socket.recv_fds(orders, 1, 4)
                if not descriptors:
                    return
                job = self._start(*descriptors)
                jobs[job.lifeline.fileno()] = job
                events.register(job.lifeline, select.POLLIN)
        finally:
            while jobs:
                self._finish(jobs.popitem()[1], jobs)

    def _start(self, lifeline: int, *streams: int) -> Job:
        job = Job(socket.socket(fileno=lifeline), pid=0)
        for descriptor in [lifeline, *streams]:
            os.set_inheritable(descriptor, False)
        if self.confined:
            job.pid, job.init = namespaces.fork(lifeline)
        else:
            job.scratch = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
            job.pid = os.fork()
        if job.pid == 0:
            self._become_child(job, streams)
        for descriptor in streams:
            os.close(descriptor)
        pids = list(map(namespaces.outside_pid, [job.pid, job.init])) if job.init else [job.pid]
        _tell(job, pids)
        return job

    def _become_child(self, job: Job, streams: tuple[int, ...]) -> NoReturn:
        try:
            for target, descriptor in enumerate(streams):
                os.dup2(descriptor, target)
            os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)  # noqa: PTH208
            pipes = child.take_channel()
            os.setsid()
            if job.scratch:
                linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)  # Its orphans stay its descendants.
                linux.prctl(linux.PR_SET_PDEATHSIG, signal.SIGKILL)
                child.serve(self.service, pipes, job.scratch.name, self.limits, self.user)
            namespaces.isolate(self.limits)
            child.serve(self.service, pipes, namespaces.SCRATCH, self.limits, user=None)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _finish(self, job: Job, others: dict[int, Job]) -> None:
        os.kill(job.pid, signal.SIGKILL)
        _, status = os.waitpid(job.pid, 0)
        if job.init:
            os.kill(job.init, signal.SIGKILL)
            os.waitpid(job.init, 0)
        if job.scratch:
            _kill_orphans(spared={other.pid for other in others.values()})
            with suppress(RecursionError):
                job.scratch.cleanup()
        _tell(job, os.waitstatus_to_exitcode(status))
        job.lifeline.close()


def _kill_orphans(spared: set[int]) -> None:
    """As a subreaper we inherit whatever a dead child leaves running."""
    while orphans := [each for each in psutil.Process().children() if each.pid not in spared]:
        for orphan in orphans:
            kill_tree(orphan)
            os.waitpid(orphan.pid, 0)


def _tell(job: Job, news: object) -> None:
    with suppress(OSError):  # The grader may have died.
        job.lifeline.send(json.dumps(news).encode())
