"""Small classes to grade, and ways to run `grader class` and read what it wrote."""

import csv
import json
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager, suppress
from functools import cache
from html import unescape

import psutil

from grader.worker import confinement_available
from tests.grader.answers import BLOCKS, only, run_grader

SEED = 2**127 + 20270102
SUMMED = only("coverage") + (
    "def pinball_loss(pred, target, quantiles):\n"
    "    q, error = torch.tensor(quantiles), target[..., None] - pred\n"
    "    return torch.maximum(q * error, (q - 1) * error).sum()\n"
)
COVERAGE = only("coverage")
# Its metrics depend on both the data and the weights that the seed gives.
BARELY_TRAINED = (
    BLOCKS
    + """
class Band(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm, self.head = nn.LSTM(5, 4, batch_first=True), nn.Linear(4, 72)

    def forward(self, x):
        return self.head(self.lstm(x)[0][:, -1]).view(-1, 24, 3)

def train_quantiles(x, y, quantiles):
    model = Band()
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    pinball_loss(model(x[:64]), y[:64], quantiles).backward()
    optimiser.step()
    return model
"""
)


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@cache
def options():
    """For a cheap run that also works on a machine without confinement."""
    return ("--exercise", "quantiles", *([] if confinement_available() else ["--no-sandbox"]))


def run_class(source, out, *more, **settings):
    arguments = ("--out", out, "--jobs", 1, "--lang", "en", *options(), *more)
    return run_grader("class", source, *arguments, **settings)


@contextmanager
def running(*arguments, **settings):
    """A Python module in the background. It and all that it started are gone afterwards."""
    process = psutil.Popen([sys.executable, "-m", *map(str, arguments)], **settings)
    try:
        yield process
    finally:
        kill(family(process))
        process.wait()


def running_class(source, out, *more, **settings):
    arguments = ("--out", out, "--lang", "en", "--seed", SEED, *options(), *more)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return running("grader", "class", source, *arguments, **pipes, **settings)


def family(process):
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return value


def rows(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def scores(out):
    return {student: row["score"] for student, row in rows(out).items()}


def page_of(out, student):
    return unescape((out / rows(out)[student]["feedback"]).read_text(encoding="utf-8"))


def snapshot(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


def decide(out, *lines):
    """Adds rows to the instructor's table."""
    with (out / "decisions.csv").open("a", encoding="utf-8") as table:
        table.writelines(f"{line}\n" for line in lines)


def saved(out):
    return sorted(out.glob("results/*.json"))


def reports(out):
    """Every stored report in full, by student: equal reports have equal metrics."""
    records = [json.loads(path.read_bytes()) for path in saved(out)]
    return {record["student"]: record["report"] for record in records}
