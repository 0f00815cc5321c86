"""The code that this Python has run, read by the same intake as a saved file."""

import inspect
import re
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from IPython import get_ipython

from grader.commands.history import Run, history_of
from grader.course import Exercise, exercises
from grader.intake import Entry, limits, read_session, read_submission
from grader.intake.documents import Cell, read_document
from grader.intake.entries import is_ignored
from grader.messages import Unusable, say
from grader.submission import KERNEL, Answer, Submission

BINDING = re.compile(r"^(?:(?:def|class) +(\w+)|([\w, ]+)=|(?:from|import) (.+))", re.MULTILINE)


def what_has_run(wanted: Sequence[Exercise] | None = None) -> Submission:
    shell = get_ipython()
    if script := _running_script():
        return read_submission([script], wanted)
    if not shell:
        return read_submission(_files_behind_the_prompt(), wanted)
    runs = history_of(shell).current()
    folders = _folders(Path(shell.starting_dir))
    try:
        read = _read(runs, limits.CODE_CHARACTERS, folders, wanted)
    except Unusable:  # code that is within the limit may still be too much to follow
        read = _read(runs, limits.CODE_CHARACTERS // 8, folders, wanted)
    answers = {id: _without_old_versions(a, runs, folders) for id, a in read.answers.items()}
    return replace(read, answers=answers)


def _running_script() -> Path | None:
    """The script that is calling, under `python` or `%run`. VS Code gives cells a `__file__`."""
    main = vars(sys.modules["__main__"])
    for frame, _ in traceback.walk_stack(None):
        file = frame.f_code.co_filename
        if frame.f_globals is main and file == main.get("__file__") and not main.get("__package__"):
            return Path(file) if Path(file).is_file() else None
    return None


def _files_behind_the_prompt() -> list[Path]:
    """Python's own prompt keeps no source, but answers that were imported there have a file."""
    main = vars(sys.modules["__main__"])
    found = (inspect.unwrap(main[n]) for e in exercises().values() for n in e.names if n in main)
    paths = sorted({Path(inspect.getfile(each)) for each in found if inspect.isfunction(each)})
    if not paths or not all(path.is_file() for path in paths):
        raise Unusable(say("intake.no_source"))
    return paths


def _folders(start: Path) -> list[Path]:
    """Where the learner's own modules may be: `%cd` and `sys.path` both move imports."""
    homes = [Path.cwd(), start]
    added = [
        path
        for path in map(Path, sys.path)
        for home in homes
        if path.absolute().is_relative_to(home)
        and not is_ignored(path.absolute().relative_to(home).as_posix())
    ]
    return list(dict.fromkeys([*homes, *added]))


def _read(
    runs: list[Run], room: int, folders: list[Path], wanted: Sequence[Exercise] | None
) -> Submission:
    kept = _fitting(runs, room)
    read = read_session([Cell(run.text, run.number) for run in kept], folders, wanted)
    if len(kept) == len(runs):
        return read
    return replace(read, notes=(*read.notes, say("intake.long_session")))


def _fitting(runs: list[Run], room: int) -> list[Run]:
    """All that fit: first those that are the last to define a name, then the newest."""
    last = {name: run for run in runs for name in BINDING.findall(run.text)}
    defining = set(last.values())
    kept = set()
    for run in sorted(runs, key=lambda run: (run not in defining, -run.number)):
        if len(run.text) <= room:
            room -= len(run.text)
            kept.add(run)
    return [run for run in runs if run in kept]


def _without_old_versions(answer: Answer, runs: list[Run], folders: list[Path]) -> Answer:
    """An answer's earlier form counts only if the notebook is known to hold it still."""
    if not answer.earlier:
        return answer
    then, now = _cells(answer.earlier), _cells(answer)
    unsure = [run for run in runs if run.number in then - now and not run.cell_id]
    both = {run.text.strip() for run in runs if run.number in then ^ now}
    return answer if not unsure or _are_saved(both, folders) else replace(answer, earlier=None)


def _cells(answer: Answer) -> set[int | None]:
    return {s.cell for p in answer.programs.values() for s in p.statements if s.file == KERNEL}


def _are_saved(texts: set[str], folders: list[Path]) -> bool:
    """Whether one saved notebook holds all these cells, so that none is an edit of another."""
    for path in (path for folder in folders for path in folder.glob("*.ipynb")):
        with suppress(Unusable):
            saved = read_document(path.name, Entry.from_path(path.name, path).read())
            if texts <= {cell.text.strip() for cell in saved.cells}:
                return True
    return False
