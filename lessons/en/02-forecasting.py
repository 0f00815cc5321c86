# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 2. Forecasting with calendar features
#
# The simplest forecast of electricity demand takes no skill at all: *the same as this
# hour last week*. Can a recurrent network do better? And how would you know when to
# stop trying?
#
# By the end you will be able to:
#
# - turn one long series into training examples, without letting the future in;
# - train an RNN and an LSTM to forecast the next hour;
# - stretch that forecast to a week, and see what it costs;
# - judge a forecast against a baseline and against the noise floor.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

from rnnlab.diagrams import draw_windows
from rnnlab.plots import COLOURS, use_style

torch.set_num_threads(1)
use_style()

# %% [markdown]
# ## A town of our own
#
# We will make the data up. That sounds like cheating, but it buys something that no
# real series offers: we will know exactly how good a forecast *can* be. (Real demand
# comes in [lesson 6](06-real-demand.md).)
#
# Our town has a daily rhythm made of two waves, uses less at weekends, and grows
# slowly. On top of that goes noise. There are 120 days, and hour 0 is midnight at the
# start of a Monday.

# %%
t = np.arange(120 * 24)
daily = 10 * np.sin(2 * np.pi * (t - 6) / 24) + 4 * np.sin(4 * np.pi * t / 24)
weekend = t // 24 % 7 >= 5
pattern = 50 + daily - 8 * weekend + 0.01 * t / 24
values = pattern + np.random.default_rng(7).normal(0, 1.5, len(t))  # (2880,)

# %% alt="The first two weeks of demand: a wave each day, which sits lower on Saturdays and Sundays."
plt.plot(t[:336] / 24, values[:336], color=COLOURS["truth"], linewidth=1)
for saturday in (5, 12):
    plt.axvspan(saturday, saturday + 2, color=COLOURS["naive"], alpha=0.2)
plt.xlabel("day (weekends shaded)")
plt.ylabel("demand")
plt.show()

# %% [markdown]
# The days and the weekends are plain to see. The growth is too slow to notice, but
# remember that it is there.
#
# ## Two numbers to know before you train
#
# We train on the first 100 days and test on the last 20. The split goes by time, never
# at random, because the job is to forecast hours that come *after* everything the model
# has seen.
#
# The score is the root mean squared error, or **RMSE**: the size of a typical miss, in
# units of demand. Alone it means little, so we fence it in from both sides. **Seasonal
# naive**, the same hour last week, is the baseline to beat. The **noise floor** is the
# error of an oracle that knows the exact pattern and lacks only the noise.


# %%
def rmse(forecast, truth):
    return float(np.sqrt(np.mean((forecast - truth) ** 2)))


split = 100 * 24
test = t[split:]  # (480,)
one_step = {"floor": pattern[test], "naive": values[test - 168]}
hour_rmse = {key: rmse(one_step[key], values[test]) for key in one_step}

# %%
names = {"floor": "noise floor", "naive": "seasonal naive"}
for row, label in names.items():
    print(f"{label:18} RMSE {hour_rmse[row]:.2f}")

# %% tags=["hide"]
assert abs(hour_rmse["naive"] / hour_rmse["floor"] - 2**0.5) < 0.05
assert abs(rmse(pattern[test - 168], values[test]) - hour_rmse["floor"]) < 0.02

# %% [markdown]
# So the whole game is played between {{hour_rmse[naive]:.2f}} and
# {{hour_rmse[floor]:.2f}}. Above the first, the network was not worth training. Clearly
# below the second, you have a bug.
#
# Why is seasonal naive so far from the floor, when the pattern repeats every week?
# Because it copies last week's *noise* along with the pattern. It suffers two
# independent doses of noise, which makes its error $\sqrt{2}$ times the floor. To beat
# it, a model has to average the noise away.
#
# ## From a series to examples
#
# A network learns from pairs of input and target. We get thousands from one series with
# a **sliding window**: some consecutive hours are the input, and the hour after them is
# the target. The drawing uses six hours; we will use 48.

# %% tags=["hide-input"] alt="Three examples cut from one series. In each, six consecutive hours are the window and the next hour is the target. The window moves on one hour from each example to the next."
draw_windows("window", "target", "time")

