"""The stages of sitegen depend on one another in one direction, and only the last knows MkDocs."""

import ast
import re
from graphlib import TopologicalSorter

from tests.site.tiny import ROOT

SITEGEN = ROOT / "docs/sitegen"
# Each may import those before it.
ORDER = ["cache", "syntax", "course", "translation", "execution", "pages", "staging", "mkdocs"]
FILES = {
    ".".join(path.relative_to(SITEGEN.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SITEGEN.rglob("*.py")
}


def imported_by(module):
    """Whatever it imports, inside functions too."""
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in FILES else node.module


IMPORTS = {module: set(imported_by(module)) for module in FILES}


def test_a_stage_imports_only_earlier_ones():
    def rank(module):
        return [*ORDER, "__main__"].index(module.split(".")[1])

    pairs = [(module, other) for module in FILES for other in IMPORTS[module] & FILES.keys()]
    assert pairs and [pair for pair in pairs if rank(pair[0]) < rank(pair[1])] == []


def test_there_are_no_import_circles():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= FILES.keys()


def test_one_folder_knows_mkdocs_and_material():
    signs = re.compile(r"\bmd-[a-z]|data-search|[\"']mkdocs[.\"']")
    knowing = {
        path.relative_to(SITEGEN).parts[0]
        for module, path in FILES.items()
        if signs.search(path.read_text("utf-8"))
        or any(name.startswith(("mkdocs", "material")) for name in IMPORTS[module])
    }
    assert knowing == {"mkdocs"}


def test_the_kernel_imports_nothing_whose_change_would_not_run_the_notebooks_again():
    kernel = {module for module in FILES if module.startswith("sitegen.execution.kernel")}
    used = {name for module in kernel for name in IMPORTS[module]}
    assert {name for name in used if name.startswith(("sitegen", "grader", "rnnlab"))} <= kernel
