"""What a cell's code is, apart from how it is worded."""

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


def skeleton(code: str) -> str:
    """Equal for cells that differ only in layout, comments and the text of their strings."""
    return ast.dump(_Blank().visit(ast.parse(code)))


class _Blank(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        # A translation may put the fields in another order, and pad them to another width.
        fields = [self.visit(v.value) for v in node.values if isinstance(v, ast.FormattedValue)]
        return ast.JoinedStr(sorted(fields, key=ast.dump))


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


def imports(code: str) -> set[str]:
    """The top-level packages that a cell imports."""
    modules: list[str] = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return {module.partition(".")[0] for module in modules}
