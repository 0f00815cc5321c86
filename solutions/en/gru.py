# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 1. A GRU, then no calendar
#
# In [lesson 2](../lessons/02-forecasting.md) the networks had help: every step of every
# window told them the hour and the day of the week. How much of their skill was really
# the calendar's?
#
# To find out, take it away. In exchange the networks get a full week of history, 168
# hours, which in principle holds everything that the calendar knew. A third contestant
# joins them: the GRU, the LSTM's two-gate relative from
# [lesson 1](../lessons/01-carrying-state.md).
#
# 1. Write `make_windows`, which cuts a series into examples, with the calendar or
#    without it.
# 2. Write `train_forecaster`, which trains an RNN, an LSTM or a GRU on them. Use
#    PyTorch's own layers or cells, not hand-written ones.
# 3. Run the experiment and decide: **which network loses most, and for what reason?**

# %% [markdown]
# ## How it is graded
#
# <!-- terms -->

# %% [markdown] tags=["starter"]
# ## Your code
#
# Replace each `raise NotImplementedError` with your own code, and keep the names and
# arguments. Until you do, running the whole notebook stops with that error, at the
# first function still to be written. You may add cells, helpers and imports, adapt the
# lessons' code or call `rnnlab`.
#
# After each function comes a tiny example. It prints your result and, under it, the
# expected one. The examples are not graded.

# %% tags=["starter"]
from grader import check, hint

# %% [markdown] tags=["solution"]
# ## The answers

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.forecasting import predict, recursive_forecast
from rnnlab.metrics import rmse
from rnnlab.plots import COLOURS, use_style
from rnnlab.series import TRAIN_HOURS, WEEK, Scaler, demand

torch.set_num_threads(1)
use_style()

# %% [markdown] tags=["solution"]
# Lesson 2 did most of the work, and `rnnlab` has kept it for us.

# %% tags=["solution"]
from rnnlab.models import Forecaster
from rnnlab.training import fit
from rnnlab.windows import training_set


# %% tags=["answer"]
def make_windows(values: np.ndarray, window: int, calendar: bool) -> tuple[Tensor, Tensor]:
    """Every window of a series, in order, with the value that follows it.

    `values` is hourly and already standardised; values[0] is Monday 00:00.
    Returns two float32 tensors:
      x: (len(values) - window, window, 5), or (..., 1) with no calendar
      y: (len(values) - window,)
    The step for hour u holds values[u]. With the calendar there follow sin
    and cos of 2π(u + 1)/24, then sin and cos of 2π(u + 1)/168.
    """
    x, y = training_set(values, window)
    return (x if calendar else x[:, :, :1]), y


# %% [markdown]
# Five values hold two windows of three. With the calendar, the step for hour 5 carries
# that of 06:00, a quarter of the way round the day.

# %%
tiny_x, tiny_y = make_windows(np.arange(5.0), window=3, calendar=False)
found = tiny_x.tolist(), tiny_y.tolist()
expected = [[[0.0], [1.0], [2.0]], [[1.0], [2.0], [3.0]]], [3.0, 4.0]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %%
tiny_x, _ = make_windows(np.arange(7.0), window=6, calendar=True)
found = [round(number, 2) for number in tiny_x[0, 5].tolist()]
expected = [5.0, 1.0, 0.0, 0.22, 0.97]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# The slice `:1` keeps the last axis, where the index `0` would drop it: a recurrent
# layer wants `(batch, steps, inputs)` even when there is only one input. The network
# then reads the number of inputs off `x`, so one function serves both experiments.


# %% tags=["answer"]
def train_forecaster(kind: str, x: Tensor, y: Tensor) -> nn.Module:
    """A network trained to forecast `y` from the windows `x`.

    `kind` is "rnn", "lstm" or "gru", and the model has PyTorch's layer or
    cell of that kind. `x` is (n, window, 5 or 1) and `y` is (n,), as above.
    model(x) has shape (batch,). Any size and training recipe will do.
    """
    model = Forecaster(kind, inputs=x.shape[-1])
    fit(model, x, y)
    return model


