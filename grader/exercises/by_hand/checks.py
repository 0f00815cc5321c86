"""Exercise 5: a GRU's step from its equations, and the loop that unrolls it.

The weights that the grader passes switch parts of the step off, so that each is checked alone.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from grader.checks.declare import Check
from grader.checks.failure import Failed, likely_cause
from grader.checks.learner import Learner, tensor
from grader.checks.replies import VALUE, wrong_shape
from grader.exercises.by_hand.equations import SLIPS, gradients, step, unrolled
from grader.messages import Message, say

NAMES = ("x", "h", "w_ih", "w_hh", "b_ih", "b_hh")
RESULT = {"value": VALUE, "gradients": [np.ndarray]}
# Batch, inputs and units all differ, so that no mixed-up axis fits by chance.
BATCH, STEPS, INPUTS, UNITS = 5, 7, 3, 4
RESET, CANDIDATE = slice(0, UNITS), slice(2 * UNITS, None)
WIDE_OPEN = 30  # a bias whose sigmoid is 1

Arguments = Sequence[np.ndarray]


def drawn(random: np.random.Generator, *x_shape: int, units: int = UNITS) -> list[np.ndarray]:
    x_shape, rows = x_shape or (BATCH, INPUTS), 3 * units
    shapes = [x_shape, (x_shape[0], units), (rows, x_shape[-1]), (rows, units), (rows,), (rows,)]
    return [random.uniform(-1, 1, shape) for shape in shapes]


def with_rows(arguments: Arguments, rows: slice, **values: float) -> list[np.ndarray]:
    changed = [argument.copy() for argument in arguments]
    for name, value in values.items():
        changed[NAMES.index(name)][rows] = value
    return changed


def same(found: np.ndarray, needed: np.ndarray) -> bool:
    return found.shape == needed.shape and np.allclose(found, needed, rtol=1e-4, atol=1e-4)


def run(
    learner: Learner, probe: str, arguments: Arguments, mix: np.ndarray | None, **form: Any
) -> dict[str, Any]:
    """With a `mix` to weigh the result by, gradients are taken too."""
    sent = [tensor(argument, gradient=mix is not None) for argument in arguments]
    mix = np.zeros(1) if mix is None else mix
    return learner.probe(f"steps.{probe}", tensor(mix), *sent, form=RESULT | form)


def tensor_in(learner: Learner, value: dict[str, Any]) -> np.ndarray:
    if value["type"] != "Tensor" or value["array"] is None:
        advice = likely_cause("by-hand", stack_the_list=value["type"] == "list")
        raise Failed(say("by-hand.not_a_tensor", name=learner.name, type=value["type"]), advice)
    return value["array"]


def next_state(learner: Learner, arguments: Arguments) -> np.ndarray:
    reply = run(learner, "step", arguments, None, borrowed=bool)
    if reply["borrowed"]:
        raise Failed(say("by-hand.borrowed"), say("by-hand.write_it_out"))
    state, needed = tensor_in(learner, reply["value"]), arguments[1].shape
    if state.shape != needed:
        raise Failed(wrong_shape(f"{learner.name}(…)", state, needed))
    return state


def slip_in(learner: Learner, whole: Arguments, part: Arguments) -> Message | None:
    """A slip that shows in `part`, if one or two of them reproduce the answer's numbers."""
    found = next_state(learner, whole)
    for slips in [*combinations(SLIPS, 1), *combinations(SLIPS, 2)]:
        if same(found, step(whole, slips)):
            return likely_cause(
                "by-hand", **{s: not same(step(part, [s]), step(part)) for s in slips}
            )
    return None


def require_step(learner: Learner, whole: Arguments, part: Arguments, fault: str) -> None:
    found, needed = next_state(learner, part), step(part)
    if not same(found, needed):
        fact = say(f"by-hand.wrong_{fault}", gap=float(np.abs(found - needed).max()))
        raise Failed(fact, slip_in(learner, whole, part) or say(f"by-hand.look_at_{fault}"))


def require_gradients(
    found: list[np.ndarray], function: Callable[..., np.ndarray], inputs: Arguments, mix: np.ndarray
) -> None:
    pairs = zip(NAMES, found, gradients(function, inputs, mix), strict=False)
    right = [name for name, theirs, needed in pairs if same(theirs, needed)]
    if wrong := [name for name in NAMES if name not in right]:
        raise Failed(
            say("by-hand.wrong_gradient", names=", ".join(wrong)), say("by-hand.graph_cut")
        )


