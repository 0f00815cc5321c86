# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 4. A band around tomorrow
#
# The direct LSTM of [lesson 4](../lessons/04-tomorrow.md) gives one number for each
# hour of tomorrow. Whoever has to keep the lights on will ask a second question: *how
# much higher might it be?*
#
# A **quantile** answers that. The 0.9 quantile, or 90th percentile, is the level that
# demand should stay below nine times in ten. A network learns it if we make its
# mistakes lopsided, with falling short nine times as costly as overshooting. That is
# the **pinball loss**. For a quantile $q$, a truth $y$ and a forecast $\hat y$:
#
# $$
# L_q = \begin{cases} q\,(y - \hat y) & y \ge \hat y \\ (1 - q)\,(\hat y - y) & y < \hat
# y \end{cases}
# $$
#
# Forecast the 10th, 50th and 90th percentiles of each hour, and you have a median with
# a band around it.
#
# 1. Write `pinball_loss`.
# 2. Write `coverage`, the share of the truth that falls inside a band.
# 3. Write `train_quantiles`, which forecasts every quantile of all 24 hours at once.
#    Any recurrent model will do, a hand-written cell included.
# 4. Run the experiment and decide: **how often is the truth inside the band?**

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
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.forecasting import predict
from rnnlab.plots import COLOURS, use_style
from rnnlab.series import TOTAL_HOURS, TRAIN_HOURS, Scaler, demand
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)
use_style()

# %% tags=["solution"]
from rnnlab.models import Forecaster
from rnnlab.training import fit


# %% tags=["answer"]
def pinball_loss(pred: Tensor, target: Tensor, quantiles: Sequence[float]) -> Tensor:
    """The mean pinball loss over everything, as a differentiable scalar.

    pred: (batch, hours, len(quantiles)), in the order of `quantiles`
    target: (batch, hours)
    """
    q = pred.new_tensor(quantiles)
    error = target[:, :, None] - pred  # (batch, hours, quantiles)
    return torch.maximum(q * error, (q - 1) * error).mean()


# %% [markdown]
# The truth is 10. For the 0.9 quantile, a forecast of 8 costs 1.8; for the median, a
# forecast of 12 costs 1. The loss is their mean.

# %%
tiny_pred, tiny_truth = torch.tensor([[[8.0, 12.0]]]), torch.tensor([[10.0]])
found = round(pinball_loss(tiny_pred, tiny_truth, (0.9, 0.5)).item(), 3)
expected = 1.4
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# Of the formula's two branches, the one that applies is never negative and the other
# never positive, so `maximum` picks the right one. Why does this loss find a quantile?
# Raise the forecast a little, and you gain $q$ on each truth above it and lose $1 - q$
# on each truth below. The two balance just when a share $q$ of the truths lies below.


# %% tags=["answer"]
def coverage(low: Tensor, high: Tensor, target: Tensor) -> float:
    """The share of targets inside the band, ends included: from 0 to 1.

    The three tensors have the same shape.
    """
    inside = (low <= target) & (target <= high)
    return inside.float().mean().item()


# %% [markdown]
# A band from 0 to 1 holds three of these four values, counting the two on its edges.

# %%
tiny_truth = torch.tensor([0.0, 0.5, 1.0, 2.0])
found = coverage(torch.zeros(4), torch.ones(4), tiny_truth)
expected = 0.75
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected


# %% tags=["answer"]
def train_quantiles(x: Tensor, y: Tensor, quantiles: Sequence[float]) -> nn.Module:
    """A recurrent network trained to forecast `quantiles` of the next 24 hours.

    `x` is (n, 48, 5) and `y` is (n, 24), standardised, as in lesson 4.
    model(x) has shape (batch, 24, len(quantiles)), in the order of
    `quantiles`. Any size and training recipe will do.
    """
    hours, levels = y.shape[1], len(quantiles)
    model = nn.Sequential(
        Forecaster("lstm", inputs=x.shape[-1], outputs=hours * levels),
        nn.Unflatten(1, (hours, levels)),
    )
    fit(model, x, y, lambda pred, target: pinball_loss(pred, target, quantiles))
    return model


# %% [markdown]
# Asked for two quantiles, the network should give 24 pairs for each window.

# %%
tiny_x, tiny_y = training_set(np.sin(np.arange(360.0)), horizon=24)
found = train_quantiles(tiny_x, tiny_y, (0.25, 0.75))(tiny_x[:4]).shape
expected = torch.Size([4, 24, 2])
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# This is lesson 4's network with a wider head, folded into hours and quantiles. Nothing
# in the architecture says which output is which quantile. The loss alone gives them
# their meaning.

# %% [markdown]
# ## The experiment
#
# Each trial draws the series afresh, with new noise, trains on 100 days, and forecasts
# each of the 20 test days from its midnight.

