"""A cell that runs once for each language must show the same numbers in all of them."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sitegen.course import ORIGINAL, Fault, Source, excerpt
from sitegen.execution.kernel import EXPLORER, PLOTTED, WHY_TWICE, Step

# Runs of digits, so that it does not matter which marks a language puts between them.
NUMBER = re.compile(r"(?:(?<!\w)[-\N{MINUS SIGN}])?\d+")

Outputs = list[dict[str, Any]]


def require_agreement(source: Source, steps: list[Step], run: list[dict[str, Any]]) -> None:
    for step, results in zip(steps, run, strict=True):
        for language, code in step.code.items():
            ours, theirs = results[ORIGINAL]["outputs"], results[language]["outputs"]
            if ours != theirs and (problem := _disagreement(ours, theirs, steps, language)):
                cell = f"the cell that starts {excerpt(code)}"
                raise Fault(source.translated(language), f"{cell} {problem}. {WHY_TWICE}")


def _disagreement(ours: Outputs, theirs: Outputs, steps: list[Step], language: str) -> str | None:
    """The order of the numbers is free, as that of words is."""
    lost, gained = _difference(_texts(ours), _texts(theirs))
    if lost or gained:
        # A translator may turn "evening" into "18 to 24 h". Those numbers are not results.
        unwritten, written = _difference(_strings(steps, ORIGINAL), _strings(steps, language))
        lost, gained = lost - unwritten, gained - written
    if lost or gained:
        here, there = (", ".join(sorted(numbers)[:6]) or "nothing" for numbers in (gained, lost))
        return f"shows {here} where the original shows {there}"
    if Counter(_drawings(ours)) != Counter(_drawings(theirs)):
        return "plots other data than the original"
    return None


def _difference(first: Iterator[str], second: Iterator[str]) -> tuple[set[str], set[str]]:
    """The numbers that the first texts hold more often than the second, and the reverse."""
    one, other = (Counter(NUMBER.findall(" ".join(texts))) for texts in (first, second))
    return set(one - other), set(other - one)


def _strings(steps: list[Step], language: str) -> Iterator[str]:
    for node in (node for step in steps for node in ast.walk(ast.parse(step.code[language]))):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _texts(outputs: Outputs) -> Iterator[str]:
    for output in outputs:
        data = output.get("data", {})
        if PLOTTED in data:
            yield data[PLOTTED]["text"]
        elif EXPLORER in data:
            yield from (frame["caption"] for frame in data[EXPLORER]["frames"])
            yield from (value for each in data[EXPLORER]["controls"] for value in each["values"])
        else:
            shown = data.get("text/html") or data.get("text/markdown") or data.get("text/plain")
            yield _without_markup(shown) if shown else output.get("text", "")


def _without_markup(text: str) -> str:
    """What is left is what a reader sees, without an object's address or a drawing's layout."""
    return re.sub(r"<(style|svg)\b.*?</\1>|</?[a-zA-Z][^<>]*>|&#?\w+;", " ", text, flags=re.S)


def _drawings(outputs: Outputs) -> Iterator[Any]:
    for data in (output.get("data", {}) for output in outputs):
        yield from data.get(PLOTTED, {}).get("drawn", [])
        for frame in data.get(EXPLORER, {}).get("frames", []):
            yield repr([frame["x"], frame["band"], *sorted(repr(n["y"]) for n in frame["lines"])])
