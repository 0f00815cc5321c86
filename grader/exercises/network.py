"""A learner's recurrent network: its predictions, once it is shown to be what was asked for."""

from contextlib import suppress
from types import NoneType
from typing import Any

import numpy as np

from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner, tensor
from grader.checks.outcome import Outcome
from grader.checks.places import only_class_with
from grader.checks.replies import require_form, wrong_shape
from grader.exercises.data import Series
from grader.messages import Message, say
from grader.results import Plot
from rnnlab.series import DAY

PREDICTED_ALONE = 3
PROBED_WINDOWS = 7  # unlike any window length, so that swapped axes show
FEW_STEPS = 100  # the lessons' recipe takes 370
ANY_KIND = "rnn/lstm/gru"  # or a recurrence written by hand

FIRST_CALL = {"kind": str, "stacked": int, "batch": int, "bias": np.ndarray} | dict.fromkeys(
    ("batch_first", "bidirectional", "already_trained"), bool
)
WATCHED = {
    "kinds": [str],
    "first_call": (FIRST_CALL, NoneType),
    "learned": bool,
    "negative_labels": bool,
}
WIRING = {"kinds": [str]} | dict.fromkeys(
    ("axes_swapped", "ignored", "by_hand", "first_step_only"), bool
)


def watched(learner: Learner) -> dict[str, Any]:
    """What `probes.training` saw of the last training."""
    require_form(learner.log.get("watched"), WATCHED)
    return learner.log["watched"]


