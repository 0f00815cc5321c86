# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 5. Would you ship it?
#
# Your LSTM beats seasonal naive, and the plots look lovely. On Monday it is to go into
# production, where people will spend money on what it says. A sceptical colleague asks
# for an hour to try to talk you out of it.
#
# This lesson is that hour. By the end you will be able to:
#
# - set a baseline that is hard to beat;
# - tune a model on a rolling-origin backtest, leaving the test days alone;
# - tell a real improvement from a lucky seed;
# - report MAE and MASE, and catch a leak.
#
# It trains 88 small networks, which takes a minute or so.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch

from rnnlab.baselines import seasonal_naive
from rnnlab.forecasting import recursive_forecast
from rnnlab.metrics import mae, mase, rmse
from rnnlab.models import Forecaster
from rnnlab.plots import COLOURS, dot_plot, use_style
from rnnlab.series import NOISE, TRAIN_HOURS, Scaler, demand, is_weekend, signal
from rnnlab.training import fit
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)
use_style()

# %% [markdown]
# First, agree on the job, before the scores come in. Every midnight, we forecast the
# coming week. Fourteen such weeks fit into the test days; they overlap, so they hold 20
# days of evidence, not 14 weeks. Every model learns from the first 100 days, and RMSE
# decides.


# %%
def week_from(origins):
    return origins[:, None] + np.arange(168)  # (origins, 168)


values = demand()
history = values[:TRAIN_HOURS]
midnights = TRAIN_HOURS + 24 * np.arange(14)
hours = week_from(midnights)  # (14, 168)
truth = values[hours]

# %% [markdown]
# ## "Better than what?"
#
# Seasonal naive is a soft opponent, because it copies one noisy week. Your colleague
# spends five minutes on two harder ones. The first averages *all* the past weeks, hour
# by hour, so that most of the noise cancels.

# %%
hour_of_week_means = np.array([history[h::168].mean() for h in range(168)])
forecasts = {
    "naive": [seasonal_naive(values, hours)],
    "mean": [hour_of_week_means[hours % 168]],
}

# %% [markdown]
# The second is a linear regression on what a plot of the series shows: a level for each
# hour of the day, and a weekend effect. Your colleague sees no trend, but adds one out
# of habit, since demand seldom stands still. That makes 26 weights, and least squares
# finds them in one call.


# %%
def least_squares(table, rows):
    """Fit on the training hours of `table`, and forecast `rows`."""
    weights, *_ = np.linalg.lstsq(table[:TRAIN_HOURS], history, rcond=None)
    return table[rows] @ weights


t = np.arange(len(values))
hour_of_day = np.eye(24)[t % 24]  # (2880, 24), one-hot
features = np.column_stack([hour_of_day, is_weekend(t), t / 24])  # (2880, 26)
forecasts["linear"] = [least_squares(features, hours)]

# %% tags=["hide"]
from rnnlab import baselines

assert np.allclose(forecasts["mean"][0], baselines.weekly_mean(history, hours))
assert np.allclose(forecasts["linear"][0], baselines.linear_forecast(history, hours))

# %% [markdown]
# From now on you can import these two from `rnnlab.baselines`, as `weekly_mean` and
# `linear_forecast`.
#
# ## "Which seed was that?"
#
# A training run is one draw from a lottery of starting weights and batch orders. To
# judge a *method* you need several draws, so each network gets eight seeds. The
# function below learns everything, the scaler included, from the hours before its first
# origin.


# %%
def eight_runs(kind, origins, series=values, **recipe):
    scaler = Scaler.fit(series[: origins[0]])
    scaled = scaler.standardise(series)
    x, y = training_set(scaled[: origins[0]])
    windows, runs = windows_before(scaled, origins), []
    for seed in range(8):
        torch.manual_seed(seed)
        model = Forecaster(kind)
        fit(model, x, y, **recipe)
        runs.append(recursive_forecast(model, windows, origins, 168))
    return scaler.restore(np.array(runs))  # (8, origins, 168)


# %% [markdown]
# Here come all three networks, trained as in [lesson 2](02-forecasting.md).

# %%
for kind in ("rnn", "gru", "lstm"):
    forecasts[kind] = eight_runs(kind, midnights)


def scores(runs, metric=rmse, target=truth):
    return np.array([metric(run, target) for run in runs])


