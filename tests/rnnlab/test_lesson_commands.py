"""The commands that the lessons print work as printed."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from typer.testing import CliRunner

from rnnlab import methods
from rnnlab.command import app
from rnnlab.series import signal

LESSONS = Path(__file__).parents[2] / "lessons"


def printed_commands(language):
    for lesson in sorted((LESSONS / language).glob("0[67]-*.py")):
        prose = re.sub(r"(?m)^# ?", "", lesson.read_text(encoding="utf-8"))
        for block in re.findall(r"```sh\n(.*?)```", prose, re.DOTALL):
            yield shlex.split(block.replace("\\\n", " "))


@pytest.mark.parametrize(
    ("language", "name", "weather", "out"),
    [("en", "demand", "temperature", "tomorrow"), ("es", "demanda", "temperatura", "pronostico")],
)
def test_the_lessons_commands_give_a_forecast_and_a_band(
    language, name, weather, out, tmp_path, monkeypatch
):
    torch.set_num_threads(1)
    monkeypatch.setattr(methods, "UPDATES", (1, 1))
    monkeypatch.chdir(tmp_path)
    times = pd.date_range("2024-04-01", periods=70 * 24, freq="h", name="time")
    noise = np.random.default_rng(0).normal(size=(2, len(times)))
    table = pd.DataFrame({name: signal(np.arange(len(times))) + noise[0], weather: noise[1]}, times)
    table.loc[times[-24:], name] = np.nan

    for program, *arguments in printed_commands(language):
        columns = [name, weather] if "--known" in arguments else [name]
        table[columns].dropna(how="all").round(2).to_csv(f"{name}.csv")
        done = CliRunner().invoke(app, arguments)
        assert (program, done.exit_code) == ("rnnlab", 0), done.output
        assert "2024-06-09" in done.stdout

    written = pd.read_csv(f"{out}.csv")
    assert (written.low < written.forecast).all() and (written.forecast < written.high).all()
    assert Path(f"{out}.html").exists()
