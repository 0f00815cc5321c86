# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 3. Measuring memory
#
# The LSTM is famous for its long memory. How long? Ten steps? A thousand? In this
# lesson we stop taking it on trust and measure it. The first result may surprise you.
#
# By the end you will be able to:
#
# - measure how much a network's last state depends on each earlier input;
# - explain why a new LSTM forgets about as fast as a plain RNN;
# - lengthen its memory by changing one number;
# - train a network on a yes-or-no question, and show what its gates are for;
# - say what training does to a forecaster's memory.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

from rnnlab.baselines import weekly_mean
from rnnlab.explore import Frame, Line, Slider, explore
from rnnlab.forecasting import predict
from rnnlab.metrics import rmse
from rnnlab.models import LAYERS, Forecaster
from rnnlab.plots import COLOURS, use_style
from rnnlab.series import TRAIN_HOURS, Scaler, demand
from rnnlab.training import fit
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)
use_style()

# %% [markdown]
# ## What does it mean to remember?
#
# A network remembers an input if changing that input would change its state now. That
# suggests an experiment. Let an LSTM read 100 steps of noise, add 1 to one of the
# inputs, and see how far the last state moves. To have a single number to watch, we add
# up the state's 32 units.
#
# We start with *untrained* networks. They are not a toy case: every training starts
# from one, and it can only follow the gradients that it finds there.

# %%
torch.manual_seed(0)
lstm = LAYERS["lstm"](1, 32, batch_first=True)  # nn.LSTM
noise = torch.randn(1, 100, 1)  # (batch, steps, inputs)

moved = {}
for back in (0, 10, 50):
    nudged = noise.clone()
    nudged[0, -1 - back] += 1
    change = lstm(nudged)[0][0, -1] - lstm(noise)[0][0, -1]  # (32,)
    moved[back] = abs(change.sum().item())
    print(f"x[{99 - back}] + 1 -> {moved[back]:.0e}")

# %% tags=["hide"]
assert moved[0] > 1e-3 and moved[0] > 10 * moved[10] and moved[50] < 5e-7
precise = nn.LSTM(1, 32, batch_first=True, dtype=torch.float64)
precise.load_state_dict(lstm.state_dict())
pair = noise.double().repeat(2, 1, 1)
pair[1, -51] += 1
assert 0 < precise(pair)[0][:, -1].sum(dim=1).diff().abs() < 1e-9

# %% [markdown]
# A nudge to the newest input moves the state by {{moved[0]:.2f}}. Ten steps back the
# effect is much smaller, and fifty steps back our instrument fails. A `float32` holds
# about seven digits, and the difference that we want is lost in the rounding. Besides,
# this method needs a run for every step.
#
# There is a better instrument. *How much does the output move when I nudge this input?*
# is the definition of a derivative, and autograd finds it for all 100 inputs in one
# backward pass, with no nearly equal numbers to subtract. We will call its size the
# **sensitivity**:
#
# $$
# s_t = \left| \frac{\partial}{\partial x_t} \sum_{j=1}^{32} h_{T,j} \right|
# $$
#
# Here $T$ is the last step and $j$ runs over the units. This is the gradient of their
# *sum*. It is not the norm of the Jacobian, which would take a backward pass for each
# unit; in a sum, units can cancel, so the curves will wobble a little.


# %%
def sensitivity(layer, x):
    x = x.clone().requires_grad_()  # (batch, steps, inputs)
    states, _ = layer(x)  # (batch, steps, 32)
    (gradient,) = torch.autograd.grad(states[:, -1].sum(), x)
    by_step = gradient[:, :, 0].abs().mean(dim=0)  # (steps,), for input 0
    return by_step.numpy()[::-1]  # newest first: [k] is k steps back


# %% [markdown]
# One network could be a fluke, so each curve will be the mean of five, with their own
# weights and their own noise. `build` is any function that makes a layer.


# %%
def new_layer(kind):
    return LAYERS[kind](1, 32, batch_first=True)


def memory_curve(build, *arguments):
    curves = []
    for seed in range(5):
        torch.manual_seed(seed)
        curves.append(sensitivity(build(*arguments), torch.randn(1, 100, 1)))
    return np.mean(curves, axis=0)  # (100,)


fresh = {key: memory_curve(new_layer, key) for key in LAYERS}

