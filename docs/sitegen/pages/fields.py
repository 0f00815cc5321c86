"""Put the run's numbers into the prose: `{{scores[lstm]:.2f}}`."""

import re
from typing import Any

FIELD = re.compile(r"\{\{([A-Za-z_]\w*)((?:\[[^\]\n]+\])*)(?::([^{}\n]*))?\}\}")
FORMATTED = re.compile(r"(?<![\w.,])(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?%?(?![.,]?\d)")
# Braces mean something else in code and in maths.
LITERAL = re.compile(r"(```.*?```|`[^`\n]*`|\$\$.*?\$\$|(?<!\\)\$(?!\s)[^$\n]+(?<!\s)\$)", re.S)


def fill(text: str, values: dict[str, Any], words: dict[str, Any]) -> str:
    """Raises ValueError for a field that the run does not answer."""
    parts = LITERAL.split(text)
    for index in range(0, len(parts), 2):
        parts[index] = FIELD.sub(lambda field: _number(field, values, words), parts[index])
        if broken := re.search(r"\{\{.{0,40}", parts[index]):
            raise ValueError(f"{broken[0]!r} is not a field such as {{{{name[key]:.2f}}}}.")
    return "".join(parts)


def require_same_values(text: str, values: dict[str, Any], originals: dict[str, Any]) -> None:
    """A translation may not quote another value than the original's run has under that name."""
    for field in FIELD.finditer(LITERAL.sub("", text)):
        ours, theirs = _look_up(field, values), _look_up(field, originals)
        if None not in (ours, theirs) and ours != theirs:
            raise ValueError(f"{field[0]} is {ours} here, but {theirs} in the original.")


def _look_up(field: re.Match[str], values: dict[str, Any]) -> Any:
    value = values.get(field[1])
    for key in re.findall(r"\[(.+?)\]", field[2]):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _number(field: re.Match[str], values: dict[str, Any], words: dict[str, Any]) -> str:
    value, spec = _look_up(field, values), field[3] or ""
    if not isinstance(value, int | float):
        raise ValueError(f"{field[0]} is not a finite number set by the cells above it.")
    try:
        text = format(value, spec)
    except ValueError as error:
        raise ValueError(f"{field[0]}: {error}.") from None
    return _with_marks(text, words).replace("-", "\N{MINUS SIGN}")


def localised(caption: str, words: dict[str, Any]) -> str:
    """Numbers that Python formatted, with the language's marks."""
    return FORMATTED.sub(lambda number: _with_marks(number[0], words), caption)


def _with_marks(number: str, words: dict[str, Any]) -> str:
    marks = {".": words["decimal_mark"], ",": words["thousands_mark"], "%": words["percent_sign"]}
    return number.translate(str.maketrans(marks))
