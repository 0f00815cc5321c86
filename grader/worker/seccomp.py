"""A seccomp filter for what namespaces leave open, written in classic BPF."""

import errno
import platform
import socket
import struct

# System call numbers, from the kernel's unistd.h, on x86-64 and on 64-bit Arm.
MACHINES = ("x86_64", "aarch64")
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)
_SOCKET = (41, 198)
_CLONE = (56, 220)
_MISSING = {
    # Memory that no process is charged for.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # Keyrings outlive a process, and may hold the instructor's keys.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Ways round the rules for `socket` and `clone`.
    "io_uring_setup": (425, 425),
    "clone3": (435, 435),
}
_X32_CALLS = 0x40000000
_CLONE_PARENT = 0x8000

STEP_BYTES = 8
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCH, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000


def program() -> bytes:
    machine = MACHINES.index(platform.machine())
    allow, deny = _step(_RETURN, _ALLOW), _step(_RETURN, _ERRNO | errno.EPERM)
    missing = _step(_RETURN, _ERRNO | errno.ENOSYS)
    argument = _step(_LOAD, _FIRST_ARGUMENT)
    steps = [
        _step(_LOAD, _ARCH),
        _step(_IF_EQUAL, _AUDIT_ARCH[machine], skip_if_true=1) + missing,
        _step(_LOAD, _NUMBER),
        _when(_IF_AT_LEAST, _X32_CALLS, missing),
        *(_when(_IF_EQUAL, numbers[machine], missing) for numbers in _MISSING.values()),
        # Some families ignore network namespaces. A DataLoader's helpers need Unix sockets.
        _when(_IF_EQUAL, _SOCKET[machine], argument, _when(_IF_EQUAL, socket.AF_UNIX, allow), deny),
        # A process made as a sibling would not be measured as a descendant.
        _when(_IF_EQUAL, _CLONE[machine], argument, _when(_IF_ANY_BIT, _CLONE_PARENT, deny)),
        allow,
    ]
    return b"".join(steps)


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _when(test: int, value: int, *steps: bytes) -> bytes:
    body = b"".join(steps)
    return _step(test, value, skip_if_false=len(body) // STEP_BYTES) + body
