"""Each wrong answer fails the check that is about it, with advice about that very mistake."""

import pytest

from grader.checks.declare import checks_of
from grader.course import exercises
from tests.grader.answers import edited, extended, grade_names

ONE_EPOCH = ("for _ in range(10):", "for _ in range(1):")
FEW_STEPS = ("range(800)", "range(30)")
# Both of the exercise's trainings run, and the long window would take most of the time.
SHORT_WINDOWS = (
    "return fit(Net(kind, x.shape[-1]), x, y)",
    "return fit(Net(kind, x.shape[-1]), x[:200], y[:200])",
)
READ = "states[:, -1]"
RUN = "states, _ = self.rnn(x)"
ROWS = "[size : 2 * size]"
IH = "lstm.bias_ih_l0[size : 2 * size] = value / 2"
HH = "lstm.bias_hh_l0[size : 2 * size] = value / 2"
APPLY = "set_forget_bias(model.rnn, forget_bias)"
LOSS = "torch.maximum(q * error, (q - 1) * error).mean()"
INSIDE = "((low <= target) & (target <= high)).float().mean().item()"
TRAIN_BANDS = "fit(model, x, y, lambda pred, target: pinball_loss(pred, target, quantiles))"
STORE = {}  # answers that differ only in their conclusion train once


def trained_on(quantiles):
    return edited(
        "pinball_loss(pred, target, quantiles))", f"pinball_loss(pred, target, {quantiles}))"
    )


def bands_then(change):
    return edited(
        f"return {TRAIN_BANDS}",
        f"{TRAIN_BANDS}\n    model.register_forward_hook(lambda _, x, out: {change})\n"
        "    return model",
    )


