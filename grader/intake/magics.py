"""Rewrites IPython's syntax as plain Python, line for line.

IPython's own transformer will not do: it joins and drops lines, and hides the code after `%time`
inside a string.
"""

import re
import textwrap
from collections.abc import Iterator

# Cell magics whose body runs as usual, leaving its definitions behind.
TRANSPARENT = {"time", "capture", "prun", "debug"}
CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+[ \t]*%%(\w+)(.*)\n?")
TIMED = re.compile(r"([ \t]*+(?:[\w., ]++= *)?)%(?:time|prun) +(?:--no-raise-error +)?(?=\S)")
RUN = re.compile(
    r"""([ \t]*+)%run +(?:-\w +)*["']?(?:\./)?((?!\d)[\w/-]+)(?:\.py|\.ipynb)?["']? *$""", re.M
)
# `%run` becomes an import, where no hyphen may stand. Python takes this look-alike for a letter.
DASH = "\N{MODIFIER LETTER LOW MACRON}"
ESCAPED = re.compile(
    r"""(?P<indent>[ \t]*+)
    (?: (?P<target>[\w., ]++=\ *)?[%!](?!=)
      | \?
      | [\w.*]++\?\??\ *(?=\#|$)
      | (?:pip3?|conda|mamba|uv|cd|ls|cat|mkdir|matplotlib|load_ext|autoreload)\ +(?!if\b)[\w"'~/]
    )(?:.*\\\n)*.*""",
    re.VERBOSE | re.MULTILINE,
)
PROMPT = re.compile(r"^(>>>|\.\.\.)( |$)", re.MULTILINE)
TOKEN = re.compile(
    r"""\#.* | \\\n | [\n()\[\]{}]
    | \"\"\"(?:[^\\"]++|\\[\s\S]|"(?!""))*+\"\"\" | '''(?:[^\\']++|\\[\s\S]|'(?!''))*+'''
    | "(?:[^\\"\n]++|\\[\s\S])*+"? | '(?:[^\\'\n]++|\\[\s\S])*+'?""",
    re.VERBOSE,
)
# No bracket is open before such a line, unless the learner forgot to close it.
FRESH_START = re.compile(r"(def|class|import) |from \S+ import |[A-Z][A-Z_0-9]* = |@\w|# %%")


def cell_magic(text: str) -> tuple[str, str, str] | None:
    """The name, arguments and body of the cell magic that a cell starts with."""
    found = CELL_MAGIC.match(text)
    return (found[1], found[2].strip(), text[found.end() :]) if found else None


def plain_lines(text: str) -> Iterator[str]:
    """The logical lines of a cell, each with its line breaks, as plain Python."""
    if text.lstrip().startswith(">>>"):
        text = PROMPT.sub("", text)
    text = textwrap.dedent(text)
    start = 0
    while start < len(text):
        if timed := TIMED.match(text, start):
            prefix, start = timed[1], timed.end()
        else:
            prefix = ""
        if found := RUN.match(text, start):
            module = found[2].replace("/", ".").replace("-", DASH)
            line, end = f"{found[1]}from {module} import *\n", found.end() + 1
        elif found := ESCAPED.match(text, start):
            stand_in = f"{found['target']}[]" if found["target"] else "pass"
            line = found["indent"] + stand_in + "\n" * (found[0].count("\n") + 1)
            end = found.end() + 1
        else:
            end = _end_of_line(text, start)
            line = text[start:end]
        yield prefix + line
        start = end


def _end_of_line(text: str, start: int) -> int:
    depth = 0
    for token in TOKEN.finditer(text, start):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        elif token[0] == "\n" and (depth <= 0 or FRESH_START.match(text, token.end())):
            return token.end()
    return len(text)
