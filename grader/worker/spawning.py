"""Starts each worker as a new interpreter, where forking is missing or unsafe."""

import secrets
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.messages import say
from grader.worker.errors import WorkerFault
from grader.worker.launch import Setup, environment, python_command, scratch_variables

# Ctrl-C is for the grader, which then ends the rest.
_APART: dict[str, Any]
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART = {"start_new_session": True}


class Spawning:
    """Keeps one worker ahead, so that it imports PyTorch while the one before it trains."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._lock = threading.Lock()
        self._spare: Spawned | None = Spawned(setup)

    def start(self) -> "Spawned":
        with self._lock:
            if self._spare is None:
                raise WorkerFault(say("worker.closed"))
            process, self._spare = self._spare, Spawned(self._setup)
        return process

    def close(self) -> None:
        with self._lock:
            spare, self._spare = self._spare, None
        if spare:
            spare.end()
            for stream in (spare.requests, spare.replies, spare.printed):
                stream.close()


class Spawned:
    def __init__(self, setup: Setup) -> None:
        scratch = str(Path(tempfile.gettempdir(), f"grader-{secrets.token_hex(8)}"))
        # The reaper comes first, because the grader may be killed at any line.
        self._reaper = subprocess.Popen(
            python_command("grader.worker.reaper", [], scratch=scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=environment(),
            **_APART,
        )
        Path(scratch).mkdir(mode=0o700)
        self._child = child = subprocess.Popen(
            setup.command("grader.worker.child", scratch=scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=scratch,
            env=environment() | scratch_variables(scratch),
            **_APART,
        )
        assert child.stdin and child.stdout and child.stderr and self._reaper.stdin
        self._reaper.stdin.write(b"%d\n" % child.pid)
        self._reaper.stdin.flush()
        self.pids = [child.pid]
        self.requests, self.replies, self.printed = child.stdin, child.stdout, child.stderr

    def end(self) -> int | None:
        self._reaper.communicate()
        with suppress(OSError):
            self._child.kill()
        return self._child.wait()
