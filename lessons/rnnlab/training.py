"""The standard training loop."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn


def fit(
    model: nn.Module,
    x: Tensor,
    y: Tensor,
    loss_fn: Callable[[Tensor, Tensor], Tensor] = nn.functional.mse_loss,
    epochs: int = 10,
    learning_rate: float = 3e-3,
    batch_size: int = 64,
    decay: bool = False,
) -> list[float]:
    """Train `model` in place with Adam and clipped gradients. Returns each batch's loss.

    With `decay`, the rate climbs to `learning_rate` over the first tenth of the steps and then
    falls in a straight line to zero.
    """
    optimiser = torch.optim.Adam(model.parameters(), lr=learning_rate)
    steps = epochs * math.ceil(len(x) / batch_size)
    losses: list[float] = []
    model.train()
    for _ in range(epochs):
        for batch in torch.randperm(len(x)).split(batch_size):
            if decay:
                optimiser.param_groups[0]["lr"] = learning_rate * rate_factor(len(losses), steps)
            loss = loss_fn(model(x[batch]), y[batch])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            losses.append(loss.item())
    model.eval()
    return losses


def rate_factor(step: int, steps: int) -> float:
    """The share of the peak learning rate to use at `step`: a short climb, a long descent."""
    warm_up = steps / 10
    return min(1.0, (step + 1) / warm_up, (steps - step) / (steps - warm_up))
