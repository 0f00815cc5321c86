"""Fingerprints of what a cell could change, to tell whether running it again changed anything."""

import gc
import pickle
import random
import sys
import types
import zlib
from typing import Any

import numpy as np
from matplotlib.artist import Artist


def generators() -> dict[str, int]:
    """The random generators that belong to a library, and so to no name in the notebook."""
    states = {"random": random.getstate(), "NumPy": np.random.get_state()}
    if torch := sys.modules.get("torch"):
        states["PyTorch"] = torch.get_rng_state()
    return fingerprints(states)


def course_globals() -> dict[str, Any]:
    return {
        f"{module}.{name}": value
        for module in list(sys.modules)
        if module.partition(".")[0] == "rnnlab"
        for name, value in vars(sys.modules[module]).items()
        if not name.startswith("__")
    }


def fingerprints(names: dict[str, Any]) -> dict[str, int]:
    return {name: _Fingerprinter().of(value) for name, value in names.items()}


class _Fingerprinter(pickle.Pickler):
    """Pickling reaches all that an object holds. Nothing is loaded again, so any form will do."""

    def __init__(self) -> None:
        super().__init__(self, protocol=5)
        self.checksum = 0

    def of(self, value: Any) -> int:
        self.dump(value)
        return self.checksum

    def write(self, data: Any) -> None:
        self.checksum = zlib.crc32(pickle.PickleBuffer(data).raw(), self.checksum)

    def reducer_override(self, value: Any) -> Any:
        # As the state, the parts may lead back to the object itself.
        return NotImplemented if value is tuple else (tuple, (), _parts(value))


def _parts(value: Any) -> Any:
    if isinstance(value, type | types.FunctionType) and value.__module__ == "__main__":
        if isinstance(value, type):
            return {name: part for name, part in vars(value).items() if name[:2] != "__"}
        return vars(value), value.__closure__, value.__defaults__, value.__kwdefaults__
    if isinstance(value, types.GeneratorType) and value.gi_frame:
        held = [part for part in gc.get_referents(value) if not isinstance(part, types.FrameType)]
        return value.gi_frame.f_lasti, held
    if isinstance(value, LEFT_UNOPENED):
        return id(value)
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        dense = value.detach().to_dense()
        numbers = dense.float() if dense.dtype == torch.bfloat16 else dense  # NumPy lacks that one.
        return numbers.numpy(force=True), value.grad if value.is_leaf else None
    try:
        reduced = value.__reduce_ex__(5)
    except Exception:  # It refuses to be pickled, as a lock or a dictionary's view does.
        return gc.get_referents(value)
    # The first part is only what would rebuild it. A list's or dictionary's items come last.
    return reduced if isinstance(reduced, str) else (*reduced[1:3], *map(_listed, reduced[3:5]))


def _listed(items: Any) -> list[Any]:
    return list(items or ())


# A library's code does not change, and a figure is closed with the cell that drew it.
LEFT_UNOPENED = (type, types.FunctionType, types.ModuleType, types.CodeType, Artist)
