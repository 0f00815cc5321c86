# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 5. A GRU by hand
#
# [Lesson 1](../lessons/01-carrying-state.md) wrote out an RNN and an LSTM, but only
# sketched the GRU. Here it is in full, as PyTorch computes it. From an input $x$ and
# the old state $h$ come a **reset gate** $r$, an **update gate** $z$, a **candidate**
# $n$ and the new state $h'$:
#
# $$
# \begin{aligned}
# r &= \sigma(a_r + c_r) \\
# z &= \sigma(a_z + c_z) \\
# n &= \tanh(a_n + r \odot c_n) \\
# h' &= z \odot h + (1 - z) \odot n
# \end{aligned}
# $$
#
# Here $\sigma$ is the sigmoid, and $\odot$ multiplies unit by unit. The vectors $a$ and
# $c$ are two linear layers, one on the input and one on the old state:
#
# $$
# \begin{aligned}
# a &= W_{ih}\,x + b_{ih} \\
# c &= W_{hh}\,h + b_{hh}
# \end{aligned}
# $$
#
# Each is three times as long as the state. Its first third serves $r$, its second $z$
# and its last $n$.
#
# 1. Write `one_gru_step` from these equations, without PyTorch's own GRU.
# 2. Write `unroll_any_step`, the loop that carries a state along a sequence.
# 3. Run the experiment: **how far back does a gradient reach, and what decides it?**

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
import torch
from torch import Tensor, nn

from rnnlab.plots import COLOURS, use_style

torch.set_num_threads(1)
use_style()


# %% tags=["answer"]
def one_gru_step(
    x: Tensor,
    h: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor,
    b_hh: Tensor,
) -> Tensor:
    """The new state, with the shape of `h`.

    x: (batch, inputs)
    h: (batch, units)
    w_ih: (3 * units, inputs)
    w_hh: (3 * units, units)
    b_ih, b_hh: (3 * units,)
    """
    a_r, a_z, a_n = (x @ w_ih.T + b_ih).chunk(3, dim=1)
    c_r, c_z, c_n = (h @ w_hh.T + b_hh).chunk(3, dim=1)
    r = torch.sigmoid(a_r + c_r)
    z = torch.sigmoid(a_z + c_z)
    n = torch.tanh(a_n + r * c_n)
    return z * h + (1 - z) * n


# %% [markdown]
# Take one unit, with an input and a state of 1, no biases, and $W_{hh} = 0$. The
# input's three weights are 0, 2 and −1. Then $z = \sigma(2) = 0.881$ and
# $n = \tanh(-1) = -0.762$, so the new state is $0.881 - 0.119 \times 0.762$.

# %%
one, zeros = torch.ones(1, 1), torch.zeros(3)
tiny_w = torch.tensor([[0.0], [2.0], [-1.0]])
state = one_gru_step(one, one, tiny_w, 0 * tiny_w, zeros, zeros)
found = round(state.item(), 2)
expected = 0.79
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# Lesson 1 added PyTorch's two biases into one. That would not do here: the last third
# of `b_hh` is part of $c_n$, which the reset gate scales, and the last third of `b_ih`
# is not. Other texts differ in a second way. The original paper applies $r$ to the old
# state *before* the weights, so its equations give other numbers from the same weights.


# %% tags=["answer"]
def unroll_any_step(step: Callable, x: Tensor, h: Tensor) -> Tensor:
    """The state after each step: (batch, steps, units).

    x: (batch, steps, inputs)
    h: (batch, units), the state before the first step
    step(x_t, h) takes one step's input, (batch, inputs), and
    a state, and returns the next state.
    """
    states = []
    for x_t in x.unbind(dim=1):
        h = step(x_t, h)
        states.append(h)
    return torch.stack(states, dim=1)


# %% [markdown]
# With a step that only adds, the states are a running total. It starts from 10, and
# reads 1, 2 and 3.

# %%
tiny_x = torch.tensor([[[1.0], [2.0], [3.0]]])
found = unroll_any_step(torch.add, tiny_x, 10 * one).tolist()
expected = [[[11.0], [13.0], [16.0]]]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## The experiment
#
# Together, the two functions should be `nn.GRU`. Borrow the weights of one with 16
# units, and give both versions the same 32 sequences of 40 steps. We print the largest
# difference between their states.


# %%
def gru_with(*weights):
    return lambda x_t, h: one_gru_step(x_t, h, *weights)


torch.manual_seed(0)
layer = nn.GRU(1, 16, batch_first=True)
sequences, start = torch.randn(32, 40, 1), torch.zeros(32, 16)

ours = unroll_any_step(gru_with(*layer.parameters()), sequences, start)
gap = (ours - layer(sequences)[0]).abs().max().item()
print(f"{gap:.0e}")