# %% alt="Sensitivity against steps back, on a log scale, for an untrained RNN, LSTM and GRU. All three fall along nearly the same straight line, by about twenty powers of ten."
for name, curve in fresh.items():
    plt.semilogy(curve, color=COLOURS[name], label=name.upper())
plt.xlabel("steps back")
plt.ylabel("sensitivity")
plt.legend()
plt.show()

# %% tags=["hide"]
at_50 = {key: float(fresh[key][50]) for key in fresh}
kept = {key: float((fresh[key][50] / fresh[key][0]) ** (1 / 50)) for key in fresh}
assert all(0.55 < share < 0.7 for share in kept.values())
assert all(1e-26 < fresh[key][-1] / fresh[key][0] < 1e-16 for key in fresh)

# %% [markdown]
# Mind the vertical axis: it counts powers of ten. A straight line on such a plot means
# that the same fraction is lost at every step. This is lesson 1's vanishing gradient,
# caught in the act.
#
# And the LSTM is no better! Each step back keeps about {{kept[rnn]:.0%}} of the
# sensitivity in the RNN, and {{kept[lstm]:.0%}} in the LSTM. Fifty steps back the RNN
# is down to {{at_50[rnn]:.0e}}, and the LSTM to {{at_50[lstm]:.0e}}. Where is the
# famous memory?
#
# ## A gate has to be open
#
# The additive path multiplies the cell state by the forget gate at every step. In a new
# network the weights are small, so that gate is close to $\sigma(b_f)$. Let us look at
# $b_f$.
#
# PyTorch stacks the four gates in the order input, forget, candidate, output. With $H$
# units, the forget gate has rows `H:2H`, which for us is `32:64`. And as in lesson 1,
# there are two bias vectors, which add.

# %%
forget_bias = (lstm.bias_ih_l0 + lstm.bias_hh_l0)[32:64].detach()  # (32,)
print(forget_bias[:6].numpy().round(2))
print(forget_bias[:6].sigmoid().numpy().round(2))

# %% tags=["hide"]
mean_gate = forget_bias.sigmoid().mean().item()
assert abs(mean_gate - 0.5) < 0.03
assert 0 < lstm.bias_ih_l0.abs().max() <= 32**-0.5


def cell_path_only(even):
    layer = new_layer("lstm")
    nn.init.zeros_(layer.weight_hh_l0)
    for bias in (layer.bias_ih_l0, layer.bias_hh_l0) if even else ():
        nn.init.zeros_(bias[32:64])
    return layer


uneven, halved = (memory_curve(cell_path_only, even) for even in (False, True))
assert abs((halved[50] / halved[0]) ** (1 / 50) - 0.5) < 0.01
assert 100 * uneven[50] < at_50["lstm"] and 10 * halved[50] < uneven[50]

# %% [markdown]
# The first row shows six of the biases, and the second the gates that they give. It is
# often said that these biases start at zero. They are only near it: PyTorch draws each
# vector uniformly within $\pm 1/\sqrt{H}$. So the average gate stands at
# {{mean_gate:.2f}}, and the cell state is **halved at every step**. (The curve falls a
# little more slowly than that, because some gates start above the average, and some
# signal also travels through the hidden state.)
#
# The road is there, but the barrier is half down. The remedy is to start with a
# positive forget bias, as Gers and colleagues (2000) did and Jozefowicz and colleagues
# (2015) confirmed. At a bias of 3 the gate is $\sigma(3) \approx 0.95$.
#
# In a GRU the same rows belong to the update gate, which also decides how much is kept,
# so one function serves both. Each of the two vectors gets *half* of the bias: write 3
# into both, and you have asked for 6.


# %%
def opened_layer(kind, bias):
    layer = new_layer(kind)
    with torch.no_grad():
        layer.bias_ih_l0[32:64] = layer.bias_hh_l0[32:64] = bias / 2
    return layer


biases = [0, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5]
opened = {"lstm": {}, "gru": {}}
for kind in opened:
    opened[kind] = {b: memory_curve(opened_layer, kind, b) for b in biases}

# %% [markdown]
# The figure starts at a bias of 1. Before you move the slider (in a notebook, change
# `start`), guess what bias it takes to make the curves nearly level.