# %% [markdown]
# There is a snag. Late on Thursday and late on Friday, the last 48 hours look the same,
# yet only one of them is followed by a weekend. The network could work it out by
# counting the days since the last dip, but that takes nearly a week of memory. It is
# far easier to tell it the time.
#
# We should not pass the hour as a number from 0 to 23, which would put 23:00 and 00:00
# as far apart as can be. A sine and a cosine place it on a clock face, where they are
# neighbours. One circle for the day and one for the week make four **calendar
# features**.


# %%
def calendar(hours):
    day, week = 2 * np.pi * hours / 24, 2 * np.pi * hours / 168
    circles = [np.sin(day), np.cos(day), np.sin(week), np.cos(week)]
    return np.stack(circles, axis=-1)  # (..., 4)


# %% [markdown]
# Each step of a window holds the demand at one hour and the calendar of the *next*.
# That way the last step says which hour we are asking about. This is no peek at the
# future: tomorrow's demand is unknown, but tomorrow's date is not. The first hour to be
# forecast is called the forecast's **origin**.


# %%
def windows_before(series, origins):
    past = origins[:, None] + np.arange(-48, 0)  # (n, 48)
    observed = series[past][..., None]  # (n, 48, 1)
    steps = np.concatenate([observed, calendar(past + 1)], axis=-1)
    return torch.tensor(steps, dtype=torch.float32)  # (n, 48, 5)


def examples(series):
    origins = np.arange(48, split)
    targets = torch.tensor(series[origins], dtype=torch.float32)  # (n,)
    return windows_before(series, origins), targets


# %% [markdown]
# ## The model and its training
#
# One recurrent layer reads the window. Its last state is its summary of all 48 hours,
# and a linear **head** turns that summary into a forecast.


# %%
class Forecaster(nn.Module):
    def __init__(self, kind):
        super().__init__()
        layer = {"rnn": nn.RNN, "lstm": nn.LSTM}[kind]
        self.recurrent = layer(input_size=5, hidden_size=32, batch_first=True)
        self.head = nn.Linear(32, 1)

    def forward(self, x):  # (batch, 48, 5)
        states, _ = self.recurrent(x)  # (batch, 48, 32)
        return self.head(states[:, -1]).squeeze(-1)  # (batch,)


# %% [markdown]
# The training loop is the one you know, with one new line. **Gradient clipping**
# shortens any gradient whose norm is above 1 and keeps its direction, so that one of
# lesson 1's explosions cannot undo the work so far. Shuffling is fine here: it changes
# the order of the windows, not the order of the hours inside them.


# %%
def fit(model, x, y, epochs=10):
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    losses = []
    for _ in range(epochs):
        for batch in torch.randperm(len(x)).split(64):
            loss = nn.functional.mse_loss(model(x[batch]), y[batch])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            losses.append(loss.item())
    return losses


# %% [markdown]
# All the parts are ready. Let us train an LSTM, and look at its lowest and highest
# forecasts for the test days.

# %%
torch.manual_seed(0)
first_try = Forecaster("lstm")
fit(first_try, *examples(values))
flat = first_try(windows_before(values, test)).detach().numpy()  # (480,)
print(f"{flat.min():.1f} ... {flat.max():.1f}")

# %% tags=["hide"]
flat_rmse, flat_level = rmse(flat, values[test]), float(flat.mean())
assert np.ptp(flat) < 0.5 and flat_rmse > 3 * hour_rmse["naive"]

# %% [markdown]
# It answers {{flat_level:.0f}} to every question, for an RMSE of {{flat_rmse:.1f}}.
# What went wrong?
#
# Suspect the units: a new network works with numbers near 0, and ours are near 50. The
# usual cure is to **standardise**: subtract the mean and divide by the standard
# deviation. Take both from the training days only. On the day of a real forecast, the
# test days would not have happened yet.

# %%
mean, std = values[:split].mean(), values[:split].std()
scaled = (values - mean) / std

# %% [markdown]
# The usual explanation is that inputs of 50 push the tanh and the sigmoids onto their
# flat ends. It sounds right, but the *targets* are near 50 too. To find a cause, remove
# one suspect at a time: standardise only the inputs, then only the targets, then both.


# %%
def test_error(inputs, targets):
    torch.manual_seed(0)
    net = Forecaster("lstm")
    fit(net, examples(inputs)[0], examples(targets)[1])
    guess = net(windows_before(inputs, test)).detach().numpy()
    return rmse(guess, targets[test])


