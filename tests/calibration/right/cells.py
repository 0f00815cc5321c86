"""Right answers: small networks, loops over cells, RMSprop and a falling learning rate."""

import math

import torch
from torch import nn

GRU_CONCLUSION = "C"
MEMORY_CONCLUSION = "B"
FORGET_BIAS_CONCLUSION = "D"
QUANTILES_CONCLUSION = "A"
UNITS = 24


class Unrolled(nn.Module):
    def __init__(self, kind, features, outputs=1):
        super().__init__()
        self.cell = getattr(nn, f"{kind.upper()}Cell")(features, UNITS)
        self.out = nn.Linear(UNITS, outputs)

    def forward(self, x):
        state = None
        for step in x.unbind(dim=1):
            state = self.cell(step, state)
        return self.out(state[0] if isinstance(state, tuple) else state).squeeze()


class StepsFirst(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(5, UNITS)
        self.out = nn.Linear(UNITS, 1)

    def forward(self, x):
        _, (hidden, _) = self.lstm(x.transpose(0, 1))
        return self.out(hidden[0])[:, 0]


class Bands(Unrolled):
    def forward(self, x):
        return super().forward(x).view(len(x), 24, -1).sort(dim=-1).values


def minimise(model, next_loss, steps, rate):
    optimiser = torch.optim.RMSprop(model.parameters(), lr=rate)
    schedule = torch.optim.lr_scheduler.StepLR(optimiser, steps // 3, gamma=0.4)
    for _ in range(steps):
        model.zero_grad()
        next_loss().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimiser.step()
        schedule.step()
    return model


def regress(model, x, y, loss=nn.functional.smooth_l1_loss):
    def next_loss():
        rows = torch.randint(len(x), (48,))
        return loss(model(x[rows]), y[rows])

    return minimise(model, next_loss, steps=300, rate=1e-2)


def make_windows(values, window, calendar):
    series = torch.as_tensor(values, dtype=torch.float32)
    ahead = 2 * math.pi * torch.arange(1, len(series) + 1)
    waves = [f(ahead / period) for period in (24, 168) for f in (torch.sin, torch.cos)]
    table = torch.stack([series, *waves] if calendar else [series], dim=1)
    return table[:-1].unfold(0, window, 1).transpose(1, 2), series[window:]


def train_forecaster(kind, x, y):
    return regress(Unrolled(kind, x.size(2)), x, y)


def set_forget_bias(lstm, value):
    first, second = (p.data.view(4, -1) for name, p in lstm.named_parameters() if "bias" in name)
    first[1], second[1] = value, 0


def train_lstm(x, y, forget_bias):
    model = StepsFirst()
    set_forget_bias(model.lstm, forget_bias)
    return regress(model, x, y)


def make_sign_batch(n, length):
    sign = torch.where(torch.rand(n) < 0.5, -1.0, 1.0)
    return torch.cat([sign.view(n, 1, 1), torch.randn(n, length - 1, 1)], dim=1), sign


def train_memory(kind, length):
    model = Unrolled(kind, 1)
    if kind == "lstm":
        set_forget_bias(model.cell, 5.0)
    optimiser = torch.optim.RMSprop(model.parameters(), lr=1e-3)
    recent = 0.5
    for _ in range(1500):
        x, sign = make_sign_batch(96, length)
        answer = model(x)
        recent += 0.2 * ((answer.sign() == sign).float().mean().item() - recent)
        if recent > 0.96:
            break
        model.zero_grad()
        nn.functional.soft_margin_loss(answer, sign).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimiser.step()
    return model


def pinball_loss(pred, target, quantiles):
    total = 0
    for index, q in enumerate(quantiles):
        miss = target - pred[:, :, index]
        total = total + torch.where(miss >= 0, q * miss, (q - 1) * miss).mean()
    return total / len(quantiles)


def coverage(low, high, target):
    outside = (target < low) | (target > high)
    return 1 - outside.sum().item() / outside.numel()


def train_quantiles(x, y, quantiles):
    model = Bands("gru", 5, 24 * len(quantiles))
    return regress(model, x, y, lambda pred, target: pinball_loss(pred, target, quantiles))