# %% [markdown]
# A network trained on a small wave should give one forecast for each window.

# %%
tiny_x, tiny_y = make_windows(np.sin(np.arange(300.0)), window=6, calendar=False)
found = train_forecaster("gru", tiny_x, tiny_y)(tiny_x[:4]).shape
expected = torch.Size([4])
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## The experiment
#
# A trial trains on the first 100 days, as in lesson 2, and makes two forecasts: one
# step ahead over the 20 test days, and the first test week recursively, feeding on its
# own output.

# %%
series = demand()
scaler = Scaler.fit(series[:TRAIN_HOURS])
truth = series[TRAIN_HOURS:]
KINDS = ("rnn", "lstm", "gru")


# %%
def trial(train, kind, window, calendar, seed):
    x, y = make_windows(scaler.standardise(series), window, calendar)
    split = TRAIN_HOURS - window  # the first window with a test target
    torch.manual_seed(seed)
    model = train(kind, x[:split], y[:split]).eval()
    step = scaler.restore(predict(model, x[split:]).ravel())
    start = np.array([TRAIN_HOURS])
    week = recursive_forecast(model, x[split : split + 1], start, WEEK)
    week = scaler.restore(week[0])
    errors = {"step": rmse(step, truth), "week": rmse(week, truth[:WEEK])}
    return errors | {"forecast": week}


# %% [markdown] tags=["starter"]
# The next cell trains six networks. With the lessons' recipe, allow about half a
# minute.

# %% tags=["starter"]
SEED = 0
weeks = {}
for hours, dated in ((48, True), (168, False)):
    print("With the calendar" if dated else "Without it")
    for name in KINDS:
        result = trial(train_forecaster, name, hours, dated, SEED)
        weeks[name, dated] = result["forecast"]
        print("  {:5} one step {step:.2f}  week {week:5.2f}".format(name, **result))

# %% tags=["starter"] alt="Your three recursive forecasts without the calendar, against the test week."
plt.plot(truth[:WEEK], ".", color=COLOURS["truth"], markersize=3)
for name in KINDS:
    plt.plot(weeks[name, False], color=COLOURS[name], label=name.upper())
plt.xlabel("hours ahead, with no calendar")
plt.ylabel("demand")
plt.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% [markdown] tags=["starter"]
# One run is an anecdote. Before you conclude, run it again with another `SEED`, and
# once more with another learning rate in `train_forecaster`: try both 3e-3 and 1e-2.
# Which findings survive?

# %% [markdown] tags=["solution"]
# One seed could tell us anything, so each network gets three, with the calendar and
# without. This notebook trains 39 networks in all, so allow it a couple of minutes.


# %% tags=["solution"]
def three_seeds(train, kind, window, calendar):
    trials = [trial(train, kind, window, calendar, seed) for seed in range(3)]
    return {key: np.array([t[key] for t in trials]) for key in trials[0]}


def study(train):
    before = {kind: three_seeds(train, kind, 48, True) for kind in KINDS}
    after = {kind: three_seeds(train, kind, 168, False) for kind in KINDS}
    return before, after


dated, undated = study(train_forecaster)


# %% tags=["solution"]
def report(before, after):
    print("mean RMSE: with the calendar -> without")
    print(f"{'':5}{'one step':>14}{'week':>15}")
    for name in KINDS:
        pairs = [(before[name][k], after[name][k]) for k in ("step", "week")]
        cells = [f"{a.mean():6.2f} ->{b.mean():6.2f}" for a, b in pairs]
        print(f"{name.upper():4}", *cells, sep="")


report(dated, undated)

# %% tags=["hide"]
from rnnlab.baselines import seasonal_naive


def losses(before, after):
    return {k: float(after[k]["step"].mean() - before[k]["step"].mean()) for k in KINDS}


