"""A submission made from the objects that are alive in a notebook."""

import dis
import io
import marshal
import sys
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
from IPython import get_ipython

from grader.checks.replies import refused_import
from grader.exercise import Exercise
from grader.learner.imports import is_allowed
from grader.messages import say
from grader.submission import Answer, Program, Submission


def snapshot(namespace: dict[str, Any], exercises: list[Exercise]) -> Submission:
    helpers = own_modules()
    answers = {}
    for exercise in exercises:
        written = [name for name in exercise.names if not is_starter(namespace.get(name))]
        if written:
            programs = {name: freeze(name, namespace[name], helpers) for name in written}
            answers[exercise.id] = Answer(programs)
    return Submission(answers)


def is_starter(value: Any) -> bool:
    """Whether `value` is missing, or a function that only passes or raises NotImplementedError."""
    if not isinstance(value, FunctionType):
        return value is None
    code = value.__code__
    steps = {step.opname for step in dis.get_instructions(code)}
    if code.co_names == ("NotImplementedError",):
        return not any(step.startswith("RETURN") for step in steps)
    constants = set(code.co_consts) - {None, value.__doc__}
    return not constants and steps <= {
        "RESUME",
        "NOP",
        "LOAD_CONST",
        "RETURN_VALUE",
        "RETURN_CONST",
    }


def freeze(name: str, value: Any, helpers: dict[str, str]) -> Program:
    """`value`, with every function, class and global variable that it reaches."""
    pickled = io.BytesIO()
    pickler = NotingPickler(pickled)
    try:
        pickler.dump(value)
    except Exception as error:
        return Program(problem=say("checks.cannot_send", name=name, text=str(error)))
    if refused := sorted(m for m in pickler.modules - {"__main__", *helpers} if not is_allowed(m)):
        return Program(problem=refused_import(refused[0].partition(".")[0]))
    cells = {filename: cell_number(filename) for filename in pickler.filenames}
    return Program(helpers=helpers, pickled=pickled.getvalue(), kernel_cells=cells)


class NotingPickler(cloudpickle.Pickler):
    """Notes which modules the pickle will import, and where its code was written."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self.filenames: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            self.filenames.add(value.co_filename)
            # cloudpickle would drop the file name, which is how an error finds its cell.
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif isinstance(value, FunctionType | type):
            module = value.__module__ or "__main__"
            if not module.startswith("cloudpickle"):
                self.modules.add(module)
        return super().reducer_override(value)


def cell_number(filename: str) -> int | None:
    shell = get_ipython()
    label = shell and shell.compile.format_code_name(filename)  # ("Cell", "In[7]")
    return int(label[1].removeprefix("In[").removesuffix("]")) if label else None


def own_modules() -> dict[str, str]:
    """The source of each module that was imported from beside the notebook."""
    sources = {}
    for name, module in list(sys.modules.items()):
        place = Path(*name.split("."))
        if name != "__main__" and not is_allowed(name):
            for path in (Path(f"{place}.py"), place / "__init__.py"):
                if path.is_file() and getattr(module, "__file__", None) == str(path.absolute()):
                    sources[name] = module.__loader__.get_source(name)  # type: ignore[union-attr]
    return sources
