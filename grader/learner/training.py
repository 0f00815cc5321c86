"""Notes what a training did, so that a poor result can be explained."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook

from grader.learner.layers import Call, watching
from grader.learner.values import numbers


class SeenEnough(BaseException):
    """Ends a training at its first forward call."""


class TrainingLog:
    def __init__(self, stop_at_first_call: bool) -> None:
        self.stop_at_first_call = stop_at_first_call
        self.first: Call | None = None
        self.first_weights = torch.empty(0)
        self.facts: dict[str, Any] = {
            "steps": 0,
            "learned": False,
            "broadcast": False,
            "first_call": None,
        }

    @contextmanager
    def recording(self) -> Iterator[None]:
        hook = register_optimizer_step_post_hook(self._count_step)
        with hook, watching(self._note_first_call), warnings.catch_warnings():
            warnings.showwarning = self._note_warning
            warnings.filterwarnings("always", "Using a target size")
            yield
        if self.first:
            self.facts["learned"] = not torch.equal(self.first_weights, _weights(self.first))

    def _count_step(self, *details: Any) -> None:
        self.facts["steps"] += 1

    def _note_warning(self, message: Warning | str, *details: Any, **more: Any) -> None:
        self.facts["broadcast"] |= "Using a target size" in str(message)

    def _note_first_call(self, call: Call) -> None:
        if self.first:
            return
        self.first, self.first_weights = call, _weights(call)
        biases = [p for name, p in call.layer.named_parameters() if name.startswith("bias")]
        self.facts["first_call"] = {
            "layer": type(call.layer).__name__,
            "kind": call.kind,
            "stacked": getattr(call.layer, "num_layers", 1),
            "batch": call.sequence.shape[0],
            "batch_first": call.is_cell or bool(call.layer.batch_first),
            "bias": numbers(sum(biases[:2], torch.zeros(1))),
        }
        if self.stop_at_first_call:
            raise SeenEnough


def _weights(call: Call) -> torch.Tensor:
    return torch.cat([parameter.detach().flatten() for parameter in call.layer.parameters()])