# %% tags=["hide-input"] alt="Sensitivity against steps back for a chosen gate bias. As the bias rises from 0 to 5, the LSTM's and GRU's curves swing up from the RNN's steep line until they are nearly level."
def frame(bias):
    shown = {"rnn": fresh["rnn"]} | {key: opened[key][bias] for key in opened}
    lines = [Line(key.upper(), shown[key], COLOURS[key]) for key in shown]
    gate, far = 1 / (1 + np.exp(-bias)), shown["lstm"][50]
    caption = f"Gate: {gate:.2f}. LSTM, 50 steps back: {far:.0e}"
    return Frame(np.arange(100), lines, caption=caption)


slider = Slider("Gate bias", biases, start=1)
explore(frame, slider, xlabel="steps back", ylabel="sensitivity", log=True)

# %% [markdown]
# As the gate opens, the two gated curves swing up and leave the RNN behind. Here is a
# cut through them, fifty steps back.

# %%
print(f"{'bias':>5} {'LSTM':>9} {'GRU':>9}")
for setting in (0, 1, 3, 5):
    cut = [opened[key][setting][50] for key in opened]
    print(f"{setting:5} {cut[0]:9.1e} {cut[1]:9.1e}")

# %% tags=["hide"]
far_back = {bias: float(opened["lstm"][bias][50]) for bias in (0, 1, 3)}
powers = float(np.log10(far_back[3] / far_back[0]))
assert far_back[1] > 1e5 * far_back[0] and far_back[3] > 100 * far_back[1]
assert opened["gru"][3][50] > 1e6 * opened["gru"][0][50]
assert opened["lstm"][5][90:].mean() > 2 * opened["lstm"][5][:10].mean()
assert 0.1 < far_back[0] / at_50["rnn"] < 10
newest = {bias: float(opened["gru"][bias][0]) for bias in (0, 5)}
assert newest[5] < newest[0] / 10
assert np.ptp(np.log10(opened["gru"][5])) < 1
assert all(opened[key][5][90:].mean() > opened[key][5][:10].mean() / 10 for key in opened)

# %% [markdown]
# The first row sets the bias to exactly 0, in place of PyTorch's small random values,
# so it differs a little from our first measurement. There the LSTM forgets as fast as
# the plain RNN. A bias of 1 lifts its sensitivity to {{far_back[1]:.0e}}, and a bias of
# 3 to {{far_back[3]:.0e}}: about {{powers:.0f}} powers of ten in all, from one number.
# The GRU responds in the same way.
#
# Memory has a price, though. At a bias of 5 the GRU's curve is level, but it starts
# lower: the sensitivity to the newest input is {{newest[5]:.3f}}, against
# {{newest[0]:.2f}} at a bias of 0. A gate that keeps 99% of the old state lets in only
# 1% of the new input. And a level curve means that a hundred steps ago counts as much
# as a moment ago, which is not what every task wants. At that same bias the LSTM's
# curve even turns upwards: its oldest inputs count the most.
#
# ## What a gate is for
#
# It is tempting to conclude that only a gate can give a long memory. But the plain RNN
# has a setting of its own. Its gradient passes through $W_{hh}$ at every step, and
# PyTorch's starting matrix shrinks what it multiplies. An **orthogonal** matrix turns a
# vector without changing its length. Let us start from one of those.


# %%
def orthogonal_rnn():
    layer = new_layer("rnn")
    nn.init.orthogonal_(layer.weight_hh_l0)
    return layer


turned = memory_curve(orthogonal_rnn)
print(f"{fresh['rnn'][50]:.0e} -> {turned[50]:.0e}")

# %% tags=["hide"]
turned_50, gru_50 = float(turned[50]), float(opened["gru"][3][50])
assert turned_50 > 1e6 * at_50["rnn"] and 0.2 < turned_50 / gru_50 < 5

# %% [markdown]
# With no gate at all, the sensitivity fifty steps back is {{turned_50:.0e}}, much like
# the {{gru_50:.0e}} of a GRU with a bias of 3. So what does a gate add? It is computed
# *from the input*, so it can keep one step and ignore the next.
#
# Here is a task that rewards just that. A network reads 30 random numbers. A second
# input marks one of them, at a different place each time. At the end it must answer:
# *was the marked number positive?*


# %%
def marked_batch(n):
    numbers = torch.randn(n, 30)
    marks = torch.eye(30)[torch.randint(30, (n,))]  # one 1 in each row
    answers = (numbers * marks).sum(dim=1) > 0
    sequences = torch.stack([numbers, marks], dim=-1)  # (n, 30, 2)
    return sequences, answers.float()


