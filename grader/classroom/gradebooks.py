"""How each platform lays out its gradebook. A field is a list of titles in the catalogues."""

import re
from dataclasses import dataclass

from grader.classroom.sheet import Row

NAMES = ("student", "last_name", "first_name")
ALIASES = ("id", "number", "login", "email")


@dataclass(frozen=True)
class Gradebook:
    platform: str | None
    needs: tuple[tuple[str, ...], ...]  # a header has one field of each of these
    keys: tuple[str, ...] = ()  # the fields by which the platform knows a row
    has_download_ids: bool = True  # whether the first key is the id in a download's names
    # The title of an assignment's column, if there is one for each. Groups: title, number, maximum.
    assignment: str | None = None
    excused: str | None = None  # the mark that the platform imports

    def assignments(self, header: Row) -> dict[int, dict[str, str]]:
        found = ((n, self.parts(title)) for n, title in enumerate(header.cells()))
        return {column: parts for column, parts in found if parts}

    def parts(self, title: str) -> dict[str, str]:
        found = self.assignment and re.fullmatch(self.assignment, title, re.DOTALL | re.I)
        return found.groupdict("") if found else {}

    def fits(self, header: Row) -> bool:
        def has(field: str) -> bool:
            return bool(
                self.assignments(header) if field == "assignment" else header.columns(field)
            )

        return all(any(map(has, fields)) for fields in self.needs)


CANVAS = Gradebook(
    "Canvas",
    needs=(("id",), ("student", "last_name"), ("assignment", "canvas")),
    keys=("id",),
    assignment=r"(?P<title>.*) \((?P<number>\d+)\)",
    excused="EX",
)
MOODLE = Gradebook(
    "Moodle", needs=(("identifier",), ("maximum", "scale", "grade")), keys=("identifier",)
)
BLACKBOARD = Gradebook(
    "Blackboard",
    needs=(("login",), ("assignment",)),
    keys=("login",),
    # A total says "up to" before its points, and is no assignment.
    assignment=r"(?P<title>.*?) ?\[[^\]:]+: ?(?P<maximum>[\d.,]+)[^\]]*\](?: ?\|(?P<number>\d+))?",
)
BRIGHTSPACE = Gradebook(
    "Brightspace",
    needs=(("end_of_line",), ("number", "login")),
    keys=("number", "login"),
    has_download_ids=False,
    assignment=r"(?P<title>.*) Points Grade(?: <(?:.*Max ?Points: ?(?P<maximum>[\d.,]+))?.*>)?",
)
PLAIN = Gradebook(None, needs=((*NAMES, *ALIASES),), has_download_ids=False)
PLATFORMS = (BRIGHTSPACE, BLACKBOARD, MOODLE, CANVAS)
