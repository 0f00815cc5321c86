"""What is known of the libraries that learners call: what changes its arguments, and what cannot.

A function of any other library is assumed to change all that it is given.
"""

import sys
from dataclasses import dataclass

from grader.course import Exercise

# Stand-ins for state that no name holds: inside torch, and on the disk.
DEFAULTS, GRADIENTS, FOLDERS = "torch-defaults", "torch-gradients", "made-folders"


@dataclass(frozen=True)
class Terms:
    """All that the analysis is told of a course."""

    graded: frozenset[str]  # the learner's functions that exercises ask for
    trainers: frozenset[str]  # those of them that train
    training_calls: frozenset[str]
    provided: frozenset[str]  # packages, for which a file of the learner's never stands in

    @classmethod
    def of(cls, exercise: Exercise) -> "Terms":
        """Beside its own functions, only those of its course's default exercises are special.

        So an answer is read the same whatever else is installed, or asked for.
        """
        course = exercise.course
        known = [other for other in course.exercises if other.default or other is exercise]
        return cls(
            frozenset(name for other in known for name in other.functions),
            frozenset(name for other in known for name in other.trainers),
            frozenset(course.training_calls),
            frozenset([*course.imports, "grader"]),
        )

    def is_installed(self, package: str) -> bool:
        return package in self.provided or package in sys.stdlib_module_names


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These, and a course's own imports, change a list, dict or array only through the functions of
# IN_PLACE. The star stands for whatever a star import brought.
WELL_BEHAVED = _words(
    "* builtins collections copy dataclasses functools itertools json math os pathlib pickle "
    "random re statistics string time types typing"
)
DISPLAYS = _words("matplotlib IPython grader pandas seaborn plotly scipy sklearn pprint logging")
ARRAYS = _words("numpy torch")

IN_PLACE = _words(
    "add append appendleft at clear copyto delattr difference_update discard extend fill "
    "fill_diagonal insert intersection_update load_state_dict next place pop popitem put "
    "put_along_axis putmask remove resize reverse setattr setdefault setitem shuffle sort "
    "symmetric_difference_update update"
)
# As functions of NumPy or torch, or methods of a tensor, these only return a result.
ALSO_PURE = _words("add append insert sort resize")
# Functions that return a number or a string, or something as unchangeable.
CONSTANTS = _words(
    "abs bool device display float format hash id int isinstance len pow print range repr round str"
)
COPIES = _words("copy dict frozenset list reversed set sorted tuple filter values keys")
PAIRS = _words("enumerate items zip product")
VIEWS = _words(
    "as_tensor asarray atleast_1d atleast_2d chunk detach expand_dims flatten flip from_numpy "
    "permute ravel reshape sliding_window_view split squeeze swapaxes transpose unsqueeze"
)
# Methods that leave their object alone and return something new.
SUMMARIES = _words("astype clone copy item max mean min numel size std sum tolist var")
# Methods that advance a generator, but whose result shares nothing with it.
DRAWS = _words(
    "choice integers normal permutation rand randint randn random standard_normal uniform"
)
WRAPPERS = _words("cache compile lru_cache script vectorize vmap wraps no_grad inference_mode")
SAVES = _words("open save savefig savetxt savez write_bytes write_text")
# With these, code reaches names that it never spells out.
REFLECTION = _words("eval exec globals")


def works_in_place(name: str) -> bool:
    special = name.startswith("__")
    return (
        name.startswith(("__set", "__del", "__iadd", "__imul")) if special else name.endswith("_")
    )