# %%
QUANTILES = (0.1, 0.5, 0.9)


def trial(train, seed):
    series = demand(seed)
    scaler = Scaler.fit(series[:TRAIN_HOURS])
    scaled = scaler.standardise(series)
    x, y = training_set(scaled[:TRAIN_HOURS], horizon=24)
    torch.manual_seed(seed)
    model = train(x, y, QUANTILES).eval()
    midnights = np.arange(TRAIN_HOURS, TOTAL_HOURS, 24)
    pred = scaler.restore(predict(model, windows_before(scaled, midnights)))
    truth = series[TRAIN_HOURS:].reshape(-1, 24)
    return torch.tensor(pred), torch.tensor(truth).float()  # (20, 24, 3), (20, 24)


# %% [markdown]
# We score a band by its coverage, over the whole day and over its last six hours
# (*late*); by its mean width; and by its pinball loss. For comparison there is a **flat
# band**, which ignores the time and always gives the quantiles of the training days.


# %%
def scores(pred, truth):
    low, high = pred[..., 0], pred[..., -1]
    return {
        "cover": coverage(low, high, truth),
        "late": coverage(low[:, -6:], high[:, -6:], truth[:, -6:]),
        "width": (high - low).mean().item(),
        "pinball": pinball_loss(pred, truth, QUANTILES).item(),
    }


def flat_trial(seed):
    past, truth = torch.tensor(demand(seed)).float().tensor_split([TRAIN_HOURS])
    levels = past.quantile(torch.tensor(QUANTILES))
    return levels.expand(20, 24, 3), truth.reshape(20, 24)


# %%
def show(rows):
    print("           cover  late width pinball")
    layout = "{:10}{cover:6.0%}{late:6.0%}{width:6.1f}{pinball:8.3f}"
    for label, row in rows.items():
        print(layout.format(label, **row))


def plot_band(pred, truth):
    days = np.arange(72) / 24
    low, median, high = pred[:3].reshape(72, 3).T
    colour = COLOURS["direct"]
    plt.fill_between(days, low, high, color=colour, alpha=0.35, label="10–90")
    plt.plot(days, median, color=colour, label="median")
    plt.plot(days, truth[:3].ravel(), ".", color=COLOURS["truth"], label="truth")
    plt.gca().set(xlabel="test day", ylabel="demand", xticks=range(4))
    plt.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    plt.show()


# %% tags=["starter"] alt="Your median and band over the first three test days, with the observed demand."
runs = [trial(train_quantiles, seed) for seed in range(4)]
table = {f"seed {seed}": scores(*run) for seed, run in enumerate(runs)}
show(table | {"flat band": scores(*flat_trial(0))})
plot_band(*runs[0])

# %% [markdown] tags=["solution"]
# We run eight trials, and look at the first before we count anything.

# %% tags=["solution"]
SEEDS = range(8)
runs = [trial(train_quantiles, seed) for seed in SEEDS]

# %% tags=["solution"] alt="Three test days. A narrow band follows the daily wave of demand, and most of the observed points lie inside it."
plot_band(*runs[0])

# %% [markdown] tags=["solution"]
# The band hugs the daily wave, and some dots fall outside it. They should: a band from
# the 10th percentile to the 90th *promises* to miss one hour in five.
#
# To judge it we need rivals. Besides the flat band, we take the same network with a
# tenth of the examples, which leaves it about one epoch's worth of steps. And since we
# made this series, we know its true quantiles, which no model can beat except by luck.

# %% tags=["solution"]
from statistics import NormalDist

from rnnlab.series import NOISE, signal


def train_briefly(x, y, quantiles):
    return train_quantiles(x[::10], y[::10], quantiles)


pattern = signal(np.arange(TRAIN_HOURS, TOTAL_HOURS)).reshape(20, 24, 1)
offsets = [NormalDist(0, NOISE).inv_cdf(q) for q in QUANTILES]
true_quantiles = torch.tensor(pattern + offsets).float()

# %% tags=["solution"]
results = {
    "lstm": [scores(*run) for run in runs],
    "brief": [scores(*trial(train_briefly, seed)) for seed in SEEDS],
    "flat": [scores(*flat_trial(seed)) for seed in SEEDS],
    "true": [scores(true_quantiles, truth) for _, truth in runs],
}
mean = {
    band: {key: np.mean([row[key] for row in rows]) for key in rows[0]}
    for band, rows in results.items()
}

# %% tags=["solution"]
names = {"lstm": "LSTM", "brief": "brief", "flat": "flat", "true": "true"}
show({names[band]: mean[band] for band in mean})

