"""Answers the checks' requests. A worker holds one answer at a time, and the model it trained."""

import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pkgutil import resolve_name
from typing import Any

import torch
from torch import nn

from grader.runtime import compiling, devices, environment, values
from grader.runtime.imports import Unavailable
from grader.runtime.program import define
from grader.runtime.training import TrainingLog

MAX_ERROR_TEXT = 400


class Session:
    def __init__(self) -> None:
        self.answer: Any = None
        self.model: Any = None
        self.log: TrainingLog | None = None
        self.load_errors: list[BaseException] = []
        self.printed = False

    def load(self, name: str, program: dict[str, Any], allowed: list[str]) -> dict[str, Any]:
        self.model, self.log, self.load_errors = None, None, []
        environment.restore_defaults()
        self.answer = define(name, program, allowed, self.load_errors)
        return {"value": values.describe(self.answer), "callable": callable(self.answer)}

    def call(self, arguments: list[Any]) -> dict[str, Any]:
        before = values.trainable_parameters(arguments)
        result = self.answer(*arguments)
        return {
            "value": values.describe(result),
            "gradient": values.gradient(result, arguments),
            "before": before,
            "after": values.trainable_parameters(arguments),
        }

    def train(self, arguments: list[Any], watcher: str | None, rehearsal: bool) -> dict[str, Any]:
        self.log = log = TrainingLog(rehearsal)
        watching = _probe(watcher)(log.facts["watched"]) if watcher else nullcontext()
        with log.recording(), watching:
            self.model = self.answer(*arguments)
        is_module = isinstance(self.model, nn.Module)
        if is_module:
            self.model.eval()
        return {"value": values.describe(self.model), "is_module": is_module}

    @torch.no_grad()
    def predict(self, arguments: list[Any], method: str) -> dict[str, Any]:
        return {"value": values.describe(getattr(self.model, method)(*arguments))}

    def probe(self, name: str, arguments: list[Any]) -> dict[str, Any]:
        return {"findings": _probe(name)(self.answer, self.model, *arguments)}


_session = Session()


def warm_up() -> None:
    """Pay once, before any fork, for what PyTorch loads on first use."""
    compiling.never_compile()
    environment.prepare()
    devices.hide_accelerators()
    layer = nn.Linear(1, 2)
    optimiser = torch.optim.Adam(layer.parameters())
    for batch in torch.utils.data.DataLoader(torch.zeros(2, 1), shuffle=True):  # type: ignore[arg-type,var-annotated]
        layer(batch).sum().backward()
        nn.utils.clip_grad_norm_(layer.parameters(), 1.0)
        optimiser.zero_grad()
        optimiser.step()
    for stream in (sys.stdout, sys.stderr):
        vars(stream)["write"] = partial(_write_and_note, stream.write)


def _write_and_note(write: Callable[[str], int], text: str) -> int:
    _session.printed = True
    return write(text)


def _probe(name: str) -> Any:
    try:
        return resolve_name(name)
    except Exception as error:
        raise Unavailable(f"{name}: {error!r}") from None


def handle(message: dict[str, Any]) -> dict[str, Any]:
    action, seed = message.pop("action"), message.pop("seed")
    try:
        if action != "predict":  # dropout that never stops must show
            environment.seed_everything(seed)
        if "arguments" in message:
            message["arguments"] = [values.build(each) for each in message["arguments"]]
        reply = getattr(_session, action)(**message)
    except BaseException as error:
        # A missing name is usually the echo of an earlier statement that failed.
        echo = isinstance(error, NameError) and _session.load_errors
        reply = {"error": _describe_error(_session.load_errors[0] if echo else error)}
    log = _session.log.facts if _session.log and action == "train" else None
    return reply | {"log": log, "printed": _session.printed}


def _describe_error(error: BaseException) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    owner = type(error.obj).__mro__ if isinstance(error, AttributeError) else ()
    return {
        "type": type(error).__name__,
        "text": str(error)[:MAX_ERROR_TEXT],
        "name": str(getattr(error, "name", "")),
        "owner": [kind.__name__ for kind in owner],
        "frames": [[frame.f_code.co_filename, line or 0] for frame, line in frames][-100:],
    }
