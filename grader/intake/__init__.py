"""Turns a learner's files into one small program for each graded name, without running them.

entries, files, documents   folders and zips -> cells of text
exports, magics, parsing    cells -> statements of plain Python; `newer` for a later Python's
slicing, offers             statements -> the programs that each file offers
answers, notes, doubts      offers -> one submission, and what to tell the learner
"""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from grader.course import Exercise
from grader.intake.answers import CONFLICT, gather
from grader.intake.documents import Cell
from grader.intake.entries import Entry, clean_name, is_ignored, open_entries
from grader.intake.files import Files
from grader.submission import Submission

__all__ = [
    "CONFLICT",
    "Entry",
    "open_entries",
    "read_entries",
    "read_files",
    "read_session",
    "read_submission",
]


def read_submission(paths: Sequence[Path], wanted: Sequence[Exercise] | None = None) -> Submission:
    """Reads scripts, notebooks, folders and zips as one submission, or raises `Unusable`.

    It looks for the exercises `wanted`: by default, for all that are installed.
    """
    with Files() as files:
        for path in paths:
            # Short names read best, unless two paths share one.
            shared = any(other != path and other.name == path.name for other in paths)
            name = clean_name(str(path) if shared else path.name) or str(path)
            files.add_path(path, name, prefix=f"{name}/" if len(paths) > 1 else "")
        return gather(files, wanted)


def read_entries(
    entries: Collection[Entry], wanted: Sequence[Exercise] | None = None
) -> Submission:
    """The same for files already listed. Zips among them are opened, but no zip inside those."""
    with Files() as files:
        files.add(
            [entry for entry in entries if not is_ignored(entry.name) and entry.name[-1] != "/"]
        )
        return gather(files, wanted)


def read_files(
    contents: Mapping[str, bytes], wanted: Sequence[Exercise] | None = None
) -> Submission:
    """The same for files in memory, by relative name."""
    return read_entries(
        [Entry.from_bytes(name, data) for name, data in sorted(contents.items())], wanted
    )


def read_session(
    cells: Sequence[Cell], folders: Sequence[Path], wanted: Sequence[Exercise] | None = None
) -> Submission:
    """The same for the cells that a kernel has run, and what they import from `folders`."""
    with Files() as files:
        files.add_session(cells, folders)
        return gather(files, wanted)
