"""Reduces code to hashes that outlast renaming, comments, annotations, layout and reordering.

Each statement becomes its syntax tree with the author's own names blanked. A library's names
stay, however they were imported. The wheel's build runs this too, so it needs only Python.

copydetect does not fit: it compares every pair, blanks a library's names with the author's, and
its hashes change from one process to the next, so a wheel could not carry them.
"""

import ast
import hashlib
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

SIZES = 256  # a line's hash keeps the line's size in its lowest byte
DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
IMPORT = ast.Import | ast.ImportFrom
IGNORED_FIELDS = {"annotation", "returns", "type_params", "ctx"}


@dataclass(frozen=True)
class Fingerprint:
    # One hash of all the functions and classes, if any. It confirms only a guess of them all.
    whole: str
    # A hash for each statement, blind to its numbers and strings. These can be guessed one by one.
    lines: frozenset[int]

    def is_same(self, other: "Fingerprint") -> bool:
        return bool(self.whole) and self.whole == other.whole


def size(lines: Iterable[int]) -> int:
    """How many names, values and operations these lines hold."""
    return sum(line % SIZES for line in lines)


def fingerprint(sources: Sequence[str]) -> Fingerprint:
    lines, defined = set(), []
    for _, top, _, tokens in _statements(sources):
        lines.add(_line(tokens))
        if isinstance(top, DEFINITION):
            defined.append(" ".join(tokens))
    whole = hashlib.sha256("\n".join(sorted(defined)).encode()).hexdigest()
    return Fingerprint(whole if defined else "", frozenset(lines))


def locate(sources: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Where each line's hash comes from: (hash, index of the source, row counted from 0)."""
    for index, _, statement, tokens in _statements(sources):
        last = statement.lineno if hasattr(statement, "body") else statement.end_lineno
        for row in range(statement.lineno - 1, last or 0):
            yield _line(tokens), index, row


def parse(source: str) -> list[ast.stmt]:
    """Nothing, if it is not plain Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def own_names(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these nodes bind, other than by importing."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, DEFINITION | ast.ExceptHandler | ast.MatchAs) and node.name:
            names.add(node.name)
    return names


def _line(tokens: list[str]) -> int:
    shape = " ".join(token.partition("=")[0] for token in tokens)
    return zlib.crc32(shape.encode()) * SIZES + min(len(tokens), SIZES - 1)


def _statements(sources: Sequence[str]) -> Iterator[tuple[int, ast.stmt, ast.stmt, list[str]]]:
    """Each statement that does something, after its source's index and its top-level statement."""
    tops = [(i, top, list(ast.walk(top))) for i, text in enumerate(sources) for top in parse(text)]
    outer: set[str] = set()
    members: set[str] = set()
    imported: dict[str, str] = {}
    for _, top, nodes in tops:
        outer |= own_names([top] if isinstance(top, DEFINITION) else nodes)
        if isinstance(top, ast.ClassDef):
            members |= _members(nodes)
        for alias in nodes:
            if isinstance(alias, ast.alias):
                imported[alias.asname or alias.name.split(".")[0]] = alias.name.split(".")[-1]
    for index, top, nodes in tops:
        scope = _Scope(outer | own_names(nodes), members, imported)
        for node in nodes:
            if isinstance(node, ast.stmt) and not _is_idle(node):
                yield index, top, node, scope.tokens(node)


def _members(nodes: list[ast.AST]) -> set[str]:
    """The methods of a class, and the attributes that they give it."""
    methods = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    selves = {argument.arg for method in methods for argument in method.args.args[:1]}
    return {method.name for method in methods} | {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if isinstance(node.value, ast.Name) and node.value.id in selves
    }


def _is_idle(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant() | ast.Tuple([]) | ast.Call(ast.Name("print"))):
            return True
        case ast.AnnAssign(value=None):
            return True
    return isinstance(statement, IMPORT | ast.Pass)


@dataclass
class _Scope:
    own: set[str]
    members: set[str]
    imported: dict[str, str]

    def tokens(self, statement: ast.stmt) -> list[str]:
        """A loop and not a recursion, since an answer may be nested deeper than the stack."""
        tokens: list[str] = []
        variables: dict[str, int] = {}
        pending: list[ast.AST] = [statement]
        while pending:
            node = pending.pop()
            children: list[ast.AST] = []
            if isinstance(node, ast.Name):
                if node.id in self.own:
                    tokens.append(f"${variables.setdefault(node.id, len(variables))}")
                else:
                    tokens.append(self.imported.get(node.id, node.id))
            elif isinstance(node, ast.Attribute):
                if self._is_from_library(node):
                    tokens.append(node.attr)
                else:
                    tokens.append("." if node.attr in self.members else f".{node.attr}")
                    children = [node.value]
            elif isinstance(node, ast.Constant | ast.JoinedStr):
                tokens.append(_value(node))
            elif isinstance(node, ast.Call):
                # The author's own functions may have their parameters renamed too.
                keywords = node.keywords
                named = [] if self._is_own(node.func) else sorted(k.arg or "" for k in keywords)
                keywords = sorted(keywords, key=lambda k: k.arg or "") if named else keywords
                children = [node.func, *node.args, *(keyword.value for keyword in keywords)]
                tokens.append(f"Call{len(children)}{','.join(named)}")
            else:
                children = list(_parts(node))
                tokens.append(f"{_kind(node)}{len(children)}")
            pending += children
        return tokens

    def _is_from_library(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self.imported and node.id not in self.own

    def _is_own(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Attribute):
            return node.attr in self.members and not self._is_from_library(node)
        return isinstance(node, ast.Name) and node.id in self.own


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    for field, value in ast.iter_fields(node):
        if field not in IGNORED_FIELDS:
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, ast.AST) and not isinstance(part, ast.stmt):
                    yield part


def _kind(node: ast.AST) -> str:
    if isinstance(node, ast.Slice):
        return f"Slice{node.lower is None}{node.upper is None}"
    return "Assign" if isinstance(node, ast.AnnAssign) else type(node).__name__


def _value(node: ast.Constant | ast.JoinedStr) -> str:
    """What follows "=" counts in the whole, but not in a line."""
    if isinstance(node, ast.JoinedStr):
        return "text"  # Python's versions parse these differently
    if isinstance(node.value, str | bytes):
        return f"text={node.value!a}"
    if type(node.value) in (int, float, complex):
        return f"number={hash(node.value)}"  # the same for 1 and 1.0, and in every process
    return repr(node.value)
