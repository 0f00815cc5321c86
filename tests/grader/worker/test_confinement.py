"""Each guard, beside an unconfined control which shows that the attempt would otherwise work."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest

from grader.course import courses
from grader.worker import Limits
from tests.grader.worker.support import (
    IS_ROOT,
    REPOSITORY,
    SERVICE,
    ask,
    need_confinement,
    open_to_all,
    open_workers,
    run,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")

LIMITS = Limits(scratch_mb=8, processes=10)
READ = "result = open(path, encoding='utf-8').read()"
READABLE = """
import contextlib
result = []
for path in paths:
    with contextlib.suppress(OSError), open(path, "rb"):
        result.append(path)
"""


@pytest.fixture(scope="module")
def confined():
    with open_workers("confined", limits=LIMITS) as workers:
        yield workers


@pytest.fixture(scope="module")
def control():
    with open_workers("forked", limits=LIMITS) as workers:
        yield workers


@pytest.fixture
def folder():
    """Open to every user, so that only the sandbox can be what keeps learner code out."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract"])
def test_no_network(confined, control, folder, kind):
    family, style, address = {
        "tcp": (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        "udp": (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "unix": (socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "socket")),
        "abstract": (socket.AF_UNIX, socket.SOCK_STREAM, f"\0{uuid.uuid4()}"),
    }[kind]
    with socket.socket(family, style) as server:
        server.bind(address)
        server.settimeout(10)
        if kind == "unix":
            Path(address).chmod(0o777)
        if kind != "udp":
            server.listen()
        code = f"""
import socket
with socket.socket({int(family)}, {int(style)}) as client:
    client.connect({server.getsockname()!r})
    client.send(sender)
"""
        assert run(confined, code, sender=b"confined") == "refused"
        run(control, code, sender=b"control")
        with server if kind == "udp" else server.accept()[0] as first:
            assert first.recv(99) == b"control"


def test_files_outside_cannot_be_read_or_changed(confined, control, folder):
    seed = folder / "seed"
    seed.write_text("secret")
    seed.chmod(0o666)
    attempts = [
        READ,
        "import os; os.listdir(os.path.dirname(path))",
        "open(path + '.new', 'w').close()",
        f"open('/proc/{os.getpid()}/root' + path).close()",
        "import os; os.chmod(path, 0o644)",
        "import os; os.remove(path)",
    ]
    for code in attempts:
        assert run(confined, code, path=str(seed)) == "refused", code
        assert run(control, code, path=str(seed)) != "refused", code


def test_no_course_s_checks_catalogues_or_solutions_can_be_read(confined, control):
    files = [Path(__file__)]
    for course in courses():
        files += course.folder.glob("*.toml")
        for exercise in course.exercises:
            catalogues = list(exercise.folder.glob("*.toml"))
            solutions = list(course.solutions.glob(f"*/{exercise.id}.py"))
            assert catalogues and solutions
            files += [exercise.folder / "checks.py", *catalogues, *solutions]
        for path in course.private_paths():  # compiled copies too
            files += filter(Path.is_file, [path, *path.rglob("*")])
    names = sorted(set(map(str, files)))
    assert run(control, READABLE, paths=names) == names
    # With the whole project in view, only the masks can be what hides them.
    with open_workers("confined", import_from=[SERVICE, REPOSITORY]) as masked:
        assert run(masked, READABLE, paths=names) == [__file__]
    assert run(confined, READABLE, paths=names) == []


def test_another_author_s_course_is_hidden_too(folder):
    need_confinement()
    site = folder / "site-packages"
    private = ["theirs/mase/checks.py", "theirs/mase/en.toml", "theirs/data.py", "solutions/a.py"]
    public = {
        "theirs/__init__.py": "import grader\nCOURSE = grader.Course(__name__, [])",
        "theirs/probes.py": "",
        "theirs-1.dist-info/METADATA": "Name: theirs\nVersion: 1",
        "theirs-1.dist-info/entry_points.txt": "[grader.courses]\ntheirs = theirs:COURSE",
    }
    for name, text in (dict.fromkeys(private, "") | public).items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    code = f"""
import sys; sys.path += {[str(site), str(REPOSITORY)]}
from tests.grader.worker.support import *
with open_workers("confined") as workers:
    print(*run(workers, {READABLE!r}, paths={[str(site / name) for name in [*private, *public]]}))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == [str(site / name) for name in public]


def test_hidden_paths_stay_hidden_inside_a_visible_folder(folder):
    (folder / "class").mkdir()
    (folder / "shortcut").symlink_to(folder / "class")
    for name in ["class/ana.py", "roster.csv", "library.py"]:
        (folder / name).write_text("text")
    hidden = [folder / "shortcut", folder / "roster.csv", folder / "class/ana.py"]
    with open_workers("confined", import_from=[SERVICE, folder], hidden=hidden) as workers:
        assert run(workers, READ, path=str(folder / "library.py")) == "text"
        assert run(workers, READ, path=str(folder / "class/ana.py")) == "refused"
        assert run(workers, READ, path=str(folder / "roster.csv")) == "refused"
        assert run(workers, "open(path, 'w')", path=str(folder / "new.py")) == "refused"


def test_a_python_inside_the_home_folder_does_not_expose_it(folder):
    need_confinement()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (folder / "diary.txt").write_text("secret")
    code = f"""
import sys; sys.path += {sys.path + [str(REPOSITORY)]}
from tests.grader.worker.support import *
for mode in ("confined", "forked"):
    with open_workers(mode) as workers:
        print(run(workers, {READ!r}, path={str(folder / "diary.txt")!r}))
"""
    environment = os.environ | {"HOME": str(folder)}
    printed = subprocess.check_output([folder / "bin/python", "-c", code], env=environment)
    assert printed.split() == [b"refused", b"secret"]


def test_none_of_the_grader_s_environment_or_descriptors(monkeypatch, folder):
    monkeypatch.setenv("CANVAS_TOKEN", "secret-token")
    code = """
import glob, os
result = [str(os.environ)]
for path in glob.glob("/proc/self/environ") + glob.glob("/proc/self/fd/*"):
    if os.path.islink(path): result.append(os.readlink(path))
    elif os.path.isfile(path): result.append(open(path).read())
"""
    with (folder / "secret-file").open("w") as file:
        os.set_inheritable(file.fileno(), True)
        with open_workers("confined") as workers, workers.start():
            seen = str(run(workers, code))
        plain = [sys.executable, "-c", code + "print(result)"]
        seen_by_control = subprocess.check_output(plain, close_fds=False, text=True)
    assert "secret" not in seen and "socket:" not in seen
    assert "secret-token" in seen_by_control and "secret-file" in seen_by_control


def test_other_processes_cannot_be_seen_or_signalled(confined, control):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander, confined.start():
        code = f"import os; os.kill({bystander.pid}, 15)"
        assert run(confined, code) == "refused"
        assert run(confined, "import psutil; result = psutil.pids()") == [1, 2]
        assert bystander.poll() is None
        run(control, code)
        assert bystander.wait(10) == -15


def test_only_the_scratch_folder_can_be_written_and_it_is_bounded(confined, control):
    fill = "for n in range(5): open(f'{place}/{n}', 'wb').write(bytes(2**21))"
    assert run(control, fill, place=".") is None
    for place in [".", "/dev/shm"]:
        assert run(confined, "open(f'{place}/small', 'w').close()", place=place) is None
        assert run(confined, fill, place=place) == "refused"
    writable = """
import os
mounts = [line.split()[1] for line in open("/proc/mounts")]
result = sorted({m for m in mounts if os.path.isdir(m) and not os.statvfs(m).f_flag & os.ST_RDONLY})
"""
    assert run(confined, writable) == ["/dev/shm", "/proc", "/scratch"]


def test_workers_share_no_files_or_sockets(confined):
    leave = """
import socket
open("/dev/shm/note", "w").close(); open("note", "w").close()
server = socket.socket(socket.AF_UNIX); server.bind(name); server.listen()
"""
    name = f"\0{uuid.uuid4()}"
    looks = [
        "open('/dev/shm/note')",
        "open('/scratch/note')",
        f"import socket; socket.socket(socket.AF_UNIX).connect({name!r})",
    ]
    with confined.start() as first:
        ask(first, leave, name=name)
        assert [ask(first, look) for look in looks] == [None] * 3
        assert [run(confined, look) for look in looks] == ["refused"] * 3
    assert [run(confined, look) for look in looks] == ["refused"] * 3


def test_processes_are_capped_for_each_worker(confined, control):
    code = """
import subprocess
started = []
try:
    while len(started) < 20: started.append(subprocess.Popen(["sleep", "60"]))
except OSError: pass
result = len(started)
"""
    with confined.start() as first, confined.start() as second:
        assert ask(first, code) == ask(second, code) == LIMITS.processes - 1
    assert run(control, code) == 20


def test_memory_cannot_be_kept_in_nameless_files(confined, control):
    code = "from grader.worker import linux; linux.call('memfd_create', b'hoard', 0)"
    assert (run(confined, code), run(control, code)) == ("refused", None)


def test_no_process_can_be_started_where_its_time_would_not_count(confined, control):
    code = """
import ctypes, os, platform
clone = {"x86_64": 56, "aarch64": 220}[platform.machine()]
sibling = ctypes.PyDLL(None).syscall(clone, 0x8000, None, None, None, None)  # CLONE_PARENT
if sibling == 0: os._exit(0)
result = sibling > 0
"""
    assert (run(confined, code), run(control, code)) == (False, True)


def test_no_privileges_and_no_way_to_get_them(confined, control):
    status = run(confined, READ, path="/proc/self/status")
    assert "CapPrm:\t0000000000000000" in status and "NoNewPrivs:\t1" in status
    code = "from grader.worker import linux; linux.call('unshare', linux.NEW_USERS)"
    assert (run(confined, code), run(control, code)) == ("refused", None)


def test_the_allowed_libraries_work():
    code = """
import IPython.display, matplotlib.pyplot as plt, rnnlab.series, torch, tqdm
plt.plot([1, 2]); plt.savefig("plot.png"); plt.show()
torch.save(torch.ones(2), "best.pt")
result = [torch.load("best.pt").sum().item(), torch.get_num_threads()]
"""
    with open_workers("confined") as workers, workers.start() as worker:
        assert ask(worker, code, cpu_seconds=60) == [2, 1]


@pytest.mark.skipif(not IS_ROOT, reason="the tests above already ran as an ordinary user")
def test_every_guard_holds_for_an_ordinary_user(folder):
    need_confinement()
    as_user = [shutil.which("setpriv"), "--reuid=4242", "--regid=4242", "--clear-groups"]
    tests = [sys.executable, "-m", "pytest", __file__, "-k", "not libraries", "-q"]
    tests += ["-p", "no:cacheprovider", "--disable-plugin-autoload", "--noconftest"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "CI": "true"}
    ended = subprocess.run(
        open_to_all([*as_user, *tests]), env=environment, capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
