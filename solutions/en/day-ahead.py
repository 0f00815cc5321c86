# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 7. A town of your own
#
# This time nobody tells you which model to build. A town hands you a year of hourly
# demand, with the temperature and a working-day flag. Every midnight of the next year,
# it wants the coming 24 hours, and a band that holds the truth four times in five.
#
# It already has the linear model of [lesson 6](../lessons/06-real-demand.md), and will
# change only for something far better. That lesson's networks, as they stand, will not
# get you there. Something happens in these towns that nobody has thought to tell you.
#
# 1. Study the linear model's **residuals**, the truth minus its forecast, in a few
#    practice towns.
# 2. Write `train_town_forecaster`. The grader's town is of the same kind but differs in
#    its details, so your function must learn them from its arguments.
# 3. Give the forecast an 80% band, as in [lesson 7](../lessons/07-intervals.md) or in
#    any other way.

# %% [markdown]
# ## How it is graded
#
# <!-- terms -->

# %% [markdown] tags=["starter"]
# ## Your code
#
# Replace each `raise NotImplementedError` with your own code, and keep the names and
# arguments. Until you do, running the whole notebook stops with that error, at the
# first function still to be written. You may add cells, helpers and imports.
#
# After each function comes a tiny example. It prints your result and, under it, the
# expected one. The examples are not graded.

# %% tags=["starter"]
from grader import check, hint

# %% [markdown]
# ## A practice town
#
# `practice_town(seed)` draws two years of 364 days, starting on a Monday. Its source
# gives the secret away, so leave it unread. `cut_days` makes lesson 6's rows, one for
# each midnight, and also returns the number of the day that each row forecasts.

# %%
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import torch

from rnnlab.metrics import rmse
from rnnlab.midnights import Midnights
from rnnlab.plots import use_style
from rnnlab.practice import practice_town
from rnnlab.ridge import HourlyRidge

torch.set_num_threads(1)
use_style()


