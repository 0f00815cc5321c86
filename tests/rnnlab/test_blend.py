"""The default forecast: its methods, weights and band."""

import numpy as np
import pandas as pd
import pytest
import torch

from rnnlab import methods
from rnnlab.blend import band, weigh
from rnnlab.series import signal
from rnnlab.tomorrow import forecast_tomorrow
from rnnlab.towns import weather


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    torch.set_num_threads(1)
    monkeypatch.setattr(methods, "UPDATES", (3, 1))


def hours(days):
    """From a Wednesday."""
    return pd.date_range("2023-01-04", periods=24 * days, freq="h", tz="Etc/GMT-1")


def town(days):
    noise = np.random.default_rng(0).normal(0, 1, 24 * days)
    return pd.Series(signal(48 + np.arange(24 * days)) + noise, hours(days))


def keys(result):
    return [note.key for note in result.notes]


def test_each_hour_goes_to_the_method_that_has_been_better_there():
    mornings = np.tile(np.where(np.arange(24) < 12, 1.0, 3.0), (10, 1))
    weights = weigh(np.stack([mornings, 4 - mornings]), np.zeros((10, 24)), delay=0)
    assert np.allclose(weights.sum(axis=0), 1) and (weights[:, 0] == 0.5).all()
    assert (weights[0, -1, :8] > 0.95).all() and (weights[1, -1, -8:] > 0.95).all()


@pytest.mark.parametrize("delay", [0, 1])
def test_weights_and_bands_come_from_earlier_days_alone(delay):
    truth, *forecasts = np.random.default_rng(0).normal(size=(3, 30, 24))
    changed = truth.copy()
    changed[20:] += 9
    for find in (
        lambda t: weigh(np.stack(forecasts), t, delay),
        lambda t: band(truth * 0, t, delay),
    ):
        first, second = np.array(find(truth)), np.array(find(changed))
        assert np.array_equal(first[:, : 21 + delay], second[:, : 21 + delay], equal_nan=True)
        assert not np.allclose(first[:, 21 + delay], second[:, 21 + delay])


@pytest.mark.parametrize("days", [14, 30, 43, 130])
def test_changing_the_future_changes_no_earlier_forecast_or_band(days):
    heat = pd.Series(weather(np.random.default_rng(0), days + 1).ravel(), hours(days + 1))
    series, changed = town(days), town(days)
    changed.iloc[-48:] *= 1.5
    first, second = forecast_tomorrow(series, heat), forecast_tomorrow(changed, heat)
    assert first.backtest.iloc[:-24, 1:].equals(second.backtest.iloc[:-24, 1:])
    assert first.bands[:-24].equals(second.bands[:-24])
    assert not first.backtest.blend[-24:].equals(second.backtest.blend[-24:])
    assert ("lstm" in first.weights) == (days >= 43)
    assert ("inputs_unlearned" in keys(first)) == (days < 43)
    assert ("short_backtest" in keys(first)) == (days < 120)


def test_two_weeks_give_a_forecast_that_beats_the_baselines_and_a_band():
    result = forecast_tomorrow(town(14))
    assert result.scores.MAE["blend"] < result.scores.MAE[["yesterday", "last_week"]].min()
    assert abs(result.forecast.to_numpy() - town(15)[-24:].to_numpy()).mean() < 1.2
    assert (result.low < result.forecast).all() and (result.forecast < result.high).all()
    assert result.weights.sum() == pytest.approx(1)
    assert "only 6 days" in str(result)


def test_the_band_covers_what_it_promises_and_progress_runs_to_its_total():
    calls = []
    result = forecast_tomorrow(town(240), progress=lambda *call: calls.append(call))
    actual = result.backtest.actual
    assert len(actual) == 56 * 24 and result.bands.index.equals(actual.index)
    assert result.coverage == actual.between(result.bands.low, result.bands.high).mean()
    assert 0.77 < result.coverage < 0.83
    assert calls == [(done, len(calls) - 1) for done in range(len(calls))]


@pytest.mark.parametrize("shift", [0, -50])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_do_not_matter(unit, shift):
    plain, scaled = (forecast_tomorrow(size * (town(50) + shift)) for size in (1, unit))
    assert np.allclose(scaled.table / unit, plain.table, atol=0.01)


@pytest.mark.parametrize("convert", [lambda c: c, lambda c: 1.8 * c + 32, lambda c: c + 273.15])
def test_a_thermometer_is_found_among_other_inputs_whatever_its_unit(convert):
    rng = np.random.default_rng(1)
    heat = weather(rng, 29).ravel()
    heat += 28 - heat.mean()
    series = town(28) * np.exp(0.04 * heat[:-24])
    known = pd.DataFrame({"a": rng.normal(20, 5, len(heat)), "b": convert(heat)}, hours(29))
    informed, blind = forecast_tomorrow(series, known), forecast_tomorrow(series)
    assert informed.scores.MAE["pretrained"] < 0.7 * blind.scores.MAE["pretrained"]


@pytest.mark.parametrize("working_days", [False, True])
def test_a_first_holiday_is_forecast_as_a_day_off(working_days):
    flag = pd.Series(hours(22) >= hours(22)[-24], hours(22))
    flag = ~flag & (flag.index.day_of_week < 5) if working_days else flag
    drop = forecast_tomorrow(town(21)).forecast - forecast_tomorrow(town(21), flag).forecast
    assert 4 < drop.mean() < 10  # the town's weekends are 8 lower


def test_a_solar_panel_gives_nothing_at_night_and_its_band_is_judged_by_day():
    sun = np.maximum(-np.cos(2 * np.pi * hours(240).hour / 24) - 0.1, 0)
    clouds = np.repeat(np.random.default_rng(0).uniform(0.3, 1, 240), 24)
    result = forecast_tomorrow(pd.Series(sun * clouds, hours(240)))
    assert (result.table[sun[:24] == 0] == 0).all().all() and result.low.min() >= 0
    day = result.backtest.actual[lambda actual: actual > 0]
    bands = result.bands.loc[day.index]
    assert result.coverage == day.between(bands.low, bands.high).mean()
    assert 0.72 < result.coverage < 0.88 and "fixed_hours" in keys(result)


def test_an_input_far_beyond_its_history_cannot_send_the_forecast_wild():
    known = pd.Series(np.random.default_rng(0).lognormal(0, 1, 24 * 61), hours(61))
    known.iloc[-24:] = 1e6
    result = forecast_tomorrow(town(60), known, keep_extremes=True)
    assert result.forecast.between(0, 2 * town(60).max()).all()
