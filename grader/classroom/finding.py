"""Chooses the layout that fits a download, and asks where none clearly does."""

import os
from collections import Counter
from dataclasses import dataclass, replace

from grader.classroom import names
from grader.classroom.folders import Clues, depth_of_students, sections_among
from grader.classroom.layouts import PLATFORMS, Layout, layout_of
from grader.classroom.students import Fields, Student, labelled, matches, students_of
from grader.messages import Unusable, say

PLAIN = layout_of("plain")


@dataclass(frozen=True)
class Found:
    students: list[Student]
    layout: str
    assignment: str = ""  # what the platform calls it, if the names say


def find_students(
    paths: list[str], clues: Clues, asked: str | None = None, assignment: str = ""
) -> Found:
    """`paths` are files and empty folders. `assignment` is the one that was graded before."""
    layout = layout_of(asked) if asked else _platform_of(paths)
    if layout is None:
        asked = "*/" * depth_of_students(paths, clues) + "{name}"
        layout = layout_of(asked)
    if not (matched := matches(layout, paths)):
        raise Unusable(say("class.layout_unfit", layout=asked, seen=", ".join(paths[:3])))
    if layout.has_usernames:
        _mend_usernames(matched, assignment)
    students, strays = students_of(layout, matched), _strays(layout, paths, matched)
    if not asked:
        sections_among(list(strays.values()), clues)
        if layout.is_loose and _seems_made_up(students, matched, strays, clues):
            raise Unusable(say("class.like_canvas", seen=", ".join([*matched][:3])))

    # A file that was e-mailed and put beside a platform's is named as in a plain folder.
    plain = matches(PLAIN, strays.values())
    for stray in students_of(PLAIN, {path: plain[rest] for path, rest in strays.items()}):
        students.append(replace(stray, is_stray=not layout.platform))
    assignments = {fields.get("assignment", "") for fields in matched.values()}
    if len(assignments) > 1:
        raise Unusable(say("class.several_assignments", seen=", ".join(sorted(assignments)[:3])))
    return Found(labelled(_merged(students)), layout.platform or asked or "", assignments.pop())


def _platform_of(paths: list[str]) -> Layout | None:
    fits = {layout: matches(layout, paths) for layout in PLATFORMS.values()}
    layout = max(fits, key=lambda layout: len(fits[layout]))
    # One file called `ana_2027_1_final.py` does not make a plain folder a Canvas download.
    others = {rest.partition("/")[0] for rest in _strays(layout, paths, fits[layout]).values()}
    return layout if len(fits[layout]) >= max(1, len(others) * layout.is_loose) else None


def _strays(layout: Layout, paths: list[str], matched: dict[str, Fields]) -> dict[str, str]:
    """The paths that do not match, each without the folders that also wrap those that do."""
    wrappers = {fields["wrapper"] for fields in matched.values()}
    folders = {each[: n + 1] for each in wrappers for n, mark in enumerate(each) if mark == "/"}
    strays = {}
    for path in paths:
        if path not in matched and path.rpartition("/")[2] not in layout.clutter:
            ends = [
                n + 1 for n, mark in enumerate(path) if mark == "/" and path[: n + 1] in folders
            ]
            strays[path] = path[max(ends, default=0) :]
    return strays


def _seems_made_up(
    students: list[Student], matched: dict[str, Fields], strays: dict[str, str], clues: Clues
) -> bool:
    """On Canvas, an id is one person's, a number is one upload's, and a class is several."""
    numbers = Counter(fields["when"] for fields in matched.values() if fields["when"])
    first, *others = students
    return (
        len({student.id for student in students}) < len(students)
        or any(count > 1 for count in numbers.values())
        or all(names.names_work(student.name) for student in students)
        or (not others and len(first.uploads) > 1 and not clues.knows(first.name))
        or (all(f["wrapper"] for f in matched.values()) and any("/" in s for s in strays.values()))
    )


def _mend_usernames(matched: dict[str, Fields], earlier: str) -> None:
    """In `HW_ana_g` and `HW_bo`, the assignment is what all the names start with."""
    titles = [f"{fields['assignment']}_" for fields in matched.values()]
    shared = os.path.commonprefix(titles).rpartition("_")[0]
    shared = earlier if earlier and f"{shared}_".startswith(f"{earlier}_") else shared
    for fields in matched.values():
        rest = fields["assignment"][len(shared) + 1 :]
        if shared and rest and not rest[0].isdecimal():  # HW_1 and HW_2 are two assignments
            fields.update(assignment=shared, id=f"{rest}_{fields['id']}")


def _merged(students: list[Student]) -> list[Student]:
    """A stray file under the name of someone who fits the pattern is theirs too."""
    merged: dict[tuple[str, str], Student] = {}
    for student in students:
        if (first := merged.setdefault(student.key, student)) is not student:
            first.uploads += [replace(each, name=f"+/{each.name}") for each in student.uploads]
    return list(merged.values())
