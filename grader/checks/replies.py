"""Reads what a worker sent back. Learner code ran there, so nothing is taken on trust."""

from types import NoneType
from typing import Any

import numpy as np

from grader.checks.failure import Failed, likely_cause
from grader.learner.imports import ALLOWED
from grader.messages import Message, say

# A form is a type, a tuple of alternatives, a list of one form, or a dict of forms.
NUMBERS = (np.ndarray, NoneType)
PART = {"type": str, "dtype": str, "text": str, "array": NUMBERS}
VALUE = PART | {"parts": [PART]}
FIRST_CALL = {
    "layer": str,
    "kind": str,
    "stacked": int,
    "batch": int,
    "batch_first": bool,
    "bias": np.ndarray,
}
FLAGS = dict.fromkeys(("learned", "broadcast", "stale_gradients", "negative_labels"), bool)
LOG = {"steps": int, "first_call": (FIRST_CALL, NoneType), **FLAGS}
ERROR = {"type": str, "text": str, "name": str, "frames": [[(str, int)]]}
REPLIES = {
    action: form | {"log": (LOG, NoneType), "printed": bool}
    for action, form in dict[str, dict[str, Any]](
        error={"error": ERROR},
        load={"value": VALUE, "callable": bool},
        call={"value": VALUE, "gradient": NUMBERS, "before": dict, "after": dict},
        train={"value": VALUE, "is_model": bool},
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


def raised(name: str, error: dict[str, Any], place: Message | None) -> Failed:
    """The failure for an exception in the learner's code."""
    kind, text = error["type"], error["text"].rstrip(". \n")
    if kind == "Refused":
        return Failed(refused_import(error["name"]), place=place)
    advice = likely_cause(
        "checks",
        exits=kind == "SystemExit",
        out_of_memory="MemoryError" in kind or "can't allocate memory" in text,
        unfinished=kind == "NotImplementedError",
        letter_unquoted=kind == "NameError" and len(error["name"]) == 1 and name.isupper(),
        undefined_name=kind == "NameError",
        no_files=kind in ("FileNotFoundError", "PermissionError"),
        needs_no_grad="leaf Variable" in text,
        chained_comparison="Boolean value of Tensor" in text,
        input_size="input_size" in text,
        output_tuple="'tuple' object" in text or "not tuple" in text or "tuple indices" in text,
        shapes_differ="size of tensor" in text or "shape" in text,
    )
    return Failed(say("checks.raised", name=name, type=kind, text=text), advice, place)


def refused_import(module: str) -> Message:
    return say("checks.refused_import", module=module, allowed=", ".join(ALLOWED))


def pair_of_tensors(name: str, value: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """The `x` and `y` that a function returned."""
    types = [part["type"] for part in value["parts"]]
    if types != ["Tensor", "Tensor"]:
        got = f"({', '.join(types)})" if types else value["type"]
        raise Failed(say("checks.not_two_tensors", name=name, got=got))
    x, y = value["parts"]
    for part, label in ((x, "x"), (y, "y")):
        if part["dtype"] == "float64":
            raise Failed(say("checks.not_float32", name=label), say("checks.numpy_is_float64"))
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
