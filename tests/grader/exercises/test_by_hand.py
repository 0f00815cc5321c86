"""Each miswritten GRU fails the check of its own gate, and no other, with its own diagnosis."""

import numpy as np
import pytest
import torch
from torch import nn

from grader.exercises.by_hand.checks import drawn
from grader.exercises.by_hand.equations import gradients, unrolled
from tests.grader.exercises.further import RIGHT, edited, failures, graded

R, Z = "torch.sigmoid(a[:, first] + c[:, first])", "torch.sigmoid(a[:, second] + c[:, second])"
N, MIX = "a[:, third] + r * c[:, third]", "return z * h + (1 - z) * n"
SWAPPED = (MIX, "return (1 - z) * h + z * n")
PAPER = (N, "a[:, third] + (r * h) @ w_hh[third].T + b_hh[third]")
STEP, KEEP, STACK = "h = step(x[:, t], h)", "states.append(h)", "torch.stack(states, dim=1)"
CELL = """cell = torch.nn.GRUCell(x.shape[1], units)
    cell.load_state_dict(dict(zip(cell.state_dict(), (w_ih, w_hh, b_ih, b_hh))))
    return cell(x, h)"""

WRONG = [
    ("update", "sides_swapped", SWAPPED),
    ("update", "sides_swapped", (*SWAPPED, *PAPER)),
    ("update", "rows_swapped", ("first, second, third =", "second, first, third =")),
    ("update", "no_b_ih", (" + b_ih", "")),
    ("update", "no_b_hh", (" + b_hh", "")),
    (
        "update",
        "gates_use_tanh",
        (R, R.replace("sigmoid", "tanh"), Z, Z.replace("sigmoid", "tanh")),
    ),
    ("update", "gates_not_squashed", (R, R[13:], Z, Z[13:])),
    ("update", "candidate_uses_sigmoid", ("torch.tanh", "torch.sigmoid")),
    ("update", "look_at_update", (Z, "torch.sigmoid(a[:, second])")),
    ("update", "write_it_out", (MIX, CELL)),
    ("update", "write_it_out", (MIX, "return torch.gru_cell(x, h, w_ih, w_hh, b_ih, b_hh)")),
    ("update", "write_it_out", (MIX, "return torch.nn.GRU(x.shape[1], units)(x[None])[1][0]")),
    ("update", "not_a_tensor", (MIX, "return z * h + (1 - z) * n, z")),
    ("update", "shapes_differ", ("w_ih.T", "w_ih")),
    ("candidate", "candidate_not_squashed", ("torch.tanh", "")),
    ("candidate", "reset_on_input_too", (N, "r * (a[:, third] + c[:, third])")),
    ("candidate", "look_at_candidate", (MIX, "return z * h + n")),
    ("candidate", "look_at_candidate_state", (N, "a[:, third] + r * c[:, third] / 2")),
    ("reset", "no_reset", (N, "a[:, third] + c[:, third]")),
    ("reset", "reset_before_weights", PAPER),
    ("reset", "bias_outside_reset", (N, "a[:, third] + r * (h @ w_hh[third].T) + b_hh[third]")),
    ("reset", "look_at_reset", (R, "torch.sigmoid(a[:, first])")),
    ("reset", "wrong_shape", (MIX, "return (z * h + (1 - z) * n).squeeze()")),
    ("step-gradients", "graph_cut", (MIX, "return z * h.detach() + (1 - z) * n")),
    ("step-gradients", "graph_cut", (MIX, "return torch.tensor((z * h + (1 - z) * n).tolist())")),
    ("loop", "last_only", (STACK, "h")),
    ("loop", "stack_the_list", (STACK, "states")),
    ("loop", "steps_first", (STACK, "torch.stack(states)")),
    ("loop", "joined", (STACK, "torch.cat(states, dim=1)")),
    ("loop", "start_included", ("states = []", "states = [h]")),
    ("loop", "one_step_behind", (KEEP, "pass", STEP, f"{KEEP}; {STEP}")),
    ("loop", "starts_from_zero", ("states = []", "states, h = [], torch.zeros_like(h)")),
    ("loop", "not_carried", (STEP, "new = step(x[:, t], h)", KEEP, "states.append(new)")),
    ("loop", "arguments_swapped", (STEP, "h = step(h, x[:, t])")),
    ("loop", "loops_over_batch", (STEP, "h = step(x[t], h)")),
    ("loop", "whole_sequence", (STEP, "h = step(x, h)")),
    ("loop", "call_the_argument", (STEP, "h = h + x[:, t, :1]")),
    ("loop", "wrong_states", (STEP, "h = step(x[:, -t - 1], h)")),
    ("loop-gradients", "graph_cut", (STEP, "h = step(x[:, t], h.detach())")),
]


@pytest.mark.parametrize(("check", "diagnosis", "edits"), WRONG)
def test_a_wrong_answer_gets_its_own_diagnosis(workers, check, diagnosis, edits):
    assert failures(workers, "by-hand", edited(*edits)) == [(check, diagnosis)]


@pytest.mark.parametrize("style", ["plain", "lists"])
def test_right_answers_in_other_styles_pass(workers, style):
    source = (RIGHT / f"further_{style}.py").read_text(encoding="utf-8")
    for seed in range(3):
        assert {check.status for check in graded(workers, "by-hand", source, seed)} == {"passed"}


def test_the_graders_equations_and_gradients_are_pytorchs():
    random = np.random.default_rng(0)
    arguments, mix = drawn(random, 5, 7, 3), random.normal(size=(5, 7, 4))
    x, h, *weights = tensors = [torch.tensor(each, requires_grad=True) for each in arguments]
    layer = nn.GRU(3, 4, batch_first=True).double()
    named = dict(zip(layer.state_dict(), weights, strict=True))
    states, _ = torch.func.functional_call(layer, named, (x, h[None]))
    theirs = torch.autograd.grad((states * torch.tensor(mix)).sum(), tensors)

    assert np.allclose(unrolled(arguments), states.detach().numpy(), atol=1e-12)
    for ours, needed in zip(gradients(unrolled, arguments, mix), theirs, strict=True):
        assert np.allclose(ours, needed.numpy(), atol=1e-5)
