"""Notes what a training did, so that a poor result can be explained."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils.hooks import unserializable_hook

from grader.learner.layers import Call, watching
from grader.learner.values import numbers


class SeenEnough(BaseException):
    """Ends a training at its first forward call."""


class TrainingLog:
    def __init__(self, stop_at_first_call: bool) -> None:
        self.stop_at_first_call = stop_at_first_call
        self.first: Call | None = None
        self.first_weights = torch.empty(0)
        self.gradients_seen = False
        self.facts: dict[str, Any] = {
            "steps": 0,
            "learned": False,
            "broadcast": False,
            "stale_gradients": False,
            "negative_labels": False,
            "first_call": None,
        }

    @contextmanager
    def recording(self) -> Iterator[None]:
        hook = register_optimizer_step_post_hook(self._count_step)
        with hook, watching(self._note_first_call), self._labels_noted(), warnings.catch_warnings():
            warnings.showwarning = self._note_warning
            warnings.filterwarnings("always", "Using a target size")
            yield
        if self.first:
            self.facts["learned"] = not torch.equal(self.first_weights, _weights(self.first))

    def _labels_noted(self) -> AbstractContextManager[object]:
        logistic_loss = functional.binary_cross_entropy_with_logits

        def noting(input: Tensor, target: Tensor, *args: Any, **kwargs: Any) -> Tensor:
            self.facts["negative_labels"] |= bool((target < 0).any())
            return logistic_loss(input, target, *args, **kwargs)

        return patch.object(functional, "binary_cross_entropy_with_logits", noting)

    def _note_stale_gradient(self, weight: Tensor, arriving: Tensor) -> None:
        """Runs in each backward pass. The first after a step should find no gradient left."""
        if self.facts["steps"] and not self.gradients_seen:
            self.gradients_seen = True
            self.facts["stale_gradients"] = weight.grad is not None and bool(weight.grad.any())

    def _count_step(self, *details: Any) -> None:
        self.facts["steps"] += 1

    def _note_warning(self, message: Warning | str, *details: Any, **more: Any) -> None:
        self.facts["broadcast"] |= "Using a target size" in str(message)

    def _note_first_call(self, call: Call) -> None:
        if self.first:
            return
        self.first, self.first_weights = call, _weights(call)
        weight = next(call.layer.parameters())
        if weight.requires_grad:
            weight.register_hook(unserializable_hook(partial(self._note_stale_gradient, weight)))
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


def _weights(call: Call) -> Tensor:
    return torch.cat([parameter.detach().flatten() for parameter in call.layer.parameters()])