# %% tags=["hide"]
assert gap < 1e-5
w_ih, w_hh, b_ih, b_hh = layer.parameters()
merged = gru_with(w_ih, w_hh, b_ih + b_hh, 0 * b_hh)
assert (unroll_any_step(merged, sequences, start) - ours).abs().max() > 0.01

# %% [markdown]
# Only rounding should be left. Now that the cell is yours, you can open it up. `reach`
# measures how much of a nudge to the starting state is left after each step: the
# gradient of that step's state with respect to the first. Before it runs, we add a
# number to the update gate's bias, which is the middle third of `b_ih`.


# %%
def biased(extra):
    w_ih, w_hh, b_ih, b_hh = layer.parameters()
    middle_third = torch.arange(48) // 16 == 1
    return w_ih, w_hh, b_ih + extra * middle_third, b_hh


def reach(step):
    first = start.clone().requires_grad_()
    left = []
    for state in unroll_any_step(step, sequences, first).unbind(dim=1):
        (slope,) = torch.autograd.grad(state.sum(), first, retain_graph=True)
        left.append(slope.abs().mean().item())
    return left


curves = {extra: reach(gru_with(*biased(extra))) for extra in (4, 2, 0)}

# %% alt="The gradient that is left after each of 40 steps, on a logarithmic scale. It falls steeply with no extra bias, slowly with 2, and hardly at all with 4."
for added, dashes in zip(curves, ("-", "--", ":"), strict=True):
    line = {"color": COLOURS["gru"], "label": f"bias +{added}"}
    plt.semilogy(range(1, 41), curves[added], dashes, **line)
plt.gca().set(xlabel="steps", ylabel="gradient left")
plt.legend()
plt.show()

# %% [markdown] tags=["starter"]
# Each line is nearly straight, so each step keeps about the same share. Estimate that
# share for each line, and compare it with $\sigma(0)$, $\sigma(2)$ and $\sigma(4)$.
# Which term of the equations would explain it? How could you test your explanation?
# This question is not graded.

# %% [markdown] tags=["solution"]
# On this scale a straight line means that every step keeps the same share. The suspect
# is the term $z \odot h$, which hands the old state on untouched but for a factor $z$.
# To test it, cut that one path. The step below computes the same numbers, but `detach`
# hides the term's $h$ from the gradient.


# %% tags=["solution"]
def without_shortcut(w_ih, w_hh, b_ih, b_hh):
    def step(x, h):
        z = (x @ w_ih.T + b_ih + h @ w_hh.T + b_hh)[:, 16:32].sigmoid()
        whole = one_gru_step(x, h, w_ih, w_hh, b_ih, b_hh)
        return whole - z * h + z * h.detach()

    return step


kept = {}  # the share that a step keeps, over the first ten
for extra in (0, 2, 4):
    cut = reach(without_shortcut(*biased(extra)))
    gate = torch.tensor(float(extra)).sigmoid().item()
    kept[extra] = gate, curves[extra][9] ** 0.1, cut[9] ** 0.1

# %% tags=["solution"]
print("bias  sigmoid  whole    cut")
for added, shares in kept.items():
    print("{:+4}{:9.2f}{:7.2f}{:7.2f}".format(added, *shares))

# %% tags=["hide"]
same_numbers = unroll_any_step(without_shortcut(*biased(2)), sequences, start)
assert torch.allclose(
    same_numbers, unroll_any_step(gru_with(*biased(2)), sequences, start), atol=1e-5
)
assert all(abs(whole - gate) < 0.12 and cut < 0.25 for gate, whole, cut in kept.values())
last = [curves[extra][-1] for extra in (0, 2, 4)]
assert last[0] < 1e-5 < last[1] < 0.1 < last[2]

# %% [markdown] tags=["solution"]
# With the step whole, the share kept is close to the sigmoid of the extra bias, which
# is roughly where $z$ sits. With the path cut, little survives a step, whatever the
# bias. So it is $z \odot h$ that carries the gradient, and the update gate that sets
# its reach: after 40 steps a bias of 4 leaves {{last[2]:.0%}} of it, and no extra bias
# {{last[0]:.0e}}.
#
# Nothing was trained here. [Lesson 3](../lessons/03-memory.md) shows what the same
# choice does to a network that has to learn.

# %% [markdown] tags=["starter"]
# ## Check your work
#
# This cell grades the functions as they stand in the notebook, finished or not, so run
# it as often as you like. From a terminal, save first and use
# `grader check by-hand.ipynb`. If you are stuck, run `hint("by-hand", lang="en")` in a
# new cell. Each run gives one more hint, from gentle to specific. They are also at the
# foot of the exercise's page.

# %% tags=["starter"]
from grader import check

check("by-hand", lang="en")
