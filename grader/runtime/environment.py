"""Makes code that was written for a notebook run unattended, on one thread, repeatably."""

import builtins
import io
import random
import sys
from functools import partial, partialmethod
from typing import Any
from unittest.mock import MagicMock

import numpy as np
import torch
import tqdm
from torch.utils.data import DataLoader


def prepare() -> None:
    vars(builtins).update(
        input=lambda prompt="": "", breakpoint=_nothing, display=_nothing, get_ipython=MagicMock
    )
    vars(torch).update(set_num_threads=_nothing, set_num_interop_threads=_nothing)
    _draw_entropy_from_the_seed()
    _override(DataLoader, num_workers=0, prefetch_factor=None, persistent_workers=False)
    _override(tqdm.tqdm, file=io.StringIO(), mininterval=60)
    tqdm.tqdm.monitor_interval = 0
    for flavour in ("auto", "autonotebook", "notebook"):
        sys.modules[f"tqdm.{flavour}"] = vars(tqdm)[flavour] = tqdm
    vars(tqdm).update(tqdm_notebook=tqdm.tqdm, tnrange=tqdm.trange)


def restore_defaults() -> None:
    """Undo what the worker's last answer may have switched."""
    torch.set_default_dtype(torch.float32)
    torch.set_grad_enabled(True)


def seed_everything(seed: int) -> None:
    torch.default_generator.manual_seed(seed)
    np.random.seed(seed)
    random.seed(seed)


def _nothing(*args: Any, **kwargs: Any) -> None:
    return None


def _draw_entropy_from_the_seed() -> None:
    """A generator that is given no seed gets one from `random`, and not from the system."""
    vars(np.random.bit_generator).update(randbits=random.getrandbits)  # every kind in NumPy
    vars(torch).update(seed=torch.initial_seed)
    seed = random.Random.seed

    def repeatable(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, random.getrandbits(64) if a is None else a, version)

    random.Random.seed = repeatable  # type: ignore[method-assign]
    vars(random).update(seed=partial(repeatable, vars(random)["_inst"]))


def _override(kind: Any, **forced: Any) -> None:
    """Make a class ignore what its callers pass for these keywords."""

    def initialise(self: Any, original: Any, /, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs | forced)

    kind.__init__ = partialmethod(initialise, kind.__init__)