def cut_days(demand, known, clock):
    day = np.arange(8, len(demand) // 24)
    return Midnights.cut(demand, known, clock, day), day


def first_days(town, count=364):
    return [hourly[: 24 * count] for hourly in town]


# %% [markdown]
# Fit the linear rival to one town's first year, and look at what it leaves unexplained.
# Each column of the picture is a day, and red means more demand than was forecast. If
# the model had missed nothing, you would see only speckle.

# %%
practice = practice_town(0)
year, year_day = cut_days(*first_days(practice))
residuals = year.truth - HourlyRidge(year)(year)  # (356, 24)


# %% alt="The linear model's residuals, by day and by hour."
def plot_residuals(residuals, day, limit=25):
    colours = {"cmap": "RdBu_r", "vmin": -limit, "vmax": limit}
    plt.pcolormesh(day, range(24), residuals.T, rasterized=True, **colours)
    plt.colorbar(label="truth − forecast")
    plt.gca().set(xlabel="day", ylabel="hour")
    plt.show()


plot_residuals(residuals[:100], year_day[:100])

# %% [markdown] tags=["solution"]
# That is no speckle. Now and then, for the same stretch of hours, the town draws far
# more than the model expects, and the stripes look evenly spaced. Here are the gaps
# between them, in four towns.

# %% tags=["solution"]
gaps = []
for number in range(4):
    rows, row_day = cut_days(*first_days(practice_town(number)))
    surplus = (rows.truth - HourlyRidge(rows)(rows)).mean(axis=1)
    gaps.append(np.diff(row_day[surplus > surplus.max() / 3]))
    print(number, gaps[-1][:10])

# %% tags=["hide"]
periods = [int(each[0]) for each in gaps]
assert all(np.ptp(each) == 0 for each in gaps) and len(set(periods)) > 1
assert all(period > 8 and period % 7 for period in periods)

# %% [markdown] tags=["solution"]
# Like clockwork, with a period that depends on the town. (In the simulator, it is a
# ship that plugs in at the quay.) It keeps no weekday, and a row of `Midnights` reaches
# back only eight days, so on the eve of a call the last one is already out of sight.
# Yet from the day's number, it can be known years ahead.
#
# ## The answer
#
# First find the timetable. Try each period and each starting day, and keep the pair
# whose days best match the residuals. Then hand it to the models as one more known
# input.

# %% tags=["solution"]
from dataclasses import replace

from rnnlab.conformal import margin
from rnnlab.dayahead import LstmEnsemble


def find_timetable(days, day):
    surplus = (days.truth - HourlyRidge(days)(days)).mean(axis=1)

    def match(timetable):
        period, start = timetable
        return np.corrcoef(day % period == start, surplus)[0, 1]

    return max(((p, s) for p in range(2, 29) for s in range(p)), key=match)


def with_ship(days, day, timetable):
    period, start = timetable
    three_days = day[:, None] + np.repeat([-2, -1, 0], 24)  # (n, 72)
    in_port = three_days % period == start
    return replace(days, known=np.dstack([days.known, in_port]))


# %% [markdown] tags=["starter"]
# ## Your forecaster


# %% tags=["answer"]
def train_town_forecaster(
    demand: np.ndarray,
    known: np.ndarray,
    clock: np.ndarray,
) -> Callable:
    """Learn from a town's history. Returns forecast(days, day).

    demand: (hours,), from the start of day 0
    known: (hours, 2), the temperature and the working-day flag
    clock: (hours,), the hour of the week

    forecast(days, day) takes what `cut_days` returns, for any
    days in any order, with NaN in days.truth. It returns
    (len(day), 24, 3): the band's low edge, the forecast and
    the high edge, in the units of `demand`.
    """
    history, dates = cut_days(demand, known, clock)
    timetable = find_timetable(history, dates)
    history = with_ship(history, dates, timetable)
    train, aside = history[:-56], history[-56:]
    linear, network = HourlyRidge(train), LstmEnsemble(train, seeds=[0])

    def blend(days):
        return (linear(days) + network(days)) / 2

    reach = margin((aside.truth / blend(aside) - 1).ravel(), 0.8)

    def forecast(days, day):
        middle = blend(with_ship(days, day, timetable))
        return middle[..., None] * [1 - reach, 1, 1 + reach]

    return forecast


# %% [markdown]
# Asked about two days, the forecaster should give three numbers for each of their
# hours, in rising order.

# %%
tiny_forecast = train_town_forecaster(*first_days(practice, 200))
tiny_band = np.array(tiny_forecast(year[-2:], year_day[-2:]))
found = tiny_band.shape, bool((np.diff(tiny_band) >= 0).all())
expected = (2, 24, 3), True
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## The experiment
#
# Each trial trains on a town's first year, and forecasts every day of its second. We
# report the RMSE as a multiple of the linear rival's, the band's coverage, and its mean
# width as a share of demand.


# %%
def trial(train, seed):
    town = practice_town(seed)
    days, day = cut_days(*town)
    test, test_day = days[day >= 364], day[day >= 364]
    torch.manual_seed(seed)
    forecast = train(*first_days(town))
    low, middle, high = np.moveaxis(np.array(forecast(test, test_day)), -1, 0)
    rival = HourlyRidge(days[day < 364])(test)
    return {
        "error": rmse(middle, test.truth) / rmse(rival, test.truth),
        "cover": np.mean((low <= test.truth) & (test.truth <= high)),
        "width": np.mean(high - low) / test.truth.mean(),
        "residuals": test.truth - middle,
    }


runs = [trial(train_town_forecaster, seed) for seed in range(3)]


# %%
def show(rows):
    print("                error cover width")
    for label, row in rows.items():
        print("{:15}{error:6.2f}{cover:6.0%}{width:6.1%}".format(label, **row))


show({f"town {seed}": run for seed, run in enumerate(runs)})

# %% [markdown]
# And the same picture as before, for the new forecaster in the second year. Is anything
# left?

# %% alt="The new forecaster's residuals, by day and by hour."
plot_residuals(runs[0]["residuals"][:100], np.arange(364, 464))

# %% [markdown] tags=["solution"]
# The stripes are gone. But we changed two things at once: we added a network, and an
# input. To see which one mattered, try each alone in town 0. The first rival is lesson
# 6's blend, with four networks and no timetable. The second is the linear model alone,
# with it. The third is the second with its band sized on the training days.


# %% tags=["solution"]
def variant(builders, ship, sized_on=slice(-56, None)):
    def train(*hourly):
        history, dates = cut_days(*hourly)
        timetable = find_timetable(history, dates)

        def inputs(days, day):
            return with_ship(days, day, timetable) if ship else days

        models = [build(inputs(history, dates)[:-56]) for build in builders]

        def centre(days, day):
            return np.mean([m(inputs(days, day)) for m in models], axis=0)

        errors = history.truth / centre(history, dates) - 1
        edges = 1 + margin(errors[sized_on].ravel(), 0.8) * np.array([-1, 0, 1])
        return lambda days, day: centre(days, day)[..., None] * edges

    return train


blind = trial(variant([HourlyRidge, LstmEnsemble], ship=False), 0)
plain = trial(variant([HourlyRidge], ship=True), 0)
hopeful = trial(variant([HourlyRidge], ship=True, sized_on=slice(-56)), 0)

# %% tags=["solution"]
labels = ["no timetable", "linear alone", "training band", "our answer"]
show(dict(zip(labels, [blind, plain, hopeful, runs[0]], strict=True)))

# %% tags=["hide"]
ours = runs[0]
assert all(run["error"] < 0.45 and 0.73 < run["cover"] < 0.87 for run in runs)
assert np.abs(ours["residuals"].mean(axis=1)).max() < residuals.mean(axis=1).max() / 2
assert blind["error"] > 0.9 and abs(plain["error"] - ours["error"]) < 0.04
assert hopeful["cover"] < plain["cover"] - 0.05 and hopeful["cover"] < 0.75
assert abs(blind["cover"] - 0.8) < 0.07 and blind["width"] > 1.2 * ours["width"]

# %% [markdown] tags=["solution"]
# It was the input. Four networks without the timetable leave {{blind[error]:.2f}} of
# the rival's error. The linear model with it leaves {{plain[error]:.2f}}, and our blend
# {{ours[error]:.2f}}: in this town, the network adds next to nothing. One column, found
# by looking at a picture, did what a bigger model could not.
#
# The bands repeat lesson 7's two warnings. Sized on the training days, a band covers
# {{hopeful[cover]:.0%}} and not the {{plain[cover]:.0%}} that it does from days set
# aside. And the forecast that never heard of the ship still covers
# {{blind[cover]:.0%}}, so coverage alone would not have told you that anything was
# wrong.
#
# A real ship is less punctual, and you would ask the port for its timetable. But you
# would know to ask only after plotting the residuals.

# %% [markdown] tags=["starter"]
# ## Check your work
#
# This cell grades the functions as they stand in the notebook, finished or not, so run
# it as often as you like. From a terminal, save first and use
# `grader check day-ahead.ipynb`. If you are stuck, run `hint("day-ahead", lang="en")`
# in a new cell. Each run gives one more hint, from gentle to specific. They are also at
# the foot of the exercise's page.

# %% tags=["starter"]
from grader import check

check("day-ahead", lang="en")
