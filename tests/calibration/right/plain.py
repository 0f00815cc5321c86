"""Right answers: the recipe that the lessons teach, written out."""

import numpy as np
import torch
from torch import nn

GRU_CONCLUSION, MEMORY_CONCLUSION = "c", "b"
FORGET_BIAS_CONCLUSION, QUANTILES_CONCLUSION = "d", "a"


class Net(nn.Module):
    def __init__(self, kind, inputs, shape=()):
        super().__init__()
        layer = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}[kind]
        self.rnn = layer(inputs, 32, batch_first=True)
        self.head = nn.Linear(32, int(np.prod(shape)))
        self.shape = shape

    def forward(self, x):
        states, _ = self.rnn(x)
        return self.head(states[:, -1]).reshape(-1, *self.shape)


def descend(model, optimiser, loss):
    optimiser.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimiser.step()


def fit(model, x, y, loss_fn=nn.functional.mse_loss):
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    for _ in range(10):
        for batch in torch.randperm(len(x)).split(64):
            descend(model, optimiser, loss_fn(model(x[batch]), y[batch]))
    return model


def make_windows(values, window, calendar):
    columns = [values]
    if calendar:
        hours = np.arange(len(values)) + 1
        for period in (24, 168):
            columns += [np.sin(2 * np.pi * hours / period), np.cos(2 * np.pi * hours / period)]
    rows = np.stack(columns, axis=1)
    x = np.stack([rows[t - window : t] for t in range(window, len(values))])
    return torch.tensor(x).float(), torch.tensor(values[window:]).float()


def train_forecaster(kind, x, y):
    return fit(Net(kind, x.shape[-1]), x, y)


def set_forget_bias(lstm, value):
    size = lstm.hidden_size
    with torch.no_grad():
        lstm.bias_ih_l0[size : 2 * size] = value / 2
        lstm.bias_hh_l0[size : 2 * size] = value / 2


def train_lstm(x, y, forget_bias):
    model = Net("lstm", 5)
    set_forget_bias(model.rnn, forget_bias)
    return fit(model, x, y)


def make_sign_batch(n, length):
    x = torch.randn(n, length, 1)
    y = 2.0 * torch.randint(2, (n,)) - 1
    x[:, 0, 0] = y
    return x, y


def train_memory(kind, length):
    model = Net(kind, 1)
    if kind == "lstm":
        set_forget_bias(model.rnn, 5.0)
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    for _ in range(800):
        x, y = make_sign_batch(64, length)
        margin = y * model(x)
        if (margin > 0).float().mean() >= 0.95:
            break
        descend(model, optimiser, nn.functional.softplus(-margin).mean())
    return model


def pinball_loss(pred, target, quantiles):
    q = torch.tensor(quantiles)
    error = target[..., None] - pred
    return torch.maximum(q * error, (q - 1) * error).mean()


def coverage(low, high, target):
    return ((low <= target) & (target <= high)).float().mean().item()


def train_quantiles(x, y, quantiles):
    model = Net("lstm", 5, (24, len(quantiles)))
    return fit(model, x, y, lambda pred, target: pinball_loss(pred, target, quantiles))
