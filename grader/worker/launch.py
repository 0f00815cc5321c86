"""How to run one of this package's modules in a new interpreter that knows nothing of ours."""

import json
import os
import site
import sys
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any, Protocol

from grader.course import courses
from grader.worker.limits import MB, Limits

_BOOTSTRAP = """
import importlib, json, sys
module, path, arguments = json.loads(sys.argv.pop())
sys.path += [folder for folder in path if folder not in sys.path]
importlib.import_module(module).main(**arguments)
"""

# Without these, some installations of Python do not start.
_INHERITED = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")
# By default malloc hands large tensors back to the kernel, and each training step faults them in.
_KEEP_FREED_MEMORY = f"glibc.malloc.mmap_threshold={32 * MB}:glibc.malloc.trim_threshold={64 * MB}"


@dataclass(frozen=True)
class Setup:
    """What every worker of one pool has in common. See `Workers`."""

    service: str
    import_from: list[Path] = field(default_factory=list)
    hidden: list[Path] = field(default_factory=list)
    limits: Limits = Limits()
    user: int | None = None
    preload: list[str] = field(default_factory=list)

    def command(self, module: str, **arguments: Any) -> list[str]:
        modules = [self.service, *self.preload]
        arguments |= {"modules": modules, "limits": asdict(self.limits), "user": self.user}
        return python_command(module, self.import_from, **arguments)


class Process(Protocol):
    """A child, forked or spawned, on which no learner code has run yet."""

    pids: list[int]  # Its own, then any other that may adopt its orphans.
    requests: IO[bytes]
    replies: IO[bytes]
    printed: IO[bytes]

    def end(self) -> int | None:
        """Kill it and its descendants. Returns its exit code, or None if we lost track of it."""


def python_command(module: str, import_from: list[Path], **arguments: Any) -> list[str]:
    path = [*import_from, *(package.parent for package in packages()), *site_folders()]
    call = json.dumps([module, list(map(str, dict.fromkeys(path))), arguments])
    return [sys.executable, "-P", "-s", "-u", "-X", "utf8", "-c", _BOOTSTRAP, call]


def packages() -> list[Path]:
    """The folders of the packages that workers need, wherever they were installed."""
    names = [name for course in courses() for name in (course.package, *course.imports)]
    top = dict.fromkeys(name.partition(".")[0] for name in ["grader", "torch", "psutil", *names])
    specs = map(find_spec, top)
    return [Path(spec.origin).parent for spec in specs if spec and spec.origin]


def site_folders() -> list[Path]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    layered = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    return [Path(folder) for folder in [*user, *layered] if Path(folder).is_dir()]


def environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
        "PATH": os.defpath if os.name == "posix" else os.environ["PATH"],
        "USER": "learner",  # PyTorch asks for a name for its cache folder.
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "Agg",
        "CUDA_VISIBLE_DEVICES": "-1",
        "GLIBC_TUNABLES": _KEEP_FREED_MEMORY,
        "OMP_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "VECLIB_MAXIMUM_THREADS": "1",
    }


def scratch_variables(scratch: str) -> dict[str, str]:
    return dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], scratch)
