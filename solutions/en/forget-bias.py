# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 3. Does an open gate help?
#
# A well-known piece of advice says to start an LSTM's forget bias at 1. It costs
# nothing, and [lesson 3](../lessons/03-memory.md) showed what it does to an untrained
# network: the gradient reaches much further back.
#
# But a longer reach is not yet a better forecast. Put the advice to the test on the
# hardest job in [lesson 2](../lessons/02-forecasting.md), the recursive week.
#
# 1. Write `set_forget_bias`, which changes one gate's bias and nothing else.
# 2. Write `train_lstm`, which sets that bias and then trains. Use PyTorch's own
#    `nn.LSTM`, not a hand-written cell.
# 3. Run the experiment and decide: **does the recursive week improve?**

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
import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.forecasting import recursive_forecast
from rnnlab.metrics import rmse
from rnnlab.series import TRAIN_HOURS, WEEK, Scaler, demand
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)

# %% tags=["solution"]
import matplotlib.pyplot as plt

from rnnlab.models import Forecaster
from rnnlab.plots import COLOURS, use_style
from rnnlab.training import fit

use_style()


# %% tags=["answer"]
def set_forget_bias(lstm: nn.LSTM, value: float) -> None:
    """Set the forget gate's bias, in place, in a one-layer LSTM of any size.

    Afterwards the gate's two biases sum to `value` in every unit. Nothing
    else changes: no weight, and no other gate's bias.
    """
    forget = slice(lstm.hidden_size, 2 * lstm.hidden_size)
    with torch.no_grad():
        lstm.bias_ih_l0[forget] = value / 2
        lstm.bias_hh_l0[forget] = value / 2


# %% [markdown]
# An LSTM with two units has eight biases in each vector. Starting from zeros, only the
# forget gate's two should move.

# %%
tiny = nn.LSTM(1, 2)
nn.init.zeros_(tiny.bias_ih_l0)
nn.init.zeros_(tiny.bias_hh_l0)
set_forget_bias(tiny, 1.5)
found = (tiny.bias_ih_l0 + tiny.bias_hh_l0).tolist()
expected = [0.0, 0.0, 1.5, 1.5, 0.0, 0.0, 0.0, 0.0]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# Two details matter. PyTorch stacks the gates as input, forget, candidate, output, so
# the forget gate is the second block of `hidden_size` rows. And it keeps *two* bias
# vectors, which add: writing `value` into both would double it, and writing into just
# one would leave the other's random start in the sum.


# %% tags=["answer"]
def train_lstm(x: Tensor, y: Tensor, forget_bias: float) -> nn.Module:
    """A trained forecaster whose forget bias started at `forget_bias`.

    `x` is (n, 48, 5) and `y` is (n,), standardised, as in lesson 2. The model
    has one single-layer nn.LSTM, whose bias is set before its first forward
    call. model(x) has shape (batch,). Any size and training recipe will do.
    """
    model = Forecaster("lstm", inputs=x.shape[-1])
    set_forget_bias(model.recurrent, forget_bias)
    fit(model, x, y)
    return model


# %% [markdown]
# A network trained on two weeks of a wave should give one forecast for each window.

# %%
tiny_x, tiny_y = training_set(np.sin(np.arange(2.0 * WEEK)))
found = train_lstm(tiny_x, tiny_y, forget_bias=1.0)(tiny_x[:4]).shape
expected = torch.Size([4])
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## The experiment
#
# The data and the score are lesson 2's: train on 100 days, forecast the next seven
# recursively, and measure the RMSE in units of demand.

# %%
series = demand()
scaler = Scaler.fit(series[:TRAIN_HOURS])
history = scaler.standardise(series[:TRAIN_HOURS])
x_train, y_train = training_set(history)


def week_error(model):
    start = np.array([TRAIN_HOURS])
    window = windows_before(history, start)
    week = recursive_forecast(model.eval(), window, start, WEEK)[0]
    return rmse(scaler.restore(week), series[TRAIN_HOURS:][:WEEK])


# %% [markdown] tags=["starter"]
# PyTorch's own forget bias starts near 0, so we compare 0 with 1. Both runs of a pair
# use the same seed, and so the same starting weights and the same batches. With the
# lessons' recipe, the eight pairs take about half a minute.


# %% tags=["starter"]
def trial(bias, seed):
    torch.manual_seed(seed)
    return week_error(train_lstm(x_train, y_train, bias))


pairs = []
print("   seed   bias 0   bias 1")
for number in range(8):
    pairs.append((trial(0.0, number), trial(1.0, number)))
    print("{:7}{:9.2f}{:9.2f}".format(number, *pairs[-1]))
print("   mean{:9.2f}{:9.2f}".format(*np.mean(pairs, axis=0)))

# %% [markdown] tags=["starter"]
# Read the table both ways: across each row, and down each column.

# %% [markdown] tags=["solution"]
# Our answer uses lesson 2's recipe, so its rival can be lesson 2's very LSTM, with
# PyTorch's default bias near 0. Both runs of a pair use the same seed, and so the same
# starting weights and the same batches. Only the bias differs.


# %% tags=["solution"]
def train_pair(seed):
    torch.manual_seed(seed)
    default = Forecaster("lstm")
    fit(default, x_train, y_train)
    torch.manual_seed(seed)
    return default, train_lstm(x_train, y_train, forget_bias=1.0)


