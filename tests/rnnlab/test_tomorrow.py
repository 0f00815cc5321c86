from string import Formatter

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from rnnlab import methods
from rnnlab.history import History
from rnnlab.meters import Meter
from rnnlab.remarks import LOCALES, catalogue
from rnnlab.series import signal
from rnnlab.tomorrow import forecast_tomorrow

HOUR = pd.Timedelta(hours=1)


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    """Most of these tests are about the data's journey, which one epoch shows as well as any."""
    torch.set_num_threads(1)
    with monkeypatch.context() as patch:
        patch.setattr(methods, "UPDATES", (1, 1))
        yield patch


def pattern(times):
    return signal(np.array(24 * times.day_of_week + times.hour))


def town(last_day="2023-06-20", zone="Europe/Madrid", days=80):
    """Hourly demand that follows the local clock, up to the end of `last_day`."""
    times = pd.date_range(
        end=pd.Timestamp(f"{last_day} 23:00", tz=zone), periods=days * 24, freq="h"
    )
    noise = np.random.default_rng(0).normal(0, 0.5, len(times))
    return pd.Series(pattern(times) + noise, index=times, name="demand")


def weather(series):
    times = pd.date_range(series.index[0], periods=len(series) + 24, freq="h")
    return pd.Series(np.repeat(np.random.default_rng(1).normal(20, 5, 81), 24), times, name="heat")


def without(series, start, stop):
    return series.drop(series.index[start:stop])


def test_a_fully_trained_forecast_follows_tomorrows_known_input_in_real_units(brief_training):
    brief_training.undo()
    heat = weather(town())
    heat.iloc[-24:] = 27
    result = forecast_tomorrow(1000 * (town() + heat).dropna(), heat)
    expected = 1000 * (pattern(result.forecast.index) + 27)
    assert result.forecast.index.equals(heat.index[-24:])
    assert np.mean(abs(result.forecast / expected - 1)) < 0.03
    assert result.scores.MAE["blend"] < result.scores.MAE[["yesterday", "last_week"]].min() / 2
    assert [note.key for note in result.notes] == ["short_backtest"]
    assert (result.low < result.forecast).all() and (result.forecast < result.high).all()


@pytest.mark.parametrize(
    ("zone", "today", "hours"),
    [
        ("Europe/Madrid", "2023-03-25", [0, 1, *range(3, 24)]),
        ("Europe/Madrid", "2023-10-28", [0, 1, 2, *range(2, 24)]),
        ("Europe/Madrid", "2023-03-26", range(24)),
        ("Europe/Madrid", "2023-10-29", range(24)),
        ("America/Santiago", "2023-09-02", range(1, 24)),
        ("America/Santiago", "2023-03-31", [*range(24), 23]),
        ("America/Havana", "2023-11-04", [0, *range(24)]),
        ("Asia/Kolkata", "2023-06-20", range(24)),
    ],
)
def test_tomorrow_has_the_hours_that_the_local_clock_gives_it(zone, today, hours):
    series = town(today, zone)
    result = forecast_tomorrow(series)
    assert list(result.forecast.index.hour) == list(hours)
    assert result.forecast.index[0] == series.index[-1] + HOUR
    assert result.backtest.actual.equals(series[result.backtest.index[0] :].rename("actual"))
    assert result.scores.MAE["linear"] < 1
    assert "no reading" not in str(result)


def test_the_backtest_scores_true_baselines_and_never_sees_its_own_future():
    series = town()
    changed = series.copy()
    changed.iloc[-24:] *= 2
    first, second = forecast_tomorrow(series), forecast_tomorrow(changed)
    assert first.backtest.drop(columns="actual").equals(second.backtest.drop(columns="actual"))
    hours = first.backtest.index
    assert np.allclose(first.backtest.yesterday, series.shift(24)[hours])
    assert first.scores.MAE["last_week"] == pytest.approx(series.diff(168)[hours].abs().mean())
    assert (second.forecast > first.forecast).mean() > 0.5  # tomorrow does read that day


def test_an_unfinished_day_gives_the_next_and_a_backtest_with_the_same_handicap():
    series = town()[:-10]
    changed = series.copy()
    changed["2023-06-18 14:00":"2023-06-18 23:00"] += 30
    first, second = forecast_tomorrow(series), forecast_tomorrow(changed)
    assert str(first.forecast.index[0]) == "2023-06-21 00:00:00+02:00"
    assert first.backtest.loc["2023-06-19"].equals(second.backtest.loc["2023-06-19"])
    assert "2023-06-20 13:00" in str(first)


