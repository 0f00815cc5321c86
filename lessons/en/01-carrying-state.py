# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 1. Carrying state
#
# A meter says that a town's electricity demand is 50. Where will it be in six hours?
#
# You cannot tell. If the town is waking up, demand is about to climb; if it is going
# home, demand is about to fall. The answer is not in the reading but in *how you got
# there*. This lesson builds a network that keeps track of that.
#
# By the end you will be able to:
#
# - write a recurrent cell by hand, and check it against PyTorch's;
# - explain why its gradients vanish or explode;
# - say what each gate of an LSTM does, and why the gates help.
#
# You need Python and one feed-forward network in PyTorch behind you. Nothing here
# trains, so every cell runs in a moment.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

from rnnlab.diagrams import draw_lstm_cell, draw_unrolled
from rnnlab.plots import COLOURS, use_style
from rnnlab.series import signal

torch.set_num_threads(1)
use_style()

# %% [markdown]
# ## When order matters
#
# Here is one idealised day in that town. The two dots are the same reading.

# %% alt="Demand over one day. It passes through 50 at 06:00 on its way up, and again at 18:00 on its way down."
day = signal(np.arange(25))
plt.plot(day, color=COLOURS["truth"])
plt.plot([6, 18], day[[6, 18]], "o", color=COLOURS["linear"], markersize=10)
plt.xticks(range(0, 25, 6))
plt.xlabel("hour of the day")
plt.ylabel("demand")
plt.show()

# %% tags=["hide"]
six_hours_on = signal(np.array([12, 24])).tolist()
assert np.allclose(signal(np.array([6, 18])), 50, atol=0.05)

# %% [markdown]
# Six hours after the first dot, demand is {{six_hours_on[0]:.0f}}. Six hours after the
# second, it is {{six_hours_on[1]:.0f}}. Sensor logs, prices, speech and text are all
# like this: *dog bites man* and *man bites dog* hold the same three words.
#
# You could hand a feed-forward network the last 48 readings as 48 inputs, and often
# that works. But the network is then stuck with 48, while sentences and sensor logs
# come in any length. And it has separate weights for each position, so a rise that it
# has learned to spot in inputs 3 to 5 is news to it in inputs 30 to 32.
#
# Think instead of how you are reading this sentence. You take one word at a time, and
# carry along a summary of what came before. That summary is a **state**.
#
# ## The recurrence
#
# A recurrent neural network (RNN) keeps its summary in a vector $h_t$, the **hidden
# state**. It starts at zero. At each step the network mixes the new input $x_t$ with
# the old state, and squashes the result to between −1 and 1:
#
# $$
# h_t = \tanh(W_{xh} x_t + W_{hh} h_{t-1} + b_h)
# $$
#
# When you want an answer, a linear layer reads it out of the state:
#
# $$
# \hat{y} = W_{hy} h_t + b_y
# $$
#
# That is the whole model. Draw one copy for each step, and you have the **unrolled**
# network:

# %% tags=["hide-input"] alt="A recurrent network unrolled over four steps. Each state takes an input from below and the previous state from the left, always through the same weights. The last state gives the output."
draw_unrolled("the same weights at every step")

# %% [markdown]
# Look at the labels: there is only one $W_{xh}$ and one $W_{hh}$. A convolutional
# network slides one filter across an image, because an edge is an edge wherever it
# lies. An RNN shares its weights across time for the same reason. Both of our
# complaints go away: what it learns at one step it knows at every step, and a longer
# sequence is just a longer loop.
#
# ## An RNN by hand
#
# The formula is one line of Python, inside a `for`.


# %%
def rnn_by_hand(x, w_xh, w_hh, bias):
    h = torch.zeros(len(x), w_hh.shape[1])  # (batch, units)
    states = []
    for x_t in x.unbind(dim=1):  # (batch, inputs), one step at a time
        h = torch.tanh(x_t @ w_xh.T + h @ w_hh.T + bias)
        states.append(h)
    return torch.stack(states, dim=1)  # (batch, steps, units)


