"""What a course and an exercise are, and which are installed.

A course is a package with an entry point in the group `grader.courses`. Its `__init__.py` declares
it, and each exercise has a folder there, with `checks.py` and one `LANGUAGE.toml` or more.
"""

import traceback
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from grader.messages import Message, Unusable, add_catalogues, is_engine_area, say

GROUP = "grader.courses"
# All that learner code may see of a course's package.
PUBLIC = ("__init__.py", "probes", "probes.py")


@dataclass(eq=False)
class Exercise:
    id: str
    blocks: Sequence[str] = ()  # the learner's functions that return at once...
    trainers: Sequence[str] = ()  # ...and those that train
    conclusion: str | None = None  # the variable that holds the letter of a choice
    default: bool = False  # whether it counts even when it is neither named nor attempted
    course: "Course" = field(init=False, repr=False)

    @property
    def functions(self) -> tuple[str, ...]:
        return (*self.blocks, *self.trainers)

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that a learner defines."""
        return (*self.functions, *filter(None, [self.conclusion]))

    @property
    def folder(self) -> Path:
        return self.course.folder / self.id.replace("-", "_")

    @property
    def module(self) -> str:
        return f"{self.course.package}.{self.folder.name}.checks"


@dataclass(eq=False)
class Course:
    package: str
    exercises: Sequence[Exercise]
    imports: Sequence[str] = ("numpy", "torch")  # the packages that answers may import
    preload: Sequence[str] = ()  # modules to import once, and not in every worker
    training_calls: Sequence[str] = ("fit",)  # library functions that train their first argument
    diagnose: str | None = None  # "module:function", which explains an answer's exception
    distribution: str = field(init=False)

    def __post_init__(self) -> None:
        self.folder = folder_of(self.package)
        for exercise in self.exercises:
            exercise.course = self

    @property
    def solutions(self) -> Path:
        """They lie beside the project's `pyproject.toml`, where no wheel takes them from."""
        projects = (up for up in self.folder.parents if (up / "pyproject.toml").exists())
        return next(projects, self.folder.parent) / "solutions"

    def private_paths(self) -> list[Path]:
        return [self.solutions, *(p for p in self.folder.iterdir() if p.name not in PUBLIC)]


def folder_of(package: str) -> Path:
    spec = find_spec(package)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(f"No module named {package!r}")
    return Path(spec.origin).parent


def courses() -> list[Course]:
    return _installed()[0]


def course_faults() -> list[Message]:
    """Why any installed course was left out. One author's slip must not stop the others."""
    return _installed()[1]


def exercises() -> dict[str, Exercise]:
    """All the exercises by id, in the order of their courses."""
    return {exercise.id: exercise for course in courses() for exercise in course.exercises}


def chosen(ids: Sequence[str] | None) -> list[Exercise]:
    """The exercises named, in the order of their courses; the default ones when none is named."""
    known = exercises()
    if not known:
        raise Unusable(next(iter(course_faults()), say("course.none_installed")))
    if not ids:
        return [exercise for exercise in known.values() if exercise.default]
    wanted = {name.strip().lower().replace("_", "-") for name in ids}
    if unknown := sorted(wanted - known.keys()):
        problem = say("course.unknown_exercise", id=unknown[0], known=", ".join(known))
        for fault in course_faults():
            problem = say("report.both", first=problem, second=fault)
        raise Unusable(problem)
    return [exercise for exercise in known.values() if exercise.id in wanted]


def preload_for(wanted: Iterable[Exercise]) -> set[str]:
    return {module for exercise in wanted for module in exercise.course.preload}


def slip(error: BaseException, folder: Path, file: Path) -> Message:
    """An exception in an author's code: at its last line within `folder`, or else in `file`."""
    lines = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        lines.append((error.filename or "", error.lineno or 0))
    own = [f"{name}:{line}" for name, line in lines if Path(name).is_relative_to(folder)]
    return say("course.slip", where=own[-1] if own else str(file), detail=repr(error))


@cache
def _installed() -> tuple[list[Course], list[Message]]:
    loaded: list[tuple[str, Course]] = []
    faults: list[Message] = []
    for point in metadata.entry_points(group=GROUP):
        try:
            course = point.load()
            if not isinstance(course, Course):
                raise TypeError(f"{point.value} is not a Course")
        except Exception as error:
            spec = find_spec(point.module.partition(".")[0])
            file = Path(spec.origin if spec and spec.origin else "pyproject.toml")
            faults.append(slip(error, file.parent, file))
            continue
        assert point.dist
        course.distribution = point.dist.name
        loaded.append((point.name, course))

    accepted: list[Course] = []
    # Default exercises come first, so that nothing installed later can displace them.
    for name, course in sorted(loaded, key=lambda pair: (_is_optional(pair[1]), pair[0])):
        if fault := _fault_in(course, accepted):
            faults.append(fault)
            continue
        accepted.append(course)
        add_catalogues(name, course.folder)
        for exercise in course.exercises:
            add_catalogues(exercise.id, exercise.folder)
    return accepted, faults


def _is_optional(course: Course) -> bool:
    return not any(exercise.default for exercise in course.exercises)


def _fault_in(course: Course, others: list[Course]) -> Message | None:
    file = str(course.folder / "__init__.py")
    earlier = [exercise for other in others for exercise in other.exercises]
    for exercise in course.exercises:
        if not exercise.id.replace("-", "").isalnum() or exercise.id != exercise.id.lower():
            return say("course.bad_id", file=file, id=exercise.id)
        if isinstance(exercise.blocks, str) or isinstance(exercise.trainers, str):
            return say("course.not_a_list", file=file, id=exercise.id)
        if is_engine_area(exercise.id) or any(exercise.id == other.id for other in earlier):
            return say("course.taken", file=file, name=exercise.id)
        if taken := [name for other in earlier for name in other.names if name in exercise.names]:
            return say("course.taken", file=file, name=taken[0])
        earlier.append(exercise)
    return None