# %% [markdown]
# A yes-or-no question calls for a new loss. The network still gives one number, the
# **logit** $z$, and we read $\sigma(z)$ as its probability of *yes*. The **logistic
# loss** is minus the logarithm of the probability that it gave to the right answer.
# PyTorch's version takes the logit itself, with labels of 1 for yes and 0 for no. Here
# the answer is yes:

# %%
logistic_loss = nn.BCEWithLogitsLoss()
yes = torch.tensor(1.0)
costs = {z: logistic_loss(torch.tensor(z), yes) for z in (-3.0, 0.0, 3.0)}

# %%
print("logit  P(yes)  loss")
for logit, cost in costs.items():
    print(f"{logit:5.0f} {1 / (1 + np.exp(-logit)):7.2f} {cost:5.2f}")

# %% [markdown]
# A confident mistake is dear, a shrug costs $\ln 2$, and a confident right answer is
# nearly free. The network says yes when its logit is above 0, and its **accuracy** is
# the share of answers that are right.
#
# We can make as much data as we like, so there are no epochs. Every step draws a new
# batch, which is also a fair test, since the network has never seen it. That allows
# **early stopping**: finish as soon as the task is learned, and give up at a limit. One
# batch can be lucky, so we judge by the last ten.


# %%
def learn_marks(model, limit=800):
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    hits = []
    for _ in range(limit):
        sequences, answers = marked_batch(64)
        logits = model(sequences)  # (64,)
        optimiser.zero_grad()
        logistic_loss(logits, answers).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        hits.append(((logits > 0) == answers).float().mean().item())
        if len(hits) >= 10 and np.mean(hits[-10:]) >= 0.95:
            break
    return hits


# %% [markdown]
# Three contestants start with a long memory: the orthogonal RNN, a GRU with a bias of
# 3, and the same GRU with its gates *blindfolded*. We hold the input weights of both
# gates, rows `0:64`, at zero. They still learn, but cannot see the step that they are
# letting in.


# %%
def contestant(kind, blind=False):
    model = Forecaster(kind, inputs=2)
    layer = model.recurrent
    if kind == "rnn":
        nn.init.orthogonal_(layer.weight_hh_l0)
    else:
        for bias in (layer.bias_ih_l0, layer.bias_hh_l0):
            nn.init.constant_(bias[32:64], 1.5)
    if blind:
        nn.init.zeros_(layer.weight_ih_l0[:64])
        free = torch.arange(96)[:, None] >= 64  # the rows that may learn
        layer.weight_ih_l0.register_hook(lambda gradient: gradient * free)
    return model


# %%
entries = {"rnn": ("rnn",), "gru": ("gru",), "blind": ("gru", True)}
progress = {key: [] for key in entries}
for entry, settings in entries.items():
    for seed in range(3):
        torch.manual_seed(seed)
        progress[entry].append(learn_marks(contestant(*settings)))

# %% alt="Accuracy during training, three seeds for each network. The GRU climbs to 95% first. The blindfolded GRU gets there too, in about twice as many steps. The orthogonal RNN stays near 50% for all 800 steps."
legend = {"gru": "GRU", "blind": "GRU, blindfolded", "rnn": "RNN, orthogonal"}
shades = COLOURS | {"blind": COLOURS["naive"]}
for name, label in legend.items():
    for run in progress[name]:
        last_ten = np.convolve(run, np.ones(10) / 10, mode="valid")
        taken = range(10, len(run) + 1)
        (line,) = plt.plot(taken, last_ten, color=shades[name], lw=1)
    line.set_label(label)
plt.xlabel("training step")
plt.ylabel("accuracy")
plt.yticks([0.5, 0.75, 1])
plt.figlegend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["hide"]
needed = {key: sorted(len(run) for run in progress[key]) for key in progress}
slowest, late = needed["gru"][-1], needed["blind"]
stuck = float(np.mean([run[-50:] for run in progress["rnn"]]))
assert slowest < 380 and slowest < late[0] and late[-1] < 800
assert 1.5 < np.mean(late) / np.mean(needed["gru"]) < 3
assert needed["rnn"] == [800] * 3 and stuck < 0.65
assert logistic_loss(torch.tensor(-100.0), torch.tensor(-1.0)) < -99

