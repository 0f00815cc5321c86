"""Watchers of a training: which recurrent layers it runs, and how the first of them starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from torch.nn import functional

from grader.exercises.probes.layers import Call, watching
from grader.runtime.training import SeenEnough
from grader.runtime.values import numbers

# The weights that each layer had when a training last changed them.
_trained: WeakKeyDictionary[nn.Module, Tensor] = WeakKeyDictionary()


@contextmanager
def record(facts: dict[str, Any], until_first_call: bool = False) -> Iterator[None]:
    facts.update(kinds=[], first_call=None, learned=False, negative_labels=False)
    first: list[tuple[nn.Module, Tensor]] = []
    logistic_loss = functional.binary_cross_entropy_with_logits

    def note_labels(input: Tensor, target: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        facts["negative_labels"] |= bool((target < 0).any())
        return logistic_loss(input, target, *args, **kwargs)

    def note_call(call: Call) -> None:
        if call.kind not in facts["kinds"]:
            facts["kinds"].append(call.kind)
        if not first:
            first.append((call.layer, _weights(call.layer)))
            facts["first_call"] = _describe(call)
        if until_first_call:
            raise SeenEnough

    noting_labels = patch.object(functional, "binary_cross_entropy_with_logits", note_labels)
    with watching(note_call), noting_labels:
        yield
    for layer, before in first:
        facts["learned"] = not torch.equal(before, _weights(layer))
        if facts["learned"]:
            _trained[layer] = _weights(layer)


def record_first_call(facts: dict[str, Any]) -> Any:
    return record(facts, until_first_call=True)


def _describe(call: Call) -> dict[str, Any]:
    layer = call.layer
    biases = [p for name, p in layer.named_parameters() if name.startswith("bias")]
    # Some weights, such as a bias, may be set again while the rest go on from the last training.
    kept = _trained[layer] == _weights(layer) if layer in _trained else torch.zeros(1)
    return {
        "kind": call.kind,
        "stacked": getattr(layer, "num_layers", 1),
        "bidirectional": bool(getattr(layer, "bidirectional", False)),
        "batch": call.sequence.shape[0],
        "batch_first": call.is_cell or bool(layer.batch_first),
        "bias": numbers(sum(biases[:2], torch.zeros(1))),
        "already_trained": bool(kept.float().mean() > 0.5),
    }


def _weights(layer: nn.Module) -> Tensor:
    return torch.cat([parameter.detach().flatten() for parameter in layer.parameters()])