def half_hours(series):
    return pd.concat([series - 1, (series + 1).shift(freq="30min")])


@pytest.mark.parametrize(
    "disguise",
    [
        lambda s: s.sample(frac=1, random_state=0),
        lambda s: pd.concat([s, s[100:200]]),
        lambda s: s.astype(str),
        lambda s: s.astype("Float64"),
        lambda s: s.shift(freq="-2s"),
        lambda s: s.set_axis(s.index.as_unit("s")),
        lambda s: s.reindex(weather(s).index),
        half_hours,
    ],
    ids=["unsorted", "copies", "text", "nullable", "early", "seconds", "blank end", "half hours"],
)
def test_the_same_readings_in_another_form_give_the_same_forecast(disguise):
    plain, disguised = forecast_tomorrow(town()), forecast_tomorrow(disguise(town()))
    assert list(disguised.forecast.index) == list(plain.forecast.index)
    assert np.allclose(disguised.forecast, plain.forecast)


def test_known_inputs_are_matched_by_instant_whatever_their_zone():
    heat = weather(town()).to_frame().assign(holiday=False)
    local, utc = (forecast_tomorrow(town(), known) for known in (heat, heat.tz_convert("UTC")))
    assert local.forecast.notna().all() and local.forecast.equals(utc.forecast)


@pytest.mark.parametrize("blank", [np.nan, np.inf, "EMPTY", "#DIV/0!"])
def test_gaps_are_reported_and_never_scored(blank):
    series = town().astype(object)
    holes = series.index[np.r_[-100:-60, -30]]
    series[holes] = blank
    result = forecast_tomorrow(series)
    assert result.forecast.notna().all()
    assert result.backtest.index.intersection(holes).empty
    assert "no reading: 41" in str(result) and "41 hours of the last 8 days" in str(result)


@pytest.mark.parametrize(
    ("change", "false", "hours"),
    [
        (lambda s: s, -9999, np.s_[5::20]),
        (lambda s: s, 999.9, np.s_[5::20]),
        (lambda s: s, 9.97e36, np.s_[5::20]),
        (lambda s: 1000 * s, -999, np.s_[-30:-28]),
        (lambda s: s - 50, -9999, np.s_[-30:-28]),
        (lambda s: s, [480, 51234, -700], np.r_[300, 900, -3]),
        (lambda s: s, 4321, np.s_[500:540]),
    ],
)
def test_codes_and_wild_spikes_give_the_forecast_that_gaps_would(change, false, hours):
    spoilt, gapped = change(town()), change(town())
    spoilt.iloc[hours], gapped.iloc[hours] = false, np.nan
    result = forecast_tomorrow(spoilt)
    assert result.forecast.equals(forecast_tomorrow(gapped).forecast)
    assert f"taken as missing: {gapped.isna().sum()}." in repr(result.notes[0])
    assert "keep_extremes" in result.summary("es")


def test_a_code_in_a_known_input_is_a_gap_too():
    spoilt, gapped = weather(town()), weather(town())
    spoilt.iloc[-5], gapped.iloc[-5] = -99.9, np.nan
    first, second = forecast_tomorrow(town(), spoilt), forecast_tomorrow(town(), gapped)
    assert first.forecast.equals(second.forecast)


def test_extremes_are_kept_on_request():
    series = town()
    series.iloc[-30] = 5000
    assert forecast_tomorrow(series, keep_extremes=True).backtest.actual.max() == 5000


@pytest.mark.parametrize(
    "genuine",
    [
        lambda s, rng: s * rng.lognormal(0, 1.5, len(s)),
        lambda s, rng: (s + 20 * rng.standard_t(3, len(s))).round(),
        lambda s, rng: (20 * s).round(),
        lambda s, rng: s + 900 * ((s.index.day_of_week == 5) & (s.index.hour == 21)),
        lambda s, rng: 0 * s + rng.exponential(2, len(s)) * (rng.random(len(s)) < 0.03),
        lambda s, rng: 0 * s + (s.index.day_of_year == 121),
        lambda s, rng: (2 * s).clip(upper=99),
    ],
    ids=["spiky", "prices", "passes 999", "weekly peak", "rain", "flag", "capped at 99"],
)
def test_genuine_extremes_are_left_alone(genuine):
    for seed in range(5):
        series = genuine(town(), np.random.default_rng(seed))
        assert np.array_equal(History(series, None).readings, series)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 2300), st.integers(1, 40)), max_size=4))