def day_plot(caption: str, *lines: np.ndarray) -> Plot:
    days = [say("rnnlab.day", day=day + 1) for day in range(lines[0].size // DAY)]
    return Plot.of(*lines, caption=say(caption), marks=days)


class Model:
    def __init__(self, learner: Learner, kind: str, steps: int, outputs: tuple[int, ...] = ()):
        self.learner, self.kind, self.steps, self.outputs = learner, kind, steps, outputs
        self.arguments: tuple[Any, ...] = ()
        self.log: dict[str, Any] = {}
        self.watched: dict[str, Any] = {}
        self.second_start: float | None = None  # the first loss of a second call
        self.trailing_axis = False
        self.constant = False
        self.never_negative = False
        self.ignores_layer = False
        self.first_step_only = False

    def train(self, *arguments: Any, rehearsal: bool = False) -> None:
        learner = self.learner
        try:
            reply = learner.train(*arguments, watcher="training.record", rehearsal=rehearsal)
        except Failed as failure:
            first = learner.log and watched(learner)["first_call"]
            if first and not first["batch_first"] and first["batch"] == self.steps:
                failure.advice = say("rnnlab.batch_first")
            raise
        self.arguments, self.log, self.watched = arguments, learner.log, watched(learner)
        if not (reply["is_module"] or self.log["stopped"]):
            raise Failed(say("rnnlab.not_a_model", name=learner.name, type=reply["value"]["type"]))

    def first_loss_with(self, *arguments: Any) -> float | None:
        """How a training with these arguments starts. It may spoil the model: predict first."""
        self.learner.train(*arguments, watcher="training.record", rehearsal=True)
        return self.learner.log["first_loss"]

    @property
    def learned(self) -> bool:
        by_hand = not self.watched["first_call"]
        return bool(self.log["losses"]) if by_hand else self.watched["learned"]

    @property
    def exploded(self) -> bool:
        """Whether the loss ended at over twice what the untrained model scored."""
        first, losses = self.log["first_loss"], self.log["losses"]
        return bool(first and losses and min(losses[-3:]) > 2 * first > 0)

    def miswired(self, fact: Message, advice: Message | None = None) -> Failed:
        """A failure that shows the network's class, and not the function that trained it."""
        return Failed(fact, advice, only_class_with(self.learner.program, "forward"))

    def require_kind(self, kinds: list[str]) -> None:
        if not set(self.kind.split("/")).isdisjoint(kinds):
            return
        asked = self.kind.upper()
        if self.kind == ANY_KIND:
            raise Failed(say("rnnlab.not_recurrent"), say("rnnlab.carry_state"))
        if not kinds:
            raise Failed(say("rnnlab.no_layer", asked=asked), say("rnnlab.use_layer"))
        fact = say("rnnlab.other_layer", asked=asked, found=", ".join(kinds).upper())
        raise Failed(fact, say("rnnlab.use_kind"))

    def require_wiring(self, x: np.ndarray) -> None:
        """Fail unless the kind of layer asked for runs, and reads `x` the right way round."""
        self._output(x[:PROBED_WINDOWS])
        found = self.probe("wiring", x, WIRING)
        if not (self.kind == ANY_KIND and found["by_hand"]):
            self.require_kind(found["kinds"])
        if found["axes_swapped"]:
            raise self.miswired(say("rnnlab.axes_swapped"), say("rnnlab.batch_first"))
        self.ignores_layer, self.first_step_only = found["ignored"], found["first_step_only"]

    def probe(self, name: str, x: np.ndarray, form: Any) -> dict[str, Any]:
        return self.learner.probe(f"wiring.{name}", tensor(x[:PROBED_WINDOWS]), form=form)

    def predict_held_out(self, x: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Predict test windows in a way that lets none of them help another."""
        order = random.permutation(len(x))
        alone = np.array([self.predict_alone(x[i]) for i in order[:PREDICTED_ALONE]])
        shuffled = self._predict(x[order])
        if not np.allclose(alone, shuffled[:PREDICTED_ALONE], rtol=1e-2, atol=1e-2):
            repeatable = np.allclose(shuffled, self._predict(x[order]), atol=1e-4)
            advice = say("rnnlab.mixes_windows" if repeatable else "rnnlab.random_output")
            raise self.miswired(say("rnnlab.depends_on_batch"), advice)
        self.constant = bool(shuffled.std(axis=0).max() < 0.1)
        self.never_negative = bool(shuffled.min() >= 0)
        # A constant model is left to miss its threshold, which explains it better.
        if self.ignores_layer and not self.constant:
            raise self.miswired(say("rnnlab.layer_ignored", asked=self.kind.upper()))
        return shuffled[np.argsort(order)]

    def forecast_held_out(self, x: np.ndarray, series: Series) -> np.ndarray:
        """Forecasts of test windows, in demand units."""
        prediction = self.predict_held_out(x, series.random)
        # The first step of a week's window is the same hour last week, which would score well.
        if self.first_step_only and not self.constant:
            raise self.miswired(say("rnnlab.first_step_only"), say("rnnlab.read_last_state"))
        return series.scaler.restore(prediction)

    def predict_alone(self, window: np.ndarray) -> np.ndarray:
        # Two copies, because a bare `.squeeze()` would drop a batch axis of one.
        return self._predict(np.stack([window, window]))[0]

    def _output(self, x: np.ndarray) -> np.ndarray:
        value = self.learner.use_model(tensor(x))
        if value["array"] is None:
            advice = likely_cause("rnnlab", forward_returns_pair=value["parts"])
            raise self.miswired(say("rnnlab.output_not_tensor", type=value["type"]), advice)
        return value["array"]

    def _predict(self, x: np.ndarray) -> np.ndarray:
        prediction, needed = self._output(x), (len(x), *self.outputs)
        if prediction.shape not in (needed, (*needed, 1)):
            every_step = prediction.shape[:2] == (len(x), self.steps)
            advice = likely_cause("rnnlab", output_per_step=every_step)
            raise self.miswired(wrong_shape("model(x)", prediction, needed), advice)
        if not np.isfinite(prediction).all():
            raise Failed(say("rnnlab.not_finite"), say("rnnlab.diverged"))
        self.trailing_axis = prediction.shape != needed
        return prediction.reshape(needed).astype(float)

    def training_advice(self) -> Message | None:
        """What a forecaster's training suggests, should it miss a threshold."""
        return self._outside_data() or likely_cause(
            "rnnlab",
            broadcast=self.log["broadcast"]
            or (self.constant and self.trailing_axis and self.learned),
            untrained=not self.learned,
            no_zero_grad=self.log["stale_gradients"],
            exploded=self.exploded,
            squashed=self.never_negative and not self.constant,
            rate_collapsed=self.log["live_steps"] < min(FEW_STEPS, self.log["steps"] / 2),
            barely_trained=0 < self.log["steps"] < FEW_STEPS,
            constant=self.constant,
        )

    def outcome(
        self,
        metrics: dict[str, float],
        advice: Message | None,
        plot: Plot | None = None,
        again_with: tuple[Any, ...] = (),
    ) -> Outcome:
        """Ends a trial, once the function is seen to start afresh when it is called again."""
        again = None
        if self.learned:
            with suppress(Failed):  # a second call was not asked for, so it may go wrong
                self.second_start = self.first_loss_with(*again_with or self.arguments)
                again = watched(self.learner)["first_call"]
        if again and again["already_trained"]:
            raise Failed(say("rnnlab.same_model", name=self.learner.name), say("rnnlab.build_anew"))
        return Outcome(metrics, advice or say("rnnlab.train_better"), plot, self.learned)

    def _outside_data(self) -> Message | None:
        """Names the notebook's own data, if the training is the same whatever it is given."""
        names = self.learner.probe("wiring.outside_data", FEW_STEPS, form={"names": [str]})["names"]
        x_and_y = [n for n, each in enumerate(self.arguments) if isinstance(each, dict)]
        for changed in x_and_y if names and self.log["first_loss"] is not None else []:
            arguments = list(self.arguments)
            arguments[changed] = tensor(-arguments[changed]["tensor"][::-1])
            with suppress(Failed):
                if self.first_loss_with(*arguments) == self.log["first_loss"]:
                    return say("rnnlab.outside_data", names=", ".join(names[:4]))
        return None
