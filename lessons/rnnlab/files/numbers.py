"""Numbers as they are written, with a decimal point or a decimal comma."""

import re

import numpy as np
import pandas as pd

from rnnlab.remarks import Refusal, Remark

DECIMALS = {"point": (".", ","), "comma": (",", ".")}  # the decimal mark, and that of thousands
SPACERS = " \u00a0\u202f'\u2019"
FLAGS = {"true": "1", "false": "0", "verdadero": "1", "falso": "0"}
# A word or a spreadsheet's error is a gap. Anything else with a digit must be read or refused.
HAS_DIGIT = re.compile(r"[^#]*\d")


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d*|[1-9]\d{{0,2}}([{thousands}{SPACERS}]\d{{3}})+)"
    return re.compile(rf"[-+]?(?=\D?\d){whole}([{decimal}]\d*)?([eE][-+]?\d+)?", re.ASCII)


PATTERNS = {name: _pattern(*marks) for name, marks in DECIMALS.items()}


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in PATTERNS.values())


def read_numbers(
    cells: pd.Series, decimal: str | None, separator: str | None, notes: list[Remark]
) -> np.ndarray:
    """A column of text, indexed by line, as floats. Blanks and words become NaN."""
    codes, distinct = pd.factorize(cells)
    texts = pd.Series([FLAGS.get(text.lower(), text.strip()) for text in distinct], dtype=object)
    texts = texts.str.replace("\u2212", "-")
    numbers = texts[texts.str.match(HAS_DIGIT)]

    misfits = {name: numbers[~numbers.str.fullmatch(PATTERNS[name])] for name in DECIMALS}
    mark = decimal or min(misfits, key=lambda name: len(misfits[name]))
    if len(misfits[mark]):
        line = cells.index[np.argmax(codes == misfits[mark].index[0])]
        raise Refusal("bad_number", name=cells.name, text=misfits[mark].iloc[0], line=line)
    marked = numbers[numbers.str.contains("[.,]")]
    if len(marked) and not any(map(len, misfits.values())) and not decimal:
        _check_point_is_decimal(marked, numbers, cells.name, separator)
        notes.append(Remark("read_point", name=cells.name, text=marked.iloc[0]))
    if len(marked) and mark == "comma":
        notes.append(Remark("read_comma", name=cells.name))

    words = texts.drop(numbers.index).loc[lambda rest: rest != ""]
    if len(words):
        count = np.isin(codes, words.index).sum()
        notes.append(Remark("words", name=repr(cells.name), count=count, text=words.iloc[0]))
    point, thousands = DECIMALS[mark]
    plain = numbers.str.translate(str.maketrans(point, ".", thousands + SPACERS))
    return plain.astype(float).reindex(texts.index).to_numpy()[codes]


def _check_point_is_decimal(
    marked: pd.Series, numbers: pd.Series, name: object, separator: str | None
) -> None:
    """Every mark has three digits after it, as in 1.234, so the column cannot settle it.

    The file can: a workbook's numbers have a decimal point, and so do those between commas,
    unless whole numbers among them suggest 999 followed by 1.000.
    """
    all_marked = (numbers.drop(marked.index) == "0").all()
    if marked.str.contains(",").any() or not (separator is None or separator == "," and all_marked):
        raise Refusal("point_or_comma", name=name, text=marked.iloc[0])