cure = {
    "neither": rmse(flat, values[test]),
    "inputs": test_error(scaled, values),
    "targets": test_error(values, scaled) * std,  # in units of demand
    "both": test_error(scaled, scaled) * std,
}

# %%
print("standardised    RMSE")
cases = ["nothing", "inputs only", "targets only", "both"]
for case, error in zip(cases, cure.values(), strict=True):
    print(f"{case:14} {error:5.2f}")

# %% tags=["hide"]
assert cure["inputs"] > 0.8 * cure["neither"] and cure["targets"] < cure["neither"] / 4
assert cure["both"] < cure["targets"] - 0.1
pinned = first_try.recurrent(windows_before(values, test))[0][:, -1].abs().mean().item()
assert pinned > 0.85 and flat_level < mean - 5
torch.manual_seed(0)
head_start = Forecaster("lstm")
nn.init.constant_(head_start.head.bias, mean)
fit(head_start, examples(scaled)[0], examples(values)[1])
head_rmse = rmse(head_start(windows_before(scaled, test)).detach().numpy(), values[test])
assert head_rmse < cure["inputs"] / 4

# %% [markdown]
# The usual explanation fails. With tidy inputs the network is as lost as before, at
# {{cure[inputs]:.1f}}. With raw inputs and tidy targets it learns, and scores
# {{cure[targets]:.2f}}. **It was the targets.**
#
# The head starts near 0 and moves in small steps, so the whole training goes on the
# climb towards 50. The state is pressed into helping: in our first network its units,
# which cannot pass ±1, end with an average size of {{pinned:.2f}}, whatever the window.
# Spare it the climb, by starting the head's bias at the mean demand, and the run that
# scored {{cure[inputs]:.1f}} scores {{head_rmse:.2f}}.
#
# Standardising the inputs as well does gain a little, so from now on we do both.

# %%
x, y = examples(scaled)  # (2352, 48, 5), (2352,)

models, losses = {}, {}
for kind in ("rnn", "lstm"):
    torch.manual_seed(0)
    models[kind] = Forecaster(kind)
    losses[kind] = fit(models[kind], x, y)

# %% alt="Training loss of the RNN and the LSTM by epoch, on a log scale. Both fall steeply at first, then level off a little above the noise floor."
for name, curve in losses.items():
    by_epoch = np.reshape(curve, (10, -1)).mean(axis=1)
    plt.semilogy(range(1, 11), by_epoch, color=COLOURS[name], label=name.upper())
plt.axhline((1.5 / std) ** 2, linestyle=":", label="noise floor")
plt.yticks([0.03, 0.1, 0.3], ["0.03", "0.1", "0.3"])
plt.minorticks_off()
plt.xlabel("epoch")
plt.ylabel("training MSE")
plt.legend()
plt.show()

# %% tags=["hide"]
last_loss = {key: float(np.mean(losses[key][-50:])) for key in losses}
floor_loss = float((1.5 / std) ** 2)
assert x.shape == (2352, 48, 5)
assert all(floor_loss < last < 2.2 * floor_loss for last in last_loss.values())

# %% [markdown]
# That is more like it. Over the last 50 batches the RNN's loss averages
# {{last_loss[rnn]:.3f}} and the LSTM's {{last_loss[lstm]:.3f}}. In these units the
# noise alone costs {{floor_loss:.3f}}, so the curves flatten because there is not much
# left to learn.
#
# ## One step ahead
#
# Now for the test days. At each hour the network sees the 48 true values before it and
# forecasts just that hour. We convert the answers back to units of demand before
# scoring them.

# %%
x_test = windows_before(scaled, test)  # (480, 48, 5)
for kind, model in models.items():
    one_step[kind] = model(x_test).detach().numpy() * std + mean
    hour_rmse[kind] = rmse(one_step[kind], values[test])

# %%
for row in models:
    print(f"{row.upper():5} RMSE {hour_rmse[row]:.2f}")

# %% [markdown]
# We will plot the first test week twice, so the plot gets a function. Each network has
# a panel of its own.


