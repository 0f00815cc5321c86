"""Right answers: wider networks, dropout, a DataLoader, AdamW and a one-cycle schedule."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from tqdm.auto import tqdm

from rnnlab.models import LAYERS
from rnnlab.windows import training_set

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
CONFIG = {"units": 40, "epochs": 8, "batch_size": 96, "peak": 1.5e-2}

GRU_CONCLUSION = "c"
MEMORY_CONCLUSION = "b"
FORGET_BIAS_CONCLUSION = "d"
QUANTILES_CONCLUSION = "a"


class Encoder(nn.Module):
    def __init__(self, kind, features):
        super().__init__()
        self.layer = LAYERS[kind](features, CONFIG["units"], batch_first=True)

    def forward(self, x):
        final = self.layer(x)[1]
        return (final[0] if isinstance(final, tuple) else final)[-1]


def network(kind, features, outputs=1):
    head = nn.Linear(CONFIG["units"], outputs)
    return nn.Sequential(Encoder(kind, features), nn.Dropout(0.05), head).to(device)


def train(model, x, y, criterion):
    loader = DataLoader(TensorDataset(x, y), CONFIG["batch_size"], shuffle=True, num_workers=2)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=1e-3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, CONFIG["peak"], epochs=CONFIG["epochs"], steps_per_epoch=len(loader)
    )
    for _ in tqdm(range(CONFIG["epochs"])):
        for inputs, targets in loader:
            optimiser.zero_grad()
            criterion(model(inputs.to(device)), targets.to(device)).backward()
            optimiser.step()
            schedule.step()
    return model


def make_windows(values, window, calendar):
    x, y = training_set(values, window)
    return (x if calendar else x[:, :, :1]), y


def train_forecaster(kind, x, y):
    return train(network(kind, x.shape[2]), x, y[:, None], nn.MSELoss())


@torch.no_grad()
def set_forget_bias(lstm, value):
    lstm.bias_hh_l0.chunk(4)[1].copy_(value - lstm.bias_ih_l0.chunk(4)[1])


def train_lstm(x, y, forget_bias):
    model = network("lstm", x.shape[2])
    set_forget_bias(model[0].layer, forget_bias)
    return train(model, x, y[:, None], nn.MSELoss())


def make_sign_batch(n, length):
    rng = np.random.default_rng()
    x = rng.standard_normal((n, length, 1), dtype=np.float32)
    x[:, 0] = rng.choice([-1, 1], (n, 1))
    return torch.from_numpy(x), torch.from_numpy(x[:, 0, 0].copy())


def train_memory(kind, length):
    model = network(kind, 1)
    if kind == "lstm":
        set_forget_bias(model[0].layer, 4.5)
    optimiser = torch.optim.AdamW(model.parameters(), lr=2e-3)
    held_x, held_y = make_sign_batch(256, length)
    for step in range(1200):
        x, y = make_sign_batch(64, length)
        optimiser.zero_grad()
        F.binary_cross_entropy_with_logits(model(x)[:, 0], (y > 0).float()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        if step % 20 == 0 and (model(held_x)[:, 0] * held_y > 0).float().mean() > 0.97:
            break
    return model


def pinball_loss(pred, target, quantiles):
    q = pred.new_tensor(list(quantiles))
    error = target.unsqueeze(-1) - pred
    return (q * F.relu(error) + (1 - q) * F.relu(-error)).mean()


def coverage(low, high, target):
    return np.mean(target.clamp(low, high).eq(target).numpy())


def train_quantiles(x, y, quantiles):
    model = network("lstm", x.shape[2], 24 * len(quantiles))
    model.append(nn.Unflatten(1, (24, len(quantiles))))
    return train(model, x, y, lambda pred, target: pinball_loss(pred, target, quantiles))
