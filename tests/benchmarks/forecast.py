"""`forecast_tomorrow` beside its peers, on real series: `forecast [--design] [--ercot FILE]`.

The peers' forecasts are kept in .cache/benchmarks/forecast, so each is computed once.
"""

import argparse
import hashlib
import inspect
import os
import time
from importlib.metadata import version

import numpy as np
import pandas as pd
import torch

from rnnlab.history import History
from rnnlab.readings import on_real_hours
from rnnlab.tomorrow import forecast_tomorrow
from tests.benchmarks import rivals
from tests.benchmarks.windows import CACHE, DESIGN, REPORT, window

DAY = pd.Timedelta(days=1)
PEERS = {"LightGBM": rivals.lightgbm, "Chronos-2": rivals.chronos}
SHORT_DAYS = 14


def cached(rival, history, rows):
    """The rival's forecast of `rows`, by hour."""
    libraries = [version(name) for name in ("lightgbm", "chronos-forecasting", "torch")]
    key = hashlib.sha256(f"{inspect.getsource(rivals)}{libraries}".encode())
    for array in (history.values, history.known, history.rows, rows):
        key.update(array.tobytes())
    path = CACHE / f"{rival.__name__}-{key.hexdigest()[:16]}.npy"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(path, rival(history, rows))
    table = np.load(path)
    table = np.maximum(table, 0) if history.readings.min() >= 0 else table
    return on_real_hours(table, history.dates[np.isin(history.rows, rows)], history.zone)


def errors(actual, forecasts):
    """MAPE or, for a series that touches zero, MAE as a percentage of its mean size."""
    actual = actual.dropna()
    size = actual if actual.min() > 0 else actual.abs().mean()
    scores = {name: 100 * ((f - actual).abs() / size).mean() for name, f in forecasts.items()}
    return {"metric": "MAPE" if actual.min() > 0 else "MAE"} | scores


def whole_history(series, known, peers):
    """Every method forecasts each day of our backtest, from that day's midnight."""
    start = time.process_time()
    result = forecast_tomorrow(series, known)
    seconds = time.process_time() - start
    history = History(series, known)
    rows = history.rows[history.dates.isin(result.daily_errors.index)]
    forecasts = {"ours": result.backtest["blend"]}
    for name, rival in (peers | {"lesson 6": rivals.lesson_6}).items():
        forecasts[name] = cached(rival, history, rows)
    extras = {"covered": 100 * result.coverage, "days": len(rows), "CPU s": seconds}
    return errors(result.backtest["actual"], forecasts) | extras


def two_weeks(series, known, peers):
    """Every fourth of the last 56 days, each forecast from the two weeks before it alone."""
    days = []
    for day in pd.date_range(end=series.index[-1].normalize(), periods=14, freq="4D"):
        past = series[day - SHORT_DAYS * DAY : day - pd.Timedelta(hours=1)]
        inputs = known[day - SHORT_DAYS * DAY : day + DAY]
        try:
            table = forecast_tomorrow(past, inputs).table
        except ValueError:  # a gap left too few days
            continue
        history = History(past, inputs)
        for name, rival in peers.items():
            table[name] = cached(rival, history, history.rows[-1:])
        days.append(table.rename(columns={"forecast": "ours"}))
    table = pd.concat(days).assign(actual=series).dropna()
    banded = table[(table.high > table.low) | (table.actual != table.ours)]
    covered = 100 * banded.actual.between(banded.low, banded.high).mean()
    return errors(table.actual, table[["ours", *peers]]) | {"covered": covered, "days": len(days)}


def available_peers():
    try:
        rivals.chronos_model()
    except OSError as error:
        print(f"Chronos-2 cannot be had, so last week's values stand in for it: {error}")
        return {"LightGBM": rivals.lightgbm, "last week": rivals.last_week}
    return PEERS


def summarise(rows):
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.to_string(float_format="{:.2f}".format))
    others = table.loc[:, "ours":"covered"].columns[1:-1]
    for label, part in {"MAPE windows": table[table.metric == "MAPE"], "all": table}.items():
        for name in others:
            ratio = np.exp(np.log(part["ours"] / part[name]).mean())
            wins = (part["ours"] < part[name]).sum()
            print(f"{label}: {ratio - 1:+.1%} against {name}, lower in {wins} of {len(part)}")
    print(f"Mean coverage: {table.covered.mean():.1f}%")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--design", action="store_true", help="score the design windows")
    parser.add_argument("--ercot", default=os.environ.get("ERCOT"), help="Texas's demand, as CSV")
    options = parser.parse_args()
    torch.set_num_threads(1)
    windows = DESIGN if options.design else REPORT
    if not options.ercot:
        print("Texas is left out. docs/en/measurements.md says where to get its file.")
        windows = [(name, day) for name, day in windows if name != "texas"]
    data = {f"{name} {day}": window(name, day, options.ercot) for name, day in windows}
    peers = available_peers()
    for trial in (whole_history, two_weeks):
        print(f"\n{trial.__doc__}", flush=True)
        summarise({label: trial(*inputs, peers) for label, inputs in data.items()})


if __name__ == "__main__":
    main()
