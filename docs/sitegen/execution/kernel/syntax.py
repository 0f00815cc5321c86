"""Does a cell act alike in two languages, and which names does it read and set?"""

import ast
import symtable
from collections.abc import Iterator

DOCUMENTED = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def behaviour(code: str) -> str:
    """Equal for cells that differ only in layout, comments and docstrings."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, DOCUMENTED) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return ast.dump(tree)


def binds(code: str) -> set[str]:
    """The global names that a cell sets."""
    symbols = _scope(code).get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def inputs(code: str) -> set[str]:
    """The global names that a cell reads without having set them first."""
    needed: set[str] = set()
    bound: set[str] = set()
    for statement in ast.parse(code).body:
        text = ast.unparse(statement)
        if hasattr(statement, "body"):
            bound |= binds(text)  # A loop sets its variable before its body reads it.
        needed |= set(_globals_read(_scope(text))) - bound
        if isinstance(statement, ast.AugAssign):
            needed |= binds(text) - bound
        bound |= binds(text)
    return needed


def _scope(code: str) -> symtable.SymbolTable:
    return symtable.symtable(ast.unparse(_OwnScope().visit(ast.parse(code))), "<cell>", "exec")


class _OwnScope(ast.NodeTransformer):
    """From Python 3.12, `symtable` keeps a comprehension's variables apart only in a generator."""

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp) -> ast.AST:
        return self.generic_visit(ast.GeneratorExp(node.elt, node.generators))

    visit_SetComp = visit_ListComp

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        pair = ast.Tuple([node.key, node.value], ast.Load())
        return self.generic_visit(ast.GeneratorExp(pair, node.generators))


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for child in table.get_children():
        yield from _globals_read(child)
