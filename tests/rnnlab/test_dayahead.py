from dataclasses import replace

import numpy as np
import pytest
import torch

from rnnlab.dayahead import LstmEnsemble
from rnnlab.metrics import mape
from rnnlab.midnights import Midnights, Scale
from rnnlab.ridge import HourlyRidge
from rnnlab.series import signal

HOURS = np.arange(150 * 24)


@pytest.fixture(scope="module")
def days():
    """A town whose demand is U-shaped in a temperature that changes at random each day."""
    rng = np.random.default_rng(0)
    temperature = np.repeat(rng.uniform(5, 35, 150), 24)
    values = signal(HOURS) + abs(temperature - 20) + rng.normal(0, 0.5, len(HOURS))
    return Midnights.cut(values, temperature[:, None], HOURS % 168, np.arange(8, 150))


@pytest.fixture(scope="module")
def networks(days):
    torch.set_num_threads(1)
    return LstmEnsemble(days[:-20], seeds=[0])


def test_a_row_ends_its_past_at_midnight_and_starts_its_truth_there():
    row = Midnights.cut(HOURS, HOURS[:, None], HOURS, np.array([10]))
    assert row.today[0].tolist() == list(range(216, 240))
    assert row.truth[0].tolist() == list(range(240, 264))
    assert np.array_equal(row.last_week, row.truth - 168)
    assert np.array_equal(row.known[:, -24:, 0], row.truth)
    assert np.array_equal(row.clock[:, -24:], row.truth)


def test_a_day_with_too_little_past_is_refused_and_does_not_wrap_round():
    with pytest.raises(ValueError, match="8 days before"):
        Midnights.cut(HOURS, HOURS[:, None], HOURS, np.array([7]))


@pytest.mark.parametrize("shift", [0, -60])
def test_the_scale_restores_what_it_standardised(days, shift):
    days = replace(days, past=days.past + shift, truth=days.truth + shift)
    scale = Scale(days)
    assert scale.logarithmic == (shift == 0)
    assert np.allclose(scale.restore(scale.standardise(days).truth), days.truth)


def test_bends_let_the_ridge_follow_a_u(days):
    train, test = days[:-20], days[-20:]
    straight, bent = HourlyRidge(train, bends=())(test), HourlyRidge(train)(test)
    assert mape(bent, test.truth) < mape(straight, test.truth) / 3


def test_the_network_uses_tomorrows_known_inputs(days, networks):
    test = days[-20:]
    stale = replace(test, known=np.hstack([test.known[:, :48], test.known[:, 24:48]]))
    rivals = [mape(forecast, test.truth) for forecast in (networks(stale), test.last_week)]
    assert mape(networks(test), test.truth) < min(rivals) / 2


def test_no_forecast_depends_on_the_truth_or_on_other_rows(days, networks):
    test = days[-20:]
    alone = replace(test[:1], truth=test.truth[:1] * 5)
    for model in (networks, HourlyRidge(days[:-20])):
        assert np.allclose(model(alone), model(test)[:1], rtol=1e-5)
