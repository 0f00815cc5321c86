"""Forecasts from a trained network, in standard units."""

import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.series import calendar


@torch.no_grad()
def predict(model: nn.Module, x: Tensor) -> np.ndarray:
    """The model's output for each window of `x`."""
    return model(x).numpy()


@torch.no_grad()
def recursive_forecast(model: nn.Module, x: Tensor, origins: np.ndarray, steps: int) -> np.ndarray:
    """Feed each prediction back in as if it had been observed: (len(origins), steps).

    `x[i]` is the window that ends just before hour `origins[i]`, with or without the calendar.
    """
    forecasts = []
    for step in range(steps):
        forecast = model(x).reshape(-1, 1)  # (origins, 1)
        forecasts.append(forecast)
        next_calendar = torch.tensor(calendar(origins + step + 1), dtype=x.dtype)
        newest = torch.cat([forecast, next_calendar], dim=1)[:, None, : x.shape[-1]]
        x = torch.cat([x[:, 1:], newest], dim=1)
    return torch.cat(forecasts, dim=1).numpy()
