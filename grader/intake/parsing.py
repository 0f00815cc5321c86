"""Parses cells into top-level statements, saving what it can of a cell with a syntax error."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from grader.intake import magics
from grader.intake.documents import CONFLICT_MARK, Cell, Document
from grader.intake.limits import Budget
from grader.messages import Message, Unusable, say
from grader.submission import KERNEL

CONTINUES = re.compile(r"[\s#)\]}]|(else|elif|except|finally|return)\b")
DEFINITION = re.compile(r"^([ \t]*+)(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
ASSIGNMENT = re.compile(r"\s*+(?:type +(?=\w))?(\w[\w, ]*+)(?::[^=\n]*+)?=(?!=)")
MAYBE_NEWER = re.compile(r"""(?i:\b(r?[ft]|[ft]r))["']|\b(def|class) +\w+\[|\btype +\w|except.*,""")
IMPORT = re.compile(r"(?:from +\S+ +)?import\b([^#]*)")


@dataclass(frozen=True, eq=False)
class Parsed:
    """A top-level statement and the text that it came from."""

    node: ast.stmt
    lines: list[bytes]  # what the node's positions refer to; columns count bytes
    offset: int  # lines of the cell that come before those
    cell: int | None
    # From a cell that can never have run, so it must not undo the work of cells that did.
    tentative: bool = False


@dataclass(frozen=True, eq=False)
class Broken:
    """Text that does not parse, and the names that it seems meant to bind."""

    definitions: tuple[str, ...]
    variables: tuple[str, ...]
    problem: Message
    cell: int | None
    line: int


@dataclass
class Source:
    """A parsed document."""

    name: str
    statements: list[Parsed | Broken] = field(default_factory=list)
    problem: Message | None = None  # why none of it could be read


def place(file: str, cell: int | None, line: int) -> Message:
    if file == KERNEL:
        return say("intake.kernel_line", cell=cell, line=line)
    if cell is None:
        return say("intake.line", file=file, line=line)
    return say("intake.cell_line", file=file, cell=cell, line=line)


def parsing_cost(text: str) -> int:
    """In steps. Python 3.11 goes through a whole f-string again for each of its fields."""
    return len(text) + len(text) * text.count("{") // 2000


def parse(document: Document, budget: Budget) -> Source:
    source = Source(document.name)
    for cell in document.cells:
        magic = magics.cell_magic(cell.text)
        if not magic or magic[0] in magics.TRANSPARENT:
            source.statements += _parse_cell(document.name, cell, budget)
    return source


def _parse_cell(file: str, cell: Cell, budget: Budget) -> list[Parsed | Broken]:
    try:
        return [*_parse(cell.text, cell.offset, cell.number)]
    except SyntaxError:
        lines = list(magics.plain_lines(cell.text))
    try:
        return [*_parse("".join(lines), cell.offset, cell.number)]
    except SyntaxError:
        if file != KERNEL and CONFLICT_MARK.search(cell.text):
            raise Unusable(say("intake.merge", file=file)) from None
    statements: list[Parsed | Broken] = []
    offset = cell.offset
    for block in _blocks(lines):
        try:
            statements += _parse(block, offset, cell.number)
        except SyntaxError as error:
            statements += _parse_newer(
                block, _broken(block, error, file, cell.number, offset), offset, budget
            )
        offset += block.count("\n")
    never_ran = any(isinstance(s, Broken) and s.problem.key == "intake.syntax" for s in statements)
    if not never_ran or cell.number is None or DEFINITION.search(cell.text):
        return statements
    return [replace(s, tentative=True) if isinstance(s, Parsed) else s for s in statements]


def _parse_newer(
    block: str, broken: Broken, offset: int, budget: Budget
) -> Sequence[Parsed | Broken]:
    """A second try, in case the learner's Python is newer than this one."""
    if not MAYBE_NEWER.search(block) or not _is_small(block):
        return [broken]
    from grader.intake.newer import for_this_python

    where = broken.problem.values["place"]
    budget.spend(1000 + 20 * len(block), where.values.get("file", KERNEL))
    text, needs = for_this_python(block)
    if needs:
        versions = {"needed": needs, "own": sys.version_info}
        named = {key: f"{version[0]}.{version[1]}" for key, version in versions.items()}
        return [replace(broken, problem=say("intake.newer_syntax", place=where, **named))]
    try:
        return _parse(text, offset, broken.cell)
    except SyntaxError:
        return [broken]


def _is_small(block: str) -> bool:
    """LibCST's parser has no limit on depth, and ends the process when it runs out of stack."""
    return len(re.findall(r"\w+|\S", block)) <= 3000 and sum(map(block.count, "([{")) <= 600


def _parse(text: str, offset: int, cell: int | None) -> list[Parsed]:
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(text).body
    except (RecursionError, MemoryError):
        raise SyntaxError("too deeply nested") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None
    for node in body:
        # The parser lets this slip of indentation through, and it cuts a function short.
        if isinstance(node, ast.Return):
            raise SyntaxError("'return' outside function", ("", node.lineno, 1, ""))
    lines = text.encode().split(b"\n")
    return [Parsed(node, lines, offset, cell) for node in body]


def _blocks(lines: list[str]) -> Iterator[str]:
    """Groups logical lines into what look like top-level statements."""
    block: list[str] = []
    decorated = False
    for line in lines:
        if not CONTINUES.match(line):
            if block and not decorated:
                yield "".join(block)
                block = []
            decorated = line.startswith("@")
        block.append(line)
    yield "".join(block)


def _broken(text: str, error: SyntaxError, file: str, cell: int | None, offset: int) -> Broken:
    line = offset + (error.lineno or 1)
    # Python's message may cite a line, counted from the start of this block.
    cause = re.sub(r"(?<=line )\d+", lambda found: str(int(found[0]) + offset), error.msg)
    problem = say("intake.syntax", place=place(file, cell, line), cause=cause)
    found = DEFINITION.findall(text)
    outermost = min((len(indent) for indent, _ in found), default=0)
    definitions = tuple(name for indent, name in found if len(indent) == outermost)
    code = re.sub(r"(?m)^#.*", "", text).lstrip()
    binding = ASSIGNMENT.match(code) or IMPORT.match(code)
    variables = tuple(re.findall(r"\w+", binding[1])) if binding else ()
    return Broken(definitions, variables, problem, cell, line)