# %% [markdown]
# Is this really what PyTorch does? Build an `nn.RNN` with 4 units, borrow its weights,
# and give both versions the same two sequences of ten numbers. PyTorch keeps two bias
# vectors where the formula has one; they are simply added.


# %%
def weights_of(layer):
    bias = layer.bias_ih_l0 + layer.bias_hh_l0
    return layer.weight_ih_l0, layer.weight_hh_l0, bias


torch.manual_seed(0)
x = torch.randn(2, 10, 1)  # (batch, steps, inputs)
rnn = nn.RNN(input_size=1, hidden_size=4)

ours = rnn_by_hand(x, *weights_of(rnn))
theirs, _ = rnn(x)
print(ours.shape, theirs.shape, sep="\n")
print(torch.allclose(ours, theirs, atol=1e-6))

# %% tags=["hide"]
assert ours.shape == theirs.shape == (2, 10, 4)
assert (ours - theirs).abs().max() > 0.01
swapped = rnn_by_hand(x.transpose(0, 1), *weights_of(rnn)).transpose(0, 1)
assert torch.allclose(swapped, theirs, atol=1e-6)

# %% [markdown]
# The shapes agree and the numbers do not. We have just made the commonest mistake with
# recurrent layers, and nothing complained. By default PyTorch expects *time* on the
# first axis, so it read our two sequences of ten steps as ten sequences of two. A model
# with this bug trains happily, passing its state from one example to the next instead
# of from one hour to the next.
#
# The cure is `batch_first=True`.

# %%
rnn = nn.RNN(input_size=1, hidden_size=4, batch_first=True)

ours = rnn_by_hand(x, *weights_of(rnn))
theirs, _ = rnn(x)  # (2, 10, 4): the state after each step
print(torch.allclose(ours, theirs, atol=1e-6))

# %% tags=["hide"]
assert torch.allclose(ours, theirs, atol=1e-6)

# %% [markdown]
# Now they agree: `nn.RNN` is your loop, run faster.
#
# ## Why the past fades
#
# To train the network you unroll it and backpropagate as usual. This is called
# **backpropagation through time**, but there is no new algorithm behind the name. The
# novelty is the depth: a week of hourly readings unrolls into 168 layers.
#
# Suppose that an early input matters to the answer. For the network to find that out,
# the gradient has to walk back through every step in between. With a single unit, whose
# recurrent weight is $w$, the chain rule gives
#
# $$
# \frac{\partial h_T}{\partial h_t} = \prod_{k=t+1}^{T} w \, (1 - h_k^2)
# $$
#
# where $1 - h_k^2$ is the slope of the tanh, never more than 1. That is one factor for
# each step, and long products are unforgiving. See what happens when every factor is
# the same:

# %%
print("factor", f"{'1 day':>10}", f"{'1 week':>10}")
for factor in (0.5, 0.9, 1.0, 1.1):
    print(f"{factor:6} {factor**24:10.1e} {factor**168:10.1e}")

# %% tags=["hide"]
after_a_week = [1 / 0.9**168 / 1e6, 1.1**168 / 1e6]


def one_unit(w, inputs):
    inputs = inputs.requires_grad_()
    weights = torch.tensor([[1.0]]), torch.tensor([[w]])
    last = rnn_by_hand(inputs[None, :, None], *weights, 0)[0, -1, 0]
    return torch.autograd.grad(last, inputs)[0][0].abs()


assert one_unit(0.9, torch.zeros(168)) < 1e-7 and one_unit(1.1, torch.zeros(168)) > 1e6
assert all(one_unit(w, torch.randn(168)) < 1e-7 for w in (1.0, 1.1, 2.0, 4.0))

