"""The Linux system calls that Python 3.11, or some builds of it, do not wrap."""

import ctypes
import os
import resource

from grader.worker import seccomp

NEW_MOUNTS = 0x00020000
NEW_IPC = 0x08000000
NEW_USERS = 0x10000000
NEW_PIDS = 0x20000000
NEW_NETWORK = 0x40000000

MS_NOSUID, MS_NODEV, MS_NOEXEC, MS_BIND = 2, 4, 8, 4096

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522
_PIDFD_OPEN = 434  # on every processor that we support

_libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("steps", ctypes.c_char_p)]


def call(name: str, *arguments: object) -> int:
    if (result := getattr(_libc, name)(*arguments)) == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return int(result)


def pidfd_open(pid: int) -> int:
    """A Python built against old headers, as conda-forge's is, has no `os.pidfd_open`."""
    return call("syscall", *map(ctypes.c_long, [_PIDFD_OPEN, pid, 0]))


def prctl(option: int, value: int, address: int = 0) -> None:
    call("prctl", option, *map(ctypes.c_ulong, [value, address, 0, 0]))


def mount(source: str, target: str, kind: str, flags: int, options: str = "") -> None:
    names = map(os.fsencode, [source, target, kind])
    call("mount", *names, ctypes.c_ulong(flags), options.encode())


def become(user: int) -> None:
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    prctl(PR_SET_DUMPABLE, 1)  # Else our own files in /proc would still belong to root.


def give_up_privileges(processes: int) -> None:
    resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    header, no_capabilities = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3), (ctypes.c_uint32 * 6)()
    call("capset", header, no_capabilities)


def filter_system_calls() -> None:
    steps = seccomp.program()
    rules = _Filter(len(steps) // seccomp.STEP_BYTES, steps)
    prctl(PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(rules))
