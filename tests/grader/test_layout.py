"""The engine stands apart from the course, and its imports run one way."""

import ast
from graphlib import TopologicalSorter

from tests.grader.answers import ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "grader").rglob("*.py")
}


def imports(module):
    """Those inside functions, and those only for types, count too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parts = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (part if part in MODULES else node.module for part in parts)


def importers_of(*packages):
    prefixes = tuple(f"{package}." for package in packages)
    return {m for m in MODULES if any(f"{name}.".startswith(prefixes) for name in imports(m))}


def test_the_engine_imports_neither_the_course_nor_its_library():
    users = importers_of("rnnlab", "grader.exercises", "sitegen")
    assert users
    assert [name for name in users if not name.startswith("grader.exercises")] == []


def test_pytorch_is_imported_only_where_learner_code_runs():
    places = {name.rpartition(".")[0] for name in importers_of("torch")}
    assert places == {"grader.runtime", "grader.exercises.probes"}


def test_no_modules_and_no_folders_import_each_other():
    modules = {name: set(imports(name)) & MODULES.keys() for name in MODULES}
    folders = {}
    for name, used in modules.items():
        own, others = name.split(".")[:2], [other.split(".")[:2] for other in used]
        folders.setdefault(own[-1], set()).update(other[-1] for other in others if other != own)
    for graph in (modules, folders):
        assert len(list(TopologicalSorter(graph).static_order())) == len(graph)
