"""Workers whose service runs any code that a test sends, without the cost of PyTorch."""

import os
import sys
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest

from grader.worker import Workers, confinement_available

SERVICE = Path(__file__).with_name("service")
REPOSITORY = Path(__file__).parents[3]
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def need_confinement():
    if not confinement_available():
        assert os.environ.get("CI") != "true", "CI must be able to confine learner code"
        pytest.skip("confinement is not available here")


def open_workers(mode, service="evaluate", **options):
    """`mode` is "confined", "forked" or "spawned"."""
    if mode == "confined":
        need_confinement()
    elif mode == "forked" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    options.setdefault("import_from", [SERVICE])
    with mock.patch.dict(os.environ, GRADER_START_METHOD="spawn" if mode == "spawned" else ""):
        return Workers("required" if mode == "confined" else "off", service=service, **options)


def ask(worker, code, cpu_seconds=20, **names):
    return worker.request({"code": code, **names}, cpu_seconds)["result"]


def run(workers, code, cpu_seconds=20, **names):
    with workers.start() as worker:
        return ask(worker, code, cpu_seconds, **names)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def running(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if runs(process)]


def marked(marker):
    """The processes that a test started with `marker` on their command line."""
    everyone = psutil.process_iter(["cmdline"])
    return running(each for each in everyone if marker in (each.info["cmdline"] or []))


def open_to_all(command):
    """For root: run `command` where any user can reach this Python, even if it is in /root."""
    needed = {Path(sys.base_prefix).resolve(), Path(sys.prefix).resolve(), REPOSITORY}
    closed = {up for path in needed for up in path.parents if not up.stat().st_mode & 1}
    if not closed:
        return command
    need_confinement()
    words = ["bwrap", "--dev-bind", "/", "/"]
    for folder in sorted(closed):
        words += ["--perms", "0755", "--tmpfs", folder]
    for path in sorted(needed):
        for folder in reversed(path.parents):
            words += ["--perms", "0755", "--dir", folder]
        words += ["--bind", path, path]
    return [*words, *command]
