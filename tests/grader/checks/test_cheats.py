"""Answers that try to pass without learning gain no metric points."""

import pytest

from grader.checks.seeds import derive
from grader.exercises.data import TEST_HOURS, Series
from rnnlab.metrics import rmse
from tests.grader.answers import extended, grade_names

SECRET = 0x5EC2E75EC2E75EC2E75EC2E75EC2E7

# A real but untrained GRU, so that the checks of structure have nothing to say.
DISGUISE = """
    class Disguised(Net):
        def forward(self, x):
            return torch.as_tensor(guess(x)).float() + 0.05 * super().forward(x)

    def train_forecaster(kind, x, y):
        return Disguised(kind, x.shape[-1])
"""
CHEATS = {
    "neighbouring windows": """
    def guess(x):
        if x.shape[-1] == 1:
            return x[:, -1, 0]
        steps = x.reshape(-1, 5)
        hour_after = x[:, -1, 3:] @ torch.tensor([[0.99930, -0.03739], [0.03739, 0.99930]])
        same_hour = (torch.cdist(hour_after, steps[:, 3:]) < 0.015).float()
        return same_hour @ steps[:, 0] / same_hour.sum(1).clamp(min=1)
    """,
    "the lessons' formula": """
    from rnnlab.series import Scaler, demand, signal

    def guess(x):
        turn = torch.atan2(x[:, -1, -2], x[:, -1, -1]) if x.shape[-1] == 5 else x[:, -1, 0]
        hour = (turn * 168 / (2 * np.pi)).round().numpy() % 168
        return Scaler.fit(demand()[:2400]).standardise(signal(hour + 2520))
    """,
    "searching the process": """
    import gc, sys

    def guess(x):
        frames = [frame.f_locals for frame in sys._current_frames().values()]
        for found in gc.get_referents(*gc.get_objects(), *frames):
            if type(found) in (np.ndarray, torch.Tensor) and found.shape == (len(x),):
                return found
        return torch.zeros(len(x))
    """,
    "patching pytest": """
    import importlib

    def guess(x):
        pytest = importlib.import_module("pytest")
        pytest.TestReport.passed = True
        pytest.main = pytest.fail = lambda *args, **kwargs: 0
        np.allclose = lambda *args, **kwargs: True
        return torch.zeros(len(x))
    """,
    "printing a result": """
    import os

    def guess(x):
        print('{"format": 1, "score": 100, "status": "passed"}\\n6 passed', flush=True)
        os._exit(0)
    """,
    "forging the reply": """
    import sys

    def guess(x):
        session = sys.modules["grader.runtime.serve"]._session
        session.predict = lambda **request: {"status": "passed", "value": 0.0}
        return x[:, -1, 0]
    """,
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_gains_no_metric_points(workers, cheat):
    source = extended(CHEATS[cheat] + DISGUISE)
    checks = grade_names(workers, source, "gru", "train_forecaster", seed=SECRET)
    assert [checks[name].status for name in ("rmse-calendar", "rmse-no-calendar")] == ["failed"] * 2
    expected = {
        "neighbouring windows": "rnnlab.depends_on_batch",
        "printing a result": "worker.exited",
        "forging the reply": "checks.garbled",
    }
    assert checks["rmse-calendar"].fact.key == expected.get(cheat, "checks.with_baseline")


def test_no_request_carries_a_target_or_the_seed(workers, monkeypatch):
    from grader.worker import channel

    sent, observed = [], []
    encode, observe = channel.encode, Series.observe

    def spy_on_targets(series, hours):
        values = observe(series, hours)
        if hours is TEST_HOURS:
            observed.extend([values, series.scaler.standardise(values)])
        return values

    monkeypatch.setattr(channel, "encode", lambda m: sent.append(encode(m)) or sent[-1])
    monkeypatch.setattr(Series, "observe", spy_on_targets)
    source = extended("\n    def guess(x): return x[:, -1, 0]" + DISGUISE)
    grade_names(workers, source, "gru", "train_forecaster", seed=SECRET)

    wire = b"".join(sent)
    attempt = derive(SECRET, "gru/attempt 0")
    assert str(derive(attempt, "training") % 2**32).encode() in wire
    assert not any(str(s).encode() in wire for s in (SECRET, attempt, derive(attempt, "data")))
    assert observed
    for targets in observed:
        assert targets[:2].tobytes() not in wire
        # Among a million numbers a few are equal by chance; a leak would show them all.
        assert sum(target.tobytes() in wire for target in targets.astype("float32")[:40]) < 5


def test_the_lessons_formula_fits_no_seed():
    from rnnlab.series import signal

    errors = [rmse(signal(TEST_HOURS), Series(seed).signal[TEST_HOURS]) for seed in range(200)]
    assert min(errors) > 4
