"""Long-lived processes that grade one job at a time, here or under a Dask worker.

pytest cannot run twice at once in a process, and starting a worker takes seconds. So each job
borrows an idle lane, and a lane that dies takes no other job with it.
"""

import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from grader.classroom.job import Graded, Job, graders_fault
from grader.messages import Unusable

ATTEMPTS = 2
SECONDS_TO_CLOSE = 10


class Lane:
    def __init__(self) -> None:
        # Not multiprocessing: a Dask worker may not have children of that kind. -P keeps the
        # current folder, which may hold a student's `numpy.py`, off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "grader.classroom.lane_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the parent, which then closes the lane
        )
        assert self.process.stdin and self.process.stdout
        self.jobs, self.replies = self.process.stdin, self.process.stdout

    def grade(self, job: Job) -> Graded | Unusable:
        # Pickles are safe here: learner code runs in a worker, which never holds these pipes.
        pickle.dump(job, self.jobs)
        self.jobs.flush()
        return pickle.load(self.replies)

    def hang_up(self) -> None:
        """The process ends when its input does, as it would if this one were killed."""
        with suppress(OSError):
            self.jobs.close()

    def close(self) -> None:
        self.hang_up()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(SECONDS_TO_CLOSE)
        self.process.kill()
        self.process.wait()
        self.replies.close()


class Lanes:
    """As many lanes as there are threads grading at once."""

    def __init__(self) -> None:
        self._all: list[Lane] = []
        self._idle: list[Lane] = []
        self._closed = False
        self._lock = threading.Lock()

    def grade(self, job: Job) -> Graded:
        cause = "interrupted"
        for _ in range(ATTEMPTS):
            if not (lane := self._borrow()):
                break
            try:
                reply = lane.grade(job)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                lane.close()
                cause = f"exit code {lane.process.returncode}"
                continue
            if isinstance(reply, Unusable):
                raise reply
            self._idle.append(lane)
            return reply
        return graders_fault(job, cause)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for lane in self._all:
            lane.hang_up()
        for lane in self._all:
            lane.close()

    def _borrow(self) -> Lane | None:
        with self._lock:
            if self._closed:
                return None
            while self._idle:
                if (lane := self._idle.pop()).process.poll() is None:
                    return lane
            self._all.append(Lane())
            return self._all[-1]
