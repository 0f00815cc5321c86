"""One process that runs learner code, as the grader sees it."""

import signal
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self

import psutil

from grader.messages import Message, say
from grader.worker import channel
from grader.worker.child import OUT_OF_MEMORY
from grader.worker.errors import Stopped, WorkerFault
from grader.worker.launch import Process
from grader.worker.limits import MB, Limits
from grader.worker.output import Output
from grader.worker.usage import Usage

TICK_SECONDS = 0.1
START_SECONDS = 600
# Code that gets less than this share of a core is asleep, even if it wakes now and then.
AWAKE_SHARE = 1 / 60


class Worker:
    """Made by `Workers.start`. One thread makes requests; any thread may close it."""

    def __init__(self, process: Process, limits: Limits) -> None:
        self._process = process
        self._limits = limits
        self._usage = Usage(process.pids)
        self._output = Output(process.printed)
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[dict[str, Any] | Exception] = SimpleQueue()
        self._failure: Stopped | WorkerFault | None = None
        self._ending = threading.Lock()
        self._ended = False
        self._exit_code: int | None = None
        self._start_seconds = 0.0
        threading.Thread(target=self._exchange, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def output(self) -> str:
        """The start and the end of what it printed. Complete once the worker is closed."""
        return self._output.text

    @property
    def cpu_seconds(self) -> float:
        return self._usage.cpu_seconds() - self._start_seconds

    def wait_until_ready(self) -> None:
        """No learner code has run yet, so whatever goes wrong here is our fault."""
        with suppress(Empty):
            if isinstance(self._replies.get(timeout=START_SECONDS), dict):
                self._start_seconds = self._usage.cpu_seconds()
                return
        self._end()
        raise self._failure or WorkerFault(say("worker.cannot_start", detail=self.output))

    def request(self, message: dict[str, Any], cpu_seconds: float) -> dict[str, Any]:
        """The service's reply. After `Stopped` or `WorkerFault`, each request raises it again."""
        if self._failure:
            raise self._failure
        self._requests.put(channel.encode(message))
        outcome = self._watch(cpu_seconds)
        if isinstance(outcome, dict):
            return outcome
        failure = self._explain(outcome)
        self._failure = self._failure or failure
        raise self._failure

    def close(self) -> None:
        self._failure = self._failure or WorkerFault(say("worker.closed"))
        self._replies.put(EOFError())
        self._end()

    def _exchange(self) -> None:
        """Pipes block, and Windows cannot poll them, so they get a thread."""
        process = self._process
        with suppress(OSError), process.requests, process.replies:
            try:
                self._replies.put(channel.read(process.replies))
                while request := self._requests.get():
                    process.requests.write(request)
                    process.requests.flush()
                    self._replies.put(channel.read(process.replies))
            except (EOFError, OSError, channel.Garbled) as error:
                self._replies.put(error)

    def _watch(self, cpu_seconds: float) -> dict[str, Any] | Exception | Message:
        """Wait for the reply, for the channel to break or for a limit to be passed."""
        limits = self._limits
        at_start = at_progress = self._usage.cpu_seconds()
        idle_ticks = 0
        while True:
            reply = None
            with suppress(Empty):
                reply = self._replies.get(timeout=TICK_SECONDS)
            if isinstance(reply, Exception):
                return reply
            idle_ticks += 1
            used = self._usage.cpu_seconds()
            if used - at_start > cpu_seconds:
                return say("worker.out_of_time", seconds=cpu_seconds)
            if self._usage.memory_exceeds(limits.memory_mb * MB):
                return self._out_of_memory()
            if reply is not None:
                return reply
            if self._usage.has_ended():  # Its descendants may be holding the channel open.
                return EOFError()
            if used - at_progress >= AWAKE_SHARE * limits.idle_seconds:
                at_progress, idle_ticks = used, 0
            if idle_ticks * TICK_SECONDS >= limits.idle_seconds:
                return say("worker.asleep", seconds=limits.idle_seconds)

    def _explain(self, cause: Exception | Message) -> Stopped | WorkerFault:
        if isinstance(cause, Message):
            self._ask_where()
        code = self._end()
        if code is None:
            return WorkerFault(say("worker.lost"))
        if isinstance(cause, channel.Garbled):
            cause = say("worker.garbled")
        elif isinstance(cause, Exception):
            cause = self._cause_of_exit(code)
        return Stopped(cause, self._output.frames)

    def _cause_of_exit(self, code: int) -> Message:
        if code == OUT_OF_MEMORY:
            return self._out_of_memory()
        if 0 <= code < 256:
            return say("worker.exited", code=code)
        names = {-member.value: member.name for member in signal.Signals}
        if names.get(code) == "SIGKILL":
            return say("worker.killed")
        return say("worker.crashed", cause=names.get(code, hex(code)))

    def _out_of_memory(self) -> Message:
        return say("worker.out_of_memory", megabytes=self._limits.memory_mb)

    def _ask_where(self) -> None:
        """This signal makes the child dump its stack and die. Windows has none like it."""
        if sys.platform != "win32" and not self._ended:
            with suppress(psutil.Error, Empty):
                psutil.Process(self._process.pids[0]).send_signal(signal.SIGUSR1)
                self._replies.get(timeout=1)

    def _end(self) -> int | None:
        with self._ending:
            if not self._ended:
                self._usage.freeze()
                self._requests.put(None)
                self._exit_code = self._process.end()
                self._output.finish()
                self._ended = True
        return self._exit_code