# %% [markdown]
# The GRU is done within {{slowest}} steps on every seed. The blindfolded GRU, which
# lacks nothing else, gets there too, but takes {{late[0]}} to {{late[2]}}. So gates
# that see the input are a help, and not a necessity. (Our guess is that the candidate,
# which still sees the mark, learns to stay quiet without it.) **A gate lets the input
# decide what is kept**, and here that about halves the training.
#
# After 800 steps the RNN gets {{stuck:.0%}} right, where guessing gets 50%. Do not read
# that as *never*: with a limit of {{slowest}} steps, we would have written off the
# blindfolded GRU too. A limit shows only what was not learned *yet*.
#
# ## After training
#
# Our sensitivities so far show where training starts. Where does it end? Take lesson
# 2's forecasters, with PyTorch's default biases, and measure each one before and after
# it learns. The input is now the 48-hour windows of the test days, and the sensitivity
# is to their demand.

# %%
values = demand()
scaler = Scaler.fit(values[:TRAIN_HOURS])
scaled = scaler.standardise(values)
x, y = training_set(scaled[:TRAIN_HOURS])  # (2352, 48, 5), (2352,)
test = np.arange(TRAIN_HOURS, len(values))
x_test = windows_before(scaled, test)  # (480, 48, 5)

# %% [markdown]
# Five seeds again, for each of the two networks.

# %%
before, after, trained = ({"rnn": [], "lstm": []} for _ in range(3))
for kind in trained:
    for seed in range(5):
        torch.manual_seed(seed)
        model = Forecaster(kind)
        before[kind].append(sensitivity(model.recurrent, x_test))
        fit(model, x, y)
        after[kind].append(sensitivity(model.recurrent, x_test))
        trained[kind].append(model)

# %% alt="Sensitivity against hours back for five RNNs and five LSTMs, grey and dashed before training, coloured and solid after. Training lifts the curves by several powers of ten, but they still fall steadily. The RNNs fan out; the LSTMs stay together."
_, panels = plt.subplots(1, 2, sharey=True)
for ax, name in zip(panels, trained, strict=True):
    grey = {"color": COLOURS["naive"], "linewidth": 1}
    dashed = ax.semilogy(np.transpose(before[name]), "--", **grey)
    solid = ax.semilogy(np.transpose(after[name]), color=COLOURS[name])
    ax.set(title=name.upper(), xlabel="hours back", xticks=[0, 24, 48])
panels[0].set_ylabel("sensitivity")
panels[1].legend([solid[0], dashed[0]], ["after", "before"], loc="lower left")
plt.show()

# %% tags=["hide"]
day_back = {
    key: [float(np.median(stage[key], axis=0)[24]) for stage in (before, after)] for key in trained
}
faded = {key: float(np.median([s[0] / s[24] for s in after[key]])) for key in trained}
fan = {key: np.ptp(np.log10(np.array(after[key])[:, -1])) for key in trained}
assert all(end > 50 * start for start, end in day_back.values())
assert faded["lstm"] > 30 and faded["rnn"] > 5
assert day_back["rnn"][1] > day_back["lstm"][1] / 5 and fan["rnn"] > 1.5 * fan["lstm"]

# %% [markdown]
# Training stretches the memory. A day back, the median LSTM's sensitivity rises from
# {{day_back[lstm][0]:.0e}} to {{day_back[lstm][1]:.0e}}. The plain RNN's rises too,
# from {{day_back[rnn][0]:.0e}} to {{day_back[rnn][1]:.0e}}, although how far depends
# much more on the seed. Nothing here suggests that the LSTM won in lesson 2 by seeing
# further back.
#
# Even so, the curves still fall. A typical trained LSTM is about {{faded[lstm]:.0f}}
# times more sensitive to the last hour than to the same hour yesterday. If that is
# right, we should be able to throw away the older half of each window and hardly
# notice. Let us try: a recurrent network takes any length, so there is nothing to
# retrain.


# %%
def lstm_error(windows):
    forecasts = [predict(net, windows) for net in trained["lstm"]]
    return np.mean([rmse(scaler.restore(one), values[test]) for one in forecasts])


lstm_rmse = {}
for hours in (48, 24, 12, 3):
    lstm_rmse[hours] = lstm_error(x_test[:, -hours:])
    print(f"{hours:2} h  RMSE {lstm_rmse[hours]:.2f}")

# %% tags=["hide"]
assert abs(lstm_rmse[24] - lstm_rmse[48]) < 0.03
assert lstm_rmse[3] > lstm_rmse[48] + 0.5