# %% [markdown]
# Lose a tenth at each step, and after a week the gradient has been divided by
# {{after_a_week[0]:.0f}} million. It has **vanished**: last Monday may matter a great
# deal, but the weights will never hear of it. Gain a tenth, and it is multiplied by
# {{after_a_week[1]:.0f}} million. It has **exploded**, and one update can wreck the
# weights. With many units the factors are matrices, and the story is the same.
#
# Explosions have a blunt remedy, which you will use in the next lesson: if the gradient
# is too long, shorten it. Vanishing is harder, because the faint signal from long ago
# is drowned by the loud one from a moment ago. We need a route through time whose
# factor can stay close to 1.
#
# ## The LSTM: a memory with gates
#
# The plain RNN rewrites its whole state at every step. The **long short-term memory**,
# or LSTM (Hochreiter and Schmidhuber, 1997), adds a second vector, the **cell state**
# $c_t$, which it only *edits*.
#
# The editing is done by **gates**. A gate is a small layer that ends in a sigmoid,
# $\sigma$, so each of its outputs lies between 0 (shut) and 1 (open). Multiply a signal
# by a gate, element by element, which we write $\odot$, and you have a tap that the
# network can learn to turn.

# %% tags=["hide-input"] alt="One step of an LSTM. The cell state runs along the top: it is multiplied by the forget gate, and the candidate times the input gate is added to it. Its tanh, times the output gate, is the new hidden state."
draw_lstm_cell("cell state", ["forget", "input", "candidate", "output"])

# %% [markdown]
# Four small layers look at the same two things, the new input and the last hidden
# state. Each answers one question.
#
# The **forget gate**: how much of the old memory shall I keep? (Despite the name, 1
# means *keep it all*. Gers, Schmidhuber and Cummins added this gate in 2000.)
#
# $$
# f_t = \sigma(W_{xf} x_t + W_{hf} h_{t-1} + b_f)
# $$
#
# The **candidate**: what could I write down?
#
# $$
# g_t = \tanh(W_{xg} x_t + W_{hg} h_{t-1} + b_g)
# $$
#
# The **input gate**: how much of that shall I actually write?
#
# $$
# i_t = \sigma(W_{xi} x_t + W_{hi} h_{t-1} + b_i)
# $$
#
# The **output gate**: how much of my memory shall I show right now?
#
# $$
# o_t = \sigma(W_{xo} x_t + W_{ho} h_{t-1} + b_o)
# $$
#
# Then the cell keeps some, writes some, and shows some:
#
# $$
# \begin{aligned}
# c_t &= f_t \odot c_{t-1} + i_t \odot g_t \\
# h_t &= o_t \odot \tanh(c_t)
# \end{aligned}
# $$
#
# In code, the four layers are one matrix product, cut into four afterwards. PyTorch
# stacks them in the order input, forget, candidate, output.


# %%
def lstm_by_hand(x, w_x, w_h, bias):
    h = c = torch.zeros(len(x), w_h.shape[1])  # (batch, units)
    states = []
    for x_t in x.unbind(dim=1):
        stacked = x_t @ w_x.T + h @ w_h.T + bias  # (batch, 4 * units)
        i, f, g, o = stacked.chunk(4, dim=1)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        h = o.sigmoid() * c.tanh()
        states.append(h)
    return torch.stack(states, dim=1)  # (batch, steps, units)


# %% [markdown]
# The same test as before, with `batch_first` this time:

# %%
lstm = nn.LSTM(input_size=1, hidden_size=4, batch_first=True)

ours = lstm_by_hand(x, *weights_of(lstm))
theirs, _ = lstm(x)  # (2, 10, 4)
print(torch.allclose(ours, theirs, atol=1e-6))

# %% tags=["hide"]
assert ours.shape == (2, 10, 4)
assert torch.allclose(ours, theirs, atol=1e-6)


def reach(forget_bias):
    inputs = torch.zeros(1, 168, 1, requires_grad=True)
    w_x = torch.tensor([[0.0], [0.0], [1.0], [0.0]])
    bias = torch.tensor([0.0, forget_bias, 0.0, 0.0])
    last = lstm_by_hand(inputs, w_x, torch.zeros(4, 1), bias)[0, -1, 0]
    gradient = torch.autograd.grad(last, inputs)[0].ravel()
    return (gradient[0] / gradient[-1]).item()


assert reach(10.0) > 0.99 and reach(0.0) < 1e-30