# %% alt="Week-ahead RMSE of three baselines and eight seeds of each network. The linear model sits at the noise floor, and every network's dot lies to the right of it. The RNN's dots are the most scattered."
names = {"naive": "Seasonal naive", "mean": "Weekly mean", "linear": "Linear"}
names |= {"rnn": "RNN", "gru": "GRU", "lstm": "LSTM"}
rows = [(names[key], scores(forecasts[key]), COLOURS[key]) for key in names]
dot_plot(rows, "RMSE (dotted: noise floor)", reference=NOISE)

# %% tags=["hide"]
average = {key: float(scores(forecasts[key]).mean()) for key in forecasts}
spread = {key: float(scores(forecasts[key]).std(ddof=1)) for key in ("rnn", "gru", "lstm")}
best_run = float(min(scores(forecasts[key]).min() for key in spread))
assert abs(average["linear"] - NOISE) < 0.05 and best_run > average["linear"] + 0.08
assert average["mean"] + 0.04 < average["lstm"] < average["rnn"] - 0.15
assert average["lstm"] == min(average[key] for key in spread) < average["naive"] - 0.1
assert spread["rnn"] == max(spread.values())
assert scores(forecasts["rnn"]).min() < scores(forecasts["lstm"]).max()

# %% [markdown]
# Each dot is a seed. As mean ± standard deviation, the RNN scores {{average[rnn]:.2f}}
# ± {{spread[rnn]:.2f}}, the GRU {{average[gru]:.2f}} ± {{spread[gru]:.2f}} and the LSTM
# {{average[lstm]:.2f}} ± {{spread[lstm]:.2f}}. The rows overlap: with one seed of each,
# you could have "shown" that the RNN beats the LSTM.
#
# Now look at the baselines. The LSTM does beat seasonal naive's {{average[naive]:.2f}}.
# But the average LSTM loses to the weekly mean, at {{average[mean]:.2f}}. And the
# linear model scores {{average[linear]:.2f}}, which is the noise floor. **It beats
# every one of the 24 networks**, the best of which has {{best_run:.2f}}.
#
# ## "You may tune it, but not there"
#
# Perhaps the network was just badly trained. The tempting move is to try things until
# the test score drops. But each choice that you make by looking at the test days fits
# your model to their particular noise, and the score stops predicting anything. Picking
# the best seed is the same mistake.
#
# Choices belong on a **validation** period, carved out of the training days. One period
# may be unusually easy or hard, so we use several: stop the clock at some day, train on
# all that came before, forecast the next week, and move the clock on. This is a
# **rolling-origin backtest**, the forecaster's cross-validation. Each stop is a
# **fold**.

# %%
fold_days = (60, 75, 90)

# %% tags=["hide-input"] alt="Four bars along the 120 days. In three folds, training runs up to day 60, 75 or 90 and the next week is for validation. In the last bar, training runs up to day 100 and the rest is the test."
plt.figure(figsize=(5.2, 2.4))
bars = ["fold 1", "fold 2", "fold 3", "final"]
plt.barh(bars, [*fold_days, 100], color=COLOURS["naive"], label="training")
plt.barh(bars[:3], 7, left=fold_days, color=COLOURS["lstm"], label="validation")
plt.barh(bars[3], 20, left=100, color=COLOURS["linear"], label="test")
plt.gca().invert_yaxis()
plt.xlabel("day")
plt.figlegend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# We have one new recipe to try. Our guess is that, with a constant learning rate, the
# weights are still jumping about when training stops, and the seed decides where they
# land. A **decaying** rate takes big steps early and tiny ones at the end, so that they
# settle. With `decay=True`, `fit` climbs to the given rate over the first tenth of the
# steps, then comes down to zero in a straight line. The number of steps, and so the
# cost, is the same.
#
# Such a rate averages only half of its peak, so to make up for the small steps we also
# raise the peak, from the usual `3e-3` to `1e-2`. That is two changes at once. The
# backtest will judge them together, and cannot say how much each one contributes.

# %%
decaying = {"decay": True, "learning_rate": 1e-2}
old, new = np.zeros((2, 3, 8))  # each (folds, seeds)
for fold, day in enumerate(fold_days):
    origin = np.array([24 * day])
    week = values[week_from(origin)]
    old[fold] = scores(eight_runs("lstm", origin), target=week)
    new[fold] = scores(eight_runs("lstm", origin, **decaying), target=week)

