"""Each wrong backtest fails the check that is about it, and no other, with its own diagnosis."""

import pytest

from tests.grader.exercises.further import RIGHT, edited, failures, graded

END, PAST, ERROR = "len(series) - horizon + 1", "series[:origin].copy()", "truth - forecast"
TRUTH, CALL = "series[origin : origin + horizon]", "forecaster(history, horizon)"
RETURN = "return np.array(origins), np.array(rows)"
MAES, GAINS = "np.abs(old).mean(axis=1), np.abs(new).mean(axis=1)", "gains = before - after"
SPREAD, ROOT = "gains.std(ddof=1)", "math.sqrt(len(gains))"

WRONG = [
    ("origins", "last_fold_lost", (END, "len(series) - horizon")),
    ("origins", "runs_off_the_end", (END, "len(series)", ERROR, "np.resize(truth, horizon)")),
    ("origins", "shapes_differ", (END, "len(series)")),
    ("origins", "steps_by_horizon", ("+ 1, stride)", "+ 1, horizon)")),
    ("origins", "order_swapped", (RETURN, "return np.array(rows), np.array(origins)")),
    ("origins", "not_two_arrays", (RETURN, "return np.array(rows)")),
    ("origins", "wrong_origins", ("range(first, ", "range(first + stride, ")),
    ("future", "whole_series", (PAST, "series.copy()")),
    ("future", "origin_included", (PAST, "series[: origin + 1].copy()")),
    ("future", "fold_included", (PAST, "series[: origin + horizon].copy()")),
    ("future", "whole_statistics", (PAST, "series[:origin] - series.mean()")),
    ("future", "forecaster_unused", (CALL, "history[-1]")),
    ("errors", "one_short", (PAST, "series[: origin - 1].copy()")),
    ("errors", "window", (PAST, "series[origin - first : origin].copy()")),
    ("errors", "fitted_once", (CALL, f"{CALL} if origin == first else forecast")),
    ("errors", "wrong_horizon", (CALL, "forecaster(history, 1)")),
    ("errors", "sign_flipped", (ERROR, "forecast - truth")),
    ("errors", "sign_lost", (ERROR, "abs(truth - forecast)")),
    ("errors", "forecasts_returned", (ERROR, "forecast")),
    ("errors", "truth_shifted", (TRUTH, "series[origin - 1 : origin + horizon - 1]")),
    ("errors", "averaged", (ERROR, "abs(truth - forecast).mean()")),
    ("errors", "folds_last", ("np.array(rows)", "np.column_stack(rows)")),
    ("errors", "flattened", ("rows.append", "rows.extend")),
    ("errors", "wrong_error", (ERROR, "truth / forecast - 1")),
    ("untidy", "slice_is_a_view", (PAST, "series[:origin]")),
    ("gain", "gain_flipped", (GAINS, "gains = after - before")),
    ("gain", "signs_kept", (MAES, "old.mean(axis=1), new.mean(axis=1)")),
    ("gain", "size_of_difference", (GAINS, "gains = np.abs(old - new).mean(axis=1)")),
    ("gain", "squared", (MAES, "(old**2).mean(axis=1) ** 0.5, (new**2).mean(axis=1) ** 0.5")),
    ("gain", "not_two_numbers", ("return gains.mean(),", "return gains,")),
    ("standard-error", "no_ddof", (SPREAD, "gains.std()")),
    ("standard-error", "spread_of_folds", (ROOT, "1")),
    ("standard-error", "no_root", (ROOT, "len(gains)")),
    ("standard-error", "doubled", (SPREAD, f"2 * {SPREAD}")),
    ("standard-error", "unpaired", (SPREAD, "np.hypot(before.std(ddof=1), after.std(ddof=1))")),
    ("standard-error", "hours_as_folds", (MAES, "np.abs(old).ravel(), np.abs(new).ravel()")),
    ("standard-error", "wrong_axis", (MAES, MAES.replace("axis=1", "axis=0"))),
]


@pytest.mark.parametrize(("check", "diagnosis", "edits"), WRONG)
def test_a_wrong_answer_gets_its_own_diagnosis(workers, check, diagnosis, edits):
    assert failures(workers, "backtest", edited(*edits)) == [(check, diagnosis)]


@pytest.mark.parametrize("style", ["plain", "lists"])
def test_right_answers_in_other_styles_pass(workers, style):
    source = (RIGHT / f"further_{style}.py").read_text(encoding="utf-8")
    for seed in range(3):
        assert {check.status for check in graded(workers, "backtest", source, seed)} == {"passed"}
