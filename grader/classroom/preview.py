"""`--dry-run`: who was found with which files, who matches whom, and where the grades would go."""

from collections.abc import Iterator

from grader.classroom.members import Member
from grader.classroom.plan import Plan
from grader.messages import Message, say

MOST_FILES = 8


def preview(plan: Plan, pending: list[Member]) -> Iterator[Message]:
    due = set(pending)
    for member in plan.members.counted():
        uploads = member.student.uploads
        files = ", ".join(each.name for each in uploads[:MOST_FILES]) + "…" * bool(
            uploads[MOST_FILES:]
        )
        state = say("class.to_grade" if member in due else "class.unchanged")
        yield say("class.preview", student=member.student.label, state=state, files=files or "-")
        if member.people:
            people = ", ".join(person.label for person in member.people)
            yield _indented(say("class.preview_match", people=people))
        if member.doubt:
            yield _indented(member.doubt)
        if member.decisions:
            rows = ", ".join(str(decision.row) for decision in member.decisions)
            yield _indented(say("class.preview_decisions", rows=rows))
    for member in plan.members.absent():
        yield say("class.no_submission", student=member.student.label)
    if plan.roster:
        yield say("class.preview_column", column=plan.roster.title)
    yield say("class.preview_end", exercises=", ".join(plan.terms.exercises))


def _indented(message: Message) -> Message:
    return say("class.indented", line=message)
