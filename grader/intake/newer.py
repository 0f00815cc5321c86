"""Code that was written for a newer Python than this one. Import it only then: LibCST is slow."""

import ast
import sys
import warnings
from typing import cast

import libcst as cst


def for_this_python(text: str) -> tuple[str, tuple[int, int] | None]:
    """The code with its f-strings in an older form, line for line, and any version it still needs.

    Code that no Python would take comes back as it was.
    """
    rewriter = _Rewriter()
    try:
        rewritten = cst.parse_module(text).visit(rewriter).code
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError, ValueError):
        return text, None
    return rewritten, rewriter.needs if rewriter.needs > sys.version_info[:2] else None


def _code(*nodes: cst.CSTNode | None) -> str:
    return "".join(cst.Module([]).code_for_node(node) for node in nodes if node)


def _is_understood(node: cst.BaseExpression) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(f"({_code(node)})")
    except SyntaxError:
        return False
    return True


class _Rewriter(cst.CSTTransformer):
    needs = (3, 0)

    def on_visit(self, node: cst.CSTNode) -> bool:
        match node:
            case cst.TemplatedString() | cst.ExceptHandler(type=cst.Tuple(lpar=[] | ())):
                self.needs = max(self.needs, (3, 14))
            case cst.TypeParam(default=cst.BaseExpression()):
                self.needs = max(self.needs, (3, 13))
            case cst.TypeAlias() | cst.TypeParameters():
                self.needs = max(self.needs, (3, 12))
        return not isinstance(node, cst.ConcatenatedString)

    def leave_ConcatenatedString(
        self, original: cst.ConcatenatedString, node: cst.ConcatenatedString
    ) -> cst.BaseExpression:
        """Only literals join by standing side by side, so rewritten ones need a plus."""
        if _is_understood(node):
            return node
        left, right = (cast(cst.CSTNode, side.visit(self)) for side in (node.left, node.right))
        total = cst.parse_expression(f"({_code(left, node.whitespace_between)}+{_code(right)})")
        return total.with_changes(lpar=[*node.lpar, *total.lpar], rpar=[*total.rpar, *node.rpar])

    def leave_FormattedString(
        self, original: cst.FormattedString, node: cst.FormattedString
    ) -> cst.BaseExpression:
        """`str.format` reads the same template, and its arguments may hold any quotes."""
        if _is_understood(node):
            return node
        arguments: list[str] = []
        template = "".join(_template(part, arguments) for part in node.parts)
        start = node.start.replace("f", "").replace("F", "")
        call = cst.parse_expression(f"{start}{template}{node.end}.format({', '.join(arguments)})")
        return call.with_changes(lpar=node.lpar, rpar=node.rpar)


def _template(part: cst.BaseFormattedStringContent, arguments: list[str]) -> str:
    """A part of an f-string as a part of a template. Its expressions join `arguments`."""
    if not isinstance(part, cst.FormattedStringExpression):
        return _code(part)
    before, after = part.whitespace_before_expression, part.whitespace_after_expression
    expression = _code(before, part.expression, after)
    label, conversion = "", part.conversion
    if part.equal:  # f"{x=}"
        label = "{}"
        arguments.append(repr(expression + _code(part.equal)))
        conversion = conversion or ("r" if part.format_spec is None else None)
    arguments.append(f"({expression})")
    spec = "".join(_template(inner, arguments) for inner in part.format_spec or ())
    return label + "{" + (f"!{conversion}" if conversion else "") + (spec and f":{spec}") + "}"
