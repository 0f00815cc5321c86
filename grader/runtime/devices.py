"""Runs code that asks for a GPU on the CPU."""

from collections.abc import Callable
from functools import wraps
from types import ModuleType, SimpleNamespace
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
NOTHING_TO_DO = (
    "empty_cache manual_seed manual_seed_all reset_peak_memory_stats set_device synchronize"
)
ZERO = "current_device max_memory_allocated max_memory_reserved memory_allocated memory_reserved"
# What code asks of a GPU only in order to print it.
ANSWERS = dict.fromkeys(NOTHING_TO_DO.split()) | {
    **dict.fromkeys(ZERO.split(), 0),
    "get_device_name": "CPU",
    "get_device_capability": (0, 0),
    "get_device_properties": SimpleNamespace(name="CPU", total_memory=0, major=0, minor=0),
    "mem_get_info": (0, 0),
    "memory_summary": "",
}


def hide_accelerators() -> None:
    for backend in (torch.cuda, torch.mps, torch.backends.mps):
        _always(backend, "is_available", False)
    for backend in (torch.cuda, torch.mps):
        for name, answer in ANSWERS.items():
            _always(backend, name, answer)
    for owner, names in TAKE_A_DEVICE.items():
        for name in names.split():
            setattr(owner, name, _on_cpu(getattr(owner, name)))
    for name in ("cuda", "pin_memory"):
        setattr(torch.Tensor, name, lambda tensor, *args, **kwargs: tensor)
    vars(torch).update(Generator=_CpuGenerator)


class _CpuGenerator(torch.Generator):
    def __new__(cls, device: Any = "cpu") -> Any:
        return torch._C.Generator()


def _always(backend: ModuleType, name: str, answer: Any) -> None:
    # The compiler is imported later, if at all, and then looks for the original's attributes.
    like_the_original = wraps(getattr(backend, name, lambda: None))
    setattr(backend, name, like_the_original(lambda *args, **kwargs: answer))


def _on_cpu(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*map(_cpu, args), **{key: _cpu(value) for key, value in kwargs.items()})

    return call


def _cpu(value: Any) -> Any:
    is_device = isinstance(value, str | torch.device)
    return "cpu" if is_device and str(value).partition(":")[0] in ("cuda", "mps") else value
