"""Runs a step or a loop that was written by hand, and takes its gradients."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from grader.runtime.values import describe, numbers


class _NotingGru(TorchFunctionMode):
    """Sees PyTorch's own GRU, whether it is reached through a layer, a cell or a function."""

    seen = False

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "").partition(".")[0]
        self.seen |= name in ("gru", "gru_cell")
        return func(*args, **kwargs or {})


class _WrongShapes(BaseException):
    """Stops a loop before the cell raises an error about code that is not the learner's."""


def step(answer: Callable[..., Any], _: None, mix: Tensor, *arguments: Tensor) -> dict[str, Any]:
    with _NotingGru() as gru:
        state = answer(*arguments)
    return {"borrowed": gru.seen, **_with_gradients(state, mix, arguments)}


def loop(
    answer: Callable[..., Any], _: None, mix: Tensor, x: Tensor, h: Tensor, *weights: Tensor
) -> dict[str, Any]:
    """Hands the answer PyTorch's cell, with these weights, as its `step`."""
    cell = nn.GRUCell(x.shape[-1], h.shape[-1])
    named = dict(zip(cell.state_dict(), weights, strict=True))
    right, given = [(len(x), x.shape[-1]), tuple(h.shape)], []

    def pytorchs_step(x_t: Tensor, h: Tensor) -> Tensor:
        given.append([tuple(getattr(each, "shape", ())) for each in (x_t, h)])
        if given[-1] != right:
            raise _WrongShapes
        return torch.func.functional_call(cell, named, (x_t, h))

    try:
        states = answer(pytorchs_step, x, h)
    except _WrongShapes:
        states = None
    return {"given": given[-1] if given else [], **_with_gradients(states, mix, (x, h, *weights))}


def _with_gradients(result: Any, mix: Tensor, inputs: tuple[Tensor, ...]) -> dict[str, Any]:
    """The gradients are those of `result`, weighed by `mix`: zero where there is none."""
    gradients = tuple(torch.zeros_like(each) for each in inputs)
    wanted = all(each.requires_grad for each in inputs)
    if wanted and isinstance(result, Tensor) and result.requires_grad and result.shape == mix.shape:
        gradients = torch.autograd.grad((result * mix).sum(), inputs, materialize_grads=True)
    return {"value": describe(result), "gradients": [numbers(each) for each in gradients]}
