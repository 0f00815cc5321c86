"""What a cell's code is, apart from how it is worded."""

import ast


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


def imports(code: str) -> set[str]:
    """The top-level packages that a cell imports."""
    if "import" not in code:
        return set()  # Most cells, and every build asks about them all.
    modules: list[str] = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return {module.partition(".")[0] for module in modules}
