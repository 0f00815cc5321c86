"""All that a run will do, worked out before anything is written. Every question is asked here."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from grader.classroom import names
from grader.classroom.arrivals import Arrivals, merge, sign_of_another_assignment
from grader.classroom.decisions import read_decisions
from grader.classroom.download import Download, open_download
from grader.classroom.files import sha
from grader.classroom.job import Rules, grading_version
from grader.classroom.members import Members
from grader.classroom.roster import Roster, read_roster
from grader.classroom.store import ROSTER, Store, Terms
from grader.classroom.students import labelled
from grader.course import chosen
from grader.messages import DEFAULT_LANGUAGE, Message, Unusable, say


@dataclass(frozen=True)
class Request:
    """The command line."""

    source: Path | None
    out: Path
    language: str = DEFAULT_LANGUAGE
    exercise_ids: list[str] | None = None
    roster: Path | None = None
    column: str | None = None
    replace: list[str] = field(default_factory=list)
    layout: str | None = None
    due: datetime | None = None
    same_assignment: bool = False
    dry_run: bool = False
    fresh: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    seed: int | None = None
    timeout: float | None = None
    sandbox: bool = True


@dataclass(frozen=True)
class Plan:
    terms: Terms
    rules: Rules
    download: Download | None
    arrivals: Arrivals
    members: Members
    decided: dict[str, str]
    roster: Roster | None  # the one given, or else the last one
    export: str
    replace: set[str]


@contextmanager
def planning(request: Request, store: Store) -> Iterator[Plan]:
    memory, terms = store.memory, replace(store.terms)
    signs = [_choose_exercises(request, store, terms)]
    terms.timeout = request.timeout or terms.timeout
    terms.due = request.due.isoformat() if request.due else terms.due

    roster, export = None, memory.export
    if path := request.roster or (store.folder / ROSTER if export else None):
        roster = read_roster(path, request.column, terms.column)
        if terms.column and not roster.is_column(terms.column):
            signs.append(say("class.sign_named", ours=terms.column, theirs=roster.title))
        terms.column = roster.title
        if request.roster:
            export = f"{sha(path.read_bytes())} {path.stat().st_mtime_ns}"

    own = [request.out, *filter(None, [request.roster])]
    with ExitStack() as stack:
        download, arrivals = None, Arrivals(labelled(memory.students))
        if request.source:
            known = {each for s in memory.students for each in names.spellings(s.name)}
            known.update(*(person.spellings for person in (roster.people if roster else [])))
            opening = open_download(request.source, own, known, request.layout, terms.assignment)
            download = stack.enter_context(opening)
            arrivals = merge(store, download)
            signs.append(sign_of_another_assignment(store, download, arrivals))
            terms.assignment = download.found.assignment or terms.assignment
        elif not memory.students:
            raise Unusable(say("class.nothing_here", folder=str(request.out)))
        if not request.same_assignment and (sign := next(filter(None, signs), None)):
            raise Unusable(say("class.other_assignment", folder=str(request.out), sign=sign))
        if request.due and not all(s.time or not s.platform for s in arrivals.students):
            raise Unusable(say("class.no_times"))
        if request.due and not any(student.time for student in arrivals.students):
            raise Unusable(say("class.no_times"))

        decisions = read_decisions(store.folder, request.language, bool(memory.decided))
        members = Members(arrivals.students, roster, decisions)
        members.check_scores(terms.exercises)
        decided = members.date_decisions(memory.decided, memory.students)
        given_up = {
            name if name in ("all", "zeros") else members.one_called(name).student.stem
            for name in request.replace
        }
        if given_up and not request.roster:
            raise Unusable(say("class.replace_needs_roster"))
        private = [str(path.resolve()) for path in filter(None, (request.source, *own))]
        version = grading_version(terms.exercises)
        rules = Rules(version, terms.exercises, terms.timeout, request.sandbox, private, store.seed)
        yield Plan(terms, rules, download, arrivals, members, decided, roster, export, given_up)


def _choose_exercises(request: Request, store: Store, terms: Terms) -> Message | None:
    """Sets them in `terms`. Leaving out those that nobody attempted changes no assignment."""
    earlier = terms.exercises
    terms.exercises = [exercise.id for exercise in chosen(request.exercise_ids or earlier)]
    terms.named |= bool(request.exercise_ids)
    left_out = set(earlier) - set(terms.exercises)
    results = (store.load(student, DEFAULT_LANGUAGE) for student in store.memory.students)
    is_wider = earlier and not set(terms.exercises) <= set(earlier)
    if is_wider or left_out and any(result and result.attempted & left_out for result in results):
        return say("class.sign_named", ours=", ".join(earlier), theirs=", ".join(terms.exercises))
    return None
