"""Answers the checks' requests. A worker holds one answer at a time, and the model it trained."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import torch
from torch import nn

from grader.learner import devices, environment, values
from grader.learner.probes import PROBES
from grader.learner.program import define
from grader.learner.training import SeenEnough, TrainingLog

MAX_ERROR_TEXT = 400


class Session:
    def __init__(self) -> None:
        self.answer: Any = None
        self.model: Any = None
        self.log: TrainingLog | None = None
        self.load_errors: list[BaseException] = []
        self.printed = False

    def load(self, name: str, program: dict[str, Any], seed: int) -> dict[str, Any]:
        self.model, self.log, self.load_errors = None, None, []
        environment.restore_defaults()
        environment.seed_everything(seed)
        self.answer = define(name, program, self.load_errors)
        return {"value": values.describe(self.answer), "callable": callable(self.answer)}

    def call(self, arguments: list[Any], seed: int) -> dict[str, Any]:
        environment.seed_everything(seed)
        built = [values.build(argument) for argument in arguments]
        before = values.trainable_parameters(built)
        result = self.answer(*built)
        return {
            "value": values.describe(result),
            "gradient": values.gradient(result, built),
            "before": before,
            "after": values.trainable_parameters(built),
        }

    def train(self, arguments: list[Any], seed: int, stop_at_first_call: bool) -> dict[str, Any]:
        environment.seed_everything(seed)
        self.log = TrainingLog(stop_at_first_call)
        with suppress(SeenEnough), self.log.recording():
            self.model = self.answer(*map(values.build, arguments))
        is_model = isinstance(self.model, nn.Module)
        if is_model:
            self.model.eval()
        return {"value": values.describe(self.model), "is_model": is_model}

    @torch.no_grad()
    def predict(self, x: Any) -> dict[str, Any]:
        return {"value": values.describe(self.model(values.build(x)))}

    @torch.no_grad()
    def probe(self, name: str, x: Any) -> dict[str, Any]:
        return {"findings": PROBES[name](self.model, values.build(x))}


_session = Session()


def warm_up() -> None:
    """Pay once, before any fork, for what PyTorch loads on first use."""
    layer = nn.LSTM(1, 2)
    optimiser = torch.optim.Adam(layer.parameters())
    layer(torch.zeros(2, 2, 1))[0].sum().backward()
    nn.utils.clip_grad_norm_(layer.parameters(), 1.0)
    optimiser.zero_grad()
    optimiser.step()
    environment.prepare()
    devices.hide_accelerators()
    for name in ("forecasting", "models", "training", "windows"):
        import_module(f"rnnlab.{name}")
    for stream in (sys.stdout, sys.stderr):
        vars(stream)["write"] = partial(_write_and_note, stream.write)


def _write_and_note(write: Callable[[str], int], text: str) -> int:
    _session.printed = True
    return write(text)


def handle(message: dict[str, Any]) -> dict[str, Any]:
    try:
        reply = getattr(_session, message.pop("action"))(**message)
    except BaseException as error:
        # A missing name is usually the echo of an earlier statement that failed.
        echo = isinstance(error, NameError) and _session.load_errors
        reply = {"error": _describe_error(_session.load_errors[0] if echo else error)}
    return reply | {
        "log": _session.log.facts if _session.log else None,
        "printed": _session.printed,
    }


def _describe_error(error: BaseException) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    return {
        "type": type(error).__name__,
        "text": str(error)[:MAX_ERROR_TEXT],
        "name": str(getattr(error, "name", "")),
        "frames": [[frame.f_code.co_filename, line or 0] for frame, line in frames][-100:],
    }
