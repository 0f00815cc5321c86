from dataclasses import replace

import numpy as np
import pytest
import torch

from rnnlab import pretrained
from rnnlab.departures import Departures
from rnnlab.towns import simulate

DAYS = np.arange(7, 42)


@pytest.fixture(scope="module")
def towns():
    torch.set_num_threads(1)
    rng = np.random.default_rng(1)  # the shipped weights come from seed 0
    return [simulate(rng) for _ in range(60)]


def error(network, x, y):
    return (network(x) - y).abs().mean().item()


def test_every_town_gives_finite_inputs_and_a_target_that_restores_to_its_demand(towns):
    for town in towns:
        view = Departures(town, DAYS)
        assert view.x.isfinite().all() and view.y.isfinite().all()
        truth = np.where(view.warp.logarithmic[:, 0], town.demand[DAYS].clip(0), town.demand[DAYS])
        assert np.allclose(view.restore(view.y.numpy()), truth, atol=1e-4)


@pytest.mark.parametrize(("day", "unseen"), [(7, 0), (8, 0), (8, 9), (20, 9), (35, 0), (35, 23)])
def test_inputs_hold_nothing_that_came_after_the_forecast_was_issued(towns, day, unseen):
    for town in towns[:5]:
        demand = town.demand.copy()
        demand.ravel()[24 * day - unseen :] += 5
        views = [
            Departures(t, np.array([day]), unseen) for t in (town, replace(town, demand=demand))
        ]
        assert torch.equal(views[0].x, views[1].x) and not torch.equal(views[0].y, views[1].y)


def test_less_than_a_week_is_refused(towns):
    with pytest.raises(ValueError, match="7 days before"):
        Departures(towns[0], np.array([6]))


def test_the_shipped_weights_suit_todays_simulator_and_inputs(towns):
    x, y = pretrained.examples(towns, np.random.default_rng(0))
    torch.manual_seed(0)
    brief = error(pretrained.pretrain(x[:360], y[:360], epochs=10), x[360:], y[360:])
    assert error(pretrained.load(), x[360:], y[360:]) < 0.9 * brief < 0.9 * y[360:].abs().mean()
    assert pretrained.WEIGHTS.stat().st_size < 200_000


def test_fine_tuning_learns_a_new_input_and_leaves_the_original_alone(towns):
    torch.manual_seed(0)
    view, network = Departures(towns[0], DAYS), pretrained.load()
    before = network(view.x)
    hint = torch.randn(len(DAYS), 1, 1).expand(-1, 48, 1)
    x, y = torch.cat([view.x, hint], dim=-1), view.y + 2 * hint[:, 0]
    tuned = pretrained.fine_tune(network, x, y, updates=300)
    assert error(tuned, x, y) < 0.8 * error(tuned, torch.cat([view.x, -hint], dim=-1), y)
    assert torch.equal(network(view.x), before)