lost = losses(dated, undated)
last_value = rmse(series[TRAIN_HOURS - 1 : -1], truth)
naive_week = rmse(seasonal_naive(series, TRAIN_HOURS + np.arange(WEEK)), truth[:WEEK])
all_weeks = np.concatenate([undated[k]["week"] for k in KINDS])
week_range = [float(all_weeks.min()), float(all_weeks.max())]
for k in KINDS:
    assert lost[k] > 0.15
    assert undated[k]["step"].max() < last_value - 0.4
    assert undated[k]["week"].mean() > 2 * dated[k]["week"].mean()
assert (
    dated["lstm"]["step"].mean() - 0.1 < dated["gru"]["step"].mean() < dated["rnn"]["step"].mean()
)
assert lost["gru"] > max(lost["rnn"], lost["lstm"]) + 0.05
assert week_range[0] > 1.3 * naive_week

# %% [markdown] tags=["solution"]
# With the calendar, the GRU is in the same league as the LSTM. Without it, all three
# lose. One step ahead the damage is moderate: the RMSE rises by {{lost[rnn]:.2f}} for
# the RNN, {{lost[lstm]:.2f}} for the LSTM and {{lost[gru]:.2f}} for the GRU, and all
# still beat repeating the last value, which scores {{last_value:.2f}}.
#
# The recursive week is another matter. The nine runs score from {{week_range[0]:.1f}}
# to {{week_range[1]:.1f}}, when simply copying last week scores {{naive_week:.2f}}. And
# last week is right there in the window! Let us see what such a forecast looks like.

# %% tags=["solution"] alt="The GRU's recursive week for three seeds, in two panels. With the calendar the forecasts follow the observed demand. Without it they start well and then part from it."
panels = {"GRU with the calendar": dated, "GRU without it": undated}
days = np.arange(WEEK) / 24
_, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.2, 4.6))
for ax, (title, shown) in zip(axes, panels.items(), strict=True):
    ax.plot(days, truth[:WEEK], ".", color=COLOURS["truth"], markersize=3)
    ax.plot(days, shown["gru"]["forecast"].T, color=COLOURS["gru"], alpha=0.6)
    ax.set(title=title, ylabel="demand")
ax.set_xlabel("days ahead (dots: observed)")
plt.show()

# %% tags=["hide"]
gru_misses = undated["gru"]["forecast"] - truth[:WEEK]
assert rmse(gru_misses[:, :12], 0) < 0.6 * rmse(gru_misses[:, 72:], 0)

# %% [markdown] tags=["solution"]
# The forecasts start well and then lose their place. Without a calendar, the network
# has to *infer* the hour and the day from the demand. One step ahead that works
# tolerably, because each true value corrects its guess. In a recursive forecast nothing
# does: it has only its own output to tell the time by. Our reading is that, like a
# clock that is never set, it makes each small slip the starting point for the next.
#
# ### Was it the calendar, or the window?
#
# We changed two things at once, and a longer window might itself be harder to learn
# from. A control separates them. Here is the LSTM's week, for three seeds, with the
# long window *and* the calendar.

# %% tags=["solution"]
control = three_seeds(train_forecaster, "lstm", 168, True)
print(control["week"].round(2))

# %% tags=["hide"]
control_week = float(control["week"].mean())
lstm_week = [float(results["lstm"]["week"].mean()) for results in (dated, undated)]
assert abs(control_week - lstm_week[0]) < 0.4 and lstm_week[1] > 2 * control_week

# %% [markdown] tags=["solution"]
# The LSTM's week averages {{control_week:.2f}}, close to its {{lstm_week[0]:.2f}} with
# the short window and far from its {{lstm_week[1]:.2f}} with no calendar. The window is
# innocent.
#
# ### Does the GRU really lose most?
#
# One step ahead it did, and it would be easy to invent a reason: one gate fewer, no
# separate cell state. Before we explain a finding, we should see whether it survives a
# change that has nothing to do with architecture. Here is the same study with a
# learning rate of 1e-2 in place of 3e-3.


