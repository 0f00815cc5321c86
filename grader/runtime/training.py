"""Notes what a training did, so that a poor or fragile result can be explained."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch import Tensor
from torch.optim.optimizer import Optimizer, register_optimizer_step_post_hook

CURVE_POINTS = 60
_backward = torch.autograd.backward


class SeenEnough(BaseException):
    """Ends a training early. A course's watcher may raise it too."""


class TrainingLog:
    def __init__(self, rehearsal: bool) -> None:
        self.rehearsal = rehearsal
        self.losses: list[float] = []
        self.highest_rate = 0.0
        self.just_stepped: Optimizer | None = None
        self.facts: dict[str, Any] = {
            "steps": 0,
            "live_steps": 0,  # those at over a hundredth of the highest rate so far
            "losses": [],
            "first_loss": None,
            "stopped": True,
            "broadcast": False,
            "stale_gradients": False,
            "own_seed": False,
            "watched": {},
        }

    @contextmanager
    def recording(self) -> Iterator[None]:
        seed = torch.initial_seed()
        with (
            register_optimizer_step_post_hook(self._note_step),
            patch.object(torch.autograd, "backward", self._backward),
            warnings.catch_warnings(),
            suppress(SeenEnough),
        ):
            warnings.showwarning = self._note_warning
            warnings.filterwarnings("always", "Using a target size")
            yield
            self.facts["stopped"] = False
        self.facts["own_seed"] = torch.initial_seed() != seed
        self.facts["first_loss"] = next(iter(self.losses), None)
        self.facts["losses"] = _curve(self.losses)

    def _backward(self, tensors: Any, *args: Any, **kwargs: Any) -> None:
        if self.just_stepped:
            # The first backward pass after a step should find no gradient left.
            weights = [p for group in self.just_stepped.param_groups for p in group["params"]]
            left = any(p.grad is not None and bool(p.grad.any()) for p in weights)
            self.facts["stale_gradients"], self.just_stepped = left, None
        if isinstance(tensors, Tensor) and tensors.numel() == 1:
            self.losses.append(float(tensors.item()))
        _backward(tensors, *args, **kwargs)
        if self.rehearsal:
            raise SeenEnough

    def _note_step(self, optimiser: Optimizer, *details: Any) -> None:
        rate = float(optimiser.param_groups[0].get("lr") or 0)
        self.highest_rate = max(self.highest_rate, rate)
        self.facts["steps"] += 1
        self.facts["live_steps"] += rate >= self.highest_rate / 100
        if self.facts["steps"] == 1:
            self.just_stepped = optimiser

    def _note_warning(self, message: Warning | str, *details: Any, **more: Any) -> None:
        self.facts["broadcast"] |= "Using a target size" in str(message)


def _curve(losses: list[float]) -> list[float]:
    """The mean of each stretch of steps, for as long as the loss was a number."""
    end = next((step for step, loss in enumerate(losses) if not math.isfinite(loss)), len(losses))
    stretches = np.array_split(losses[:end], min(end, CURVE_POINTS)) if end else []
    return [float(f"{stretch.mean():.4g}") for stretch in stretches]
