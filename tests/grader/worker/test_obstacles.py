"""Where confinement fails, the message names the cause."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grader.messages import Unusable, languages
from grader.worker import Workers, obstacles, sandbox
from tests.grader.worker.support import IS_ROOT, need_confinement, open_to_all

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has bubblewrap")

RESTRICTED = {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}
DOCKER = {".dockerenv": ""}
NO_NAMESPACE = "bwrap: No permissions to create new namespace"
NO_CAPABILITY = "PermissionError: [Errno 1] unshare: Operation not permitted"


@pytest.mark.parametrize(
    ("error", "files", "profile", "cause"),
    [
        ("bwrap: setting up uid map: Permission denied", RESTRICTED, "", "apparmor"),
        (
            "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted",
            RESTRICTED,
            "",
            "apparmor",
        ),
        (NO_CAPABILITY, {}, "bwrap//&unpriv_bwrap (enforce)", "apparmor"),
        (NO_CAPABILITY, RESTRICTED | DOCKER, "unconfined", "apparmor"),
        (NO_CAPABILITY, RESTRICTED, "grader-bwrap (unconfined)", "needs_namespaces"),
        (NO_NAMESPACE, RESTRICTED | DOCKER, "", "in_container"),
        ("PermissionError: [Errno 1] mount: Operation not permitted", DOCKER, "", "in_container"),
        (NO_NAMESPACE, {"proc/sys/user/max_user_namespaces": "0\n"}, "", "namespaces_off"),
        (NO_NAMESPACE, {}, "", "needs_namespaces"),
        ("bwrap: Unknown option --perms", RESTRICTED, "", "old_bubblewrap"),
        ("AttributeError: module 'os' has no attribute 'x'", RESTRICTED, "", "sandbox_failed"),
        (
            "PermissionError: [Errno 13] Permission denied: '/opt/a.py'",
            DOCKER,
            "",
            "sandbox_failed",
        ),
    ],
)
def test_each_cause_is_named(tmp_path, monkeypatch, error, files, profile, cause):
    script = f'#!/bin/sh\n[ "$4" = cat ] && echo "{profile}"\necho "{error}" >&2; exit 1\n'
    for name, text in (files | {"bwrap": script}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(obstacles, "ROOT", tmp_path)
    monkeypatch.setattr(obstacles, "_try_confinement", obstacles._try_confinement.__wrapped__)
    with pytest.raises(Unusable) as caught:
        Workers("required")
    assert caught.value.message.values["obstacle"].key == f"worker.{cause}"
    assert all(error in caught.value.message.text(language) for language in languages())


def test_a_copy_of_bubblewrap_that_is_allowed_to_nest_namespaces_is_preferred():
    need_confinement()
    real = sandbox.bubblewrap()
    as_user = ["setpriv", "--reuid=4242", "--regid=4242", "--clear-groups"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        command = ["env", f"PATH={folder}", sys.executable, "-c"]
        command.append("from grader.worker import Workers; Workers('required')")
        command = open_to_all([*as_user, *command]) if IS_ROOT else command

        # Like Ubuntu 25.04's, it starts a sandbox in which no further namespace can be made.
        (folder / "bwrap").write_text(f'#!/bin/sh\nexec {real} --disable-userns "$@"\n')
        (folder / "bwrap").chmod(0o755)
        refused = subprocess.run(command, capture_output=True, text=True)
        assert "unshare" in refused.stderr and "sandbox_failed" not in refused.stderr
        shutil.copy(real, folder / "grader-bwrap")
        subprocess.run(command, check=True)
