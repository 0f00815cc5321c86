"""The process in which learner code runs: it answers requests until the grader hangs up."""

import faulthandler
import gc
import os
import signal
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from grader.worker import channel
from grader.worker.launch import scratch_variables
from grader.worker.limits import MB, Limits

OUT_OF_MEMORY = 213  # An exit code that nobody would type.


def main(modules: list[str], limits: dict[str, Any], user: int | None, scratch: str) -> NoReturn:
    """Where a spawned child starts."""
    pipes = take_channel()
    serve(load(modules), pipes, scratch, Limits(**limits), user)


def load(modules: list[str]) -> ModuleType:
    """Returns the first, which is the service."""
    # Collecting slows the imports, and in a fork it would copy every page that it visits.
    gc.disable()
    module = import_module(modules[0])
    module.warm_up()
    for name in modules[1:]:
        with suppress(Exception):  # It will fail again where it is needed, and be reported there.
            import_module(name)
    gc.freeze()
    gc.enable()
    return module


def take_channel() -> tuple[int, int]:
    """Move the channel off the standard streams, where `input` and `print` would spoil it."""
    pipes = os.dup(0), os.dup(1)
    empty = os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.close(empty)
    os.dup2(2, 1)
    return pipes


def serve(
    service: ModuleType, pipes: tuple[int, int], scratch: str, limits: Limits, user: int | None
) -> NoReturn:
    requests, replies = os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb")
    _move_into(scratch)
    if sys.platform == "linux":
        _add_kernel_limits(limits)
    if user is not None:
        _become(user, limits)
    _dump_stack_on_death()
    pid = os.getpid()
    reply: dict[str, Any] = {}  # The first one says "ready".
    code = 1
    try:
        while os.getpid() == pid:  # If learner code forks, only the original replies.
            replies.write(channel.encode(reply))
            replies.flush()
            if not requests.peek(1):
                break
            reply = service.handle(channel.read(requests, trusted=True))
    except SystemExit as stop:
        code = stop.code % 256 if isinstance(stop.code, int) else int(stop.code is not None)
    except MemoryError:
        code = OUT_OF_MEMORY
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def _move_into(scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(scratch_variables(scratch))
    tempfile.tempdir = scratch


def _add_kernel_limits(limits: Limits) -> None:
    """The grader measures ten times a second. These hold in between."""
    import resource

    def cap(kind: int, value: int) -> None:
        _, hard = resource.getrlimit(kind)
        value = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(kind, (value, value))

    data_pages = int(Path("/proc/self/statm").read_bytes().split()[5])
    cap(resource.RLIMIT_DATA, data_pages * resource.getpagesize() + 2 * limits.memory_mb * MB)
    cap(resource.RLIMIT_FSIZE, limits.scratch_mb * MB)
    cap(resource.RLIMIT_NOFILE, limits.open_files)
    cap(resource.RLIMIT_CORE, 0)
    with suppress(OSError):  # If the machine runs out of memory, take this process first.
        Path("/proc/self/oom_score_adj").write_text("1000", encoding="ascii")


def _become(user: int, limits: Limits) -> None:
    from grader.worker import linux

    os.chown(".", user, user)
    linux.become(user)
    linux.give_up_privileges(limits.processes)
    with suppress(OSError, ValueError):  # Where it can be had, this also cuts off the network.
        linux.filter_system_calls()
    # If this user cannot read Python's library, fail now, and not as an error in learner code.
    Path(os.__file__).stat()


def _dump_stack_on_death() -> None:
    log = os.dup(2)
    faulthandler.enable(log, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, log, all_threads=False, chain=True)
