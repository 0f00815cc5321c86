"""The likely cause of an exception, where it comes of how recurrent layers are called."""

import ast

from grader.checks.failure import likely_cause
from grader.checks.learner import Learner
from grader.checks.slips import Raised
from grader.messages import Message

LAYERS_OWN = ("bias_ih_l0", "bias_hh_l0", "hidden_size")


def diagnose(error: Raised, learner: Learner) -> Message | None:
    kinds = learner.log.get("watched", {}).get("kinds")
    kinds = kinds if isinstance(kinds, list) else []
    about_a_shape = any(
        isinstance(node, ast.Subscript) and ast.unparse(node.value).endswith((".shape", ".size()"))
        for node in error.code
    )
    used_as_tensor = error.says(
        "TypeError AttributeError",
        r"\w+\(\): argument .* must be Tensor, not tuple",
        "'tuple' object has no attribute",
    ) or (error.says("TypeError", "tuple indices must be .* not tuple") and not about_a_shape)
    unpacks_a_state = any(
        isinstance(node, ast.Assign)
        and any(isinstance(part, ast.Tuple) for part in getattr(node.targets[0], "elts", []))
        for node in error.code
    )
    return likely_cause(
        "rnnlab",
        input_size=error.says(
            "RuntimeError",
            r"input\.size\(-1\) must be equal to input_size",
            "input has inconsistent input_size",
        ),
        output_tuple=kinds and used_as_tensor,
        no_cell_state=kinds
        and "lstm" not in kinds
        and unpacks_a_state
        and error.says("ValueError", "(not enough|too many) values to unpack"),
        whole_model=error.says(
            "AttributeError", *(f".* no attribute '{name}'" for name in LAYERS_OWN)
        )
        and "Module" in error.owner
        and not {"RNNBase", "RNNCellBase"} & set(error.owner)
        and any(getattr(node, "name", "") == "set_forget_bias" for node in error.code),
    )
