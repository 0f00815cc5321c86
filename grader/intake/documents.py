"""Turns the bytes of a script or notebook into cells of text, or says what else the file is."""

import json
import re
from dataclasses import dataclass
from importlib.util import decode_source
from typing import Any

from grader.intake import limits
from grader.intake.exports import script_cells
from grader.messages import Unusable, languages, say

# A JSON object, in any of JSON's encodings, after any conflict mark or byte-order mark.
NOTEBOOK_START = re.compile(rb'(<{7}.*+)?[\xef\xbb\xbf\xff\xfe\s\0]*+\{[\s\0]*+(["<]|\Z)')
HTML_START = re.compile(rb"[\xef\xbb\xbf\s]*+<(!doctype|html|head|meta|\?xml)", re.IGNORECASE)
OTHER_FORMATS = (b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"Rar!", b"7z\xbc", b"\x1f\x8b", b"PK\3")
PYTHON = re.compile(r"^(def |class |import |from |# %%|\w[\w, ]*+=)", re.MULTILINE)
CONFLICT_MARK = re.compile(r"^(<{7}|>{7})( |\r?$)", re.MULTILINE)
HEADER_LANGUAGE = re.compile(r"^# +rnnlab:\n# +language: (\w+)", re.MULTILINE)
CHECK_LANGUAGE = re.compile(r"""\bcheck\([^()\n]{0,80}\blang *= *["'](\w+)""")


@dataclass(frozen=True)
class Cell:
    text: str
    number: int | None  # None in a script
    offset: int = 0  # the lines of a script that come before it


@dataclass(frozen=True)
class Document:
    name: str
    cells: tuple[Cell, ...]
    language: str | None = None


def read_document(name: str, data: bytes) -> Document:
    """Goes by the content, since files come under any name."""
    if not data.strip(b"\xef\xbb\xbf \t\r\n"):
        raise Unusable(say("intake.empty", file=name))
    if data.startswith(b"%PDF"):
        raise Unusable(say("intake.pdf", file=name))
    if HTML_START.match(data):
        raise Unusable(say("intake.html", file=name))
    if NOTEBOOK_START.match(data):
        cells, declared = _notebook(name, data)
    else:
        cells, declared = _script(name, data)
        # A script may be misnamed, but other JSON and a notebook's torn end are not scripts.
        if name.lower().endswith(".ipynb") and not any(PYTHON.search(c.text) for c in cells):
            raise Unusable(say("intake.no_notebook", file=name))
    called = [found for cell in cells for found in CHECK_LANGUAGE.findall(cell.text)]
    language = next((code for code in [declared, *called] if code and code in languages()), None)
    return Document(name, tuple(cells), language)


def _check_length(name: str, characters: int) -> None:
    if characters > limits.CODE_CHARACTERS:
        raise Unusable(say("intake.much_code", file=name, limit=limits.CODE_CHARACTERS))


def _script(name: str, data: bytes) -> tuple[list[Cell], Any]:
    if data.startswith(OTHER_FORMATS):
        raise Unusable(say("intake.not_code", file=name))
    try:
        text = decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        raise Unusable(say("intake.encoding", file=name)) from None
    if "\0" in text:
        raise Unusable(say("intake.encoding", file=name))
    header = HEADER_LANGUAGE.search(text)
    _check_length(name, len(text))
    return [Cell(part, None, offset) for part, offset in script_cells(text)], header and header[1]


def _notebook(name: str, data: bytes) -> tuple[list[Cell], Any]:
    if data.count(b"{") + data.count(b"[") + data.count(b'",') > limits.JSON_ITEMS:
        raise Unusable(say("intake.big_outputs", file=name))
    try:
        # No number in a notebook matters here, so none is kept.
        notebook = json.loads(data, parse_int=bool, parse_float=bool)
    except UnicodeError:
        raise Unusable(say("intake.encoding", file=name)) from None
    except (ValueError, RecursionError):
        marked = CONFLICT_MARK.search(data.decode(errors="replace"))
        raise Unusable(say("intake.merge" if marked else "intake.cut_off", file=name)) from None
    match notebook:
        case {"cells": list(raw_cells)}:
            cells = [_cell(name, raw, number) for number, raw in enumerate(raw_cells, 1)]
        case _:
            raise Unusable(say("intake.not_notebook", file=name))
    cells = [cell for cell in cells if cell.text]
    _check_length(name, sum(len(cell.text) for cell in cells))
    match notebook:
        case {"metadata": {"rnnlab": {"language": language}}}:
            return cells, language
    return cells, None


def _cell(name: str, raw: Any, number: int) -> Cell:
    match raw:
        case {"cell_type": "code", "source": str(text)}:
            pass
        case {"cell_type": "code", "source": list(lines)} if all(type(x) is str for x in lines):
            text = "".join(lines)
        case {"cell_type": str(kind)} if kind != "code" or not raw.get("source"):
            text = ""
        case _:
            raise Unusable(say("intake.not_notebook", file=name))
    return Cell(re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff"), number)
