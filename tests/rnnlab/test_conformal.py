import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rnnlab.conformal import adaptive_margins, interpolated_margin, margin


@pytest.mark.parametrize(
    ("count", "level", "expected"), [(9, 0.8, 8), (9, 0.9, 9), (9, 0.95, np.inf), (99, 0.55, 55)]
)
def test_the_margin_is_the_error_of_the_conformal_rank(count, level, expected):
    assert margin(-np.arange(count, 0, -1.0), level) == expected


def test_each_hour_gets_its_own_margin():
    assert margin(np.outer(np.arange(1, 10), [1, 10]), 0.8).tolist() == [8, 80]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.floats(-9, 9), min_size=2, max_size=30), st.floats(0.05, 0.95))
def test_an_error_left_out_is_inside_the_margin_of_the_rest_as_often_as_promised(errors, level):
    inside = [abs(error) <= margin(np.delete(errors, i), level) for i, error in enumerate(errors)]
    assert np.mean(inside) >= level - 1e-9


@pytest.mark.parametrize(
    ("errors", "level", "cause"), [([1, 2], 80, "between 0 and 1"), ([1, np.nan], 0.5, "NaN")]
)
def test_unusable_arguments_are_named(errors, level, cause):
    with pytest.raises(ValueError, match=cause):
        margin(np.array(errors), level)


def test_adaptive_margins_recover_when_errors_triple_and_fixed_ones_do_not():
    rng = np.random.default_rng(0)
    calibration, errors = rng.normal(size=(56, 24)), 3 * rng.normal(size=(200, 24))
    assert np.mean(abs(errors) <= margin(calibration, 0.8)) < 0.4
    adaptive = adaptive_margins(calibration, errors, 0.8)
    assert np.mean(abs(errors) <= adaptive) == pytest.approx(0.8, abs=0.01)
    assert np.mean(abs(errors[15:30]) <= adaptive[15:30]) > 0.75


def test_a_days_margin_depends_only_on_earlier_days():
    calibration, errors = np.random.default_rng(0).normal(size=(2, 20, 24))
    changed = errors.copy()
    changed[10:] *= 9
    first, second = (adaptive_margins(calibration, e, 0.8) for e in (errors, changed))
    assert np.array_equal(first[:11], second[:11])
    assert (second[11] > first[11]).all()


def test_with_six_errors_only_the_interpolated_margin_stays_near_its_level():
    *past, new = np.random.default_rng(0).normal(size=(7, 20_000))
    covered = [
        np.mean(abs(new) <= size(np.array(past), 0.8)) for size in (margin, interpolated_margin)
    ]
    assert covered == pytest.approx([6 / 7, 0.8], abs=0.02)