# %% tags=["solution"]
def train_faster(kind, x, y):
    model = Forecaster(kind, inputs=x.shape[-1])
    fit(model, x, y, learning_rate=1e-2)
    return model


dated_fast, undated_fast = study(train_faster)

# %% tags=["solution"]
report(dated_fast, undated_fast)

# %% tags=["solution"] alt="One-step RMSE without the calendar, three seeds for each network at each of two learning rates. At 3e-3 the GRU is worst on average. At 1e-2 it joins the LSTM, and the RNN is worst."
for shift, name in zip((-0.06, 0, 0.06), KINDS, strict=True):
    dots = np.array([undated[name]["step"], undated_fast[name]["step"]])
    at = np.array([0, 1]) + shift
    plt.plot(at, dots, "o", color=COLOURS[name], alpha=0.6)
    plt.plot(at, dots.mean(axis=1), color=COLOURS[name], label=name.upper())
plt.xticks([0, 1], ["3e-3", "1e-2"])
plt.xlabel("learning rate (no calendar)")
plt.ylabel("one-step RMSE")
plt.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% tags=["hide"]
lost_fast = losses(dated_fast, undated_fast)
assert lost_fast["rnn"] > lost_fast["gru"] + 0.05 and lost_fast["rnn"] > lost_fast["lstm"]
assert max(KINDS, key=lambda k: undated[k]["step"].mean()) == "gru"
assert max(KINDS, key=lambda k: undated_fast[k]["step"].mean()) == "rnn"
assert abs(undated_fast["gru"]["step"].mean() - undated_fast["lstm"]["step"].mean()) < 0.15
for k in KINDS:
    assert lost_fast[k] > 0.1
    assert undated_fast[k]["week"].mean() > 2 * dated_fast[k]["week"].mean()

# %% [markdown] tags=["solution"]
# The ranking has changed. The GRU catches up with the LSTM, and now it is the RNN that
# loses most: {{lost_fast[rnn]:.2f}}, against the GRU's {{lost_fast[gru]:.2f}}. So the
# GRU was not short of gates: the same network does the job when it is trained
# differently. What has *not* changed is that all three lose, and that their recursive
# weeks fall apart.

# %% [markdown]
# ## Conclusion
#
# Which network loses most without the calendar, and for what reason?
#
# - **a.** The RNN, whatever the recipe: its gradient vanishes over 168 steps, while the
#   gated networks replace the calendar with memory and lose nothing.
# - **b.** The GRU, whatever the recipe: with no separate cell state it cannot carry a
#   whole week, while the LSTM's recursive forecast stays as good as before.
# - **c.** It depends on the recipe. All three lose, above all in the recursive week,
#   because they must now infer the hour and the day from the demand.
# - **d.** It depends on the seed. None loses much, even in the recursive week, because
#   they learn to copy the same hour of last week from the window.

# %% [markdown] tags=["starter"]
# Replace `None` with the letter of your choice, in quotes. It is graded only once your
# training function runs.

# %% tags=["answer"]
GRU_CONCLUSION = "c"

# %% [markdown] tags=["solution"]
# The second learning rate rules out "whatever the recipe", and the recursive week rules
# out the claims that some network is unharmed. The practical lesson is larger than the
# question: four columns of sines and cosines mattered more than the choice of network.
# If you know something about the future, tell the model.

# %% [markdown] tags=["starter"]
# ## Check your work
#
# This cell grades the functions as they stand in the notebook, finished or not, so run
# it as often as you like. From a terminal, save first and use `grader check gru.ipynb`.
# If you are stuck, run `hint("gru", lang="en")` in a new cell. Each run gives one more
# hint, from gentle to specific. They are also at the foot of the exercise's page.

# %% tags=["starter"]
from grader import check

check("gru", lang="en")
