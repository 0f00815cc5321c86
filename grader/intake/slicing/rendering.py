"""Writes the steps that were kept back as Python, with every line where the learner put it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from grader.intake.parsing import Broken, Parsed
from grader.intake.slicing.model import Module, Step
from grader.intake.slicing.names import Import, bound_name
from grader.submission import Program, Statement

Position = tuple[int, int]  # line from 1, byte within it from 0


@dataclass(frozen=True, order=True)
class Edit:
    start: Position
    end: Position
    text: str


def program(steps: set[Step], main: Module) -> Program:
    kept = {step.node for step in steps if step.node}
    statements = {step.statement for step in steps}
    modules = sorted({step.module for step in steps if step.module}, key=lambda m: m.name)
    for module in modules:
        if module.source.problem:
            return Program(problem=module.source.problem)
        for statement in module.source.statements:
            if isinstance(statement, Broken) and statement in statements:
                return Program(problem=statement.problem)
    helpers = {m.name: _as_script(_statements(m, kept)) for m in modules if m is not main}
    return Program(_statements(main, kept), helpers)


def _statements(module: Module, kept: set[ast.AST]) -> tuple[Statement, ...]:
    return tuple(
        _Writer(parsed, module, kept).statement()
        for parsed in module.source.statements
        if isinstance(parsed, Parsed) and parsed.node in kept
    )


def _as_script(statements: tuple[Statement, ...]) -> str:
    lines: list[str] = []
    for statement in statements:
        lines += [""] * (statement.line - 1 - len(lines))
        lines += statement.source.split("\n")
    return "\n".join(lines) + "\n"


@dataclass
class _Writer:
    parsed: Parsed
    module: Module
    kept: set[ast.AST]

    def statement(self) -> Statement:
        node = self.parsed.node
        start, end = self._span(node)
        pieces, position = [], start
        for edit in sorted(self._edits(node)):
            pieces += [self._text(position, edit.start), edit.text]
            position = edit.end
        source = "".join([*pieces, self._text(position, end)])
        line = self.parsed.offset + start[0]
        return Statement(source, self.module.source.name, self.parsed.cell, line)

    def _edits(self, node: ast.AST) -> Iterator[Edit]:
        """Blanks out the parts of a statement that nothing needs."""
        pending: list[tuple[ast.AST, set[str] | None]] = [(node, None)]
        while pending:
            # `used` holds the names that the function around a node mentions.
            node, used = pending.pop()
            if isinstance(node, ast.stmt) and node in self.module.steps and node not in self.kept:
                yield self._blank(node)
            elif isinstance(node, Import):
                yield from self._import(node, used)
            elif isinstance(node, ast.Name) and node in self.module.ignored:
                yield Edit(*self._span(node), "_")
            else:
                if isinstance(node, ast.Try):
                    used = None  # whether an import works may be the very question
                elif isinstance(node, ast.FunctionDef):
                    used = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}.union(
                        *(n.names for n in ast.walk(node) if isinstance(n, ast.Global))
                    )
                pending += [(child, used) for child in ast.iter_child_nodes(node)]

    def _import(self, node: Import, used: set[str] | None) -> Iterator[Edit]:
        if node in self.module.steps:
            names = [alias for alias in node.names if alias in self.kept]
        else:
            names = [alias for alias in node.names if used is None or bound_name(alias) in used]
        if names == node.names and not getattr(node, "level", 0):
            return
        origin = self.module.absolute(node) if isinstance(node, ast.ImportFrom) else ""
        text = ast.unparse(ast.ImportFrom(origin, names, 0) if origin else ast.Import(names))
        blank = self._blank(node)
        if names:
            text += f"; {blank.text}" if "\n" in blank.text else ""
        yield Edit(blank.start, blank.end, text) if names else blank

    def _blank(self, node: ast.stmt) -> Edit:
        start, end = self._span(node)
        breaks = "\n" * (end[0] - start[0])
        # Brackets keep the line count even where a semicolon follows.
        text = f"({breaks})" if breaks else "pass"
        is_elif = isinstance(node, ast.If) and self._text(start, (start[0], start[1] + 2)) == "el"
        return Edit(start, end, f"else: {text}" if is_elif else text)

    def _span(self, node: ast.stmt | ast.expr) -> tuple[Position, Position]:
        line = node.lineno
        if decorators := getattr(node, "decorator_list", None):
            line = decorators[0].lineno
            while not self.parsed.lines[line - 1].lstrip().startswith(b"@"):
                line -= 1
        return (line, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)

    def _text(self, start: Position, end: Position) -> str:
        lines = self.parsed.lines[start[0] - 1 : end[0]]
        if len(lines) == 1:
            return lines[0][start[1] : end[1]].decode()
        return b"\n".join([lines[0][start[1] :], *lines[1:-1], lines[-1][: end[1]]]).decode()
