"""Makes one submission of a student's files. In a conflict, the chosen or else the newer counts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from grader.classroom.job import File, Job
from grader.course import chosen
from grader.intake import CONFLICT, open_entries, read_entries
from grader.messages import Message, Unusable, say
from grader.submission import Submission

RENAMED_MODULE = re.compile(r"(\w+)(?:-\d+)?\.py")
NOT_CODE = ("intake.pdf", "intake.html", "intake.not_code")


def submission_of(job: Job) -> Submission:
    """If there is nothing to grade, it has no answers, and its first note says why."""
    if not job.files:
        return _unreadable(say("class.no_files"))
    ids = job.rules.exercise_ids
    files = _with_newest_helpers([each for file in job.files for each in _opened(file, job)])
    whole = _read(files, ids)
    answers, settled = dict(whole.answers), []
    doubts = [doubt for doubt in whole.doubts if doubt.key != CONFLICT]

    # Exercise by exercise: `part-2.ipynb` need not be a new version of `part-1.ipynb`.
    for id in ids if len(doubts) < len(whole.doubts) else []:
        left = list(files)
        while loser := _loser(read := _read(left, [id]), left, job):
            left.remove(loser)
        doubts += [doubt for doubt in read.doubts if doubt not in doubts]
        answers.pop(id, None)
        if answer := read.answers.get(id):
            why = "class.not_chosen" if job.preferred else "class.superseded"
            notes = [say(why, file=file.name) for file in files if file not in left]
            answers[id] = replace(answer, notes=(*answer.notes, *notes))
            settled.append(id)

    notes = [n for n in whole.notes if not (settled and n.key == CONFLICT)]
    # However complete the rest, a notebook that cannot be read may have been the one meant.
    skipped = [note.values["reason"] for note in notes if note.key == "intake.skipped"]
    doubts += [each for each in skipped if each.key not in NOT_CODE and each not in doubts]
    if job.preferred and answers:
        doubts = [d for d in doubts if d.values.get("file", job.preferred[0]) in job.preferred]
    if not answers and not doubts:
        notes.insert(0, say("class.nothing_attempted"))
    return Submission(answers, whole.language, tuple(notes), tuple(doubts))


def _read(files: list[File], ids: list[str]) -> Submission:
    try:
        return read_entries(sorted((f.entry() for f in files), key=lambda e: e.name), chosen(ids))
    except Unusable as error:
        return _unreadable(error.message)


def _unreadable(cause: Message) -> Submission:
    return Submission({}, notes=(cause,), doubts=(cause,))


def _loser(read: Submission, files: list[File], job: Job) -> File | None:
    """The file to leave out of a conflict, unless there is no telling which."""

    def rank(file: File) -> tuple[bool, str]:
        return file.name in job.preferred, file.when

    for conflict in (doubt.values for doubt in read.doubts if doubt.key == CONFLICT):
        # The two may lie inside zips.
        paths = [f"{conflict[which]}/" for which in ("first", "second")]
        rivals = [file for file in files if any(p.startswith(f"{file.name}/") for p in paths)]
        if not rivals:
            return None
        weakest = min(rivals, key=rank)
        above = [file for file in files if rank(file) > rank(weakest)]
        if any(rival in above for rival in rivals):
            return weakest
        if conflict["exercise"] in _read(above, [conflict["exercise"]]).answers:
            return weakest  # two drafts, both of which a third file outranks
    return None


def _opened(file: File, job: Job) -> Iterator[File]:
    """The files of a zip, if the instructor chose one of them. Otherwise the file itself."""
    if isinstance(file.content, bytes) and any(
        p.startswith(f"{file.name}/") for p in job.preferred
    ):
        with suppress(Unusable), open_entries(file.content, file.name) as entries:
            yield from [
                File(f"{file.name}/{e.name}", e.size, e.read() if e.wanted else b"", file.when)
                for e in entries
            ]
            return
    yield file


def _with_newest_helpers(files: list[File]) -> list[File]:
    """Canvas renames a second `helpers.py` to `helpers-1.py`, which nothing would import."""
    code = [file.content for file in files if isinstance(file.content, bytes)]
    renamed: dict[str, File] = {}
    for file in files:
        if file.when and (module := RENAMED_MODULE.fullmatch(file.name)):
            imports = re.compile(rf"(?:import|from) +{module[1]}\b".encode())
            if any(map(imports.search, code)):
                file = replace(file, name=f"{module[1]}.py")
        renamed.setdefault(file.name, file)
    return list(renamed.values())
