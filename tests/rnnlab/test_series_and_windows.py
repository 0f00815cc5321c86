import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from rnnlab.series import Scaler, calendar, demand, is_weekend, signal
from rnnlab.windows import training_set, windows_before

quick = settings(derandomize=True, max_examples=30, deadline=None, database=None)


def test_the_weekend_runs_from_saturday_to_sunday_night():
    assert np.flatnonzero(is_weekend(np.arange(170))).tolist() == list(range(120, 168))


def test_the_signal_repeats_weekly_apart_from_its_trend():
    hours = np.arange(500)
    np.testing.assert_allclose(signal(hours + 168) - signal(hours), 0.07)


def test_a_shift_delays_the_daily_cycle_and_leaves_the_weekend():
    hours = np.arange(168)
    waves = signal(hours) - signal(hours, daily=0, twice_daily=0)
    shifted = signal(hours, shift=5) - signal(hours, daily=0, twice_daily=0)
    np.testing.assert_allclose(shifted, np.roll(waves, 5), atol=1e-9)


def test_the_seed_decides_the_noise():
    np.testing.assert_array_equal(demand(1), demand(1))
    assert np.std(demand(1) - demand(2)) == pytest.approx(1.5 * 2**0.5, rel=0.05)


def test_the_calendar_puts_hours_on_two_circles():
    expected = [[0, 1, 0, 1], [-1, 0, 1, 0], [0, -1, 0, -1], [0, 1, 0, 1]]
    np.testing.assert_allclose(calendar(np.array([0, 42, 84, 168])), expected, atol=1e-9)


@quick
@given(st.lists(st.integers(-(10**6), 10**6), min_size=2, unique=True).map(np.array))
def test_a_scaler_standardises_and_restores(values):
    scaler = Scaler.fit(values)
    scaled = scaler.standardise(values)
    assert (scaled.mean(), scaled.std()) == pytest.approx((0, 1), abs=1e-6)
    np.testing.assert_allclose(scaler.restore(scaled), values, atol=1e-6)


@quick
@given(window=st.integers(1, 60), horizon=st.integers(1, 30), count=st.integers(1, 40))
def test_targets_follow_their_window_and_the_calendar_runs_ahead(window, horizon, count):
    hours = np.arange(window + horizon + count - 1)  # each value names its own hour
    x, y = training_set(hours, window, horizon)
    assert x.shape == (count, window, 5)
    assert y.shape == ((count,) if horizon == 1 else (count, horizon))
    assert x.dtype == y.dtype == torch.float32
    seen = x[..., 0].numpy()
    np.testing.assert_array_equal(
        np.column_stack([seen, y]),
        np.lib.stride_tricks.sliding_window_view(hours, window + horizon),
    )
    np.testing.assert_allclose(x[..., 1:], calendar(seen.astype(int) + 1), atol=1e-6)


@quick
@given(st.integers(48, 2880))
def test_a_window_needs_nothing_from_its_origin_onwards(origin):
    values, origins = demand(), np.array([origin])
    assert torch.equal(windows_before(values[:origin], origins), windows_before(values, origins))


@pytest.mark.parametrize("origin", [0, 47])
def test_a_window_never_wraps_round_to_the_end_of_the_series(origin):
    with pytest.raises(ValueError, match="48 hours"):
        windows_before(demand(), np.array([100, origin]))
