"""Arguments on their way to a learner's function, and results on their way back."""

from numbers import Real
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

MAX_TEXT = 200


def build(argument: Any) -> Any:
    """The argument that `tensor` or `layer` in `checks.learner` stands for; others pass as is."""
    match argument:
        case {"tensor": array, "gradient": gradient}:
            return torch.tensor(array, dtype=torch.float32, requires_grad=gradient)
        case {"layer": kind, "sizes": sizes}:
            return getattr(nn, kind)(*sizes)
        case {"tuple": items}:
            return tuple(items)
        case np.ndarray():
            return argument.copy()
    return argument


def describe(value: Any, nested: bool = False) -> dict[str, Any]:
    """Any value, as plain data."""
    parts = value[:8] if isinstance(value, tuple | list) and not nested else ()
    return {
        "type": "Tensor" if isinstance(value, Tensor) else type(value).__name__,
        "dtype": str(getattr(value, "dtype", "")).removeprefix("torch."),
        "text": value[:MAX_TEXT] if isinstance(value, str) else "",
        "array": numbers(value),
        "parts": [describe(part, nested=True) for part in parts],
    }


def numbers(value: Any) -> np.ndarray | None:
    if isinstance(value, Tensor):
        return value.detach().double().numpy().copy()
    if isinstance(value, list) and all(isinstance(item, Real) for item in value):
        value = np.array(value)
    if isinstance(value, Real) or isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return np.array(value, dtype=float)
    return None


def trainable_parameters(arguments: list[Any]) -> dict[str, Any]:
    """The parameters of any layer among the arguments."""
    layers = [argument for argument in arguments if isinstance(argument, nn.Module)]
    named = [pair for layer in layers for pair in layer.named_parameters()]
    return {name: numbers(parameter) for name, parameter in named if parameter.requires_grad}


def gradient(result: Any, arguments: list[Any]) -> np.ndarray | None:
    """The gradient of a scalar result with respect to the argument that asked for one."""
    wanted = [a for a in arguments if isinstance(a, Tensor) and a.requires_grad]
    if not (wanted and isinstance(result, Tensor) and result.requires_grad and result.numel() == 1):
        return None
    return numbers(torch.autograd.grad(result, wanted[0], allow_unused=True)[0])
