"""A forecast as HTML that needs no other file: a whole page, or a notebook's output."""

import re
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rnnlab.remarks import Remark
from rnnlab.report import text
from rnnlab.report.figures import figures

if TYPE_CHECKING:
    from rnnlab.tomorrow import Tomorrow

CAUTIONS = ("short_backtest", "recent_gaps")  # notes to read before trusting the forecast
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)
UNBREAKABLE = re.compile(r"\d{4}-\d\d-\d\d|--[a-z-]+")


def _unbroken(words: str) -> str:
    """Escaped, with no line break at the hyphens of a date or an option."""
    return UNBREAKABLE.sub(r'<span class="whole">\g<0></span>', escape(words))


TEMPLATES.filters["unbroken"] = _unbroken


def page(result: "Tomorrow", whole: bool = True, command: bool = False) -> str:
    language = result.language
    first, last = result.backtest.index[[0, -1]]
    return TEMPLATES.get_template("page.html").render(
        whole=whole,
        language=language,
        say=lambda key, **values: Remark(key, **values).text(language),
        name=result.forecast.name,
        date=result.forecast.index[0],
        first=first,
        last=last,
        figures={key: b64encode(svg).decode() for key, svg in figures(result, language).items()},
        coverage=text.coverage_remark(result).text(language),
        scores=text.scores(result, language),
        hours=text.hours(result, language),
        cautions=[note.text(language) for note in result.notes if note.key in CAUTIONS],
        notes=[note.text(language, command) for note in result.notes if note.key not in CAUTIONS],
    )
