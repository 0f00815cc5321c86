# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 2. Remember one bit
#
# Here is about the simplest test of memory there is. A sequence opens with +1 or −1,
# and everything after that is noise. At the end, the network must say how it began.
# There is no pattern to find and nothing to compute. It only has to hold on to one bit.
#
# [Lesson 3](../lessons/03-memory.md) measured how far back the gradient reaches in an
# untrained network, and trained on a yes-or-no question with the logistic loss and an
# early stop. Now you will see what that reach means for learning.
#
# 1. Write `make_sign_batch`, which makes the sequences.
# 2. Write `train_memory`, which trains a network to report the first sign. Use
#    PyTorch's own RNN and LSTM, as layers or cells, not hand-written ones.
# 3. Try lengths 10, 30 and 100. **Count the training steps needed, and find where
#    learning stops.**
#
# **Be warned:** with PyTorch's default initialisation, the LSTM fails at lengths 30 and
# 100. That is not a bug in your code, and getting past it is the heart of the exercise.
# The plain RNN has to pass only at length 10.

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
import torch
from torch import Tensor, nn

torch.set_num_threads(1)

# %% tags=["solution"]
import matplotlib.pyplot as plt
import numpy as np

from rnnlab.models import Forecaster
from rnnlab.plots import COLOURS, use_style

use_style()


# %% tags=["answer"]
def make_sign_batch(n: int, length: int) -> tuple[Tensor, Tensor]:
    """A fresh random batch of `n` sequences, as two float32 tensors.

    x: (n, length, 1). The first step is +1 or -1, with equal chances, and
       the rest is standard normal noise.
    y: (n,), the sign of that first step: +1 or -1.
    """
    y = 2.0 * torch.randint(2, (n,)) - 1
    x = torch.randn(n, length, 1)
    x[:, 0, 0] = y
    return x, y


# %% [markdown]
# The numbers are random, but the shapes are not, and each label is its sequence's first
# step.

# %%
tiny_x, tiny_y = make_sign_batch(3, length=5)
found = tiny_x.shape, tiny_y.abs().tolist(), torch.equal(tiny_x[:, 0, 0], tiny_y)
expected = torch.Size([3, 5, 1]), [1.0, 1.0, 1.0], True
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# Before training, an LSTM keeps about $\sigma(b)$ of its cell state at each step, where
# $b$ is the forget bias. Over 100 steps that compounds to $\sigma(b)^{100}$: about
# $10^{-30}$ for the default bias near 0, $10^{-14}$ for a bias of 1, and a half for a
# bias of 5. We start the gate at 5, split between PyTorch's two bias vectors. That is
# more than it takes, as the experiment will show.


# %% tags=["solution"]
def open_forget_gate(lstm: nn.LSTM, bias: float) -> None:
    forget = slice(lstm.hidden_size, 2 * lstm.hidden_size)
    with torch.no_grad():
        lstm.bias_ih_l0[forget] = bias / 2
        lstm.bias_hh_l0[forget] = bias / 2


# %% tags=["hide"]
kept = torch.sigmoid(torch.tensor([0.0, 1.0, 5.0], dtype=torch.float64)) ** 100
assert kept[:2].log10().round().tolist() == [-30, -14] and abs(kept[2] - 0.5) < 0.02

# %% [markdown] tags=["solution"]
# Data costs nothing here, so every step draws a fresh batch. The network has never seen
# it, which makes its accuracy on that batch an honest test. But 64 sequences are a
# small test, and stopping at the first good one would reward luck. We wait until the
# last ten average 98%.


# %% tags=["solution"]
def learn_sign(model: nn.Module, length: int, max_steps: int) -> list[float]:
    """Train `model` in place. Returns its accuracy on each batch."""
    optimiser = torch.optim.Adam(model.parameters(), lr=1e-3)
    accuracy = []
    while len(accuracy) < max_steps and sum(accuracy[-10:]) / 10 < 0.98:
        x, y = make_sign_batch(64, length)
        margin = y * model(x)  # positive where the sign is right
        optimiser.zero_grad()
        nn.functional.softplus(-margin).mean().backward()  # logistic loss
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        accuracy.append((margin > 0).float().mean().item())
    return accuracy


# %% tags=["answer"]
def train_memory(kind: str, length: int) -> nn.Module:
    """A network trained to report the first sign of `length` steps.

    `kind` is "rnn" or "lstm", and the model has PyTorch's layer or cell of
    that kind.
    For x of shape (batch, length, 1), model(x) has shape (batch,), and its
    sign is the answer. It must be read from the last state of the recurrent
    layer: no peeking at the first step, and no pooling over steps.
    """
    model = Forecaster(kind, inputs=1)
    if kind == "lstm":
        open_forget_gate(model.recurrent, 5.0)
    learn_sign(model, length, max_steps=1500)
    return model


