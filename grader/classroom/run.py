"""`grader class`: take in a download, grade whoever has no current result, write the outputs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.classroom.dispatch import grade_all, needs_grading
from grader.classroom.members import Member
from grader.classroom.outputs import Outcome, check_out_folder, write_outputs
from grader.classroom.plan import Plan, Request, planning
from grader.classroom.pools import open_pool
from grader.classroom.preview import preview
from grader.classroom.store import ROSTER, Store, open_store
from grader.messages import Message, Unusable, printable, say

MOST_LINES = 20  # of each list. The summary has them all


def grade_class(request: Request) -> int:
    """The exit code: 0, 1 if work is held, or 3 if that is the grader's own fault."""

    def show(messages: Iterable[Message]) -> None:
        for message in messages:
            print(printable(message.text(request.language)), flush=True)

    check_out_folder(request.source, request.out)
    with (
        _explained(request.out),
        open_store(request.out, request.seed, to_write=not request.dry_run) as store,
        planning(request, store) as plan,
    ):
        members = plan.members.counted()
        pending = [m for m in members if needs_grading(m, store, plan.rules, request.fresh)]
        if plan.download:
            found = plan.download.found
            show([say("class.read_as", count=len(found.students), layout=found.layout)])
        kept = len(members) - len(pending)
        show([say("class.found", students=len(members), kept=kept, pending=len(pending))])
        if request.dry_run:
            show(preview(plan, pending))
            return 0
        _take_in(plan, store, request.roster, pending)
        if pending:
            show([say("class.unconfined")] * (not request.sandbox))
            with open_pool(request.scheduler, request.jobs) as pool:
                grade_all(pending, store, plan.rules, pool, request.language, request.fresh)
        outcome = write_outputs(plan, store, request)

    show(_told(outcome))
    if outcome.question:
        raise Unusable(outcome.question)
    return max((3 if grade.failed else int(grade.held) for grade in outcome.grades), default=0)


def _take_in(plan: Plan, store: Store, roster: Path | None, pending: list[Member]) -> None:
    """From here on the folder is enough, and the download is no longer needed."""
    store.save_memory()  # as it was: the files must be here before anything refers to them
    if plan.download:
        arrivals = plan.arrivals
        wanted = {s.stem for s in (*arrivals.new, *arrivals.changed, *(m.student for m in pending))}
        for student in arrivals.present:
            if student.stem in wanted:
                store.keep_files(plan.download.files(student))
    if roster and plan.roster:
        if store.terms.column and not plan.roster.is_column(store.terms.column):
            store.memory.cells = {}
        store.write(ROSTER, roster.read_bytes(), durable=True)
    store.terms, memory = plan.terms, store.memory
    memory.students, memory.decided, memory.export = (
        plan.arrivals.students,
        plan.decided,
        plan.export,
    )
    store.save_memory()


def _told(outcome: Outcome) -> Iterator[Message]:
    def some(lines: list[Message]) -> list[Message]:
        more = len(lines) - MOST_LINES
        shown = [*lines[:MOST_LINES], *[say("class.more", count=more)] * (more > 0)]
        return [say("class.indented", line=line) for line in shown]

    yield from outcome.written
    if outcome.absent:
        yield say("class.heading", title=say("class.absent"))
        yield from some(outcome.absent)
    for title, is_held in (("review_title", False), ("held_title", True)):
        if grades := [each for each in outcome.grades if each.review and each.held == is_held]:
            yield say(f"class.{title}", count=len(grades))
            flags = [(grade.student.label, flag) for grade in grades for flag in grade.review]
            yield from some([say("class.about", student=s, what=f.message) for s, f in flags])
    if any(grade.held and not grade.failed for grade in outcome.grades):
        yield say("class.how_to_decide")
    if errors := sum(grade.failed for grade in outcome.grades):
        yield say("class.errors", count=errors)
    yield from (warning for warning in outcome.warnings if warning != outcome.question)
    if outcome.changes:
        yield say("class.heading", title=say("class.changes"))
        yield from some(outcome.changes)
    elif outcome.changes is not None:
        yield say("class.no_changes")


@contextmanager
def _explained(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path, cause = str(error.filename or out), error.strerror or repr(error)
        raise Unusable(say("class.cannot_write", path=path, cause=cause)) from None
