"""Runs code that asks for a GPU on the CPU."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import torch

# Wrapping these few costs far less than a TorchFunctionMode, which would see every operation.
TAKE_A_DEVICE = {
    torch: (
        "arange as_tensor asarray empty empty_like eye full full_like linspace load normal ones "
        "ones_like rand rand_like randint randint_like randn randn_like randperm "
        "set_default_device tensor zeros zeros_like"
    ),
    torch.Tensor: "to new_empty new_full new_ones new_tensor new_zeros",
}
NOTHING_TO_DO = "empty_cache manual_seed manual_seed_all set_device synchronize"


def hide_accelerators() -> None:
    for backend in (torch.cuda, torch.mps, torch.backends.mps):
        vars(backend).update(is_available=lambda: False)
    for backend in (torch.cuda, torch.mps):
        vars(backend).update(dict.fromkeys(NOTHING_TO_DO.split(), lambda *args, **kwargs: None))
    for owner, names in TAKE_A_DEVICE.items():
        for name in names.split():
            setattr(owner, name, _on_cpu(getattr(owner, name)))
    for name in ("cuda", "pin_memory"):
        setattr(torch.Tensor, name, lambda tensor, *args, **kwargs: tensor)
    vars(torch).update(Generator=_CpuGenerator)


class _CpuGenerator(torch.Generator):
    def __new__(cls, device: Any = "cpu") -> Any:
        return torch._C.Generator()


def _on_cpu(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*map(_cpu, args), **{key: _cpu(value) for key, value in kwargs.items()})

    return call


def _cpu(value: Any) -> Any:
    is_device = isinstance(value, str | torch.device)
    return "cpu" if is_device and str(value).partition(":")[0] in ("cuda", "mps") else value
