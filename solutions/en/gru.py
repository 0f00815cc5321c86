# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Exercise 1. A GRU, then no calendar

# %%
import numpy as np
import torch
from torch import Tensor, nn

torch.set_num_threads(1)

# %% tags=["solution"]
from rnnlab.models import Forecaster
from rnnlab.training import fit
from rnnlab.windows import training_set


# %% tags=["answer"]
def make_windows(values: np.ndarray, window: int, calendar: bool) -> tuple[Tensor, Tensor]:
    """Every window."""
    x, y = training_set(values, window)
    return (x if calendar else x[:, :, :1]), y


# %% tags=["answer"]
def train_forecaster(kind: str, x: Tensor, y: Tensor) -> nn.Module:
    """Train."""
    model = Forecaster(kind, inputs=x.shape[-1])
    fit(model, x, y)
    return model


# %% tags=["answer"]
GRU_CONCLUSION = "c"
