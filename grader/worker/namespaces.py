"""Inside the sandbox: namespaces that keep each child from the others and from the warm process."""

import os
import re
from pathlib import Path

from grader.worker import linux
from grader.worker.limits import Limits
from grader.worker.sandbox import SCRATCH

NOBODY = 65534
MAX_FILES = 10_000


def take_charge() -> None:
    """Continue as the first process of namespaces that we own, with the right to make more."""
    if os.getuid() == 0:
        linux.become(NOBODY)  # The limit on processes does not apply to root.
    _enter_user_namespace(linux.NEW_PIDS)
    if pid := os.fork():
        os.waitpid(pid, 0)
        os._exit(0)


def fork(lifeline: int) -> tuple[int, int]:
    """Fork into a new pid namespace. Returns the child's pid (0 in the child) and its init's.

    When init ends, the kernel kills the whole namespace. `cat` makes a cheap init: it ends when
    the grader lets go of the lifeline, and it saves a second fork of this large process.
    """
    home = linux.pidfd_open(os.getpid())
    linux.call("unshare", linux.NEW_PIDS)
    init = os.posix_spawnp("cat", ["cat"], {}, file_actions=[(os.POSIX_SPAWN_DUP2, lifeline, 0)])
    if pid := os.fork():
        linux.call("setns", home, linux.NEW_PIDS)
    os.close(home)
    return pid, init


def outside_pid(pid: int) -> int:
    """The pid by which the grader knows a process. The warm process still has the host's /proc."""
    handle = linux.pidfd_open(pid)
    details = Path(f"/proc/self/fdinfo/{handle}").read_text(encoding="ascii")
    os.close(handle)
    return int(re.findall(r"^Pid:\s+(-?\d+)", details, re.MULTILINE)[0])


def isolate(limits: Limits) -> None:
    """Give a new child its own view of the machine, then take away the right to change it."""
    linux.call("unshare", linux.NEW_MOUNTS | linux.NEW_NETWORK | linux.NEW_IPC)
    plain = linux.MS_NOSUID | linux.MS_NODEV
    linux.mount("proc", "/proc", "proc", plain | linux.MS_NOEXEC)

    # The working folder and shared memory are two folders of one bounded file system.
    linux.mount(
        "tmpfs", SCRATCH, "tmpfs", plain, f"size={limits.scratch_mb}m,nr_inodes={MAX_FILES}"
    )
    for name, target in [("shared", "/dev/shm"), ("work", SCRATCH)]:
        Path(SCRATCH, name).mkdir()
        linux.mount(f"{SCRATCH}/{name}", target, "", linux.MS_BIND)

    _enter_user_namespace()  # Processes are counted per user namespace.
    Path("/proc/sys/user/max_user_namespaces").write_text("0", encoding="ascii")
    linux.give_up_privileges(limits.processes)
    linux.filter_system_calls()


def _enter_user_namespace(others: int = 0) -> None:
    user, group = os.getuid(), os.getgid()
    linux.call("unshare", linux.NEW_USERS | others)
    maps = {"setgroups": "deny", "uid_map": f"{NOBODY} {user} 1", "gid_map": f"{NOBODY} {group} 1"}
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text, encoding="ascii")
