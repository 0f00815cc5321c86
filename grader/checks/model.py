"""A learner's trained model: its predictions, once it has been shown to be what was asked for."""

from collections import defaultdict
from typing import Any

import numpy as np

from grader.checks.data import Series
from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner, tensor
from grader.checks.replies import wrong_shape
from grader.messages import Message, say

PREDICTED_ALONE = 3
PROBED_WINDOWS = 7  # unlike any window length, so that swapped axes show
FEW_STEPS = 100  # the lessons' recipe takes 370
ANY_KIND = "rnn/lstm/gru"


class Model:
    def __init__(self, learner: Learner, kind: str, steps: int, outputs: tuple[int, ...] = ()):
        self.learner, self.kind, self.steps, self.outputs = learner, kind, steps, outputs
        self.trailing_axis = False
        self.constant = False
        self.ignores_layer = False
        self.first_step_only = False

    def train(self, *arguments: Any) -> None:
        try:
            reply = self.learner.train(*arguments)
        except Failed as failure:
            first = self.learner.log.get("first_call")
            if first and not first["batch_first"] and first["batch"] == self.steps:
                failure.advice = say("checks.batch_first")
            raise
        if not reply["is_model"]:
            raise Failed(
                say("checks.not_a_model", name=self.learner.name, type=reply["value"]["type"])
            )

    def require_wiring(self, x: np.ndarray) -> None:
        """Fail unless the kind of layer asked for runs, and reads `x` the right way round."""
        found = self.probe("wiring", x)
        kinds = list(map(str, found["kinds"]))
        if set(self.kind.split("/")).isdisjoint(kinds):
            asked = self.kind.upper()
            if not kinds:
                raise Failed(say("checks.no_layer", asked=asked), say("checks.use_layer"))
            fact = say("checks.other_layer", asked=asked, found=", ".join(kinds).upper())
            raise Failed(fact, say("checks.use_kind"))
        if found["axes_swapped"]:
            raise Failed(say("checks.axes_swapped"), say("checks.batch_first"))
        self.ignores_layer = bool(found["ignored"])
        self.first_step_only = bool(found["first_step_only"])

    def probe(self, name: str, x: np.ndarray) -> dict[str, Any]:
        reply = self.learner.ask("probe", name=name, x=tensor(x[:PROBED_WINDOWS]))
        return defaultdict(str, reply["findings"])

    def predict_held_out(self, x: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Predict test windows in a way that lets none of them help another."""
        order = random.permutation(len(x))
        alone = np.array([self.predict_alone(x[i]) for i in order[:PREDICTED_ALONE]])
        shuffled = self._predict(x[order])
        if not np.allclose(alone, shuffled[:PREDICTED_ALONE], rtol=1e-2, atol=1e-2):
            repeatable = np.allclose(shuffled, self._predict(x[order]), atol=1e-4)
            advice = say("checks.mixes_windows" if repeatable else "checks.random_output")
            raise Failed(say("checks.depends_on_batch"), advice)
        self.constant = bool(shuffled.std(axis=0).max() < 0.1)
        # A constant model is left to miss its threshold, which explains it better.
        if self.ignores_layer and not self.constant:
            raise Failed(say("checks.layer_ignored", asked=self.kind.upper()))
        return shuffled[np.argsort(order)]

    def forecast_held_out(self, x: np.ndarray, series: Series) -> np.ndarray:
        """Forecasts of test windows, in demand units."""
        prediction = self.predict_held_out(x, series.random)
        # The first step of a week's window is the same hour last week, which would score well.
        if self.first_step_only and not self.constant:
            raise Failed(say("checks.first_step_only"), say("checks.read_last_state"))
        return series.scaler.restore(prediction)

    def predict_alone(self, window: np.ndarray) -> np.ndarray:
        # Two copies, because a bare `.squeeze()` would drop a batch axis of one.
        return self._predict(np.stack([window, window]))[0]

    def _predict(self, x: np.ndarray) -> np.ndarray:
        value = self.learner.ask("predict", x=tensor(x))["value"]
        prediction, needed = value["array"], (len(x), *self.outputs)
        if prediction is None:
            raise Failed(say("checks.output_not_tensor", type=value["type"]))
        if prediction.shape not in (needed, (*needed, 1)):
            every_step = prediction.shape[:2] == (len(x), self.steps)
            advice = likely_cause("checks", output_per_step=every_step)
            raise Failed(wrong_shape("model(x)", prediction, needed), advice)
        if not np.isfinite(prediction).all():
            raise Failed(say("checks.not_finite"), say("checks.diverged"))
        self.trailing_axis = prediction.shape != needed
        return prediction.reshape(needed).astype(float)

    def training_advice(self) -> Message | None:
        """What the training's log suggests, should the model miss a threshold."""
        log = defaultdict(int, self.learner.log)
        return likely_cause(
            "checks",
            broadcast=log["broadcast"] or self.constant and self.trailing_axis and log["learned"],
            untrained=not log["learned"],
            no_zero_grad=log["stale_gradients"],
            barely_trained=0 < log["steps"] < FEW_STEPS,
            constant=self.constant,
        )
