# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 4. A band

# %%
from collections.abc import Sequence

import torch
from torch import Tensor, nn

torch.set_num_threads(1)

# %% tags=["solution"]
from rnnlab.models import Forecaster
from rnnlab.training import fit


# %% tags=["answer"]
def pinball_loss(pred: Tensor, target: Tensor, quantiles: Sequence[float]) -> Tensor:
    """Loss."""
    q = pred.new_tensor(quantiles)
    error = target[:, :, None] - pred  # (batch, hours, quantiles)
    return torch.maximum(q * error, (q - 1) * error).mean()


# %% tags=["answer"]
def coverage(low: Tensor, high: Tensor, target: Tensor) -> float:
    """Share."""
    inside = (low <= target) & (target <= high)
    return inside.float().mean().item()


# %% tags=["answer"]
def train_quantiles(x: Tensor, y: Tensor, quantiles: Sequence[float]) -> nn.Module:
    """Train."""
    hours, levels = y.shape[1], len(quantiles)
    model = nn.Sequential(
        Forecaster("lstm", inputs=x.shape[-1], outputs=hours * levels),
        nn.Unflatten(1, (hours, levels)),
    )
    fit(model, x, y, lambda pred, target: pinball_loss(pred, target, quantiles))
    return model


# %% tags=["answer"]
QUANTILES_CONCLUSION = "a"
