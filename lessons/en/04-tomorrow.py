# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. Tomorrow in one shot
#
# Much of the world's electricity is bought a day before it is used. A buyer has no use
# for next hour's demand alone: they need all 24 hours of tomorrow, now, and there will
# be no chance to revise. Should you ask a network for one hour 24 times, or for 24
# hours once?
#
# By the end you will be able to:
#
# - train a network that forecasts many hours at once;
# - compare it fairly with a recursive forecast;
# - read a plot of error by lead time without being fooled by it;
# - say when a recurrent network is the right tool.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch

from rnnlab.baselines import seasonal_naive
from rnnlab.diagrams import draw_strategies
from rnnlab.explore import Choice, Frame, Line, Slider, explore
from rnnlab.forecasting import predict, recursive_forecast
from rnnlab.metrics import rmse
from rnnlab.models import Forecaster
from rnnlab.plots import COLOURS, dot_plot, use_style
from rnnlab.series import NOISE, TRAIN_HOURS, Scaler, demand
from rnnlab.training import fit
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)
use_style()

# %% [markdown]
# ## The job
#
# A test should copy the job. In ours, a forecast is issued at each midnight and covers
# the next 24 hours. The 20 test days give 20 such **origins**, so the truth is a table
# with a row for each day. Its columns are the **lead times**, from 1 hour ahead to 24.

# %%
values = demand()
scaler = Scaler.fit(values[:TRAIN_HOURS])
scaled = scaler.standardise(values)


def day_from(origins):
    return origins[:, None] + np.arange(24)  # (origins, 24)


midnights = np.arange(TRAIN_HOURS, len(values), 24)  # (20,)
truth = values[day_from(midnights)]  # (20, 24)

# %% [markdown]
# ## Two ways to reach tomorrow
#
# You know the **recursive** way from [lesson 2](02-forecasting.md): forecast an hour,
# feed it back, repeat. Its weakness is that the network trains on true inputs and then
# has to work with its own guesses.
#
# The **direct** way feeds nothing back. The same LSTM reads the same window, but its
# head has 24 outputs, one for each lead time.

# %% tags=["hide-input"] alt="Above, the recursive method: three passes through an LSTM, each forecast joining the next window. Below, the direct method: one pass that gives all three forecasts."
draw_strategies("Recursive: one hour a pass", "Direct: all in one pass")

# %% [markdown]
# Only the targets change: each window is now paired with the 24 hours after it. Two
# details matter.
#
# We will forecast only at midnight, but we train on *every* hour as an origin.
# Midnights alone would give us fewer than a hundred examples. And the last origin must
# come a full day before the end of training, or its targets would reach into the test
# days.

# %%
starts = np.arange(48, TRAIN_HOURS - 24 + 1)
x_day = windows_before(scaled, starts)
y_day = torch.tensor(scaled[day_from(starts)], dtype=torch.float32)
print(x_day.shape, y_day.shape, sep="\n")

# %% tags=["hide"]
assert len(starts) == 2329 and day_from(starts).max() == TRAIN_HOURS - 1
assert all(map(torch.equal, (x_day, y_day), training_set(scaled[:TRAIN_HOURS], horizon=24)))

# %% [markdown]
# `training_set` builds just this when you give it a `horizon`, so one function can
# train either network. The loss needs no change: it averages the squared error over all
# the outputs.


# %%
def train(horizon, seed):
    torch.manual_seed(seed)
    model = Forecaster("lstm", outputs=horizon)
    fit(model, *training_set(scaled[:TRAIN_HOURS], horizon=horizon))
    return model


def day_ahead(model, origins):
    x = windows_before(scaled, origins)  # (origins, 48, 5)
    if model.head.out_features == 24:
        return scaler.restore(predict(model, x))  # one pass
    return scaler.restore(recursive_forecast(model, x, origins, 24))  # 24 passes


# %% [markdown]
# Train one of each, and score them on all 20 × 24 hours together, with seasonal naive
# for company.

# %%
models = {"recursive": [train(1, seed=0)], "direct": [train(24, seed=0)]}
forecasts = {"naive": seasonal_naive(values, day_from(midnights))}
forecasts |= {key: day_ahead(models[key][0], midnights) for key in models}
first = {key: rmse(forecasts[key], truth) for key in forecasts}

