"""Runs code that asks to be compiled as it is.

Compiling changes speed alone, needs a compiler, and would hide the layers from the probes.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

import torch

DYNAMO = "torch._dynamo"


def never_compile() -> None:
    vars(torch).update(compile=_uncompiled)
    vars(torch.jit).update(script=_uncompiled, trace=_uncompiled)
    if DYNAMO not in sys.modules:
        sys.modules[DYNAMO] = vars(torch)["_dynamo"] = _Postponed(DYNAMO)


def _uncompiled(model: Any = None, *args: Any, **kwargs: Any) -> Any:
    return _uncompiled if model is None else model


class _Postponed(ModuleType):
    """Stands in for the compiler, which takes nearly as long to import as the rest of PyTorch.

    An optimiser imports it only to say what should not be compiled. Any other use loads it.
    """

    disable = staticmethod(_uncompiled)

    def graph_break(self) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__path__":
            raise AttributeError(name)
        if sys.modules[DYNAMO] is self:
            del sys.modules[DYNAMO], vars(torch)["_dynamo"]
        return getattr(import_module(DYNAMO), name)