# %% [markdown]
# ## "Is that gain real?"
#
# Some weeks are harder than others, for both recipes alike, and that variation would
# blur a comparison of two heaps of scores. So make a **paired comparison**. Each old
# run has a new twin, with the same week, the same starting weights and the same
# batches. Subtract one from the other, and what they share drops out.

# %%
gains = old - new  # (3, 8); positive where the new recipe is better
by_seed = gains.mean(axis=0)  # (8,)
standard_error = by_seed.std(ddof=1) / np.sqrt(8)
print(f"{by_seed.mean():.2f} ± {standard_error:.2f}")

# %% alt="The fall in RMSE with the new recipe, for eight seeds in each of three folds. Most dots are to the right of zero, a few of them far to the right."
labels = [f"day {start}" for start in fold_days]
rows = [(labels[i], gains[i], COLOURS["lstm"]) for i in range(3)]
dot_plot(rows, "fall in RMSE with the new recipe", reference=0)

# %% tags=["hide"]
wins, mean_gain = int((gains > 0).sum()), float(by_seed.mean())
assert wins >= 16 and mean_gain > 1.5 * standard_error
assert np.corrcoef(old.ravel(), gains.ravel())[0, 1] > 0.7
assert np.median(gains) < gains.max() / 3

# %% [markdown]
# The new recipe wins {{wins}} of the 24 pairs. Its mean gain is {{mean_gain:.2f}}, with
# a **standard error** of {{standard_error:.2f}}: roughly how far that mean would move
# if we drew eight other seeds. (We averaged the folds first, because three runs that
# start from the same weights are not three independent witnesses.)
#
# So the size of the gain is uncertain, and the plot shows why. Most runs gain a little,
# and the few that had landed badly gain a lot. Insurance against a bad run, for free,
# is worth having. We adopt the recipe, and only now take it to the test days, once.
# (This course has looked at those days often. In a real project, keep a stretch that
# nobody has seen.)

# %%
forecasts["tuned"] = eight_runs("lstm", midnights, **decaying)

# %% [markdown]
# ## "Say it in words I can use"
#
# RMSE squares the errors, so a few big misses dominate it. The mean absolute error,
# **MAE**, is easier to explain: on average, we miss by this much. Both are in units of
# demand, so neither can compare a village with a country. For that there is the mean
# absolute scaled error, **MASE**: the MAE, divided by the MAE that seasonal naive had
# on the *training* days.

# %%
naive_mae = np.mean(np.abs(history[168:] - history[:-168]))
print(f"{'':14} {'RMSE':>5} {'MAE':>5} {'MASE':>5}")
for row, label in (names | {"tuned": "LSTM, tuned"}).items():
    root, absolute = (scores(forecasts[row], m).mean() for m in (rmse, mae))
    print(f"{label:14} {root:5.2f} {absolute:5.2f} {absolute / naive_mae:5.2f}")

# %% tags=["hide"]
tuned = scores(forecasts["tuned"])
average["tuned"], spread["tuned"] = float(tuned.mean()), float(tuned.std(ddof=1))
best_tuned = float(tuned.min())
linear_mase = mase(forecasts["linear"][0], truth, history)
by_hand = mae(forecasts["linear"][0], truth) / np.abs(history[168:] - history[:-168]).mean()
assert np.isclose(linear_mase, by_hand)
naive_mase = mase(forecasts["naive"][0], truth, history)
assert 0.9 < naive_mase < 0.995
assert average["tuned"] < average["lstm"] - 0.04 and spread["tuned"] < spread["lstm"] / 1.5
assert best_tuned > average["linear"] + 0.08
assert min(forecasts, key=lambda key: scores(forecasts[key], mae).mean()) == "linear"

# %% [markdown]
# The backtest was right. Tuning takes the LSTM from {{average[lstm]:.2f}} ±
# {{spread[lstm]:.2f}} to {{average[tuned]:.2f}} ± {{spread[tuned]:.2f}}: better, and
# steadier. And it is not enough. The best tuned run scores {{best_tuned:.2f}}, and the
# linear model leads on all three measures.
#
# Its MASE of {{linear_mase:.2f}} says that its misses are {{linear_mase:.0%}} the size
# of those that seasonal naive made in training. It is often said that a MASE below 1
# beats seasonal naive, but look at the first row: seasonal naive itself scores
# {{naive_mase:.2f}}. The training days set only the scale. To see who wins, compare
# scores on the same days. (The package has this measure too, as `mase`.)
#
# ## Why the linear model wins
#
# Because we made the series, we can do what no real forecaster can: subtract the true
# pattern from each forecast, and see the model's own error with the noise taken away.