# %% alt="The first test week, one step ahead, in one panel for the RNN and one for the LSTM. Both lines follow the observed demand closely, weekend included."
def plot_week(forecasts):
    days, seen = test[:168] / 24, values[test[:168]]
    _, panels = plt.subplots(2, sharex=True, sharey=True, figsize=(5.2, 4.6))
    for ax, name in zip(panels, ("rnn", "lstm"), strict=True):
        ax.plot(days, seen, ".", color=COLOURS["truth"], markersize=3)
        ax.plot(days, forecasts[name][:168], color=COLOURS[name])
        ax.set(title=name.upper(), ylabel="demand")
    ax.set_xlabel("day (dots: observed)")
    plt.show()


plot_week(one_step)

# %% tags=["hide"]
assert hour_rmse["floor"] < min(hour_rmse["rnn"], hour_rmse["lstm"])
assert max(hour_rmse["rnn"], hour_rmse["lstm"]) < hour_rmse["naive"]

# %% [markdown]
# Both networks have the daily shape and the weekend, and both beat seasonal naive's
# {{hour_rmse[naive]:.2f}}: over the 20 days the RNN scores {{hour_rmse[rnn]:.2f}} and
# the LSTM {{hour_rmse[lstm]:.2f}}.
#
# Be careful what you admire, though. This looks like a forecast of a week, and it
# is 168 forecasts of one hour, each made with the truth up to the hour before. Almost
# any model looks good drawn this way.
#
# ## A week ahead
#
# To forecast a real week we must do without those true values. The network only knows
# how to take one step, so we let it take one, *pretend that its forecast was observed*,
# slide the window along and ask again. This is a **recursive forecast**.


# %%
@torch.no_grad()
def roll_forward(model, origin, steps):
    known = list(scaled[:origin])  # nothing from the origin onwards
    for hour in range(origin, origin + steps):
        window = windows_before(np.array(known), np.array([hour]))  # (1, 48, 5)
        known.append(model(window).item())
    return np.array(known[origin:]) * std + mean


week = {key: one_step[key][:168] for key in ("floor", "naive")}
week |= {key: roll_forward(models[key], split, 168) for key in models}
week_rmse = {key: rmse(week[key], values[test[:168]]) for key in week}

# %% alt="The same week, forecast recursively from its first hour. Both networks keep the daily cycle and the weekend dip, but stray further from the observed demand."
plot_week(week)

# %% [markdown]
# After two days the window holds nothing but the network's own guesses, and yet the
# weekend arrives on time: the calendar is still true, and it keeps the forecast in
# step. (Set the calendar a day fast, and the dip comes a day early.) The eye cannot do
# much more with these plots, so here are the numbers. (The floor differs a little
# between the columns, because each has its own sample of the noise.)

# %%
print(f"{'RMSE':18} {'one step':>8} {'week':>7}")
for row in hour_rmse:
    label = names.get(row, row.upper())
    print(f"{label:18} {hour_rmse[row]:8.2f} {week_rmse[row]:7.2f}")

# %% tags=["hide"]
same_week = {key: rmse(one_step[key][:168], values[test[:168]]) for key in models}
for key in models:
    assert week_rmse[key] > max(same_week[key], hour_rmse[key])
    assert week[key][72:120].mean() < week[key][120:].mean() - 4
    window = x_test[:1].clone()
    window[:, -1, 0] -= 0.5
    assert models[key](window) < models[key](x_test[:1])


def dip_with_calendar_ahead(model, days):
    known = [0.0] * (24 * days) + list(scaled[:split])
    for hour in range(len(known), len(known) + 168):
        known.append(model(windows_before(np.array(known), np.array([hour]))).item())
    return set(np.reshape(known[-168:], (7, 24)).mean(axis=1).argsort()[:2])


for net in models.values():
    assert dip_with_calendar_ahead(net, 0) == {3, 4}
    assert dip_with_calendar_ahead(net, 1) == {2, 3}

# %% [markdown]
# Both networks do worse when left alone. Nor is it just a hard week: on these same
# seven days, one step at a time, they scored {{same_week[rnn]:.2f}} and
# {{same_week[lstm]:.2f}}. A recursive forecast **inherits its own errors**. A guess
# that is a little low becomes an input that is a little low, and the network, which was
# trained only on true inputs, believes it.
#
# Against seasonal naive's {{week_rmse[naive]:.2f}}, the RNN's week scores
# {{week_rmse[rnn]:.2f}} and the LSTM's {{week_rmse[lstm]:.2f}}. It is tempting to write
# down a ranking. First, change something that should not matter: the seed.

