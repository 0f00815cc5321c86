"""Why learner code cannot be confined on this machine, if it cannot."""

import platform
import re
import subprocess
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from grader.messages import Message, say
from grader.worker import sandbox, seccomp
from grader.worker.errors import WorkerFault
from grader.worker.forking import WarmProcess, can_fork
from grader.worker.launch import Setup
from grader.worker.worker import Worker

ROOT = Path("/")
_REFUSED_STEP = re.compile(r"^bwrap: |\] (unshare|setns|mount): |'/proc/")
_REFUSAL = re.compile(r"not permitted|permission|namespace", re.IGNORECASE)


def obstacle() -> Message | None:
    return missing() or _try_confinement()


def missing() -> Message | None:
    """What is known without starting a sandbox."""
    if not can_fork():
        return say("worker.needs_linux")
    if platform.machine() not in seccomp.MACHINES:
        return say("worker.needs_processor", machine=platform.machine())
    return None if sandbox.bubblewrap() else say("worker.needs_bubblewrap")


@cache
def _try_confinement() -> Message | None:
    """Containers and security modules refuse different steps, so take them all."""
    setup = Setup("grader.worker.idle_service")
    try:
        with (
            closing(WarmProcess(setup, confined=True)) as warm,
            Worker(warm.fork(), setup.limits) as worker,
        ):
            worker.wait_until_ready()
    except WorkerFault as fault:
        last_line = fault.message.values["detail"].strip().rpartition("\n")[2]
        return say(f"worker.{_cause(last_line)}", detail=last_line)
    return None


def _cause(error: str) -> str:
    if "Unknown option" in error:
        return "old_bubblewrap"
    # Running out of namespaces is reported as "No space left on device".
    if not (_REFUSED_STEP.search(error) and (_REFUSAL.search(error) or "unshare" in error)):
        return "sandbox_failed"
    if "0" in (_setting("user/max_user_namespaces"), _setting("kernel/unprivileged_userns_clone")):
        return "namespaces_off"
    # A container's own refusal comes first, at the call that makes a namespace.
    contained = any((ROOT / mark).exists() for mark in (".dockerenv", "run/.containerenv"))
    if contained and error.startswith("bwrap: ") and "namespace" in error:
        return "in_container"
    profile = _profile_in_sandbox()
    restricted = _setting("kernel/apparmor_restrict_unprivileged_userns") == "1"
    if "unpriv_bwrap" in profile or restricted and sandbox.OWN_COPY not in profile:
        return "apparmor"
    return "in_container" if contained else "needs_namespaces"


def _setting(name: str) -> str | None:
    with suppress(OSError):
        return (ROOT / "proc/sys" / name).read_text(encoding="ascii").strip()
    return None


def _profile_in_sandbox() -> str:
    """The AppArmor profile that bubblewrap's children get, if it can start any."""
    command = [str(sandbox.bubblewrap()), "--ro-bind", "/", "/", "cat", "/proc/self/attr/current"]
    return subprocess.run(command, capture_output=True, text=True).stdout