def test_gaps_are_filled_from_the_past_alone(gaps):
    rising = pd.Series(np.arange(2400.0), town(zone=None, days=100).index)
    for start, length in gaps:
        rising.iloc[24 + start : 24 + start + length] = np.nan
    history = History(rising, None, Meter(readings="level"))
    midnights = (history.dates - rising.index[0]) / HOUR
    assert (history.days.past.max(axis=1) < midnights).all()


def test_clock_times_with_no_zone_may_repeat_the_hour_when_clocks_go_back():
    zoned = town("2023-11-20")
    result = forecast_tomorrow(zoned.tz_localize(None))
    assert np.allclose(result.forecast, forecast_tomorrow(zoned).forecast)
    assert "2023-10-29" in str(result) and "Europe/Madrid" in str(result)


@pytest.mark.parametrize(
    ("change", "signed"),
    [(lambda s: s - 50, True), (lambda s: (s - 50).clip(lower=0), False), (lambda s: 0 * s, False)],
    ids=["negative", "zeros", "all zero"],
)
def test_zeros_and_negative_values_are_forecast_without_a_mape(change, signed):
    result = forecast_tomorrow(change(town()))
    assert list(result.scores) == ["MAE", "RMSE"]
    assert result.scores.MAE["linear"] < 1 and np.isfinite(result.forecast).all()
    assert (result.forecast.min() < 0) == signed


def test_a_baseline_that_wins_becomes_the_forecast():
    times = town().index
    result = forecast_tomorrow(pd.Series(pattern(times), times))
    assert result.weights.idxmax() == "last_week"
    assert np.allclose(result.forecast, pattern(result.forecast.index), rtol=1e-3)


def test_only_the_last_three_years_of_a_long_history_count():
    series = town(days=30 * 365)
    result = forecast_tomorrow(series)
    assert result.forecast.equals(forecast_tomorrow(series["2020-06-21":]).forecast)
    assert "last 1095 days" in str(result)


def test_the_callers_data_and_random_numbers_are_left_alone():
    series, state = town(), torch.get_rng_state()
    forecast_tomorrow(series)
    assert series.equals(town()) and torch.equal(state, torch.get_rng_state())


def test_the_shortest_history_that_the_message_asks_for_is_enough():
    assert len(forecast_tomorrow(town(days=14)).forecast) == 24


REFUSALS = [
    (town().to_frame(), None, "pass one column"),
    (town().reset_index(drop=True), None, "must hold dates"),
    (town()[:0], None, "fewer than two"),
    (town().index.to_series(), None, "right column"),
    (town() * np.nan, None, "fewer than two"),
    (town().set_axis(town().index.insert(0, pd.NaT)[:-1]), None, "no time"),
    (town().map("{:.1f}".format).str.replace(".", ","), None, "decimal=','"),
    (town().resample("D").mean(), None, "every 24 hours"),
    (town()[::2], None, "every 2 hours"),
    (town(days=13), None, "5 usable days"),
    (town().between_time("08:00", "18:00"), None, "0 usable days"),
    (pd.concat([town(), town() + 1]), None, "different values"),
    (pd.concat([town(), town() + 1]).tz_localize(None), None, "different values"),
    (town(), [1, 2], "known must be"),
    (town(), weather(town())[:-24], "'heat'.* 2023-06-21"),
    (town(), without(weather(town()), -48, -24), "'heat'.* 2023-06-20"),
    (town(), weather(town()).tz_localize(None), "time zone"),
    (town(), weather(town()).resample("D").mean(), "'heat'.* every 24 hours"),
    (town(), pd.concat([weather(town())] * 21, axis=1), "limit is 20"),
]


@pytest.mark.parametrize(("series", "known", "cause"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_unusable_data_is_refused_with_its_cause_in_either_language(series, known, cause):
    with pytest.raises(ValueError, match=cause) as english:
        forecast_tomorrow(series, known)
    with pytest.raises(ValueError) as spanish:
        forecast_tomorrow(series, known, language="es")
    assert str(english.value) != str(spanish.value)


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="one of en, es"):
        forecast_tomorrow(town(), language="xx")


def test_every_language_has_the_same_texts_with_the_same_fields():
    def fields(language):
        texts = catalogue(language).items()
        return {key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in texts}

    assert all(fields(path.stem) == fields("en") for path in LOCALES.glob("*.toml"))