pairs = [train_pair(0)]
first = [week_error(model) for model in pairs[0]]
print(f"{first[0]:.2f} -> {first[1]:.2f}")

# %% tags=["hide"]
first_gain = 1 - first[1] / first[0]
assert first_gain > 0.12

# %% [markdown] tags=["solution"]
# From {{first[0]:.2f}} to {{first[1]:.2f}}: {{first_gain:.0%}} of the error gone, for
# three lines of code. This is the moment to resist telling anyone, and to run eleven
# more seeds.

# %% tags=["solution"]
pairs += [train_pair(seed) for seed in range(1, 12)]
errors = np.array([[week_error(model) for model in pair] for pair in pairs])
gains = errors[:, 0] - errors[:, 1]

# %% tags=["solution"]
print("   seed  default   bias 1     gain")
for number, (before, after) in enumerate(errors):
    print(f"{number:7}{before:9.2f}{after:9.2f}{gains[number]:z9.2f}")

# %% tags=["solution"] alt="Twelve lines, one for each seed, from the default LSTM's weekly RMSE to that with a forget bias of 1. Most fall slightly or stay level. Seed 0 falls far more steeply than the rest."
blue = COLOURS["lstm"]
plt.plot(errors[1:].T, "o-", color=blue, alpha=0.35)
plt.plot(errors[0], "o-", color=blue, linewidth=2.5, label="seed 0")
plt.plot(errors.mean(axis=0), "--", color=COLOURS["truth"], label="mean")
plt.xticks([0, 1], ["default", "bias 1"])
plt.xlim(-0.25, 1.25)
plt.ylabel("RMSE of the week")
plt.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% tags=["hide"]
means = errors.mean(axis=0).tolist()
mean_gain, wins = float(gains.mean()), int((gains > 0).sum())
standard_error = float(gains.std(ddof=1) / np.sqrt(len(gains)))
other_gain = float(gains[1:].mean())
default_range = [float(errors[:, 0].min()), float(errors[:, 0].max())]
assert gains.argmax() == 0 and gains[0] > 3 * mean_gain
assert 6 < wins < 12 and 0 < other_gain < mean_gain
assert mean_gain < np.ptp(errors[:, 0]) / 3

# %% [markdown] tags=["solution"]
# Seed 0 was the most flattering of the twelve. On average the error falls from
# {{means[0]:.2f}} to {{means[1]:.2f}}, and the open gate wins {{wins}} of the 12 pairs.
# That gain of {{mean_gain:.2f}} has a standard error of {{standard_error:.2f}}, and
# without seed 0 it shrinks to {{other_gain:.2f}}: it may well be real, but it is small.
# Meanwhile, merely changing the seed moves the default LSTM between
# {{default_range[0]:.2f}} and {{default_range[1]:.2f}}.
#
# Why so little? Perhaps training wipes out the bias that we set. That is easy to check.


# %% tags=["solution"]
def mean_forget_bias(model):
    both = model.recurrent.bias_ih_l0 + model.recurrent.bias_hh_l0
    return both.chunk(4)[1].mean().item()


trained = [[mean_forget_bias(model) for model in pair] for pair in pairs]
ended_at = np.mean(trained, axis=0).tolist()
print(f"0 -> {ended_at[0]:.2f}\n1 -> {ended_at[1]:.2f}")

# %% tags=["hide"]
assert abs(ended_at[0]) < 0.25 and abs(ended_at[1] - 1) < 0.25

# %% [markdown] tags=["solution"]
# It does not. After training, the default networks' forget bias averages
# {{ended_at[0]:.2f}} and the others' {{ended_at[1]:.2f}}, each close to where it began.
# Our guess, which this experiment does not test, is that this task asks little of
# memory. The calendar already gives the hour and the day, so there is not much in the
# distant past to go back for.

# %% [markdown]
# ## Conclusion
#
# Does starting the forget bias at 1 improve the recursive week?
#
# - **a.** Yes, a lot: the error falls by about a fifth with every seed, since the
#   network can now use the whole of its window.
# - **b.** No, it does harm: the error rises clearly with every seed, since the open
#   gate clings to the network's own mistakes.
# - **c.** It changes nothing: training soon overwrites the starting bias, so each seed
#   ends with the very same network either way.
# - **d.** At best a little: the average change is smaller than the gap between a good
#   seed and a bad one, so one run can mislead.

# %% [markdown] tags=["starter"]
# Replace `None` with the letter of your choice, in quotes. It is graded only once your
# training function runs.

# %% tags=["answer"]
FORGET_BIAS_CONCLUSION = "d"

# %% [markdown] tags=["solution"]
# Keep the habit: it is free, and where a task does need a long memory, as in the
# [memory exercise](../exercises/memory.md), the starting bias can decide everything.
# But had we stopped at seed 0, we would have reported a gain several times the average,
# with a perfectly good theory to explain it.

# %% [markdown] tags=["starter"]
# ## Check your work
#
# This cell grades the functions as they stand in the notebook, finished or not, so run
# it as often as you like. From a terminal, save first and use
# `grader check forget-bias.ipynb`. If you are stuck, run
# `hint("forget-bias", lang="en")` in a new cell. Each run gives one more hint, from
# gentle to specific. They are also at the foot of the exercise's page.

# %% tags=["starter"]
from grader import check

check("forget-bias", lang="en")
