"""One of the learner's answers, as the checks see it: a function that lives in another process."""

from pkgutil import resolve_name
from typing import Any

import numpy as np

from grader.checks import places
from grader.checks.failure import Failed
from grader.checks.replies import REPLIES, array_of, require_form
from grader.checks.seeds import derive
from grader.checks.slips import Raised, common_cause
from grader.course import Course
from grader.messages import say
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
        self, course: Course, name: str, program: Program, worker: Worker, seed: int, timeout: float
    ) -> None:
        self.course, self.name, self.program = course, name, program
        self.worker, self.timeout = worker, timeout
        self.training_seed = derive(seed, "training") % 2**32
        self.calls = 0
        self.quick_seconds = 0.0
        self.printed = False
        self.log: dict[str, Any] = {}  # what the last training did, even if it raised
        # Of the first whole training: its losses, and what would make a pass fragile.
        self.curve: list[float] = []
        self.habits: list[str] = []
        self.value: dict[str, Any] = {}  # what the name stands for, described

    def load(self, function: bool = True) -> None:
        units = [[name, unit.source] for name, unit in places.units(self.program).items()]
        helpers = dict(zip(self.program.helpers, units, strict=False))
        program = {"helpers": helpers, "statements": units[len(helpers) :]}
        allowed = list(self.course.imports)
        reply = self._ask("load", name=self.name, program=program, allowed=allowed)
        self.value = reply["value"]
        if function and not reply["callable"]:
            raise Failed(say("checks.not_callable", name=self.name, type=self.value["type"]))

    def call(self, *arguments: Any) -> dict[str, Any]:
        """Returns the `value`, its `gradient`, and a layer's parameters `before` and `after`."""
        self.calls += 1  # each call draws other random numbers, as it would in a notebook
        seed = (self.training_seed + self.calls) % 2**32
        return self._ask("call", arguments=_sendable(arguments), seed=seed)

    def array(self, *arguments: Any, shape: tuple[int, ...]) -> np.ndarray:
        """Call the function, which must return numbers of this shape."""
        return array_of(f"{self.name}(…)", self.call(*arguments)["value"], shape)

    def train(
        self, *arguments: Any, watcher: str | None = None, rehearsal: bool = False
    ) -> dict[str, Any]:
        """Call the function, and keep what it returns as the model.

        A `rehearsal` stops after the first backward pass. `watcher` names a context manager among
        the course's probes; what it notes comes back as `log["watched"]`.
        """
        details = {"watcher": watcher and self._probe_name(watcher), "rehearsal": rehearsal}
        reply = self._ask("train", arguments=_sendable(arguments), **details)
        if not (rehearsal or self.curve):
            self.curve = self.log["losses"]
            self.habits = [name for name in ("own_seed", "stale_gradients") if self.log[name]]
        return reply

    def use_model(self, *arguments: Any, method: str = "__call__") -> dict[str, Any]:
        """What the model returns, described."""
        return self._ask("predict", arguments=_sendable(arguments), method=method)["value"]

    def predict(
        self, *arguments: Any, shape: tuple[int, ...], method: str = "__call__"
    ) -> np.ndarray:
        """Call the model, or a method of it, which must return numbers of this shape."""
        name = "model(…)" if method == "__call__" else f"model.{method}(…)"
        return array_of(name, self.use_model(*arguments, method=method), shape)

    def probe(self, name: str, *arguments: Any, form: Any = dict) -> dict[str, Any]:
        """Run one of the course's probes in the worker, as `probe(answer, model, *arguments)`.

        Learner code can tamper with what it returns, so that must fit `form`: see `replies.fits`.
        """
        reply = self._ask("probe", name=self._probe_name(name), arguments=_sendable(arguments))
        require_form(reply["findings"], form)
        return reply["findings"]

    def finish(self) -> str:
        """End the worker, and return an excerpt of what it printed."""
        self.worker.close()
        return self.worker.output

    def _probe_name(self, name: str) -> str:
        return f"{self.course.package}.probes.{name}"

    def _ask(self, action: str, **details: Any) -> dict[str, Any]:
        training = action == "train"
        request = {"action": action, "seed": self.training_seed, **details}
        started = self.worker.cpu_seconds
        try:
            reply = self.worker.request(request, self.timeout if training else QUICK_SECONDS)
        except Stopped as stop:
            # In loading, the top-level statement is at fault, not the function that it had reached.
            loading = action == "load"
            advice = say("checks.needs_experiment", name=self.name) if loading else None
            spot = places.innermost(self.program, stop.frames[:: -1 if loading else 1])
            raise Failed(stop.message, advice, spot, lasting=False) from None
        self.quick_seconds += 0 if training else self.worker.cpu_seconds - started
        if self.quick_seconds > QUICK_SECONDS:
            raise Failed(say("checks.slow_calls", seconds=QUICK_SECONDS), lasting=False)
        require_form(reply, REPLIES["error" if "error" in reply else action])
        self.log, self.printed = reply["log"] or self.log, reply["printed"]
        if error := reply.get("error"):
            raise self._failure(error)
        return reply

    def _failure(self, error: dict[str, Any]) -> Exception:
        spot = places.innermost(self.program, error["frames"])
        if error["type"] == "Refused":
            allowed = ", ".join(self.course.imports)
            fact = say("checks.refused_import", module=error["name"], allowed=allowed)
            return Failed(fact, spot=spot)
        if error["type"] == "Unavailable":
            return RuntimeError(error["text"])
        text = error["text"].rstrip(". \n")
        code = places.nodes_at(self.program, spot)
        raised = Raised(error["type"], text, error["name"], error["owner"], code)
        diagnose = self.course.diagnose and resolve_name(self.course.diagnose)
        advice = diagnose and diagnose(raised, self) or common_cause(raised, self.name)
        fact = say("checks.raised", name=self.name, type=raised.type, text=text)
        lasting = not (advice and advice.key == "checks.out_of_memory")
        return Failed(fact, advice, spot, lasting)


def _sendable(arguments: tuple[Any, ...]) -> list[Any]:
    """JSON would turn a tuple into a list."""
    return [{"tuple": each} if isinstance(each, tuple) else each for each in arguments]