# %%
names = {
    "naive": "Seasonal naive",
    "recursive": "Recursive LSTM",
    "direct": "Direct LSTM",
}
colours = COLOURS | {"recursive": COLOURS["lstm"]}
for row, label in names.items():
    print(f"{label:19} RMSE {first[row]:.2f}")

# %% tags=["hide"]
first_gain = round(first["recursive"], 2) - round(first["direct"], 2)
assert first_gain > 0.2 and first["direct"] < first["naive"] - 0.2

# %% [markdown]
# The direct network wins, by {{first_gain:.2f}}. Before you trust a score, look at the
# forecasts behind it. Choose a day and a model (in a notebook, change each `start`).
# Try Saturday 103 and Monday 105, when demand steps down or up at the very moment of
# the forecast.

# %% tags=["hide-input"] alt="Observed demand and the forecast issued at midnight, hour by hour, for a chosen test day and model. Seasonal naive is jagged; the networks' forecasts are smoother."
weekdays = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
methods = {names[key]: key for key in names}


def frame(day, label):
    method = methods[label]
    seen, said = truth[day - 100], forecasts[method][day - 100]
    observed = Line("Observed", seen, COLOURS["truth"])
    lines = [observed, Line(label, said, colours[method])]
    caption = f"{weekdays.split()[day % 7]}: RMSE {rmse(said, seen):.2f}"
    return Frame(np.arange(24), lines, caption=caption)


days = Slider("Day", range(100, 120), start=100)
choice = Choice("Model", list(methods), start=names["direct"])
explore(frame, days, choice, xlabel="hour of the day", ylabel="demand")

# %% tags=["hide"]
roughness = {key: np.abs(np.diff(forecasts[key], n=2)).mean() for key in forecasts}
assert roughness["naive"] > 1.5 * max(roughness["recursive"], roughness["direct"])

# %% [markdown]
# Seasonal naive is as jagged as the truth, but its wiggles are last week's. The
# networks draw smoother curves, and they are right to: the best forecast of a wiggle
# that you cannot predict is no wiggle.
#
# ## Was it the method, or the seed?
#
# We could announce that going direct is worth {{first_gain:.2f}}. But lesson 2 warned
# us about single runs, so let us train eleven more of each.

# %%
for seed in range(1, 12):
    models["recursive"].append(train(1, seed))
    models["direct"].append(train(24, seed))

scores = {}
for way, networks in models.items():
    scores[way] = [rmse(day_ahead(net, midnights), truth) for net in networks]

# %% alt="Day-ahead RMSE for twelve seeds of each method. The recursive scores are widely scattered; the direct scores sit in a tight cluster nearer the noise floor."
results = {"naive": first["naive"]} | scores
rows = [(names[key], results[key], colours[key]) for key in names]
dot_plot(rows, "RMSE (dotted: noise floor)", reference=NOISE)

# %% tags=["hide"]
average = {key: float(np.mean(scores[key])) for key in scores}
spread = {key: float(np.std(scores[key], ddof=1)) for key in scores}
gain = round(average["recursive"], 2) - round(average["direct"], 2)
assert 0.05 < gain < first_gain - 0.05
assert spread["recursive"] > 2.5 * spread["direct"]
assert min(scores["recursive"]) < average["direct"] + 0.08
fed_truth = windows_before(scaled, day_from(midnights).ravel())
corrected = [
    rmse(scaler.restore(predict(net, fed_truth)), truth.ravel()) for net in models["recursive"]
]
corrected_spread = float(np.std(corrected, ddof=1))
assert corrected_spread < spread["recursive"] / 1.5

# %% [markdown]
# Each dot is a seed, and the tick is their mean. Recursive scores
# {{average[recursive]:.2f}} ± {{spread[recursive]:.2f}} (mean ± standard deviation),
# and direct {{average[direct]:.2f}} ± {{spread[direct]:.2f}}. The gain is real, but it
# is {{gain:.2f}}, not {{first_gain:.2f}}: seed 0 was an unlucky draw for the recursive
# network.
#
# The better news is in the spread. A good recursive run is about as good as a direct
# one, but you cannot count on getting it. Feeding forecasts back magnifies whatever
# quirks a run ends up with: feed the same twelve networks the true values instead, and
# their spread falls to ±{{corrected_spread:.2f}}. The direct network gives you nearly
# the same result every time.
#
# ## Does the error grow with the lead time?
#
# Everybody knows that recursive errors pile up, hour after hour. Let us watch it
# happen, by taking the RMSE of each column of the table, over all days and seeds.