# %% [markdown]
# A match again: you have written an LSTM.
#
# ## Why the gates help
#
# Follow the thick line across the top of the diagram. Between $c_{t-1}$ and $c_t$ it
# meets no weight matrix and no tanh, just one multiplication and one addition. Along
# that line, the gradient's factor at each step is $f_t$ itself. A unit that holds its
# forget gate near 1 carries a value forwards, and a gradient backwards, almost
# untouched.
#
# This **additive path**, *keep what you have and add a correction*, turned out to be
# one of the great ideas of deep learning. The skip connections of a ResNet and the
# residual stream of a transformer do the same thing across layers.
#
# Notice the condition, though: the gate has to be open. [Lesson 3](03-memory.md)
# measures whether it is.
#
# ## The GRU: two gates
#
# If you keep 90% of the old memory, why not fill the other 10% with the new? The
# **gated recurrent unit**, or GRU (Cho and colleagues, 2014), ties keeping and writing
# together in one **update gate** $z_t$, and does without a separate cell state:
#
# $$
# h_t = z_t \odot h_{t-1} + (1 - z_t) \odot n_t
# $$
#
# Here $n_t$ is the candidate. A second gate, the **reset gate**, decides how much of
# the old state the candidate may look at. That makes three small layers to the LSTM's
# four and the RNN's one, as a count of the parameters shows:

# %%
sizes = {}
for layer_class in (nn.RNN, nn.GRU, nn.LSTM):
    layer = layer_class(input_size=1, hidden_size=4, batch_first=True)
    sizes[layer_class.__name__] = sum(p.numel() for p in layer.parameters())
print(sizes)

# %% tags=["hide"]
assert list(sizes.values()) == [28, 3 * 28, 4 * 28]

# %% [markdown]
# The RNN's {{sizes[RNN]}} parameters are 4 input weights, 16 recurrent weights and two
# biases of 4. The GRU has exactly three times as many, and the LSTM four. None of these
# counts mentions the length of the sequence.
#
# ## Summary
#
# - A recurrent network reads one step at a time and carries a **hidden state**. It uses
#   the same weights at every step, so it takes sequences of any length.
# - Its gradient is a product with one factor for each step, which tends to **vanish or
#   explode**.
# - The **LSTM** and the **GRU** add a path whose factor is a gate that the network can
#   learn to hold open.
# - PyTorch's layers are the loops that you wrote, provided that you say
#   `batch_first=True`.
#
# ## Check yourself
#
# <details markdown="1"><summary>You go from sequences of 10 steps to sequences of 1,000. What grows?</summary>
#
# The time, and the memory needed to train, because backpropagation keeps every step's
# state. The number of parameters stays the same: the steps share their weights.
#
# </details>
#
# <details markdown="1"><summary>An LSTM unit has its forget gate at 1 and its input gate at 0. What does its cell state do?</summary>
#
# Nothing, which is the point: $c_t = 1 \cdot c_{t-1} + 0 \cdot g_t$. It holds its value
# whatever comes in. The output gate can hide that value or show it without disturbing
# it.
#
# </details>
#
# <details markdown="1"><summary>Why not cure vanishing gradients by making the recurrent weights bigger?</summary>
#
# The factor is $w(1 - h^2)$, and it would have to stay near 1 for every input. A larger
# $w$ makes it explode while the state is small, and also pushes the tanh towards ±1,
# where the slope is nearly 0 and the gradient vanishes again. A gate can sit near 1
# without ever passing it. With many units, well-chosen weights do help, and lesson 3
# measures how far.
#
# </details>
#
# <details markdown="1"><summary>How could you catch a missing batch_first without writing the cell by hand?</summary>
#
# Run one example alone, and then as the last of a batch. Its output should be the same.
# If it changes, information is flowing between examples.
#
# </details>
#
# **Your turn.** We wrote out the RNN and the LSTM, but not the GRU. In the optional
# [by-hand exercise](../exercises/by-hand.md) you do, and the grader checks each gate.
#
# Next, [lesson 2](02-forecasting.md) puts these cells to work on four months of demand.
# The [glossary](../glossary.md) is there whenever a term slips your mind.
