import subprocess
import sys
from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import torch
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from rnnlab import methods
from rnnlab.command import app
from rnnlab.files import read_series
from rnnlab.tomorrow import forecast_tomorrow

NAME = "<script>$x^$\x1b[31m"
TIMES = pd.date_range("2023-08-10", "2023-10-28 23:00", freq="h")
NOISE = np.random.default_rng(0).random(len(TIMES))
DEMAND = pd.Series(50 + 20 * np.sin(TIMES.hour / 4) + NOISE, TIMES, name=NAME).round(2)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    torch.set_num_threads(1)
    monkeypatch.setattr(methods, "UPDATES", (1, 1))
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.chdir(tmp_path)
    DEMAND.shift(freq="h").to_csv("demand.csv")
    return tmp_path


def run(options=""):
    return CliRunner().invoke(app, ["forecast", "demand.csv", *options.split()])


def test_the_command_writes_what_the_python_call_forecasts(folder):
    done = run("--zone Europe/Madrid --country ES --out out.csv --html out.html")
    assert done.exit_code == 0, done.output
    expected = forecast_tomorrow(DEMAND, zone="Europe/Madrid", country="ES")
    written = pd.read_csv("out.csv")
    assert list(written) == ["time", "forecast", "low", "high"] and len(written) == 25
    assert list(pd.to_datetime(written.pop("time"), utc=True)) == list(expected.forecast.index)
    assert np.allclose(written, expected.table)
    said = " ".join(done.stdout.split())
    assert "Forecast for 2023-10-29" in said and "--stamps start" in said
    assert "\x1b" not in done.output and "\\x1b" in done.output

    page = BeautifulSoup((folder / "out.html").read_text(encoding="utf-8"), "html.parser")
    assert not page.select("script, link, [href]") and page.select_one(".name").text == NAME
    assert [image["src"][:5] for image in page.select("img[alt]")] == ["data:"] * 4
    assert len(page.select("details tbody tr")) == 25 and "--stamps start" in page.text


def test_the_system_or_an_option_chooses_spanish(monkeypatch):
    assert "Pronóstico para el 2023-10-29" in run("--lang ES").stdout
    monkeypatch.setenv("LC_ALL", "es_MX.UTF-8")
    assert "no es una zona horaria" in run("--zone Madrid").stderr


def test_a_result_draws_itself_and_leaves_the_notebooks_style_alone():
    before = dict(mpl.rcParams)
    drawn = read_series("demand.csv", language="es").forecast()._repr_html_()
    assert drawn.count("<img") == 4 and "Pronóstico" in drawn and "<body" not in drawn
    assert 'stamps="start"' in BeautifulSoup(drawn, "html.parser").text
    assert dict(mpl.rcParams) == before


def test_the_page_warns_of_recent_gaps_first_and_copes_with_an_untested_band():
    result = forecast_tomorrow(DEMAND.drop(TIMES[-100:-60]))
    drawn = replace(result, bands=result.bands[:0], coverage=None)._repr_html_()
    assert drawn.index("40 hours of the last 8 days") < drawn.index("<img")
    assert "too short to test" in drawn


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--out demand.csv --overwrite", "never overwritten"),
        ("--html alias.csv --overwrite", "never overwritten"),
        ("--out mine.txt", "--overwrite"),
        ("--html mine.txt", "--overwrite"),
        ("--out new --html ./new", "same file"),
        ("--out nowhere/new.csv", "does not exist"),
        ("--out mine.txt --overwrite --value load", "No single column"),
        ("--lang fr", "en, es"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(folder, options, cause):
    (folder / "mine.txt").write_text("my notes")
    (folder / "alias.csv").hardlink_to("demand.csv")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = run(options)
    assert done.exit_code == 2 and cause in done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_output_is_replaced_on_request(folder):
    (folder / "out.csv").write_text("yesterday's")
    assert run("--out out.csv --overwrite").exit_code == 0
    assert len(pd.read_csv("out.csv")) == 24


@pytest.mark.parametrize("call", ["import rnnlab.__main__", "import rnnlab.files"])
def test_a_missing_extra_is_named(call):
    code = f"import sys; sys.modules['pandas'] = None; {call}"
    command = [sys.executable, "-c", code, "forecast", "demand.csv"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and 'pip install ".[forecast]"' in done.stderr
