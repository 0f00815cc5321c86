"""A forecast in words and tables, which the page shares."""

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rnnlab.blend import LEVEL
from rnnlab.remarks import Remark, catalogue

if TYPE_CHECKING:
    from rnnlab.tomorrow import Tomorrow

PHONE = 44  # characters


def summary(result: "Tomorrow", language: str, width: int = PHONE, command: bool = False) -> str:
    first, last = result.backtest.index[[0, -1]]
    heading = Remark("heading", date=result.forecast.index[0], first=first, last=last)
    lines = [heading.text(language), scores(result, language).to_string()]
    lines.append(textwrap.fill(coverage_remark(result).text(language), width))
    return "\n".join(lines + bullets(result.notes, language, width, command))


def bullets(notes: Iterable[Remark], language: str, width: int, command: bool) -> list[str]:
    texts = (f"- {note.text(language, command)}" for note in notes)
    return [textwrap.fill(t, width, subsequent_indent="  ", break_on_hyphens=False) for t in texts]


def coverage_remark(result: "Tomorrow") -> Remark:
    if result.coverage is None:
        return Remark("band_untested", level=100 * LEVEL)
    days = result.bands.index.tz_localize(None).normalize().nunique()
    return Remark("band_held", level=100 * LEVEL, share=100 * result.coverage, days=days)


def scores(result: "Tomorrow", language: str) -> pd.DataFrame:
    """Each method's errors in the backtest and its weight tomorrow, as text."""
    words = catalogue(language)
    table = result.scores.map(lambda error: significant(error, 3))
    if "MAPE" in table:
        table["MAPE"] = result.scores["MAPE"].map("{:.2f}%".format)
    table[words["weight"]] = result.weights.map("{:.0%}".format)
    return table.fillna("").rename(index=words)


def hours(result: "Tomorrow", language: str) -> pd.DataFrame:
    """Tomorrow by its clock, as text."""
    table = result.table
    decimals = max(0, 3 - int(np.log10(table.abs().max(axis=None) or 1) // 1))
    words = catalogue(language)
    table = table.map(f"{{:.{decimals}f}}".format).rename(columns=lambda n: words[f"column_{n}"])
    return table.set_axis(table.index.strftime("%H:%M").rename(None))


def significant(value: float, figures: int) -> str:
    return np.format_float_positional(value, precision=figures, fractional=False, trim="-")