def looped(learner: Learner, arguments: Arguments, mix: np.ndarray | None = None) -> dict[str, Any]:
    reply = run(learner, "loop", arguments, mix, given=[[int]])
    (batch, steps, inputs), h_shape = arguments[0].shape, arguments[1].shape
    given, needed = [tuple(shape) for shape in reply["given"]], [(batch, inputs), h_shape]
    if not given:
        raise Failed(say("by-hand.step_unused"), say("by-hand.call_the_argument"))
    if given != needed:
        advice = likely_cause(
            "by-hand",
            arguments_swapped=given == needed[::-1],
            loops_over_batch=given[0] == (steps, inputs),
            whole_sequence=given[0] == (batch, steps, inputs),
        )
        raise Failed(say("by-hand.step_given", given=str(given), needed=str(needed)), advice)
    return reply


def require_states(learner: Learner, arguments: Arguments) -> None:
    x, h, *weights = arguments
    found, needed = tensor_in(learner, looped(learner, arguments)["value"]), unrolled(arguments)
    if same(found, needed):
        return
    with_start = np.concatenate([h[:, None], needed], axis=1)
    uncarried = np.stack([step([x_t, h, *weights]) for x_t in x.swapaxes(0, 1)], axis=1)
    advice = likely_cause(
        "by-hand",
        last_only=same(found, needed[:, -1]),
        steps_first=same(found, needed.swapaxes(0, 1)),
        joined=same(found, needed.reshape(len(x), -1)),
        start_included=same(found, with_start),
        one_step_behind=same(found, with_start[:, :-1]),
        starts_from_zero=same(found, unrolled([x, 0 * h, *weights])),
        not_carried=same(found, uncarried),
    )
    if found.shape != needed.shape:
        raise Failed(wrong_shape(f"{learner.name}(…)", found, needed.shape), advice)
    first = next(t for t in range(x.shape[1]) if not same(found[:, t], needed[:, t]))
    raise Failed(say("by-hand.wrong_states", step=first), advice)


@Check("update", 4, "one_gru_step")
def test_the_update_gate_keeps_its_share(learner: Learner, random: np.random.Generator) -> None:
    whole = drawn(random)
    no_candidate = with_rows(whole, CANDIDATE, w_ih=0, w_hh=0, b_ih=0, b_hh=0)
    require_step(learner, whole, no_candidate, "update")


@Check("candidate", 4, "one_gru_step", ("update",))
def test_the_candidate_fills_the_rest(learner: Learner, random: np.random.Generator) -> None:
    whole = drawn(random)
    require_step(learner, whole, with_rows(whole, CANDIDATE, w_hh=0, b_hh=0), "candidate")
    require_step(learner, whole, with_rows(whole, RESET, b_ih=WIDE_OPEN), "candidate_state")


@Check("reset", 4, "one_gru_step", ("update", "candidate"))
def test_the_reset_gate_acts_where_pytorchs_does(
    learner: Learner, random: np.random.Generator
) -> None:
    for whole in (drawn(random), drawn(random, 1, 2, units=6)):
        require_step(learner, whole, whole, "reset")


@Check("step-gradients", 3, "one_gru_step", ("update", "candidate", "reset"))
def test_the_steps_gradients_are_pytorchs(learner: Learner, random: np.random.Generator) -> None:
    arguments, mix = drawn(random), random.normal(size=(BATCH, UNITS))
    require_gradients(run(learner, "step", arguments, mix)["gradients"], step, arguments, mix)


@Check("loop", 6, "unroll_any_step")
def test_the_loop_returns_every_state(learner: Learner, random: np.random.Generator) -> None:
    require_states(learner, drawn(random, BATCH, STEPS, INPUTS))
    require_states(learner, drawn(random, 1, 12, 2, units=6))


@Check("loop-gradients", 4, "unroll_any_step", ("loop",))
def test_gradients_flow_back_through_time(learner: Learner, random: np.random.Generator) -> None:
    arguments, mix = drawn(random, BATCH, STEPS, INPUTS), random.normal(size=(BATCH, STEPS, UNITS))
    require_gradients(looped(learner, arguments, mix)["gradients"], unrolled, arguments, mix)
