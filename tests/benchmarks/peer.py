"""The same trainings, on the same data and seeds, as otter-grader checks them in the notebook."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import torch

from grader.checks.seeds import derive
from grader.exercises.data import TEST_HOURS, Series, hours_before, steps
from rnnlab.forecasting import predict, recursive_forecast
from rnnlab.metrics import rmse

QUANTILES = (0.1, 0.5, 0.9)
OTTER = Path(sys.executable).with_name("otter")
WITH_THIS_MODULE = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
TEST_FILE = """from otter.test_files import test_case
from tests.benchmarks import peer
OK_FORMAT = False
name = "{0}"

@test_case(points=25)
def test_all(env):
    peer.{0}(env)
"""


def seeded(exercise_id):
    """Seed PyTorch as the grader's first attempt does, and return that attempt's series."""
    seed = derive(0, f"{exercise_id}/attempt 0")
    torch.set_num_threads(1)
    torch.manual_seed(derive(seed, "training") % 2**32)
    return Series(seed)


def tensors(*arrays):
    return [torch.tensor(array, dtype=torch.float32) for array in arrays]


def gru(env):
    for kind in ("rnn", "lstm"):
        x, y = tensors(*seeded("gru").training_set())
        assert kind.upper() in repr(env["train_forecaster"](kind, x[:8], y[:8]))
    for window, calendar, limit in ((48, True, 2.2), (168, False, 3.0)):
        series = seeded("gru")
        past = hours_before(np.arange(window, 400), window)
        x, _ = env["make_windows"](series.history[:400], window, calendar)
        assert np.allclose(x, steps(series.history[past], past, calendar), atol=1e-3)
        model = env["train_forecaster"]("gru", *tensors(*series.training_set(window, calendar)))
        forecast = predict(model, *tensors(series.test_windows(TEST_HOURS, window, calendar)))
        assert rmse(series.scaler.restore(forecast), series.observe(TEST_HOURS)) < limit


def memory(env):
    for kind, length in (("rnn", 10), ("lstm", 10), ("lstm", 30), ("lstm", 100)):
        seeded("memory")
        model = env["train_memory"](kind, length)
        x, y = env["make_sign_batch"](1000, length)
        assert torch.equal(x[:, 0, 0], y)
        assert np.mean(np.sign(predict(model, x)) == y.numpy()) >= 0.85


def forget_bias(env):
    lstm = torch.nn.LSTM(1, 48)
    env["set_forget_bias"](lstm, 3.0)
    assert ((lstm.bias_ih_l0 + lstm.bias_hh_l0)[48:96] == 3).all()
    series, week = seeded("forget-bias"), TEST_HOURS[:168]
    model = env["train_lstm"](*tensors(*series.training_set()), 1.0)
    forecast = recursive_forecast(model, *tensors(series.test_windows(week[:1])), week[:1], 168)
    assert rmse(series.scaler.restore(forecast[0]), series.observe(week)) < 2.5


def quantiles(env):
    loss = env["pinball_loss"]
    assert np.isclose(loss(torch.zeros(4, 24, 2), torch.ones(4, 24), [0.2, 0.4]), 0.3)
    series, origins = seeded("quantiles"), TEST_HOURS[:-23]
    model = env["train_quantiles"](*tensors(*series.training_set(horizon=24)), QUANTILES)
    pred = series.scaler.restore(predict(model, *tensors(series.test_windows(origins))))
    pred, truth = tensors(pred, series.observe(origins[:, None] + np.arange(24)))
    assert loss(pred, truth, QUANTILES) < 0.52
    assert 0.65 < env["coverage"](pred[..., 0], pred[..., 2], truth) < 0.9
    assert (pred.diff() < 0).float().mean() < 0.02


def autograder(folder, exercise_ids):
    """An autograder zip for these exercises, made by `otter generate`."""
    (folder / "tests").mkdir(parents=True)
    for name in (exercise_id.replace("-", "_") for exercise_id in exercise_ids):
        (folder / "tests" / f"{name}.py").write_text(TEST_FILE.format(name), encoding="utf-8")
    subprocess.run(
        [OTTER, "generate"], cwd=folder, check=True, capture_output=True, env=WITH_THIS_MODULE
    )
    return folder / "autograder.zip"


def otter_run(zip_path, notebook):
    """The score that `otter run` gives."""
    out = zip_path.with_name(f"{notebook.stem}.otter")  # not among the submissions
    out.mkdir(exist_ok=True)
    command = [OTTER, "run", "-a", zip_path, "-o", out, "--no-logo", notebook]
    subprocess.run(command, check=True, capture_output=True, env=WITH_THIS_MODULE)
    tests = json.loads((out / "results.json").read_bytes())["tests"]
    return sum(test.get("score", 0) for test in tests)