# %% alt="Forecast minus the true pattern over the first test week. The linear model stays close to zero. The eight tuned LSTMs wander, mostly below zero, with spikes where the weekend starts and ends."
when, pattern = hours[0] / 24, signal(hours[0])
misses = forecasts["tuned"][:, 0] - pattern  # (8, 168)
thin = plt.plot(when, misses.T, color=COLOURS["lstm"], linewidth=0.7, alpha=0.8)
thick = plt.plot(when, forecasts["linear"][0][0] - pattern, color=COLOURS["linear"])
plt.axhline(0, linestyle=":")
plt.xlabel("day")
plt.ylabel("forecast − pattern")
legend = ["LSTM, tuned", "Linear"]
box = plt.figlegend([thin[0], *thick], legend, loc="outside upper center", ncols=2)
plt.setp(box.get_lines(), linewidth=2.5, alpha=1)
plt.show()

# %% tags=["hide"]
own = {key: float(scores(forecasts[key], target=signal(hours)).mean()) for key in forecasts}
too_low = float(np.mean(signal(hours) - forecasts["tuned"]))
assert own["tuned"] > 3 * own["linear"] and too_low > 0.35
worst_hour = np.abs((forecasts["tuned"][:, 0] - signal(hours[0])).mean(axis=0)).argmax()
assert worst_hour in (71, 72, 119, 120)

# %% [markdown]
# The linear model is off the pattern by {{own[linear]:.2f}} (RMSE), and the tuned LSTM
# by {{own[tuned]:.2f}}. The spikes mark the start and end of the weekend: demand jumps
# there, and the network rounds the corner off. Its calendar, made of smooth waves, may
# be partly to blame.
#
# The LSTM's errors are also lopsided: its forecasts are {{too_low:.2f}} too low on
# average, which forecasters call **bias**. Remember the slow growth, too faint to see
# in lesson 2? The network's calendar repeats every week, so nothing in it says that
# this is day 100 and not day 10, and the forecast may be drifting back to the level of
# the training days.
#
# If that is the explanation, the bias should go when the growth does. Subtract it from
# the series, train again, and add it back to the forecasts.

# %%
growth = 0.01 * t / 24  # as in lesson 2
levelled = eight_runs("lstm", midnights, values - growth, **decaying)
levelled += growth[hours]
for runs in (forecasts["tuned"], levelled):
    print(f"{np.mean(runs - signal(hours)):+.2f}  RMSE {scores(runs).mean():.2f}")

# %% tags=["hide"]
levelled_rmse = float(scores(levelled).mean())
levelled_bias = abs(float(np.mean(levelled - signal(hours))))
closed = (average["tuned"] - levelled_rmse) / (average["tuned"] - average["linear"])
assert levelled_bias < too_low / 3 and 0.3 < closed < 0.75
no_trend, shuffled = features[:, :-1], np.random.default_rng(0).permutation(t)
weights, *_ = np.linalg.lstsq(no_trend[shuffled[480:]], values[shuffled[480:]], rcond=None)
assert abs(np.mean(no_trend[shuffled[:480]] @ weights - signal(shuffled[:480]))) < 0.1
assert np.mean(signal(hours) - least_squares(no_trend, hours)) > 0.35

# %% [markdown]
# It does. The bias shrinks from {{too_low:.2f}} to {{levelled_bias:.2f}}, and the RMSE
# falls to {{levelled_rmse:.2f}}. The trend, which your colleague added out of habit,
# accounts for about half of the linear model's lead.
#
# The rest is no surprise either. This series *is* an hour-of-day effect, a weekend and
# a trend, added together, plus noise that is new every hour. The linear model has
# exactly the right shape and only 26 numbers to estimate. The LSTM has thousands, must
# discover the shape for itself, and its special talent, reading the recent past, is of
# no use: once you know the date, yesterday's demand says nothing more about tomorrow's.
#
# ## "And if it had looked too good?"
#
# One more trap, the costliest. Suppose that you want to improve the linear model for
# the next hour. The readings are noisy, so you smooth them with a three-hour average,
# and add the smoothed value of the *previous* hour as a feature. The previous hour is
# in the past, so what could go wrong?


