"""From one long series to the examples that a network trains on."""

import numpy as np
import torch
from torch import Tensor

from rnnlab.series import calendar

WINDOW = 48


def windows_before(values: np.ndarray, origins: np.ndarray, window: int = WINDOW) -> Tensor:
    """The input for forecasting each hour in `origins`: (len(origins), window, 5)."""
    if np.any(origins < window):  # a negative index would read the end of the series
        raise ValueError(f"Each origin needs {window} hours of history before it.")
    past = origins[:, None] + np.arange(-window, 0)  # (origins, window)
    # The calendar runs one hour ahead of the demand, because it is known in advance.
    steps = np.concatenate([values[past][..., None], calendar(past + 1)], axis=-1)
    return torch.tensor(steps, dtype=torch.float32)


def training_set(
    values: np.ndarray, window: int = WINDOW, horizon: int = 1
) -> tuple[Tensor, Tensor]:
    """Every window with what follows it: y is (n,) for one hour, else (n, horizon)."""
    origins = np.arange(window, len(values) - horizon + 1)
    y = torch.tensor(values[origins[:, None] + np.arange(horizon)], dtype=torch.float32)
    return windows_before(values, origins, window), y.squeeze(-1)