# %%
def rmse_by_lead(networks, origins):
    runs = np.array([day_ahead(model, origins) for model in networks])
    errors = runs - values[day_from(origins)]  # (seeds, origins, 24)
    return np.sqrt(np.mean(errors**2, axis=(0, 1)))  # (24,)


from_midnight = {key: rmse_by_lead(models[key], midnights) for key in models}


# %% alt="RMSE by lead time for forecasts issued at midnight. Both methods zigzag together with no upward trend, and the recursive error is high at the very first hour."
def plot_leads(curves):
    for key, curve in curves.items():
        plt.plot(range(1, 25), curve, color=colours[key], label=names[key])
    plt.axhline(NOISE, linestyle=":")
    plt.xticks([1, 6, 12, 18, 24])
    plt.xlabel("lead time (hours)")
    plt.ylabel("RMSE")
    plt.figlegend(loc="outside upper center", ncols=2)
    plt.show()


plot_leads(from_midnight)

# %% tags=["hide"]
zigzag = from_midnight["recursive"].tolist()
later = float(np.mean(zigzag[1:]))
assert zigzag[0] > later + 0.2 and zigzag[0] >= sorted(zigzag)[-3]
assert np.mean(zigzag[12:]) < np.mean(zigzag[:12]) + 0.05
assert np.corrcoef(*from_midnight.values())[0, 1] > 0.6 and min(from_midnight["direct"]) < NOISE
from rnnlab.series import signal