# %%
def centred(series):
    return np.convolve(series, np.ones(3) / 3, mode="same")


def next_hour_rmse(smooth):
    previous_hour = np.append(values[0], smooth(values)[:-1])
    table = np.column_stack([features, previous_hour])  # (2880, 27)
    return rmse(least_squares(table, t[TRAIN_HOURS:]), values[TRAIN_HOURS:])


leaky = next_hour_rmse(centred)
print(f"RMSE {leaky:.2f}")

# %% tags=["hide"]
assert leaky < NOISE - 0.15

# %% [markdown]
# {{leaky:.2f}}, on days that the model never trained on, and well under the noise
# floor! That is impossible, so it is **leakage**: information from the future has got
# into the inputs. A centred average at 10:00 mixes 09:00, 10:00 and *11:00*. The
# feature held a third of the answer.
#
# Splitting by time did not protect us, because the leak is inside each example. And
# with real data there is no known floor to raise the alarm. So test for it directly:
# **change the future, and check that the past stays the same**. The fix, an average
# that only looks backwards, passes that test.


# %%
def trailing(series):
    return np.convolve(series, np.ones(3) / 3)[: len(series)]


def leaks(transform, now=1000):
    altered = np.append(values[:now], values[now:] + 100)
    return not np.allclose(transform(values)[:now], transform(altered)[:now])


honest = next_hour_rmse(trailing)
print(f"{leaks(centred) = }\n{leaks(trailing) = }\nRMSE {honest:.2f}")

# %% tags=["hide"]
plain = rmse(least_squares(features, t[TRAIN_HOURS:]), values[TRAIN_HOURS:])
assert leaks(centred) and not leaks(trailing) and abs(honest - plain) < 0.01

# %% [markdown]
# The test catches the first smoother and clears the second, and the miracle is gone:
# {{honest:.2f}}. Filling gaps by interpolation, and scaling with the statistics of the
# whole series, let the future in too.
#
# ## Summary
#
# Would you ship the LSTM? **No. Ship the linear model.** It is more accurate, fits in
# an instant, gives the same answer every time, and you can read its weights. Finding
# that out before Monday was a good hour's work. Your colleague's questions will serve
# for any model:
#
# - **Better than what?** Try a seasonal mean and a linear model, not only seasonal
#   naive.
# - **Which seed?** Show the spread of several.
# - **Tuned on what?** Choose on a rolling-origin backtest, and save the test days for
#   last.
# - **Is the gain real?** Compare in pairs, and give the uncertainty.
# - **Too good?** Change the future, and see whether the inputs notice.
#
# ## Check yourself
#
# <details markdown="1"><summary>You train 50 seeds and report the one with the best test score. What is wrong with that number?</summary>
#
# It is the minimum of 50 noisy measurements, so part of it is luck that will not come
# again. The test days have become validation days. Choose the seed on a validation
# period, or report the mean and spread of all 50.
#
# </details>
#
# <details markdown="1"><summary>Why not use ordinary shuffled cross-validation?</summary>
#
# It trains on hours from both sides of each test hour. The model then only has to fill
# in gaps, whereas in use it must go beyond the end of its data. A model that ignores
# the trend, for one, shows no bias on shuffled hours, and then runs low on the test
# days.
#
# </details>
#
# <details markdown="1"><summary>A model has a MASE of 0.9. Is it good?</summary>
#
# Its errors are a tenth smaller than those of seasonal naive in training, and that is
# all you know. Here the linear model reaches {{linear_mase:.2f}}, so 0.9 would be poor.
# On a series that is hard to predict it might be excellent.
#
# </details>
#
# <details markdown="1"><summary>Would a bigger network, trained for longer, beat the linear model here?</summary>
#
# Not by more than luck. The linear model is already at the noise floor, and what
# remains cannot be predicted. The most that any model can hope for is a tie.
#
# </details>
#
# **Your turn.** In the optional [backtest exercise](../exercises/backtest.md) you turn
# this lesson's backtest and paired comparison into tools for any forecaster.
#
# Is all this effort on networks wasted, then? Our town was built to be simple. Real
# demand bends with the temperature, and a hot day leaves its mark on the next. In
# [lesson 6](06-real-demand.md) the same contest is held on real data.
