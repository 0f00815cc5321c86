"""Starts workers by asking a warm process to fork (Linux only)."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO, Any

import psutil

from grader.messages import say
from grader.worker import sandbox
from grader.worker.errors import WorkerFault
from grader.worker.launch import Setup, environment
from grader.worker.output import Output
from grader.worker.usage import kill_tree
from grader.worker.worker import START_SECONDS

END_SECONDS = 30


def can_fork() -> bool:
    # macOS has `fork`, but its system libraries crash in a fork that does not exec.
    return sys.platform == "linux" and os.environ.get("GRADER_START_METHOD") != "spawn"


class Forking:
    """Keeps one warm process, and replaces it if it dies."""

    def __init__(self, setup: Setup, confined: bool) -> None:
        self._setup, self._confined = setup, confined
        self._lock = threading.Lock()
        self._closed = False
        self._warm = WarmProcess(setup, confined)

    def start(self) -> "Forked":
        warm = self._warm
        with suppress(WorkerFault):
            return warm.fork()
        with self._lock:
            if self._closed:
                raise WorkerFault(say("worker.closed"))
            if self._warm is warm:
                self._warm = WarmProcess(self._setup, self._confined)
        return self._warm.fork()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._warm.close()


class WarmProcess:
    def __init__(self, setup: Setup, confined: bool) -> None:
        self._orders, theirs = _socket_pair()
        command = setup.command("grader.worker.warm", confined=confined, orders=theirs.fileno())
        with theirs:
            self._process = subprocess.Popen(
                [*sandbox.command(setup), *command] if confined else command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=environment() | ({} if confined else {"TMPDIR": tempfile.gettempdir()}),
                start_new_session=True,  # Ctrl-C is for the grader, which then ends the rest.
            )
        assert self._process.stdout
        self._output = Output(self._process.stdout)

    def fork(self) -> "Forked":
        lifeline, their_lifeline = _socket_pair()
        requests, replies, printed = os.pipe(), os.pipe(), os.pipe()
        theirs = [their_lifeline.detach(), requests[0], replies[1], printed[1]]
        with suppress(OSError):  # Then the lifeline breaks, too.
            socket.send_fds(self._orders, [b"!"], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        ours = (
            os.fdopen(requests[1], "wb"),
            os.fdopen(replies[0], "rb"),
            os.fdopen(printed[0], "rb"),
        )
        if pids := _hear(lifeline, START_SECONDS):
            return Forked(lifeline, pids, *ours)
        for each in (lifeline, *ours):
            each.close()
        self.close()
        raise WorkerFault(say("worker.cannot_start", detail=self._output.text))

    def close(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        self._orders.close()
        try:
            self._process.wait(END_SECONDS)
        except subprocess.TimeoutExpired:
            kill_tree(psutil.Process(self._process.pid))
            self._process.wait()
        self._output.finish()


class Forked:
    def __init__(self, lifeline: socket.socket, pids: list[int], *streams: IO[bytes]) -> None:
        self._lifeline = lifeline
        self.pids = pids
        self.requests, self.replies, self.printed = streams

    def end(self) -> int | None:
        with self._lifeline:
            with suppress(OSError):
                self._lifeline.shutdown(socket.SHUT_WR)
            return _hear(self._lifeline, END_SECONDS)


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def _hear(lifeline: socket.socket, seconds: float) -> Any:
    """The warm process's next word on a child, or None if it has died or hangs."""
    try:
        lifeline.settimeout(seconds)
        return json.loads(lifeline.recv(256) or "null")
    except OSError:
        return None
