"""Reads what a worker sent back. Learner code ran there, so nothing is taken on trust."""

from types import NoneType
from typing import Any

import numpy as np

from grader.checks.failure import Failed, likely_cause
from grader.messages import Message, say

# A form is a type, a tuple of alternatives, a list of one form, or a dict of forms.
NUMBERS = (np.ndarray, NoneType)
PART = {"type": str, "dtype": str, "text": str, "array": NUMBERS}
VALUE = PART | {"parts": [PART]}
LOG = {
    "steps": int,
    "live_steps": int,
    "losses": [float],
    "first_loss": (float, NoneType),
    "watched": dict,
    **dict.fromkeys(("stopped", "broadcast", "stale_gradients", "own_seed"), bool),
}
ERROR = {"type": str, "text": str, "name": str, "owner": [str], "frames": [[(str, int)]]}
REPLIES = {
    action: form | {"log": (LOG, NoneType), "printed": bool}
    for action, form in dict[str, dict[str, Any]](
        error={"error": ERROR},
        load={"value": VALUE, "callable": bool},
        call={"value": VALUE, "gradient": NUMBERS, "before": dict, "after": dict},
        train={"value": VALUE, "is_module": bool},
        predict={"value": VALUE},
        probe={"findings": dict},
    ).items()
}


def fits(value: Any, form: Any) -> bool:
    match form:
        case tuple():
            return any(fits(value, alternative) for alternative in form)
        case [item]:
            return isinstance(value, list) and all(fits(each, item) for each in value)
        case dict():
            return isinstance(value, dict) and all(
                key in value and fits(value[key], part) for key, part in form.items()
            )
    return isinstance(value, form)


def require_form(value: Any, form: Any) -> None:
    if not fits(value, form):
        raise Failed(say("checks.garbled"))


def array_of(name: str, value: dict[str, Any], shape: tuple[int, ...]) -> np.ndarray:
    """The numbers that a function returned, which must have this shape."""
    if value["array"] is None:
        raise Failed(say("checks.not_an_array", name=name, type=value["type"]))
    if value["array"].shape != shape:
        raise Failed(wrong_shape(name, value["array"], shape))
    return value["array"]


def pair_of_tensors(name: str, value: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """The `x` and `y` that a function returned."""
    types = [part["type"] for part in value["parts"]]
    if types != ["Tensor", "Tensor"]:
        got = f"({', '.join(types)})" if types else value["type"]
        raise Failed(say("checks.not_two_tensors", name=name, got=got))
    x, y = value["parts"]
    for part, label in ((x, "x"), (y, "y")):
        if (dtype := part["dtype"]) != "float32":
            cause = likely_cause(
                "checks", numpy_is_float64=dtype == "float64", whole_numbers="int" in dtype
            )
            raise Failed(say("checks.not_float32", name=label, dtype=dtype), cause)
    return x["array"], y["array"]


def one_number(name: str, value: dict[str, Any]) -> float:
    array = value["array"]
    if array is None:
        raise Failed(say("checks.not_a_number", name=name, type=value["type"]))
    if array.size != 1:
        raise Failed(say("checks.many_numbers", name=name, shape=str(array.shape)))
    return float(array.item())


def wrong_shape(name: str, array: np.ndarray, needed: tuple[int, ...]) -> Message:
    return say("checks.wrong_shape", name=name, shape=str(array.shape), needed=str(needed))
