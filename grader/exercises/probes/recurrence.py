"""Whether a model that uses none of PyTorch's recurrent layers is recurrent all the same."""

from contextlib import suppress
from typing import Any

import torch
from torch import Tensor, nn

NOT_RECURRENT = ("Softmax", "Attention", "Convolution")


@torch.enable_grad()
def is_recurrent(model: nn.Module, x: Tensor) -> bool:
    """A loop leaves a chain of operations as long as the window.

    A parallel scan does not. But unlike a feed-forward network it reads a window of any length,
    and unlike a mean it minds the order of the early steps.
    """
    chain, operations = _graph_of(model(x.clone().requires_grad_()))
    if chain >= x.shape[1]:
        return True
    if any(word in name for name in operations for word in NOT_RECURRENT):
        return False
    with suppress(Exception):
        short = x[:, -5:]
        return not torch.allclose(model(short), model(short[:, [1, 0, 2, 3, 4]]), atol=1e-5)
    return False


def _graph_of(output: Tensor) -> tuple[int, set[str]]:
    """The longest chain of operations that made `output`, and all their names."""
    level: set[Any] = {output.grad_fn} - {None}
    length, names = 0, set[str]()
    while level:
        length, names = length + 1, names | {node.name() for node in level}
        level = {before for node in level for before, _ in node.next_functions if before}
    return length, names