# %% [markdown]
# Two easy questions for a trained network: +1 followed by silence, and −1 followed by
# silence.

# %%
tiny_x = torch.tensor([[1.0] + 9 * [0.0], [-1.0] + 9 * [0.0]]).reshape(2, 10, 1)
torch.manual_seed(0)
found = train_memory("rnn", length=10)(tiny_x).sign().tolist()
expected = [1.0, -1.0]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## The experiment
#
# A trial trains one network, counts the steps that its optimiser takes, and tests it on
# 1,000 new sequences. Guessing scores 50%.

# %%
from torch.optim.optimizer import register_optimizer_step_post_hook


def trial(kind, length, seed):
    torch.manual_seed(seed)
    steps = []
    with register_optimizer_step_post_hook(lambda *_: steps.append(1)):
        model = train_memory(kind, length).eval()
    x, y = make_sign_batch(1000, length)
    with torch.no_grad():
        right = model(x).ravel().sign() == y
    return len(steps), right.float().mean().item()


# %% [markdown] tags=["starter"]
# For the count to mean something, make `train_memory` stop once the network has learnt,
# and give up after a thousand steps or two. Then this cell takes under a minute.

# %% tags=["starter"]
SEED = 0
print("      length  steps  accuracy")
for name in ("rnn", "lstm"):
    for size in (10, 30, 100):
        taken, score = trial(name, size, SEED)
        print(f"{name.upper():5}{size:7}{taken:7}{score:10.0%}")

# %% [markdown] tags=["starter"]
# Run it first with the default initialisation, and note where each network stops
# learning. Then read the four explanations below. Each suggests a cure, and you can try
# them all. When one works, check it with another `SEED`.

# %% tags=["solution"]
steps_taken, tested = trial("lstm", 100, seed=0)
print(steps_taken, f"{tested:.0%}")

# %% tags=["hide"]
assert steps_taken < 1500 and tested > 0.9

# %% [markdown] tags=["solution"]
# Our LSTM learns the longest task in {{steps_taken}} steps and gets {{tested:.0%}} of
# new sequences right. To see what it owes to the bias, we train five contestants at
# each length, with three seeds each and a limit of 800 steps.


# %% tags=["solution"]
def build(kind, bias, seed):
    torch.manual_seed(seed)
    model = Forecaster(kind, inputs=1)
    if bias is not None:
        open_forget_gate(model.recurrent, bias)
    return model


# %% tags=["solution"]
LIMIT, LENGTHS = 800, (10, 30, 100)
contestants = [("rnn", None)] + [("lstm", bias) for bias in (None, 1, 3, 5)]
curves = {}
for kind, bias in contestants:
    for length in LENGTHS:
        models = (build(kind, bias, seed) for seed in range(3))
        curves[kind, bias, length] = [learn_sign(m, length, LIMIT) for m in models]

# %% tags=["solution"]
names = ["RNN", "LSTM", "bias 1", "bias 3", "bias 5"]
print("steps to 98%, by seed (-: not in 800)")
for size in LENGTHS:
    print(f"\nlength {size}")
    for name, who in zip(names, contestants, strict=True):
        counts = [len(curve) for curve in curves[*who, size]]
        print(f"  {name:8}", *(f"{c if c < LIMIT else '-':>5}" for c in counts))

# %% tags=["hide"]
needed = {key: np.array([len(run) for run in runs]) for key, runs in curves.items()}
final = {key: np.array([np.mean(run[-50:]) for run in runs]) for key, runs in curves.items()}
slowest_at_10 = max(int(needed[*pair, 10].max()) for pair in contestants)
mean_steps = [float(needed["lstm", 5, n].mean()) for n in LENGTHS]
assert slowest_at_10 < 400 and torch.tensor(3.0).sigmoid() ** 100 < 0.01
assert np.median(final["rnn", None, 30]) < 0.6 and np.median(final["lstm", None, 30]) < 0.6
assert final["lstm", 1, 30].mean() > 0.75
assert needed["lstm", 1, 30].mean() > 1.5 * max(needed["lstm", b, 30].mean() for b in (3, 5))
assert all(final[*pair, 100].max() < 0.56 for pair in contestants[:3])
assert np.median(needed["lstm", 3, 100]) < LIMIT and needed["lstm", 5, 100].max() < LIMIT
assert mean_steps[0] < mean_steps[2] < 5 * mean_steps[0]

