"""The likely cause of an exception in an answer.

Advice needs evidence: the error's type with the library's own wording, or the code on the line.
Wrong advice is worse than none.
"""

import ast
import re
from dataclasses import dataclass

from grader.checks.failure import likely_cause
from grader.messages import Message


@dataclass(frozen=True)
class Raised:
    type: str
    text: str
    name: str  # the variable, attribute or module that was missing
    owner: list[str]  # the classes of the object that lacked an attribute
    code: list[ast.AST]  # all that spans the learner's line, outermost first

    def says(self, types: str, *openings: str) -> bool:
        """Whether it is of one of these types, and its text starts with one of these patterns."""
        return self.type in types.split() and any(re.match(each, self.text) for each in openings)

    @property
    def called(self) -> list[ast.expr]:
        return [node.func for node in self.code if isinstance(node, ast.Call)]


def common_cause(error: Raised, name: str) -> Message | None:
    not_callable = error.says("TypeError", r"'[\w.]+' object is not callable")
    unfinished = error.type == "NotImplementedError" and _raise_in(error.code)
    return likely_cause(
        "checks",
        exits=error.type == "SystemExit",
        out_of_memory=error.type.endswith("MemoryError")
        or error.says("RuntimeError", r".*DefaultCPUAllocator: (can't allocate|not enough)"),
        leftover_raise=unfinished and _has_code_after(unfinished, error.code),
        unfinished=unfinished,
        letter_unquoted=error.type == "NameError" and len(error.name) == 1 and name.isupper(),
        undefined_name=error.type == "NameError",
        no_files=error.type in ("FileNotFoundError", "PermissionError"),
        argument_called=not_callable and _calls_an_argument(error),
        shape_called=not_callable and any(getattr(f, "attr", "") == "shape" for f in error.called),
        needs_no_grad=error.says("RuntimeError", "a (view of a )?leaf Variable that requires grad"),
        chained_comparison=error.says("RuntimeError", "Boolean value of Tensor with more than"),
        labels_out_of_range=error.says("RuntimeError", "all elements of target should be between"),
        uncast_float64=error.says(
            "RuntimeError ValueError",
            "mat1 and mat2 must have the same dtype, but got (Double|Float and Double)",
            "Found dtype Double but expected Float",
            "expected (scalar type|m1 and m2 to have the same dtype).*[Dd]ouble",
            r"input must have the type torch.float32, got type torch.float64",
            r"RNN input dtype \(torch.float64\)",
        ),
        shapes_differ=error.says(
            "RuntimeError ValueError",
            "The size of tensor a",
            "The expanded size of the tensor",
            "Sizes of tensors must match",
            "mat1 and mat2 shapes cannot be multiplied",
            r"shape '\[.*\]' is invalid for input",
            "Target size .* must be the same as input size",
            "Using a target size",
            "operands could not be broadcast together",
        ),
    )


def _raise_in(code: list[ast.AST]) -> ast.Raise | None:
    return next((node for node in code if isinstance(node, ast.Raise)), None)


def _has_code_after(statement: ast.Raise, code: list[ast.AST]) -> bool:
    return any(statement in node.body[:-1] for node in code if isinstance(node, ast.FunctionDef))


def _calls_an_argument(error: Raised) -> bool:
    functions = [node for node in error.code if isinstance(node, ast.FunctionDef)]
    arguments = {argument.arg for function in functions for argument in function.args.args}
    return any(getattr(function, "id", "") in arguments for function in error.called)