# %% [markdown]
# The curves told the truth. With 24 hours the LSTMs score {{lstm_rmse[24]:.2f}},
# against {{lstm_rmse[48]:.2f}} with all 48. With 3 hours the error leaps to
# {{lstm_rmse[3]:.2f}}, so it seems that they depend on recent demand.
#
# But cutting the window took away two things: the readings, and the *steps*. The state
# starts at zero, and in training it always had 48 steps to get going. So let us keep
# the steps and take away only the news. In place of each reading we put the training
# days' mean for that hour of the week, which says nothing about this particular day.

# %%
usual = weekly_mean(scaled[:TRAIN_HOURS], np.arange(len(values)))
x_usual = windows_before(usual, test)  # (480, 48, 5)
no_news = lstm_error(x_usual)
print(f"RMSE {no_news:.2f}")

# %% tags=["hide"]
no_news_cost = round(no_news, 2) - round(lstm_rmse[48], 2)
assert 0 < no_news_cost < 0.15
warmed_up = lstm_error(torch.cat([x_usual[:, :-3], x_test[:, -3:]], dim=1))
assert abs(warmed_up - lstm_rmse[48]) < 0.15

# %% [markdown]
# Without one real reading, the LSTMs score {{no_news:.2f}}. The news was worth only
# {{no_news_cost:.2f}}, and the {{lstm_rmse[3]:.2f}} came from a state with no time to
# **warm up**: give the same three real hours a run-up of 45 average ones, and the error
# is {{warmed_up:.2f}}. That fits the way we made this town, where the date tells you
# all that can be known. **The window is what a network may remember, not what it
# needs.**
#
# ## Summary
#
# - **Sensitivity**, the gradient of the last state with respect to each input, measures
#   memory in one backward pass.
# - A new LSTM or GRU forgets about as fast as a plain RNN, because its gates start half
#   shut.
# - A positive **gate bias** opens them, and orthogonal weights do as much for a plain
#   RNN. A gate also lets the input decide what is kept, which made our task quicker to
#   learn.
# - For a yes-or-no question, train a **logit** with the **logistic loss**. **Stop
#   early** on the evidence of several fresh batches.
# - Training lengthened the memory of our forecasters. They need steps to **warm up**,
#   but hardly need the actual readings.
#
# ## Check yourself
#
# <details markdown="1"><summary>A forget gate stays at 0.95. After how many steps has half of a memory gone?</summary>
#
# Solve $0.95^k = 0.5$, which gives $k$ between 13 and 14. A handy rule is that a gate
# $f$ remembers for about $1/(1-f)$ steps: 2 steps at 0.5, and 20 at 0.95.
#
# </details>
#
# <details markdown="1"><summary>Why does a tiny sensitivity hurt learning, and not just remembering?</summary>
#
# The gradient that would teach the weights to store an early input travels back along
# the same path, and shrinks by the same factor. The network does not remember, so it
# gets almost no signal that remembering would pay.
#
# </details>
#
# <details markdown="1"><summary>Does a high sensitivity prove that a network uses an input well?</summary>
#
# No. Our untrained networks with open gates were sensitive to pure noise, and had
# learned nothing. Sensitivity shows that a path is open. Only a score on a task shows
# that something useful travels along it.
#
# </details>
#
# <details markdown="1"><summary>Your labels are −1 and +1, and you pass them to the logistic loss as they are. What happens?</summary>
#
# PyTorch does not complain, but its formula is meant for 0 and 1. With a label of −1
# the loss has no floor: it keeps falling as the logit does, so the network is paid to
# shout *no*. A negative loss gives the mistake away. Convert the labels first.
#
# </details>
#
# <details markdown="1"><summary>You copy the rows 32:64 into an LSTM with 64 units. What have you changed?</summary>
#
# Half of the *input* gate, which now fills rows `0:64`. The forget gate has moved to
# `64:128` and is untouched. No error is raised, so work the rows out from the layer's
# size.
#
# </details>
#
# **Your turn.** An open path is a promise; two exercises test it. In the
# [memory exercise](../exercises/memory.md) you find the length at which learning stops.
# In the [forget-bias exercise](../exercises/forget-bias.md) you find out whether an
# open gate improves a forecast. Then [lesson 4](04-tomorrow.md) forecasts a whole day
# at once.
