"""The parts of a source that a translator rewrites: prose, alt text, comments and strings."""

import io
import re
import tokenize
from dataclasses import dataclass
from itertools import accumulate

from sitegen.course import Source

LAYOUT = {tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER}


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int

    @property
    def shape(self) -> str:
        """The same in every language."""
        if self.text.startswith("#"):
            return "#"
        return '"' if self.text.endswith(("'", '"')) else self.text

    @property
    def is_wording(self) -> bool:
        return self.shape in ("#", '"')


def tokens(code: str) -> list[Token]:
    """Python's tokens. An f-string is one, and so is a run of comments or of strings."""
    offsets = [0, *accumulate(len(line) for line in io.StringIO(code))]
    found: list[Token] = []
    opened = []
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type in LAYOUT or not token.string:
            continue
        start, end = (offsets[row - 1] + column for row, column in (token.start, token.end))
        if tokenize.tok_name[token.type] == "FSTRING_START":
            opened.append(start)
        elif tokenize.tok_name[token.type] == "FSTRING_END":
            start = opened.pop()
        if opened:
            continue
        whole = Token(code[start:end], start, end)
        if found and whole.is_wording and whole.shape == found[-1].shape:
            start = found.pop().start  # A translation may need more lines, or fewer.
        found.append(Token(code[start:end], start, end))
    return found


def passages(source: Source) -> list[str]:
    """Everything to translate, in order."""
    if not source.is_notebook:
        return paragraphs(source.read())
    found = []
    for cell in source.notebook.cells:
        if cell.cell_type == "code":
            found += paragraphs(cell.metadata.get("alt", ""))
            found += [token.text for token in tokens(cell.source) if token.is_wording]
        else:
            found += paragraphs(cell.source)
    return found


def paragraphs(text: str) -> list[str]:
    return [block for block in re.split(r"\n\s*\n", text) if block.strip()]