# exercise and check: {mistake: (answers, the message that names it)}
WRONG = {
    ("gru", "windows"): {
        "target in the window": (
            edited("rows[t - window : t]", "rows[t - window + 1 : t + 1]"),
            "gru.leak",
        ),
        "a window too few": (
            edited("range(window, len(values))", "range(window, len(values) - 1)"),
            "gru.window_count",
        ),
        "newest first": (
            edited("rows[t - window : t]", "rows[t - window : t][::-1]"),
            "gru.newest_first",
        ),
        "calendar always on": (edited("if calendar:", "if True:"), "gru.feature_axis"),
        "targets in a column": (
            edited("values[window:]", "values[window:, None]"),
            "gru.flat_targets",
        ),
        "float64": (
            edited("torch.tensor(x).float()", "torch.tensor(x)"),
            "checks.numpy_is_float64",
        ),
        "shape called": (edited("columns = [values]", "values.shape(0)"), "checks.shape_called"),
        "code under the starter's raise": (
            edited("columns = [values]", "raise NotImplementedError\n    columns = [values]"),
            "checks.leftover_raise",
        ),
        "arrays": (edited("torch.tensor(x).float()", "x"), "checks.not_two_tensors"),
    },
    ("gru", "calendar"): {
        "calendar off by one": (
            edited("len(values)) + 1", "len(values))"),
            "gru.calendar_off_by_one",
        ),
        "the argument hides the function": (
            edited("for period in (24, 168):", "for period in calendar(hours):"),
            "checks.argument_called",
        ),
        "week before day": (edited("(24, 168)", "(168, 24)"), "gru.calendar_order"),
        "a week of 7 hours": (edited("(24, 168)", "(24, 7)"), "gru.calendar_formula"),
    },
    ("gru", "kinds"): {
        "(h, c) from an RNN": (edited(RUN, "states, (h, c) = self.rnn(x)"), "rnnlab.no_cell_state"),
        "the pair as one tensor": (edited(RUN, "states = self.rnn(x)"), "rnnlab.output_tuple"),
        "always a GRU": (
            edited("Net(kind, x.shape[-1]), x, y", "Net('gru', x.shape[-1]), x[:9], y[:9]"),
            "rnnlab.use_kind",
        ),
    },
    ("gru", "rmse-calendar"): {
        "an LSTM for a GRU": (
            edited('"gru": nn.GRU', '"gru": nn.LSTM', *SHORT_WINDOWS),
            "rnnlab.use_kind",
        ),
        "batch_first forgotten": (
            edited(", batch_first=True", "", *ONE_EPOCH, *SHORT_WINDOWS),
            "rnnlab.batch_first",
        ),
        "batch_first forgotten, final state": (
            edited(", batch_first=True", "", READ, "(_[0] if isinstance(_, tuple) else _)[-1]"),
            "rnnlab.batch_first",
        ),
        "untrained": (
            edited("fit(Net(kind, x.shape[-1]), x, y)", "Net(kind, x.shape[-1])"),
            "rnnlab.untrained",
        ),
        "barely trained": (edited(*ONE_EPOCH, *SHORT_WINDOWS), "rnnlab.barely_trained"),
        "no recurrent layer": (
            edited(RUN, "states = x[..., :1].expand(-1, -1, 32)", *SHORT_WINDOWS),
            "rnnlab.use_layer",
        ),
    },
    ("gru", "rmse-no-calendar"): {
        "reads the first state": (
            edited(
                READ,
                "states[:, 0]",
                "return fit(Net(kind, x.shape[-1]), x, y)",
                "return fit(Net(kind, x.shape[-1]), x[:, :1], y)",
            ),
            "rnnlab.read_last_state",
        ),
        "five inputs fixed": (
            edited("Net(kind, x.shape[-1]), x, y", "Net(kind, 5), x[:9], y[:9]"),
            "rnnlab.input_size",
        ),
        "last week's value, past an idle GRU": (
            edited(
                f"self.head({READ})",
                f"(x[:, :1, 0] + 0 * self.head({READ}))",
                *ONE_EPOCH,
                *SHORT_WINDOWS,
            ),
            "rnnlab.layer_ignored",
        ),
    },
    ("memory", "sign-batch"): {
        "labels 0 and 1": (
            edited("    return x, y\n", "    return x, (y + 1) / 2\n"),
            "memory.zero_one_labels",
        ),
        "sign added to noise": (
            edited("x[:, 0, 0] = y", "x[:, 0, 0] += y"),
            "memory.overwrite_first",
        ),
        "uniform noise": (edited("torch.randn(n", "torch.rand(n"), "memory.use_randn"),
        "no noise": (edited("torch.randn(n", "torch.zeros(n"), "memory.use_randn"),
        "sign repeated last": (
            edited("x[:, 0, 0] = y", "x[:, 0, 0] = x[:, -1, 0] = y"),
            "memory.noise_tells",
        ),
        "whole numbers": (
            edited("2.0 * torch.randint", "2 * torch.randint"),
            "checks.whole_numbers",
        ),
        "a seed inside": (
            edited("    x = torch.randn(n", "    torch.manual_seed(0)\n    x = torch.randn(n"),
            "memory.seed_inside",
        ),
        "one sign": (edited("randint(2,", "randint(1,"), "memory.unbalanced"),
        "a step too many": (edited("(n, length, 1)", "(n, length + 1, 1)"), "memory.shapes"),
    },
    ("memory", "lstm-100"): {
        "reads the first step": (
            edited(READ, "states[:, 0]", *FEW_STEPS),
            "memory.reads_first_step",
        ),
        "pools all steps": (edited(READ, "states.mean(1)", *FEW_STEPS), "memory.pools"),
        "reads the input": (edited(READ, f"{READ} + x[:, 0]", *FEW_STEPS), "memory.pools"),
        "reverses the input": (
            edited("self.rnn(x)", "self.rnn(x.flip(1))", *FEW_STEPS),
            "memory.feed_everything",
        ),
        "cuts the input": (
            edited("self.rnn(x)", "self.rnn(x[:, :1])", *FEW_STEPS),
            "memory.feed_everything",
        ),
        "reads backwards": (
            edited(
                "batch_first=True",
                "batch_first=True, bidirectional=True",
                READ,
                "_[0][-1]",
                *FEW_STEPS,
            ),
            "memory.bidirectional",
        ),
        "reads the first step of a packed sequence": (
            edited(
                RUN,
                "packed = nn.utils.rnn.pack_sequence(list(x)); "
                "states = nn.utils.rnn.pad_packed_sequence(self.rnn(packed)[0], True)[0]",
                READ,
                "states[:, 0]",
                "range(800)",
                "range(3)",
            ),
            "memory.reads_first_step",
        ),
        "cross-entropy of -1": (
            edited("softplus(-margin)", "binary_cross_entropy(margin.sigmoid(), y)"),
            "checks.labels_out_of_range",
        ),
        "float64 from NumPy": (
            edited("y * model(x)", "y * model(torch.tensor(np.array(x.tolist())))"),
            "checks.uncast_float64",
        ),
        "targets of -1": (
            edited(
                "softplus(-margin)",
                "binary_cross_entropy_with_logits(margin * y, y)",
                "range(800)",
                "range(3)",
            ),
            "memory.negative_labels",
        ),
        "opens the input gate": (
            edited(ROWS, "[:size]", "range(800)", "range(3)"),
            "memory.other_gate",
        ),
        "default bias": (
            edited("set_forget_bias(model.rnn, 5.0)", "pass", "range(800)", "range(120)"),
            "memory.gate_closed",
        ),
    },
    ("forget-bias", "set-bias"): {
        "the input gate": (edited(ROWS, "[:size]"), "forget-bias.wrong_gate"),
        "rows 32 to 64": (edited(ROWS, "[32:64]"), "forget-bias.rows_fixed"),
        "set twice over": (edited("value / 2", "value"), "forget-bias.set_twice"),
        "added": (edited("= value / 2", "+= value / 2"), "forget-bias.added"),
        "one vector": (edited(HH, "pass", "value / 2", "value"), "forget-bias.one_vector"),
        "a copy": (edited(f"_l0{ROWS}", f"_l0.clone(){ROWS}"), "forget-bias.nothing_changed"),
        "always 1": (edited("value / 2", "0.5"), "forget-bias.value_ignored"),
        "every gate": (edited(ROWS, "[:]"), "forget-bias.only_forget_rows"),
        "gradients on": (edited("torch.no_grad()", "torch.enable_grad()"), "checks.needs_no_grad"),
        "frozen": (edited(IH, f"{IH}; lstm.requires_grad_(False)"), "forget-bias.in_place"),
    },
    ("forget-bias", "starting-bias"): {
        "never applied": (edited(APPLY, "pass", *ONE_EPOCH), "forget-bias.never_applied"),
        "applied after training": (
            edited(
                f"{APPLY}\n    return fit(model, x, y)",
                f"fit(model, x, y)\n    {APPLY}\n    return model",
                *ONE_EPOCH,
            ),
            "forget-bias.never_applied",
        ),
        "always starts at 1": (
            edited(APPLY, "set_forget_bias(model.rnn, 1.0)"),
            "forget-bias.argument_ignored",
        ),
        "the whole model": (
            edited(APPLY, "set_forget_bias(model, forget_bias)"),
            "rnnlab.whole_model",
        ),
        "two layers": (
            edited("batch_first=True", "2, batch_first=True", *ONE_EPOCH),
            "forget-bias.one_layer",
        ),
    },
    ("forget-bias", "week"): {
        "the loss broadcasts": (
            edited("reshape(-1, *self.shape)", "reshape(-1, 1)"),
            "rnnlab.broadcast",
        ),
        "a hand-written loss broadcasts": (
            edited(
                "reshape(-1, *self.shape)",
                "reshape(-1, 1)",
                "nn.functional.mse_loss",
                "lambda a, b: ((a - b) ** 2).mean()",
            ),
            "rnnlab.broadcast",
        ),
        "x and y shuffled apart": (
            edited("y[batch]", "y[torch.randperm(len(y))[: len(batch)]]"),
            "rnnlab.constant",
        ),
        "reads the first state": (edited(READ, "states[:, 0]"), "rnnlab.read_last_state"),
        "no zero_grad": (
            edited(
                "optimiser.zero_grad()",
                "pass",
                "clip_grad_norm_(model.parameters(), 1.0)",
                "clip_grad_norm_([], 1.0)",
                "range(10)",
                "range(3)",
            ),
            "rnnlab.no_zero_grad",
        ),
        "a sigmoid on the head": (
            edited(f"self.head({READ})", f"self.head({READ}).sigmoid()", "range(10)", "range(4)"),
            "rnnlab.squashed",
        ),
        "forward returns a pair": (
            edited(
                "*self.shape)",
                "*self.shape), _",
                "model(x[batch])",
                "model(x[batch])[0]",
                *ONE_EPOCH,
            ),
            "rnnlab.forward_returns_pair",
        ),
        "the notebook's own data": (
            extended(
                "x_train, y_train = make_windows(np.sin(np.arange(900) / 4), 48, True)",
                edited(
                    "    return fit(model, x, y)\n", "    return fit(model, x_train, y_train)\n"
                ),
            ),
            "rnnlab.outside_data",
        ),
        "one model for every call": (
            extended(
                'MODEL = Net("lstm", 5)',
                edited('model = Net("lstm", 5)\n', "model = MODEL\n", *ONE_EPOCH),
            ),
            "rnnlab.build_anew",
        ),
        "a huge learning rate": (edited("3e-3", "30.0", *ONE_EPOCH), "rnnlab.exploded"),
        "a schedule stepped each batch": (
            edited("optimiser.step()", 'optimiser.step(); optimiser.param_groups[0]["lr"] *= 0.5'),
            "rnnlab.rate_collapsed",
        ),
        "no step": (edited("optimiser.step()", "pass", *ONE_EPOCH), "rnnlab.untrained"),
        "NaN": (edited(READ, f"{READ}.log()", *ONE_EPOCH), "rnnlab.diverged"),
        "an output for each step": (
            edited(
                "    return fit(model, x, y)\n",
                "    model.forward = lambda x: model.head(model.rnn(x)[0])\n    return model\n",
            ),
            "rnnlab.output_per_step",
        ),
        "nothing returned": (
            edited("    return fit(model, x, y)\n", "    fit(model, x, y)\n", *ONE_EPOCH),
            "rnnlab.not_a_model",
        ),
        "dropout that never stops": (
            edited(READ, f"nn.functional.dropout({READ})", *ONE_EPOCH),
            "rnnlab.random_output",
        ),
    },
    ("quantiles", "pinball-loss"): {
        "flipped": (
            edited("target[..., None] - pred", "pred - target[..., None]"),
            "quantiles.flipped",
        ),
        "summed": (edited(LOSS, LOSS.replace("mean()", "sum()")), "quantiles.summed"),
        "summed over quantiles": (
            edited(LOSS, LOSS.replace("mean()", "sum(-1).mean()")),
            "quantiles.summed",
        ),
        "quantiles fixed": (
            edited("tensor(quantiles)", "tensor([0.1, 0.5, 0.9])"),
            "quantiles.quantiles_ignored",
        ),
        "gradient cut": (edited(LOSS, f"{LOSS}.item()"), "quantiles.stay_in_torch"),
        "not reduced": (edited(LOSS, LOSS.replace("mean()", "mean(0)")), "checks.many_numbers"),
        "NaN": (edited(LOSS, f"{LOSS} * torch.nan"), "quantiles.one_slope_each_side"),
    },
    ("quantiles", "coverage-function"): {
        "ends left out": (
            edited("<= target) & (target <=", "< target) & (target <"),
            "quantiles.ends_excluded",
        ),
        "a percentage": (edited(INSIDE, f"100 * {INSIDE}"), "quantiles.not_a_share"),
        "a chained comparison": (
            edited("target) & (target", "target"),
            "checks.chained_comparison",
        ),
        "either end": (edited("target) & (target", "target) | (target"), "quantiles.both_ends"),
        "the nominal level": (edited(INSIDE, "0.8"), "quantiles.both_ends"),
    },
    ("quantiles", "pinball"): {
        "reads the first state": (edited(READ, "states[:, 0]"), "rnnlab.read_last_state"),
        "covers after one epoch": (edited(*ONE_EPOCH), "rnnlab.barely_trained"),
        "a huge band": (bands_then("out + torch.tensor([-3, 0, 3])"), "quantiles.huge_band"),
        "constants": (bands_then("0 * out + torch.tensor([-1.3, 0, 1.3])"), "rnnlab.constant"),
        "highest first": (trained_on("quantiles[::-1]"), "quantiles.order_reversed"),
        "three medians": (trained_on("[quantiles[1]] * 3"), "quantiles.no_band"),
        "a squared error": (
            edited(
                "pinball_loss(pred, target, quantiles))",
                "(pred - target[..., None]).square().mean())",
            ),
            "quantiles.no_band",
        ),
        "quantiles written in": (trained_on([0.1, 0.5, 0.9]), "quantiles.pass_quantiles_on"),
        "a feed-forward network": (
            edited(
                'Net("lstm", 5, (24, len(quantiles)))',
                "nn.Sequential(nn.Flatten(), nn.Linear(240, 72), nn.Unflatten(1, (24, 3)))",
                *ONE_EPOCH,
            ),
            "rnnlab.carry_state",
        ),
        "quantiles before hours": (bands_then("out.transpose(1, 2)"), "checks.wrong_shape"),
    },
    ("quantiles", "coverage"): {
        "25, 50 and 75": (
            trained_on("[0.5 + (q - 0.5) * 0.625 for q in quantiles]"),
            "quantiles.narrow_band",
        ),
        "5, 50 and 95": (
            trained_on("[0.5 + (q - 0.5) * 1.125 for q in quantiles]"),
            "quantiles.wide_band",
        ),
    },
    ("quantiles", "crossing"): {
        "two hours out of order": (
            bands_then("torch.cat([out[:, :2, [1, 0, 2]], out[:, 2:]], dim=1)"),
            "quantiles.they_cross",
        ),
    },
    ("quantiles", "conclusion"): {
        "another option": (extended('QUANTILES_CONCLUSION = "b"'), "quantiles.against_b"),
        "every option": (extended('QUANTILES_CONCLUSION = "abcd"'), "checks.not_an_option"),
        "no quotes": (extended("QUANTILES_CONCLUSION = a"), "checks.letter_unquoted"),
        "a number": (extended("QUANTILES_CONCLUSION = 1"), "checks.not_an_option"),
    },
}


@pytest.mark.parametrize(
    ("exercise_id", "check_id", "source", "diagnosis"),
    [
        pytest.param(*where, *case, id=f"{where[1]}: {mistake}")
        for where, cases in WRONG.items()
        for mistake, case in cases.items()
    ],
)
def test_a_wrong_answer_gets_its_own_diagnosis(workers, exercise_id, check_id, source, diagnosis):
    checks = checks_of(exercises()[exercise_id])
    check = checks[check_id]
    awaited = [check, *(checks[name] for name in check.after)]
    names = {checks[name].of for each in awaited for name in (each.id, *each.needs)}

    result = grade_names(workers, source, exercise_id, *names, store=STORE)[check_id]

    said = result.advice or result.fact
    assert (result.status, said.key) == ("failed", diagnosis), result.message("en")
    assert said.text("en") != said.text("es")
    assert result.message("es")
