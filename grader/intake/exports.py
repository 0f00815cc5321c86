"""Gives back the magics that were hidden when a notebook was saved as a script."""

import ast
import re
import warnings
from collections.abc import Iterator

COLAB_BANNER = "# Commented out IPython magic to ensure Python compatibility.\n"
EXPORTED = re.compile(rf"^(# %%( |$)|#   jupytext:|{COLAB_BANNER})", re.MULTILINE)
COMMENTED_LINE = re.compile(r"^( *)# (?=(\w+ = )?%(time|run) )", re.MULTILINE)
HIDDEN = re.compile(
    "|".join(
        [
            # Colab comments out the whole cell, and Jupytext only its first line.
            rf"(?<={COLAB_BANNER})(?P<colab># %%\w.*\n(?:#.*\n?)*+)",
            r"(?<=# %%\n)# (?P<jupytext>%%writefile .*\n(?:(?!# %%( |$)).*\n)*+)",
            r"^get_ipython\(\)\.run_(?P<jupyter>cell|line)_magic(?P<call>\(.*\))$",
        ]
    ),
    re.MULTILINE,
)


def script_cells(script: str) -> Iterator[tuple[str, int]]:
    """The stretches of a script, each with the number of lines before it."""
    if EXPORTED.search(script):
        script = COMMENTED_LINE.sub(r"\1", script)
    position = line = 0
    for found in HIDDEN.finditer(script):
        before = script[position : found.start()]
        yield before, line
        line += before.count("\n")
        yield _restored(found), line
        line += found[0].count("\n")
        position = found.end()
    yield script[position:], line


def _restored(found: re.Match[str]) -> str:
    if found["colab"]:
        return re.sub(r"(?m)^# ?", "", found["colab"])
    if found["jupytext"]:
        return found["jupytext"]
    try:
        with warnings.catch_warnings(action="ignore"):
            name, arguments, *body = ast.literal_eval(found["call"])
        signs = "%%" if found["jupyter"] == "cell" else "%"
        return "\n".join([f"{signs}{name} {arguments}", *body]).replace("\r", "\n")
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return found[0]
