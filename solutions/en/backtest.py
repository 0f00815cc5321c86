# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 6. A backtest you can trust
#
# [Lesson 5](../lessons/05-would-you-ship-it.md) ran a **rolling-origin backtest** on
# three folds, with code that fitted only its own networks. Now build the tool for any
# forecaster. Stop the clock at an **origin**, hand over all that came before, ask for
# the next hours, and note the errors. Then move the clock on.
#
# It takes only a few lines, and an index that is off by one still gives plausible
# numbers. That is why it is worth writing once, and testing.
#
# To compare two forecasters, take each fold's **gain**: the old one's MAE minus the new
# one's. Over $n$ folds, the mean gain has the **standard error**
#
# $$
# \frac{s}{\sqrt{n}}
# $$
#
# where $s$ is the standard deviation of the gains, computed with $n - 1$ as its
# divisor.
#
# 1. Write `backtest_from_origins`.
# 2. Write `paired_mae_gain`.
# 3. Run the experiment: **do more folds always mean more evidence?**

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

# %% [markdown] tags=["solution"]
# ## The answers

# %%
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

from rnnlab.plots import COLOURS, use_style
from rnnlab.series import demand

use_style()


# %% tags=["answer"]
def backtest_from_origins(
    forecaster: Callable,
    series: np.ndarray,
    first: int,
    stride: int,
    horizon: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The origins, (folds,), and the errors, (folds, horizon).

    An origin is the index of the first value to forecast. They
    are first, first + stride, and so on, for as long as the
    whole horizon lies inside the series.

    forecaster(history, horizon) takes all the values before an
    origin, and returns the next `horizon`. It may write over
    the array that it is given, and that must do no harm.

    An error is the truth minus the forecast.
    """
    origins = np.arange(first, len(series) - horizon + 1, stride)
    errors = []
    for origin in origins:
        forecast = forecaster(series[:origin].copy(), horizon)
        errors.append(series[origin : origin + horizon] - forecast)
    return origins, np.array(errors)


# %% [markdown]
# The series is 0, 1, 4, 9, 16, 25, 36, and the forecaster repeats the last value. At
# the origin 2 it says 1, 1 and meets 4, 9. At the origin 5 it says 16, 16 and meets 25,
# 36.


# %%
def last_value(history, horizon):
    return np.full(horizon, history[-1])


tiny = backtest_from_origins(last_value, np.arange(7.0) ** 2, 2, 3, 2)
found = [np.array(part).tolist() for part in tiny]
expected = [[2, 5], [[3.0, 8.0], [9.0, 20.0]]]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# The two slices meet at the origin, so no value is in both. The forecaster is handed
# nothing else, and has to do its scaling and training anew from each history. The copy
# guards against a forecaster that, say, centres its history in place: a slice shares
# the series' memory, and every later fold would read the damage.


# %% tags=["answer"]
def paired_mae_gain(old: np.ndarray, new: np.ndarray) -> tuple[float, float]:
    """The mean gain in MAE, and its standard error.

    `old` and `new` are two forecasters' errors on the same
    folds: (folds, horizon). Each fold gives one gain, which is
    positive if the new forecaster did better.
    """
    gains = np.abs(old).mean(axis=1) - np.abs(new).mean(axis=1)
    return gains.mean(), gains.std(ddof=1) / np.sqrt(len(gains))


# %% [markdown]
# In two folds, the MAE falls from 2 to 1 and from 5 to 2. The gains are 1 and 3, so
# their mean is 2, and $s = \sqrt{2}$.

# %%
tiny_old = np.array([[1.0, -3.0], [5.0, 5.0]])
tiny_new = np.array([[1.0, 1.0], [-4.0, 0.0]])
found = np.round(paired_mae_gain(tiny_old, tiny_new), 3).tolist()
expected = [2.0, 1.0]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## The experiment
#
# Lesson 5's weekly mean averages past weeks, hour by hour. Is it better to average the
# last eight than the last four? We backtest both on the lessons' series, in three ways:
# a day ahead, every day; a week ahead, every week; and a week ahead, every day.


# %%
def mean_of(weeks):
    def forecaster(history, horizon):
        recent = history[-168 * weeks :].reshape(weeks, 168)
        return recent.mean(axis=0)[:horizon]

    return forecaster


def errors_of(weeks, series, plan):
    return backtest_from_origins(mean_of(weeks), series, 8 * 168, *plan)[1]


def compare(series, plan):
    return paired_mae_gain(errors_of(4, series, plan), errors_of(8, series, plan))


plans = [(24, 24), (168, 168), (24, 168)]  # stride, horizon
results = [compare(demand(), plan) for plan in plans]

# %%
print("stride horizon  gain")
for row, result in zip(plans, results, strict=True):
    print("{:6}{:8}  {:.3f} ± {:.3f}".format(*row, *result))

# %% [markdown]
# Here is the first of the three, fold by fold.

# %%
maes = {w: np.abs(errors_of(w, demand(), plans[0])).mean(axis=1) for w in (4, 8)}

# %% alt="The MAE of each daily fold for the two forecasters. The two lines rise and fall together, and the gap between them is much smaller than their swings."
plt.plot(maes[4], "--", color=COLOURS["naive"], label="4 weeks")
plt.plot(maes[8], color=COLOURS["lstm"], label="8 weeks")
plt.gca().set(xlabel="fold", ylabel="MAE")
plt.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% [markdown] tags=["starter"]
# One of the three backtests reports a much smaller standard error than the others, from
# the same 120 days. Should you believe it? You can find out: `demand(seed)` draws the
# series again with new noise, and a standard error claims to say how much the gain will
# move. This question is not graded.

# %% [markdown] tags=["solution"]
# ### What pairing buys
#
# The two lines swing far more than they differ, but they swing together. The likely
# reason is that both forecasters face the same noise. If so, pairing should stop
# helping when each is given a series with noise of its own.

# %% tags=["solution"]
paired = results[0][1]
unpaired = np.sqrt(sum(m.var(ddof=1) / len(m) for m in maes.values()))
strangers = errors_of(4, demand(), plans[0]), errors_of(8, demand(1), plans[0])
apart = paired_mae_gain(*strangers)[1]

# %% tags=["hide"]
gain, losses = results[0][0], float(np.mean(maes[8] > maes[4]))
assert unpaired > 2 * paired and 0.75 < apart / unpaired < 1.25
assert 2 * paired < gain < 2 * unpaired and losses > 0.15
assert results[2][1] < 0.6 * min(results[0][1], results[1][1])


def centring(history, horizon):
    history -= history.mean()
    return np.zeros(horizon)


intact = demand()
backtest_from_origins(centring, intact, 24, 24, 24)
assert np.array_equal(intact, demand())
centring(intact[:24], 24)
assert not np.array_equal(intact, demand())

# %% [markdown] tags=["solution"]
# Eight weeks gain {{gain:.3f}}. In pairs, the standard error is {{paired:.3f}}, and the
# gain is clear. Treat the scores as two unrelated heaps and it is {{unpaired:.3f}},
# which leaves the gain within two standard errors of nothing. And with separate noise,
# pairing gives {{apart:.3f}}: the help is gone. Notice too that the better forecaster
# loses {{losses:.0%}} of the folds. One fold would have settled nothing.
#
# ### Folds that overlap
#
# The third backtest reports the smallest standard error by far. A standard error is a
# claim about what would happen with other data, and with a simulated series we can
# check it. Draw 200 series, and compare what each backtest claims with how much its
# gain really moves.

# %% tags=["solution"]
draws = [demand(seed) for seed in range(200)]
repeats = np.array([[compare(d, plan) for plan in plans] for d in draws])
claimed = repeats[..., 1].mean(axis=0)
real = repeats[..., 0].std(axis=0, ddof=1)

# %% tags=["solution"]
print("stride horizon claimed   real")
for row, *spreads in zip(plans, claimed, real, strict=True):
    print("{:6}{:8}{:8.3f}{:7.3f}".format(*row, *spreads))

# %% tags=["hide"]
too_sure = float(real[2] / claimed[2])
assert np.allclose(claimed[:2], real[:2], rtol=0.2) and too_sure > 2
assert abs(real[2] / real[1] - 1) < 0.1

# %% [markdown] tags=["solution"]
# The first two are honest. The third really moves {{too_sure:.1f}} times as much as it
# claims. Its folds overlap, so most hours are scored seven times, while $\sqrt{n}$
# counts each fold as new evidence. The second backtest has the same horizon without the
# overlap: its gain is just as steady, and its claim holds.
#
# So more folds are not always more evidence. Keep the stride at least as long as the
# horizon. With real demand, where one heatwave can spoil several days in a row, even
# that may not be enough: [lesson 6](../lessons/06-real-demand.md) compares whole weeks.

# %% [markdown] tags=["starter"]
# ## Check your work
#
# This cell grades the functions as they stand in the notebook, finished or not, so run
# it as often as you like. From a terminal, save first and use
# `grader check backtest.ipynb`. If you are stuck, run `hint("backtest", lang="en")` in
# a new cell. Each run gives one more hint, from gentle to specific. They are also at
# the foot of the exercise's page.

# %% tags=["starter"]
from grader import check

check("backtest", lang="en")
