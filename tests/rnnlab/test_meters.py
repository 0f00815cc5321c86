"""The meter's rules, on a Series as `forecast_tomorrow` receives it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rnnlab.history import History
from rnnlab.meters import Meter

HOUR = pd.Timedelta(hours=1)
TIMES = pd.date_range("2023-04-03", "2023-06-25 23:00", freq="h")  # from a Monday to a Sunday
RANDOM = np.random.default_rng(0).random(len(TIMES))
USE = pd.Series(5 + 2 * np.sin(TIMES.hour / 4) + RANDOM, TIMES).round(3)
SOLAR = USE.where((TIMES.hour >= 7) & (TIMES.hour <= 19), 0)
SHOP = USE.where(TIMES.day_of_week < 5, 0)


def assert_read_as(series, expected, **options):
    found = History(series, None, Meter(**options)).readings
    assert list(found.index) == list(expected.index)
    assert np.allclose(found, expected)


def split(series, parts):
    """Each hour's amount, in equal parts."""
    pieces = [series.shift(freq=n * HOUR / parts) / parts for n in range(parts)]
    return pd.concat(pieces).sort_index().rename("use_kwh")


def register(amounts, step=HOUR):
    return pd.concat([0 * amounts[:1], amounts.cumsum().shift(freq=step)]) + 70_000


def padded(series, hours):
    return series.reindex(pd.date_range(TIMES[0], periods=len(series) + hours, freq="h")).fillna(0)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    series=st.sampled_from([USE, SOLAR, SHOP]),
    parts=st.sampled_from([1, 2, 4, 12]),
    form=st.sampled_from(["starts", "ends", "total"]),
    unread_days=st.integers(0, 40),
    backwards=st.booleans(),
)
def test_any_kind_of_meter_gives_the_hourly_amounts(series, parts, form, unread_days, backwards):
    amounts, step = split(padded(series, 24 * unread_days), parts), HOUR / parts
    forms = {"starts": amounts, "ends": amounts.shift(freq=step), "total": register(amounts, step)}
    assert_read_as(forms[form].iloc[:: -1 if backwards else 1], series)


@pytest.mark.parametrize(
    ("name", "times"),
    [("kWh", 1), ("Consumo", 1), ("gas_m3", 1), ("kW", 4), ("EUR/MWh", 4), ("Usage kW", 4)],
)
def test_a_name_tells_amounts_from_levels(name, times):
    assert_read_as(times * split(USE, 4).rename(name), USE)


def test_a_nameless_series_is_averaged_and_the_note_says_how_to_sum_it():
    assert 'readings="amount"' in repr(History(split(USE, 4).rename(None), None).notes)
    assert_read_as(split(USE, 4).rename(None), USE / 4)
    assert_read_as(split(USE, 4).rename(None), USE, readings="amount")


def test_an_hour_that_lacks_a_part_is_not_understated():
    assert_read_as(split(USE, 4).drop(TIMES[[50, 900]])[:-2], USE)


@pytest.mark.parametrize("ends", [0, 1])
def test_a_meter_may_begin_to_read_more_often(ends):
    old, new = USE[:"2023-06-15"], split(USE["2023-06-16":], 4)
    both = pd.concat([old.shift(freq=ends * HOUR), new.shift(freq=ends * HOUR / 4)])
    assert_read_as(both.rename("kWh"), USE)


@pytest.mark.parametrize("fault", [np.nan, 0, -9999])
def test_a_total_that_was_missed_leaves_a_gap_and_no_spike(fault):
    totals = register(USE)
    totals.iloc[500:503] = fault
    assert_read_as(totals, USE.drop(TIMES[499:503]))


def test_a_replaced_meter_costs_one_hour():
    totals = register(USE)
    totals.iloc[-50:] -= totals.iloc[-50]
    assert_read_as(totals, USE.drop(TIMES[-50]))


def test_a_total_that_starts_again_each_day_is_a_total():
    totals = (SOLAR.groupby(TIMES.date).cumsum() - SOLAR).round(3)
    assert_read_as(totals, SOLAR[TIMES.hour != 23])


def test_a_total_may_include_the_hour_that_its_time_starts():
    assert_read_as(USE.cumsum(), USE[1:], stamps="start")


def test_unread_days_in_the_middle_and_unread_hours_at_the_end_are_gaps():
    unread = (TIMES.normalize() == "2023-05-10") | (TIMES > "2023-06-25 14:00")
    assert_read_as(USE.mask(unread, 0), USE[~unread])
    assert_read_as(USE.mask(unread, 0), USE.mask(unread, 0), keep_zeros=True)


@pytest.mark.parametrize(
    "series",
    [SOLAR, SHOP, USE.where(RANDOM < 0.02, 0), USE + np.arange(len(USE)) / 10, USE[:-23]],
    ids=["nights", "weekends", "rain", "strong trend", "one hour of a day"],
)
def test_an_ordinary_series_is_left_alone(series):
    assert_read_as(series, series)


def test_the_callers_word_outranks_the_rules():
    assert_read_as(USE.shift(freq="h"), USE.shift(freq="h"), stamps="start")
    assert_read_as(USE, USE.shift(freq=-HOUR), stamps="end")
    assert_read_as(USE.cumsum(), USE.cumsum(), readings="level")


def test_holidays_are_a_known_input_of_the_region():
    series = USE[:"2023-06-23"]  # the eve of Saint John, a holiday in Catalonia alone
    catalonia, spain = (History(series, None, country=code) for code in ("es-ct", "ES"))
    assert catalonia.known[-24:].all() and not spain.known[-24:].any()
    assert list(TIMES[np.flatnonzero(spain.known)].strftime("%m-%d").unique()) == ["04-07", "05-01"]
    with pytest.raises(ValueError, match="ISO 3166"):
        History(series, None, country="Atlantis")
