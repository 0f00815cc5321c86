"""Exercise 2: remember the sign of the first value."""

import math
from functools import partial

import numpy as np

from grader.checks.conclusion import Conclusion
from grader.checks.declare import Check
from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner
from grader.checks.limit import Limit
from grader.checks.outcome import Outcome
from grader.checks.replies import pair_of_tensors, wrong_shape
from grader.checks.seeds import random_for
from grader.checks.trials import Training
from grader.exercises.network import Model
from grader.messages import Message, say

TEST_SEQUENCES = 1000
PATH = dict.fromkeys(("in_order", "last_state_only", "last_state_unused"), bool)
# Learning to remember is all or nothing, so a miss of any size may be bad luck.
ACCURACY = Limit("accuracy", low=0.85, retrain_within=math.inf, calibrated=False)


def sign_batch(learner: Learner, n: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    x, y = pair_of_tensors(learner.name, learner.call(n, length)["value"])
    for name, found, shape in (("x", x, (n, length, 1)), ("y", y, (n,))):
        if found.shape != shape:
            raise Failed(wrong_shape(name, found, shape), say("memory.shapes"))
    return x[..., 0], y


def recall(learner: Learner, seed: int, kind: str, length: int) -> Outcome:
    random = random_for(seed)
    x = random.normal(size=(TEST_SEQUENCES, length, 1))
    x[:, 0, 0] = signs = random.choice([-1.0, 1.0], TEST_SEQUENCES)
    model = Model(learner, kind, steps=length)
    model.train(kind, length)
    model.require_wiring(x)

    first = model.watched["first_call"]
    path = model.probe("memory_path", x, PATH)
    if not path["in_order"]:
        raise model.miswired(say("memory.not_in_order"), say("memory.feed_everything"))
    if not path["last_state_only"]:
        cause = likely_cause(
            "memory",
            bidirectional=first and first["bidirectional"],
            reads_first_step=path["last_state_unused"],
            pools=True,
        )
        raise model.miswired(say("memory.not_last_state"), cause)

    prediction = model.predict_held_out(x, random)
    accuracy = float(np.mean(np.sign(prediction) == signs))
    advice = likely_cause(
        "memory",
        negative_labels=model.watched["negative_labels"],
        probabilities=prediction.min() >= 0 and prediction.max() <= 1 and np.ptp(prediction) > 0.5,
        signs_reversed=accuracy < 0.3,
    ) or likely_cause(
        "rnnlab", untrained=not model.learned, no_zero_grad=model.log["stale_gradients"]
    )
    if kind == "lstm" and length > 10 and first:
        advice = advice or gate_advice(first["bias"])
    return model.outcome({"accuracy": accuracy}, advice or say("memory.more_steps"))


def gate_advice(bias: np.ndarray) -> Message | None:
    """What the LSTM's starting biases suggest."""
    input_gate, forget, candidate, _ = np.array_split(bias, 4)
    if np.any(input_gate > 1) or np.any(candidate > 1):
        return say("memory.other_gate")
    opening = float(forget.mean()) if forget.size else 0.0
    return say("memory.gate_closed", bias=opening) if opening < 2.5 else None


def remembers(kind: str, length: int, points: int) -> Check:
    trial = partial(recall, kind=kind, length=length)
    return Check(f"{kind}-{length}", points, "train_memory", ("sign-batch",), trial, ACCURACY)


@Check("sign-batch", 5, "make_sign_batch")
def test_a_batch_is_a_sign_and_then_noise(learner: Learner) -> None:
    sign_batch(learner, 3, 30)
    x, y = sign_batch(learner, 2000, 10)
    first, noise = x[:, 0], x[:, 1:]
    if not np.isin(first, (-1, 1)).all():
        raise Failed(say("memory.first_not_sign"), say("memory.overwrite_first"))
    if not np.array_equal(y, first):
        advice = likely_cause("memory", zero_one_labels=np.array_equal(y, first > 0))
        raise Failed(say("memory.labels_differ"), advice)
    # Each bound below is more than eight standard errors wide.
    if abs(first.mean()) > 0.2:
        raise Failed(say("memory.unbalanced", share=float(np.mean(first > 0))))
    mean, spread = float(noise.mean()), float(noise.std(axis=0).mean())
    if not (abs(mean) < 0.1 and abs(spread - 1) < 0.1 and 0.03 < np.mean(abs(noise) > 2) < 0.06):
        raise Failed(say("memory.not_normal", mean=mean, spread=spread), say("memory.use_randn"))
    if np.abs(np.mean(noise * first[:, None], axis=0)).max() > 0.2:
        raise Failed(say("memory.noise_tells"))
    if np.array_equal(sign_batch(learner, 2000, 10)[0][:, 1:], noise):
        raise Failed(say("memory.same_batch"), say("memory.seed_inside"))


@remembers("rnn", 10, points=3)
def test_an_rnn_remembers_for_10_steps(training: Training) -> None:
    training.must_meet_limit()


@remembers("lstm", 10, points=3)
def test_an_lstm_remembers_for_10_steps(training: Training) -> None:
    training.must_meet_limit()


@remembers("lstm", 30, points=5)
def test_an_lstm_remembers_for_30_steps(training: Training) -> None:
    training.must_meet_limit()


@remembers("lstm", 100, points=5)
def test_an_lstm_remembers_for_100_steps(training: Training) -> None:
    training.must_meet_limit()


@Check("conclusion", 4, "MEMORY_CONCLUSION", after=("rnn-10", "lstm-10", "lstm-30", "lstm-100"))
def test_the_conclusion_follows_from_the_experiment(conclusion: Conclusion) -> None:
    conclusion.must_be("b")
