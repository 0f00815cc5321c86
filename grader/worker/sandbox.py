"""The bubblewrap command for the warm process: what of this machine learner code can see."""

import os
import shutil
import sys
from pathlib import Path

from grader.course import courses
from grader.worker.launch import Setup, packages, site_folders

_SYSTEM = [
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/usr/share/zoneinfo", "/sys/devices/system/cpu"),
]
_DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]
SCRATCH = "/scratch"
# AppArmor grants rights by a program's path, so on Ubuntu the manual gives them to a copy.
OWN_COPY = "grader-bwrap"


def bubblewrap() -> str | None:
    return shutil.which(OWN_COPY) or shutil.which("bwrap")


def command(setup: Setup) -> list[str]:
    words: list[str | Path] = [bubblewrap() or "bwrap"]
    words += ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]
    words += ["--unshare-cgroup-try", "--hostname", "grader", "--chdir", "/"]
    # Root mounts as itself, since Python may be in /root; the warm process then becomes nobody.
    words += ["--unshare-user"] if os.getuid() else []

    visible = _visible(setup)
    links = [link for link in _way_to_interpreter()[:-1] if set(visible).isdisjoint(link.parents)]
    # Left to itself, bubblewrap would make some of these folders for their owner alone.
    for folder in sorted(
        {up for path in [*visible, *links, Path("/dev/shm")] for up in path.parents}
    ):
        words += ["--perms", "0755", "--dir", folder]
    for path in visible:
        words += ["--ro-bind", path, path]
    for link in links:
        words += ["--symlink", link.readlink(), link]
    for path in _masked(setup, visible):
        if path.is_dir():
            words += ["--tmpfs", path, "--remount-ro", path]
        else:
            words += ["--ro-bind", os.devnull, path]

    for device in _DEVICES:
        words += ["--dev-bind", device, device]
    # Each child covers these three with its own. Linux lets it mount a /proc only if it has one.
    words += ["--bind", "/proc", "/proc", "--dir", "/dev/shm"]
    words += ["--perms", "1777", "--tmpfs", SCRATCH, "--setenv", "TMPDIR", SCRATCH]
    if not any(path.is_relative_to("/tmp") for path in visible):
        words += ["--symlink", SCRATCH, "/tmp"]
    return [*map(str, words), "--remount-ro", "/", "--"]


def _visible(setup: Setup) -> list[Path]:
    """Parts of a prefix, never all of it: a project or a home folder can be a prefix too."""
    bases = {Path(sys.base_prefix), Path(sys.base_prefix).resolve()}
    # conda's PyTorch keeps one program among the prefix's, and does not load without it.
    parts = ("lib", sys.platlibdir, "bin/torch_shm_manager")
    wanted = {base / part for base in bases for part in parts}
    wanted |= {*map(Path, _SYSTEM), _way_to_interpreter()[-1], Path(sys.prefix, "pyvenv.cfg")}
    wanted |= {*site_folders(), *packages(), *setup.import_from}
    found = {path for path in wanted if path.exists()}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def _way_to_interpreter() -> list[Path]:
    """A virtual environment's `python` is the first of a chain of symbolic links."""
    way = [Path(sys.executable)]
    while way[-1].is_symlink():
        way.append(Path(os.path.normpath(way[-1].parent / way[-1].readlink())))
    return way


def _masked(setup: Setup, visible: list[Path]) -> list[Path]:
    """Where, in the sandbox, private things would show because they lie in a visible folder."""
    private = [*setup.hidden, *(path for course in courses() for path in course.private_paths())]
    real = [path.resolve() for path in private if path.exists()]
    masked = {
        folder / path.relative_to(folder.resolve())
        for folder in visible
        for path in real
        if path.is_relative_to(folder.resolve())
    }
    return sorted(path for path in masked if masked.isdisjoint(path.parents))
