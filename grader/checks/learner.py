"""One of the learner's answers, as the checks see it: a function that lives in another process."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from grader.checks.data import derive
from grader.checks.failure import Failed
from grader.checks.replies import REPLIES, fits, raised
from grader.messages import Message, say
from grader.submission import Program
from grader.worker import Stopped, Worker

# For everything but the training itself: loading, building blocks, predictions.
QUICK_SECONDS = 20


def tensor(array: np.ndarray, gradient: bool = False) -> dict[str, Any]:
    """An argument that arrives as a float32 tensor."""
    return {"tensor": array.astype(np.float32), "gradient": gradient}


def layer(kind: str, *sizes: int) -> dict[str, Any]:
    """An argument that arrives as a new layer of `torch.nn`."""
    return {"layer": kind, "sizes": list(sizes)}


class Learner:
    def __init__(
        self, name: str, program: Program, worker: Worker, seed: int, timeout: float
    ) -> None:
        self.name, self.program, self.worker, self.timeout = name, program, worker, timeout
        self.training_seed = derive(seed, "training") % 2**32
        self.quick_seconds = 0.0
        self.printed = False
        self.log: dict[str, Any] = {}  # what the training did, even if it raised
        self.value: dict[str, Any] = {}  # what the name stands for, described
        self.places: dict[str, tuple[str, int | None]] = {}

    def load(self, function: bool) -> None:
        if self.program.problem:
            raise Failed(self.program.problem)
        statements = [
            [self._filename(s.file, s.cell), s.line, s.source] for s in self.program.statements
        ]
        helpers = {
            name: [self._filename(name.replace(".", "/") + ".py", None), source]
            for name, source in self.program.helpers.items()
        }
        program = {"statements": statements, "helpers": helpers, "pickled": self.program.pickled}
        reply = self.ask("load", name=self.name, program=program, seed=self.training_seed)
        self.value = reply["value"]
        if function and not reply["callable"]:
            raise Failed(say("checks.not_callable", name=self.name, type=self.value["type"]))

    def call(self, *arguments: Any) -> dict[str, Any]:
        """Returns the `value`, its `gradient`, and a layer's parameters `before` and `after`."""
        return self.ask("call", arguments=list(arguments), seed=self.training_seed)

    def train(self, *arguments: Any, stop_at_first_call: bool = False) -> dict[str, Any]:
        return self.ask(
            "train",
            arguments=list(arguments),
            seed=self.training_seed,
            stop_at_first_call=stop_at_first_call,
        )

    def ask(self, action: str, **details: Any) -> dict[str, Any]:
        training = action == "train"
        limit = self.timeout if training else QUICK_SECONDS
        started = self.worker.cpu_seconds
        try:
            reply = self.worker.request({"action": action, **details}, limit)
        except Stopped as stop:
            if action != "load":
                raise Failed(stop.message, place=self.place(stop.frames)) from None
            # What is at fault is the top-level statement, not the function that it had reached.
            advice = say("checks.needs_experiment", name=self.name)
            raise Failed(stop.message, advice, self.place(stop.frames[::-1])) from None
        self.quick_seconds += 0 if training else self.worker.cpu_seconds - started
        if self.quick_seconds > QUICK_SECONDS:
            raise Failed(say("checks.slow_calls", seconds=QUICK_SECONDS))
        if not fits(reply, REPLIES["error" if "error" in reply else action]):
            raise Failed(say("checks.garbled"))
        self.log, self.printed = reply["log"] or {}, reply["printed"]
        if error := reply.get("error"):
            raise raised(self.name, error, self.place(error["frames"]))
        return reply

    def finish(self) -> str:
        """End the worker, and return an excerpt of what it printed."""
        self.worker.close()
        return self.worker.output

    def place(self, frames: Sequence[Sequence[Any]]) -> Message | None:
        """The innermost line of the learner's own code in a stack."""
        for filename, line in reversed(frames):
            if cell := self.program.kernel_cells.get(filename):
                return say("checks.in_kernel", cell=cell, line=line)
            if filename in self.program.kernel_cells:
                return say("checks.in_script", file=Path(filename).name, line=line)
            if filename in self.places:
                file, cell = self.places[filename]
                key = "checks.in_script" if cell is None else "checks.in_cell"
                return say(key, file=file, cell=cell, line=line)
        return None

    def _filename(self, file: str, cell: int | None) -> str:
        """A plain name to compile under: stack dumps mangle accents and quotes."""
        filename = f"<answer {len(self.places)}>"
        self.places[filename] = file, cell
        return filename