# %%
by_seed = {key: [week_rmse[key]] for key in models}  # seed 0
for kind in by_seed:
    for seed in (1, 2, 3):
        torch.manual_seed(seed)
        model = Forecaster(kind)
        fit(model, x, y)
        forecast = roll_forward(model, split, 168)
        by_seed[kind].append(rmse(forecast, values[test[:168]]))
    print(f"{kind.upper():5}", np.round(by_seed[kind], 2))

# %% tags=["hide"]
spans = {key: [min(by_seed[key]), max(by_seed[key])] for key in by_seed}
assert np.mean(by_seed["lstm"]) < np.mean(by_seed["rnn"]) - 0.1
assert all(high - low > 0.15 for low, high in spans.values())

# %% tags=["hide"]
from rnnlab import baselines, forecasting, metrics, training, windows
from rnnlab import models as library_models
from rnnlab import series as library_series

assert np.allclose(values, library_series.demand())
assert np.allclose(scaled, library_series.Scaler.fit(values[:split]).standardise(values))
assert all(map(torch.allclose, (x, y), windows.training_set(scaled[:split])))
assert metrics.rmse(baselines.seasonal_naive(values, test), values[test]) == hour_rmse["naive"]
rolled = forecasting.recursive_forecast(models["lstm"], x_test[:1], test[:1], 168)
assert np.allclose(rolled[0] * std + mean, week["lstm"], atol=1e-2)
for key in models:
    torch.manual_seed(0)
    first_epoch = training.fit(library_models.Forecaster(key), x, y, epochs=1)
    assert np.allclose(first_epoch, losses[key][: len(first_epoch)], atol=1e-4)

# %% [markdown]
# Same data, same code, and the RNN's week runs from {{spans[rnn][0]:.2f}} to
# {{spans[rnn][1]:.2f}}, the LSTM's from {{spans[lstm][0]:.2f}} to
# {{spans[lstm][1]:.2f}}. The LSTM is ahead on average, but one run of each could have
# told you almost anything about the size of its lead. From here on, we train several
# seeds before we believe a comparison.
#
# ## Summary
#
# - Before you train, find a **baseline** and, if you can, the **noise floor**.
# - Split by time, and **standardise** with the training days alone: the targets above
#   all.
# - To test an explanation, remove its cause and see whether the effect goes too.
# - A **sliding window** makes the examples. **Calendar features** spare the network a
#   week of memory.
# - A one-step score flatters a model. A **recursive** forecast feeds on its own errors.
# - One seed is an anecdote.
#
# Everything that you wrote here is also in the `rnnlab` package, from which the next
# lessons import it.
#
# ## Check yourself
#
# <details markdown="1"><summary>The calendar in each window runs one hour ahead. Why is that allowed, when demand one hour ahead would not be?</summary>
#
# Ask what you would know at the moment of forecasting. You know what time it will be in
# an hour. The demand in an hour is the very thing that you were asked for: put it in
# the window and the network learns to copy it, with a superb score and no use at all.
#
# </details>
#
# <details markdown="1"><summary>A colleague's model has an RMSE of 0.9 on these test days. What do you say?</summary>
#
# Look for the bug. The noise is drawn afresh every hour, so nothing in the past can
# predict it, and it alone costs {{hour_rmse[floor]:.2f}}. Either the target has leaked
# into the inputs, or the error was measured in the wrong units.
#
# </details>
#
# <details markdown="1"><summary>Why does the model end in squeeze(-1)?</summary>
#
# The head returns `(batch, 1)` and the targets are `(batch,)`. Subtract one from the
# other and broadcasting makes a `(batch, batch)` table of every forecast against every
# target. That loss is smallest when the network always predicts the mean, and PyTorch
# gives you only a warning.
#
# </details>
#
# <details markdown="1"><summary>Seasonal naive loses almost nothing in going from one hour ahead to a week ahead. Why?</summary>
#
# It never used the recent hours. Up to 168 hours ahead, the value that it copies has
# already been observed, so it has no guesses to feed on. Its two scores differ only
# because one covers 20 days and the other 7.
#
# </details>
#
# **Your turn.** How much of this was the network, and how much the calendar? In the
# [GRU exercise](../exercises/gru.md) you add a third network, then take the calendar
# away from all three. After that, [lesson 3](03-memory.md) asks how far back these
# networks can see.
