"""Experiments on a trained model that show how it is wired, whatever style it is written in."""

from collections.abc import Callable
from contextlib import suppress
from inspect import unwrap
from types import CodeType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence
from torch.utils.data import DataLoader, Dataset

from grader.exercises.probes.layers import Call, watching
from grader.exercises.probes.recurrence import is_recurrent


@torch.no_grad()
def wiring(answer: Any, model: nn.Module, x: Tensor) -> dict[str, Any]:
    """Which kinds of layer run on `x`, which way round they read it, and whether they matter."""
    calls: list[Call] = []
    prediction = _run(model, x, calls.append)
    silenced = _run(model, x, _silence)
    later_steps_changed = _run(model, torch.cat([x[:, :1], x[:, 1:] + 1], dim=1), lambda call: None)
    batch, steps = x.shape[:2]
    return {
        "kinds": sorted({call.kind for call in calls}),
        "axes_swapped": any(call.sequence.shape[:2] == (steps, batch) for call in calls),
        "ignored": bool(calls) and torch.allclose(prediction, silenced, atol=1e-3),
        "by_hand": not calls and is_recurrent(model, x),
        "first_step_only": torch.allclose(prediction, later_steps_changed),
    }


@torch.no_grad()
def memory_path(answer: Any, model: nn.Module, x: Tensor) -> dict[str, Any]:
    """How news of the first step reaches the prediction.

    A twin of `x` differs in its first step alone. Hand the model the twin's last state: if that
    is all that it reads, it must give the twin's prediction.
    """
    twin = torch.cat([-x[:, :1], x[:, 1:]], dim=1)
    calls: list[Call] = []
    twin_calls: list[Call] = []
    prediction = _run(model, x, calls.append)
    twin_prediction = _run(model, twin, twin_calls.append)
    last_calls = {call.layer: call for call in twin_calls}
    upcoming = iter(twin_calls)

    def transplant(call: Call) -> None:
        donor = next(upcoming, None)
        if donor is not None and donor is last_calls.get(call.layer):
            call.output = _with_last_state_of(donor, call)

    transplanted = _run(model, x, transplant)
    change = (twin_prediction - prediction).abs().max()
    unexplained = (twin_prediction - transplanted).abs().max()
    read, twin_read = _first_layer_input(calls), _first_layer_input(twin_calls)
    return {
        "in_order": read.shape[1] >= x.shape[1] and torch.allclose(read[:, -1], twin_read[:, -1]),
        "last_state_only": bool(unexplained <= 1e-3 * change + 1e-6),
        "last_state_unused": torch.equal(transplanted, prediction),
    }


def _run(model: nn.Module, x: Tensor, on_call: Callable[[Call], object]) -> Tensor:
    with watching(on_call):
        return torch.as_tensor(model(x.clone())).float()


def _first_layer_input(calls: list[Call]) -> Tensor:
    return torch.cat([call.sequence for call in calls if call.layer is calls[0].layer], dim=1)


def _silence(call: Call) -> None:
    def zeros(value: Any) -> Any:
        if isinstance(value, PackedSequence):
            return value._replace(data=zeros(value.data))
        return torch.zeros_like(value) if isinstance(value, Tensor) else tuple(map(zeros, value))

    call.output = zeros(call.output)


def _with_last_state_of(donor: Call, call: Call) -> Any:
    if call.is_cell:
        return donor.output
    (states, final), (donor_states, donor_final) = call.output, donor.output
    if isinstance(states, PackedSequence):  # its rows run step by step, so the last step's end it
        last = int(states.batch_sizes[-1])
        states = states._replace(data=torch.cat([states.data[:-last], donor_states.data[-last:]]))
    else:
        states = states.clone()
        time_axis = 1 if call.layer.batch_first and states.dim() == 3 else 0
        states.select(time_axis, -1).copy_(donor_states.select(time_axis, -1))

    def forwards_only(own: Tensor, donated: Tensor) -> Tensor:
        # A backward direction ends on the first step: its final state is not a memory.
        mixed, directions = own.clone(), 1 + call.layer.bidirectional
        mixed[::directions] = donated[::directions]
        return mixed

    if isinstance(final, Tensor):
        return states, forwards_only(final, donor_final)
    return states, tuple(map(forwards_only, final, donor_final))


def outside_data(answer: Any, model: nn.Module, rows: int) -> dict[str, Any]:
    """The global arrays, of at least this many rows, that an answer or its helpers name."""
    namespace = getattr(unwrap(answer), "__globals__", {})
    seen: set[str] = set()
    pending = [getattr(unwrap(answer), "__code__", None)]
    while pending:
        if isinstance(code := pending.pop(), CodeType):
            named = [name for name in code.co_names if name in namespace and name not in seen]
            seen.update(named)
            pending += [*code.co_consts, *(getattr(namespace[n], "__code__", None) for n in named)]
    holders = Tensor | np.ndarray | DataLoader | Dataset
    held = {name: namespace[name] for name in sorted(seen) if isinstance(namespace[name], holders)}
    return {"names": [name for name, data in held.items() if _rows(data) >= rows]}


def _rows(data: Any) -> int:
    with suppress(TypeError):
        return len(getattr(data, "dataset", data))
    return 0
