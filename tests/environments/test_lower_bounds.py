"""The oldest version that `pyproject.toml` allows of all that a learner installs, but PyTorch."""

import math
import subprocess
from datetime import datetime, timedelta

import pytest
from packaging.requirements import Requirement

from tests.environments.environment import PROJECT, Environment, output_of
from tests.environments.learner import follow_the_path


def oldest(line):
    requirement = Requirement(line)
    (bound,) = (each.version for each in requirement.specifier if each.operator == ">=")
    return f"{requirement.name}=={bound}"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    extras = PROJECT["optional-dependencies"]
    kernel = [line for line in extras["site"] if line.startswith("ipykernel")]
    lines = [*PROJECT["dependencies"], *extras["forecast"], *kernel]
    pins = [oldest(line) for line in lines if Requirement(line).name != "torch"]
    return Environment.create(tmp_path_factory.mktemp("oldest") / "venv", pins)


def test_the_learner_s_path_and_the_commands(environment, folder):
    follow_the_path(environment, folder, confined=True)

    def command(name, *arguments):
        return output_of(environment.program(name), *arguments, cwd=folder)

    assert "gradescope" in command("grader", "--help")
    assert "after_due_date" in command("grader", "gradescope", "--help")
    assert "--zone" in command("rnnlab", "forecast", "--help")
    incomplete = subprocess.run([environment.program("grader"), "check"], capture_output=True)
    assert incomplete.returncode == 2 and b"Missing argument" in incomplete.stderr
    command("grader", "start", "exercises")
    assert (folder / "exercises/gru.ipynb").exists()

    times = (datetime(2024, 1, 1) + timedelta(hours=hour) for hour in range(24 * 70))
    rows = [f"{time},{50 + 20 * math.sin(time.hour / 4) + time.day % 5:.2f}" for time in times]
    (folder / "demand.csv").write_text("\n".join(["time,demand", *rows]), encoding="utf-8")
    options = "--zone Europe/Madrid --country ES --out tomorrow.csv --html tomorrow.html"
    assert "2024-03-11" in command("rnnlab", "forecast", "demand.csv", *options.split())
    assert len((folder / "tomorrow.csv").read_text(encoding="utf-8").splitlines()) == 1 + 24
