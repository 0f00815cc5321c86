"""The imports that an answer may use: the same on every machine, whatever else is installed."""

import sys

ALLOWED = ("torch", "numpy", "rnnlab", "matplotlib", "tqdm", "IPython")
# Notebooks mention these, but they have nothing to do while an answer is graded.
INERT = ("google", "grader")


def is_allowed(module: str) -> bool:
    package = module.partition(".")[0]
    return package in (*ALLOWED, *INERT) or package in sys.stdlib_module_names


class Refused(ModuleNotFoundError):
    """An import that is not on the list."""
