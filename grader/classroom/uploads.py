"""Makes one submission of a student's files. Where two uploads disagree, the newer counts."""

import re
from dataclasses import replace
from functools import cache

from grader.classroom.job import File, Job
from grader.intake import CONFLICT, read_entries
from grader.messages import Message, Unusable, say
from grader.submission import Submission

RENAMED_MODULE = re.compile(r"(\w+)(?:-\d+)?\.py")


def submission_of(job: Job) -> Submission:
    """If there is nothing to grade, it has no answers, and its first note says why."""
    if not job.files:
        return Submission({}, notes=(say("class.no_files"),))
    wanted = job.rules.exercise_ids
    read = _newest(job.files, wanted) if job.newest_first else _read(job.files)
    if isinstance(read, Message):
        return Submission({}, notes=(read,))
    if read.answers.keys().isdisjoint(wanted):
        return replace(read, notes=(say("class.nothing_attempted"), *read.notes))
    return read


def _read(files: list[File]) -> Submission | Message:
    try:
        return read_entries(sorted((file.entry() for file in files), key=lambda e: e.name))
    except Unusable as error:
        return error.message


def _newest(files: list[File], exercise_ids: list[str]) -> Submission | Message:
    """Settled exercise by exercise: `part-2.ipynb` need not be a new version of `part-1.ipynb`."""
    files = _with_newest_helpers(files)

    @cache
    def read_only(*names: str) -> Submission | Message:
        return _read([file for file in files if file.name in names])

    answers = {}
    for id in exercise_ids:
        names = [file.name for file in files]
        while older := _older_in_conflict(read := read_only(*names), id, names):
            names.remove(older)
        if isinstance(read, Submission) and (answer := read.answers.get(id)):
            notes = [say("class.superseded", file=f.name) for f in files if f.name not in names]
            answers[id] = replace(answer, notes=(*answer.notes, *notes))
    if isinstance(read, Submission):
        return replace(read, answers=answers)
    return Submission(answers) if answers else read


def _older_in_conflict(read: Submission | Message, id: str, names: list[str]) -> str | None:
    problems: list[Message | None] = []
    if isinstance(read, Message):
        problems = [read]
    elif id in read.answers:
        problems = [program.problem for program in read.answers[id].programs.values()]
    for problem in problems:
        if problem and problem.key == CONFLICT:
            # The two may lie inside zips. If it is the same zip, neither is the newer.
            rivals = [f"{problem.values[which]}/" for which in ("first", "second")]
            uploads = [name for name in names if any(r.startswith(f"{name}/") for r in rivals)]
            return uploads[-1] if len(uploads) > 1 else None
    return None


def _with_newest_helpers(files: list[File]) -> list[File]:
    """Canvas renames a second `helpers.py` to `helpers-1.py`, which nothing would import."""
    code = [file.content for file in files if isinstance(file.content, bytes)]
    renamed: dict[str, File] = {}
    for file in files:
        if module := RENAMED_MODULE.fullmatch(file.name):
            imports = re.compile(rf"(?:import|from) +{module[1]}\b".encode())
            if any(map(imports.search, code)):
                file = replace(file, name=f"{module[1]}.py")
        renamed.setdefault(file.name, file)
    return list(renamed.values())