# %% tags=["hide"]
covers = [row["cover"] for row in results["lstm"]]
cover_range = [min(covers), max(covers)]
assert 0.73 < mean["lstm"]["cover"] < 0.83 and np.ptp(covers) > 0.03
assert mean["lstm"]["late"] > mean["lstm"]["cover"] - 0.08
assert mean["true"]["pinball"] < mean["lstm"]["pinball"] < 1.25 * mean["true"]["pinball"]
for rival in ("brief", "flat"):
    assert abs(mean[rival]["cover"] - 0.8) < 0.07
    assert mean[rival]["width"] > 3 * mean["lstm"]["width"]
    assert mean[rival]["pinball"] > 3 * mean["lstm"]["pinball"]

# %% [markdown] tags=["solution"]
# Our band holds the truth {{mean[lstm][cover]:.0%}} of the time, from
# {{cover_range[0]:.0%}} to {{cover_range[1]:.0%}} depending on the trial, and
# {{mean[lstm][late]:.0%}} in the last hours of the day. That is close to the promised
# 80%.
#
# But look down the first column. The barely trained network covers
# {{mean[brief][cover]:.0%}}, and the flat band, which does not even know night from
# day, {{mean[flat][cover]:.0%}}. They keep the promise by being vague: the flat band is
# {{mean[flat][width]:.1f}} units wide, and ours {{mean[lstm][width]:.1f}}.

# %% tags=["solution"] alt="Pinball loss against coverage, a dot for each trial. All four kinds of band cover about 80%. The LSTM's loss is close to that of the true quantiles; the briefly trained network and the flat band are several times worse."
looks = [("direct", "o"), ("direct", "x"), ("naive", "s"), ("truth", "+")]
for shown, (hue, marker) in zip(results, looks, strict=True):
    dots = np.array([(r["cover"], r["pinball"]) for r in results[shown]])
    plt.plot(*dots.T, marker, color=COLOURS[hue], label=names[shown])
plt.axvline(0.8, color=COLOURS["naive"], linestyle=":")
plt.gca().set(xlim=(0.5, 1), ylim=0, xlabel="coverage", ylabel="pinball loss")
plt.legend(loc="center left")
plt.show()

# %% [markdown] tags=["solution"]
# Left to right, the four are hard to tell apart. Top to bottom, there is no contest.
# The pinball loss charges for width as well as for misses, and our
# {{mean[lstm][pinball]:.3f}} is not far from the {{mean[true][pinball]:.3f}} of the
# true quantiles.
#
# One last look: on which side does the band miss? And do the three quantiles ever
# cross, given that nothing forces them into order?

# %% tags=["solution"]
preds, truths = (torch.cat(parts) for parts in zip(*runs, strict=True))
below = (truths < preds[..., 0]).float().mean().item()
above = (truths > preds[..., 2]).float().mean().item()
crossed = (preds.diff() < 0).any(dim=-1).float().mean().item()

# %% tags=["hide"]
assert above > 0.12 and below < 0.09 and crossed < 0.01

# %% [markdown] tags=["solution"]
# Crossing is no worry here: it happens in {{crossed:.1%}} of the hours. The misses,
# though, are lopsided: {{below:.0%}} below and {{above:.0%}} above, where each should
# be 10%. The band sits a little low. The likely culprit is the slow growth of the
# series, which makes the test days higher than those the network learnt from.
# [Lesson 5](../lessons/05-would-you-ship-it.md) puts that suspect to the test, on
# another forecast. A quantile learnt from the past holds only as far as the future
# resembles it.

# %% [markdown]
# ## Conclusion
#
# How often is the truth inside the 10–90 band, and what does that tell you?
#
# - **a.** Roughly 8 hours in 10, varying from run to run. That alone says little,
#   because a far wider and less useful band can cover as much.
# - **b.** Roughly 9 hours in 10, varying from run to run. That is to be expected,
#   because the band reaches up as far as the 90th percentile.
# - **c.** Roughly 8 hours in 10 at first, but under half by the end of the day. That is
#   to be expected, because errors pile up hour after hour.
# - **d.** Exactly 8 hours in 10, in every run. That proves the model good, because only
#   an accurate forecast can reach the promised coverage.

# %% [markdown] tags=["starter"]
# Replace `None` with the letter of your choice, in quotes. It is graded only once your
# training function runs.

# %% tags=["answer"]
QUANTILES_CONCLUSION = "a"

# %% [markdown] tags=["solution"]
# Never report coverage without width, or without a score such as the pinball loss that
# weighs both. [Lesson 7](../lessons/07-intervals.md) takes that rule to real demand.

# %% [markdown] tags=["starter"]
# ## Check your work
#
# This cell grades the functions as they stand in the notebook, finished or not, so run
# it as often as you like. From a terminal, save first and use
# `grader check quantiles.ipynb`. If you are stuck, run `hint("quantiles", lang="en")`
# in a new cell. Each run gives one more hint, from gentle to specific. They are also at
# the foot of the exercise's page.

# %% tags=["starter"]
from grader import check

check("quantiles", lang="en")
