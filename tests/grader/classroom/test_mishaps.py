"""Whatever goes wrong during a run, it ends with the grades of an undisturbed one."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import psutil
import pytest

from grader.worker import confinement_available
from tests.grader.answers import BLOCKS, run_grader
from tests.grader.classroom.classes import (
    BARELY_TRAINED,
    COVERAGE,
    SEED,
    SUMMED,
    alive,
    family,
    kill,
    reports,
    rows,
    run_class,
    running,
    running_class,
    saved,
    wait_for,
    write_zip,
)

ANSWERS = [BLOCKS, SUMMED, COVERAGE]
CLASS = {f"s{n:02}.py": ANSWERS[n % 3] for n in range(20)}
CLASS["s15.py"] = BARELY_TRAINED
# A pause, so that a run is still under way when a test interrupts it.
CLASS["s06.py"] = BARELY_TRAINED.replace("model = Band()", "time.sleep(1); model = Band()")
CLASS["s06.py"] = "import time\n" + CLASS["s06.py"]
MISBEHAVIOUR = [
    "while True: pass",
    "hoard = [bytearray(b'x') * 2**31 for _ in range(4)]",
    "import ctypes; print('x' * 10**7); ctypes.string_at(0)",
    "torch.maximum = torch.mean = torch.Tensor.mean = None; open('helpers.py', 'w').write('1/0')",
    "import os, time; os.fork() or time.sleep(600); os._exit(0)",
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_zip(tmp_path_factory.mktemp("source") / "class.zip", CLASS)


@pytest.fixture(scope="module")
def undisturbed(source, tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    assert run_class(source, out, "--seed", SEED).returncode == 0
    assert len({row["score"] for row in rows(out).values()}) > 1
    assert any(check["value"] for check in reports(out)["s15"]["exercises"][0]["checks"])
    return out


def lanes_of(process):
    with suppress(psutil.NoSuchProcess):
        return [p for p in process.children() if "grader.classroom.lane_main" in p.cmdline()]
    return []


def test_an_appeal_gives_the_same_report(undisturbed, tmp_path):
    (tmp_path / "s15.py").write_text(BARELY_TRAINED, encoding="utf-8")
    seed = json.loads((undisturbed / "class.json").read_bytes())["seed"]
    done = run_grader("check", tmp_path / "s15.py", "--seed", seed, "--json")
    appealed = json.loads(done.stdout)["exercises"][-1]["checks"]
    graded = reports(undisturbed)["s15"]["exercises"][0]["checks"]
    assert [(c["status"], c["value"]) for c in appealed] == [
        (c["status"], c["value"]) for c in graded
    ]


def test_after_kill_9_nothing_is_left_running_and_the_run_resumes(source, undisturbed, tmp_path):
    with running_class(source, tmp_path, "--jobs", 1) as grader:
        wait_for(lambda: len(saved(tmp_path)) >= 3)
        started = family(grader)
        grader.kill()
        wait_for(lambda: not any(map(alive, started)), seconds=30)
    kept = len(saved(tmp_path))
    assert kept < len(CLASS)
    assert f"Already graded: {kept}." in run_class(source, tmp_path).stdout
    assert reports(tmp_path) == reports(undisturbed)
    assert rows(tmp_path) == rows(undisturbed)


def test_after_a_full_disk_the_run_resumes(source, undisturbed, tmp_path):
    """The disk is a small file system in a mount namespace of its own."""
    own_mounts = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    (tmp_path / "disk").mkdir()
    mount = "mount -t tmpfs -o size=120k none disk"
    if not shutil.which("unshare") or subprocess.call([*own_mounts, mount], cwd=tmp_path):
        pytest.skip("this machine cannot mount a small disk")
    command = f"{shlex.quote(sys.executable)} -m grader class {shlex.quote(str(source))}"
    command += f" --out disk --seed {SEED} --jobs 1 --exercise quantiles --lang en --no-sandbox"
    script = f"""
        {mount}
        {command} || echo "exit $?"
        mount -o remount,size=9m disk
        {command}
        cp -r disk out
    """
    done = subprocess.run([*own_mounts, script], cwd=tmp_path, capture_output=True, text=True)
    assert "exit 2" in done.stdout
    assert "Free some space" in done.stderr
    assert "Traceback" not in done.stderr
    assert done.stdout.count("Already graded: 0.") == 1
    assert reports(tmp_path / "out") == reports(undisturbed)


def test_the_grader_s_own_crash_is_no_zero_and_is_tried_again(source, undisturbed, tmp_path):
    out = shutil.copytree(undisturbed, tmp_path / "out")
    saved(out)[0].unlink()
    with running_class(source, out, "--jobs", 1) as grader:
        wait_for(lambda: kill(lanes_of(grader)) or grader.poll() is not None)
        assert grader.returncode == 3
    assert (rows(out)["s00"]["score"], rows(out)["s00"]["max_score"]) == ("", "25")
    with running_class(source, out, "--jobs", 1) as grader:
        kill(wait_for(lambda: lanes_of(grader)))  # one crash is made good at once
        assert "To grade: 1." in grader.communicate()[0]
    assert rows(out) == rows(undisturbed)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT to send")
def test_ctrl_c_ends_the_run_quietly(source, tmp_path):
    def restore_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with running_class(source, tmp_path, "--jobs", 1, preexec_fn=restore_ctrl_c) as grader:
        started = wait_for(lambda: lanes_of(grader))
        grader.send_signal(signal.SIGINT)
        assert "Traceback" not in grader.communicate(timeout=60)[0]
    assert not any(map(alive, started))
    assert not saved(tmp_path)


@pytest.mark.skipif(not confinement_available(), reason="needs confinement")
def test_one_in_five_misbehaving_changes_no_other_grade(undisturbed, tmp_path):
    rogues = {
        f"s{4 * n:02}-rogue.py": f"{BLOCKS}def train_quantiles(x, y, quantiles):\n    {deed}\n"
        for n, deed in enumerate(MISBEHAVIOUR)
    }
    source, out = write_zip(tmp_path / "class.zip", CLASS | rogues), tmp_path / "out"
    assert run_class(source, out, "--seed", SEED, "--jobs", 2, "--timeout", 2).returncode == 0
    blocks_alone = rows(undisturbed)["s00"]["score"]
    assert [r["score"] for name, r in rows(out).items() if "rogue" in name] == [blocks_alone] * 5
    others = {name: report for name, report in reports(out).items() if "rogue" not in name}
    assert others == reports(undisturbed)


def tls_settings(folder):
    """The environment that the instructors' page describes."""
    request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=grading"
    files = "-keyout key.pem -out cert.pem"
    subprocess.run(["openssl", *request.split(), *files.split()], cwd=folder, capture_output=True)
    settings = {"REQUIRE_ENCRYPTION": True, "TLS__CA_FILE": folder / "cert.pem"}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        settings[f"TLS__{role}__CERT"] = folder / "cert.pem"
        settings[f"TLS__{role}__KEY"] = folder / "key.pem"
    return os.environ | {f"DASK_DISTRIBUTED__COMM__{k}": str(v) for k, v in settings.items()}


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_cluster_that_loses_a_worker_gives_the_local_grades(source, undisturbed, tmp_path):
    environment, contact, out = tls_settings(tmp_path), tmp_path / "contact.json", tmp_path / "out"
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:

        def dask(*arguments):
            command = running("dask", *arguments, *loopback, env=environment, cwd=tmp_path)
            return stack.enter_context(command)

        dask("scheduler", "--protocol", "tls", "--port", 0, "--scheduler-file", contact)
        wait_for(lambda: contact.exists() and contact.read_bytes().rstrip().endswith(b"}"))
        address = json.loads(contact.read_bytes())["address"]
        doomed = dask("worker", address, "--nthreads", 1, "--no-nanny")
        with running_class(source, out, "--scheduler", address, env=environment) as grader:
            wait_for(lambda: len(saved(out)) >= 3)
            doomed.suspend()  # it holds unfinished jobs while the second worker joins
            survivor = dask("worker", address, "--nthreads", 2)
            wait_for(lambda: any(map(lanes_of, family(survivor))))
            kill(family(doomed))
            output = grader.communicate(timeout=300)[0]
            assert grader.returncode == 0, output
        assert not any(map(lanes_of, family(survivor)))
    assert reports(out) == reports(undisturbed)
    assert rows(out) == rows(undisturbed)


@pytest.mark.parametrize("scheme", ["tcp", "nonsense"])
def test_a_scheduler_that_cannot_be_used_is_named(source, tmp_path, scheme):
    impatient = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        done = run_class(source, tmp_path, "--scheduler", address, env=impatient)
    assert done.returncode == 2
    assert f"{address} cannot be used" in done.stderr
    assert "Traceback" not in done.stderr
