import numpy as np
import pytest
import torch
from torch import nn

from rnnlab.forecasting import predict, recursive_forecast
from rnnlab.models import LAYERS, Forecaster
from rnnlab.training import fit, rate_factor
from rnnlab.windows import windows_before


@pytest.fixture(autouse=True)
def seeded():
    torch.set_num_threads(1)
    torch.manual_seed(0)


@pytest.mark.parametrize("kind", LAYERS)
@pytest.mark.parametrize(("outputs", "shape"), [(1, ()), (24, (24,))])
def test_each_window_is_forecast_on_its_own(kind, outputs, shape):
    model, x = Forecaster(kind, outputs=outputs), torch.randn(3, 7, 5)
    together, alone = predict(model, x), predict(model, x[2:])
    assert (together.shape, alone.shape) == ((3, *shape), (1, *shape))
    np.testing.assert_allclose(together[2:], alone, atol=1e-6)


@pytest.mark.parametrize("inputs", [5, 1], ids=["calendar", "demand only"])
def test_a_recursive_forecast_treats_each_forecast_as_observed(inputs):
    model, origins = Forecaster("lstm", inputs), np.array([10, 33])
    values = np.random.default_rng(0).normal(size=40)
    x = windows_before(values, origins, 4)[..., :inputs]
    for origin, forecast in zip(origins, recursive_forecast(model, x, origins, 9), strict=True):
        extended = np.append(values[:origin], forecast)
        windows = windows_before(extended, origin + np.arange(9), 4)[..., :inputs]
        np.testing.assert_allclose(predict(model, windows), forecast, atol=1e-6)


def test_fit_shows_every_example_once_an_epoch_in_a_new_order():
    seen = []

    def spy(forecast, target):
        seen.extend(target.tolist())
        return forecast.sum()

    model = nn.Linear(1, 1)
    losses = fit(model, torch.ones(10, 1), torch.arange(10), spy, epochs=2, batch_size=4)
    assert len(losses) == 6
    assert sorted(seen[:10]) == sorted(seen[10:]) == list(range(10))
    assert seen[:10] != seen[10:]
    assert not model.training


def test_fit_clips_the_gradient():
    model = nn.Linear(1, 1, bias=False)
    fit(model, torch.ones(4, 1), torch.full((4, 1), 1e6), epochs=1)
    assert model.weight.grad.norm().item() == pytest.approx(1)


@pytest.mark.parametrize(("decay", "distance"), [(False, 1.0), (True, 0.51)])
def test_decay_halves_the_distance_travelled(decay, distance):
    # Under a constant gradient, Adam moves a weight by exactly the learning rate.
    model, ones = nn.Linear(1, 1, bias=False), torch.ones(1, 1)
    start = model.weight.item()
    fit(model, ones, ones, lambda out, _: out.sum(), epochs=100, learning_rate=0.01, decay=decay)
    assert start - model.weight.item() == pytest.approx(distance, abs=1e-3)


def test_the_rate_climbs_for_a_tenth_of_the_steps_and_then_falls():
    factors = [rate_factor(step, 100) for step in (0, 4, 9, 10, 55, 99)]
    assert factors == pytest.approx([0.1, 0.5, 1, 1, 0.5, 1 / 90])