# %% [markdown] tags=["solution"]
# At length 10 everyone learns, within {{slowest_at_10}} steps. At 30, learning has
# already stopped for the RNN, and for the default LSTM too: having gates is not enough.
# A bias of 1 gets somewhere, slowly. At 100 only the biases of 3 and 5 are left. A bias
# of 3 starts by keeping under 1% of the sign, and that is enough for training to build
# on. With a bias of 5, a sequence ten times as long costs only {{mean_steps[2]:.0f}}
# training steps on average, against {{mean_steps[0]:.0f}}.
#
# Were the RNN and the default LSTM at least on their way? The learning curves will tell
# us.

# %% tags=["solution"] alt="Accuracy during training at length 100, three seeds each. The RNN and the default LSTM stay at 50% for all 800 steps. The LSTM with a forget bias of 5 climbs to nearly 100%."
for place, style in ((0, "-"), (1, ":"), (4, "-")):
    who = contestants[place]
    for curve in curves[*who, 100]:
        smooth = np.convolve(curve, np.ones(10) / 10, mode="valid")
        (line,) = plt.plot(smooth, style, color=COLOURS[who[0]], linewidth=1)
    line.set_label(names[place] if who[1] is None else f"LSTM, {names[place]}")
plt.xlabel("training step, at length 100")
plt.ylabel("accuracy")
plt.legend(loc="center right")
plt.show()

# %% [markdown] tags=["solution"]
# They were not. Their curves lie flat on 50%, as if the first step did not exist. As
# far as the gradient is concerned, it doesn't. Let us measure, before any training, how
# much of the loss's gradient arrives at the first input, and how large the weights'
# gradient is overall.


# %% tags=["solution"]
def gradients(bias, seed):
    model = build("lstm", bias, seed).double()  # tiny numbers ahead
    x, y = make_sign_batch(64, 100)
    x = x.double().requires_grad_()
    nn.functional.softplus(-y * model(x)).mean().backward()
    weights = torch.cat([p.grad.ravel() for p in model.parameters()])
    return x.grad[:, 0].norm().item(), weights.norm().item()


shut = np.mean([gradients(None, seed) for seed in range(3)], axis=0)
wide = np.mean([gradients(5, seed) for seed in range(3)], axis=0)

# %% tags=["solution"]
print(f"{'':9}{'first input':>12}{'weights':>9}")
for name, (at_input, at_weights) in ((names[1], shut), (names[4], wide)):
    print(f"{name:9}{at_input:12.0e}{at_weights:9.2f}")

# %% tags=["hide"]
orders = float(np.log10(wide[0] / shut[0]))
assert orders > 10 and shut[1] < 0.5

# %% [markdown] tags=["solution"]
# Opening the gate makes the signal from the first step about {{orders:.0f}} orders of
# magnitude stronger. And nothing is exploding: the default LSTM's gradient starts well
# below the clipping limit of 1. It is a gradient of ordinary size that says nothing
# about the one input that matters.

# %% [markdown]
# ## Conclusion
#
# With the default initialisation and the lessons' 32 units, an LSTM learns the task at
# length 10 and not at length 100. What stops it?
#
# - **a.** Its size. A state of 32 units cannot hold a sign through 99 steps of noise,
#   however it is trained; it takes a much wider layer to learn.
# - **b.** Its gates. They start by dropping about half of the state at each step, so
#   almost no gradient reaches the sign; started open, they let it learn.
# - **c.** Its gradients. They explode over 100 steps and wreck the weights at each
#   update; clipped harder, they let both it and the RNN learn.
# - **d.** Its data. It memorises the noise, scoring well on training batches and badly
#   on new ones; it takes dropout or weight decay to learn.

# %% [markdown] tags=["starter"]
# Replace `None` with the letter of your choice, in quotes. It is graded only once your
# training function runs.

# %% tags=["answer"]
MEMORY_CONCLUSION = "b"

# %% [markdown] tags=["solution"]
# The same 32 units learn once the gate starts open, so size was not the obstacle. The
# gradient was small, not huge. And a network that scores 50% on its own training
# batches has memorised nothing.
#
# The default LSTM *could* store the sign: weights that do it exist, and we have just
# found some. It does not find them from where it starts, because to learn to keep the
# gate open it would need a gradient that only an open gate lets through.

# %% [markdown] tags=["starter"]
# ## Check your work
#
# This cell grades the functions as they stand in the notebook, finished or not, so run
# it as often as you like. From a terminal, save first and use
# `grader check memory.ipynb`. If you are stuck, run `hint("memory", lang="en")` in a
# new cell. Each run gives one more hint, from gentle to specific. They are also at the
# foot of the exercise's page.

# %% tags=["starter"]
from grader import check

check("memory", lang="en")