switching = np.isin(midnights // 24 % 7, (0, 5))
first_hour = np.array([day_ahead(net, midnights)[:, 0] for net in models["recursive"]])
off = [rmse(first_hour[:, chosen], signal(midnights[chosen])) for chosen in (switching, ~switching)]
assert off[0] > 1.7 * off[1]
noise_by_lead = np.sqrt(np.mean((truth - signal(day_from(midnights))) ** 2, axis=0))
assert all(np.corrcoef(noise_by_lead, curve)[0, 1] > 0.5 for curve in from_midnight.values())

# %% [markdown]
# That is not what everybody knows. The recursive forecast's *first* hour, when it has
# no guesses to feed on, is among its worst: {{zigzag[0]:.2f}}, against {{later:.2f}} on
# average for the rest. Some points even dip below the dotted noise floor.
#
# The fault is in the experiment. When every forecast starts at midnight, lead 1 is
# always 00:00 and lead 13 is always noon. Lead time is **confounded** with time of day,
# so the plot cannot tell *far ahead* from *a hard hour*. And midnight, when the weekend
# switches on and off, is a hard one: that first hour misses the true pattern by
# {{off[0]:.1f}} on Saturdays and Mondays, and by {{off[1]:.1f}} on the other days.
#
# On top of that, each point rests on just 20 observations. All the seeds and both
# methods share their noise, which is why the two lines zigzag together. Even an oracle
# that knew the pattern would zigzag with them.
#
# To isolate the lead time, issue a forecast at *every* hour. Then each lead meets every
# time of day.

# %%
every_hour = np.arange(TRAIN_HOURS, len(values) - 24 + 1)  # (457,)
from_any_hour = {key: rmse_by_lead(models[key], every_hour) for key in models}

# %% alt="RMSE by lead time for forecasts issued at every hour. The recursive error rises over the first twelve hours and then levels off. The direct error is flat until a rise in the last few hours."
plot_leads(from_any_hour)

# %% tags=["hide"]
climb, level = (dict(enumerate(from_any_hour[key].tolist(), start=1)) for key in models)
assert climb[1] + 0.04 < climb[6] < climb[12] and abs(climb[24] - climb[12]) < 0.05
assert abs(level[18] - level[1]) < 0.05 and level[24] > level[18] + 0.05
assert climb[12] > level[12] + 0.04 and climb[1] < level[1] + 0.01
assert abs(climb[24] - level[24]) < 0.07 and zigzag[0] > climb[1] + 0.3
plain = windows_before(scaled, every_hour[::5])
nudged = plain.clone()
nudged[:, -1, 0] += 0.2
echo = np.mean(
    [
        np.abs(
            recursive_forecast(net, nudged, every_hour[::5], 24)
            - recursive_forecast(net, plain, every_hour[::5], 24)
        )
        / 0.2
        for net in models["recursive"]
    ],
    axis=(0, 1),
).tolist()
assert echo[0] > 0.1 and echo[11] < echo[0] / 3 and max(echo[12:]) < echo[0] / 3

# %% [markdown]
# Now the effect is clear, and milder than its reputation. The recursive error grows
# from {{climb[1]:.2f}} at lead 1 to {{climb[6]:.2f}} at lead 6 and {{climb[12]:.2f}} at
# lead 12. Then it **levels off**, and ends at {{climb[24]:.2f}}. Old mistakes fade, as
# [lesson 3](03-memory.md) would lead you to expect. Plant one in the last reading, and
# {{echo[0]:.0%}} of it reaches the first forecast, but only {{echo[11]:.0%}} the
# twelfth.
#
# The direct error is flat for most of the day: {{level[1]:.2f}} at lead 1 and
# {{level[18]:.2f}} at lead 18. Its advantage lies in the middle. At lead 1 the
# recursive network, which trained on nothing else, does at least as well; and at the
# very end the direct error rises to {{level[24]:.2f}}, where the two meet again. Which
# method wins depends on the hours that you care about.
#
# ## Which tool, when?
#
# | Choice | Strength | Weakness |
# |---|---|---|
# | Plain RNN | Smallest and simplest | No gate to choose what it keeps |
# | LSTM, GRU | Gates that can hold a memory | 3 to 4 times the weights; gates start half shut |
# | Recursive | One model for any horizon | Feeds on its errors; varies by seed |
# | Direct | One pass; steady | Horizon fixed in training |
#
# And recurrence itself? Its great virtue is a state of fixed size. Each new reading
# costs the same small amount of work, however long the stream has run, which suits
# sensors, small devices and modest amounts of data.
#
# The same state is its limit. The whole past must squeeze through it, and the steps
# must be computed in order. **Attention**, the mechanism of the transformer, lets each
# step look straight at any earlier one and trains on all the steps in parallel. For
# language, and for large models trained on a great many series, it has overtaken the
# LSTM. [Lesson 8](08-after-the-lstm.md) builds it, and races the two.
#
# ## Summary
#
# - Test a forecast as it will be used: same origins, same lead times.
# - A **direct** network has an output for each lead time. Here it is a little more
#   accurate than a recursive one, and much steadier.
# - With one origin a day, lead time is **confounded** with time of day. With every hour
#   as an origin, the recursive error grows and then levels off.
#
# ## Check yourself
#
# <details markdown="1"><summary>The buyer now wants 36 hours. What do you do with each network?</summary>
#
# Run the recursive one for 12 more steps. The direct one has no 25th output: retrain it
# with 36, or feed its 24 hours back in and accept some recursion after all.
#
# </details>
#
# <details markdown="1"><summary>Would a thousand seeds smooth the zigzag of the midnight plot?</summary>
#
# No. More seeds average away the luck of training, but all of them are scored on the
# same 20 days, with the same noise. That takes more test days. And not even those would
# separate lead time from time of day.
#
# </details>
#
# <details markdown="1"><summary>How can an RMSE fall below the noise floor at some lead times?</summary>
#
# The floor is the noise's size in the long run. Twenty draws can happen to be small. A
# score below the floor over hundreds of hours is a different matter, and means a leak.
#
# </details>
#
# <details markdown="1"><summary>What would go wrong if the last training origin were the last training hour?</summary>
#
# Its 24 targets would include the first 23 hours of the test days. The network would be
# trained on answers that it is later examined on. The longer the horizon, the larger
# this leak.
#
# </details>
#
# **Your turn.** A buyer who hears "60 at noon" will ask "give or take how much?". In
# the [quantiles exercise](../exercises/quantiles.md) you make the direct network answer
# with a range. Then [lesson 5](05-would-you-ship-it.md) asks whether we needed a
# network at all.
