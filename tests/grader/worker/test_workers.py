"""What holds for every worker, however it was started."""

import os
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

from grader.messages import Unusable, languages
from grader.worker import Limits, Stopped, WorkerFault, Workers
from tests.grader.worker.support import (
    REPOSITORY,
    ask,
    eventually,
    marked,
    open_workers,
    run,
    running,
)

MODES = ["confined", "forked", "spawned"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses fork or signals")

# A grandchild in a session of its own, whose parent is gone.
DAEMON = """
import subprocess, sys
sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(120)", marker]
starter = f"import subprocess; subprocess.Popen({sleeper}, start_new_session=True)"
subprocess.run([sys.executable, "-S", "-c", starter], check=True)
"""


@pytest.fixture(scope="module", params=MODES)
def workers(request):
    with open_workers(request.param, limits=Limits(memory_mb=200)) as workers:
        yield workers


def stop_of(workers, code, cpu_seconds=20):
    with pytest.raises(Stopped) as caught:
        run(workers, code, cpu_seconds)
    assert all(caught.value.message.text(language) for language in languages())
    return caught.value


def test_a_worker_keeps_its_state_and_the_next_starts_afresh(workers):
    look = "import os; result = [os.listdir(), 'kept' in globals(), hash('a')]"
    with workers.start() as first, workers.start() as second:
        ask(first, "kept = x * 2; open('notes', 'w').close()", x=np.arange(300_000.0))
        assert np.array_equal(ask(first, "result = kept"), 2 * np.arange(300_000.0))
        files, kept, a_hash = ask(first, look)
        assert (files, kept) == (["notes"], True)
        assert ask(second, look) == [[], False, a_hash]
        scratch = ask(first, "result = os.getcwd()")
    assert not Path(scratch, "notes").exists()


def test_input_is_empty_and_a_flood_leaves_a_short_valid_excerpt(workers):
    code = r"""
import os, sys
print("¡first!\x1b[31m")
for _ in range(200): os.write(1, b"\xff\xfe" * 20_000)
print("last", file=sys.stderr)
result = sys.stdin.read()
"""
    with workers.start() as worker:
        assert ask(worker, code) == ""
    assert worker.output.startswith("¡first!\n") and worker.output.endswith("last\n")
    assert len(worker.output.encode("utf-8")) < 30_000


def test_an_endless_loop_is_stopped_and_located(workers):
    stop = stop_of(workers, "def spin():\n    while True: pass\nspin()", cpu_seconds=0.2)
    assert stop.message.key == "worker.out_of_time"
    if os.name == "posix":
        assert stop.frames[-2:] == [("lección.py", 3), ("lección.py", 2)]


def test_a_loop_that_never_returns_to_python_is_stopped(workers):
    assert stop_of(workers, "sum(range(10**15))", 0.1).message.key == "worker.out_of_time"


def test_time_is_counted_for_each_request_and_only_while_computing(workers):
    work = "import time\nend = time.process_time() + 0.15\nwhile time.process_time() < end: pass"
    with workers.start() as worker:
        ask(worker, work, cpu_seconds=0.28)
        ask(worker, work + "\ntime.sleep(0.3)", cpu_seconds=0.28)
        assert worker.cpu_seconds > 0.25


def test_the_time_of_descendants_counts(workers):
    code = "import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', 'while 1: pass'])"
    assert stop_of(workers, code, cpu_seconds=0.2).message.key == "worker.out_of_time"


@pytest.mark.parametrize(
    ("code", "key"),
    [
        ("import time; kept = b'x' * 250_000_000; time.sleep(30)", "out_of_memory"),
        ("bytearray(10**15)", "out_of_memory"),
        ("import sys; sys.exit()", "exited"),
        ("import os; os._exit(0)", "exited"),
        pytest.param(
            "import os, time\nif os.fork(): os._exit(0)\ntime.sleep(99)", "exited", marks=posix_only
        ),
        pytest.param("import os; os.kill(os.getpid(), 9)", "killed", marks=posix_only),
        ("import sys; sys._getframe(2).f_locals['replies'].write(b'rubbish' * 9)", "garbled"),
        ("result = bytes(70_000_000)", "garbled"),
    ],
)
def test_each_way_of_ending_is_named(workers, code, key):
    assert stop_of(workers, code).message.key == f"worker.{key}"


@posix_only
def test_a_crash_is_located_and_the_worker_stays_stopped(workers):
    with workers.start() as worker:
        for _ in range(2):
            with pytest.raises(Stopped) as caught:
                ask(worker, "import os; print('before')\nos.abort()")
            assert caught.value.message.values == {"cause": "SIGABRT"}
            assert caught.value.frames[-1] == ("lección.py", 2)
        assert worker.output == "before\n"


@pytest.mark.parametrize("mode", MODES)
def test_code_that_mostly_sleeps_is_stopped(mode):
    with open_workers(mode, limits=Limits(idle_seconds=0.6)) as workers:
        stop = stop_of(workers, "import time\nwhile True: time.sleep(0.2)")
    assert stop.message.key == "worker.asleep"


def test_leaving_a_worker_ends_even_its_daemons(workers):
    marker = uuid.uuid4().hex
    with workers.start() as worker:
        ask(worker, DAEMON, marker=marker)
        assert marked(marker)
    assert eventually(lambda: not marked(marker))


def test_threads_get_their_own_answers(workers):
    with ThreadPoolExecutor(3) as threads:
        answers = threads.map(lambda n: run(workers, "result = n * n", n=n), range(6))
    assert list(answers) == [0, 1, 4, 9, 16, 25]


@pytest.mark.parametrize("mode", MODES)
def test_closing_ends_requests_that_are_waiting(mode):
    with ThreadPoolExecutor(1) as threads, open_workers(mode) as workers:
        worker = workers.start()
        waiting = threads.submit(ask, worker, "import time; print('in'); time.sleep(50)")
        assert eventually(lambda: "in" in worker.output)
        workers.close()
        assert isinstance(waiting.exception(timeout=20), WorkerFault)
        with pytest.raises(WorkerFault):
            workers.start()


@pytest.mark.parametrize("mode", MODES)
def test_a_service_that_cannot_start_is_our_fault(mode):
    with open_workers(mode, "no_such_service") as workers, pytest.raises(WorkerFault) as caught:
        workers.start()
    assert "no_such_service" in caught.value.message.text("es")


@pytest.mark.parametrize("mode", ["confined", "forked"])
def test_a_dead_warm_process_is_our_fault_and_is_replaced(mode):
    before = set(psutil.Process().children())
    with open_workers(mode) as workers, workers.start() as worker:
        (launched,) = set(psutil.Process().children()) - before
        *_, warm = (each for each in [launched, *launched.children(True)] if each.children())
        warm.kill()
        with pytest.raises(WorkerFault):
            ask(worker, "import time; time.sleep(50)")
        assert run(workers, "result = 1") == 1


GRADER = """
import sys
from tests.grader.worker.support import *
mode, service, code, marker = sys.argv[1:]
with open_workers(mode, service) as workers:
    workers.warm_up()
    if service == "evaluate":
        worker = workers.start()
        ask(worker, code, marker=marker)
    print(flush=True)
    ask(worker, "sum(range(10**15))") if service == "evaluate" else workers.start()
"""


@posix_only
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("service", "ending"), [("evaluate", "SIGINT"), ("evaluate", "SIGKILL"), ("slow", "SIGKILL")]
)
def test_nothing_outlives_the_grader(mode, service, ending, tmp_path):
    open_workers(mode).close()  # Skips where the mode is missing.
    marker = uuid.uuid4().hex
    with subprocess.Popen(
        [sys.executable, "-c", GRADER, mode, service, DAEMON, marker],
        stdout=subprocess.PIPE,
        cwd=REPOSITORY,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        assert grader.stdout.readline()
        started = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(signal.Signals[ending])
    assert started
    assert eventually(lambda: not running(started) and not marked(marker))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("variable", "value", "advice"),
    [("GRADER_START_METHOD", "spawn", "WSL 2"), ("PATH", "", "bubblewrap")],
)
def test_without_confinement_required_refuses_and_auto_goes_on(
    monkeypatch, variable, value, advice
):
    monkeypatch.setenv(variable, value)
    with pytest.raises(Unusable) as caught:
        Workers("required")
    assert all(advice in caught.value.message.text(language) for language in languages())
    with Workers("auto", service="grader.worker.idle_service") as workers, workers.start():
        assert not workers.confined


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, grader.worker; sys.exit('numpy' in sys.modules or 'torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
