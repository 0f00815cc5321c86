"""Adds a download to the students whom the folder has, if it is of the same assignment."""

from dataclasses import dataclass, field, replace

from grader.classroom import names
from grader.classroom.download import Download
from grader.classroom.store import Store, with_digests
from grader.classroom.students import Student, labelled
from grader.intake import read_entries
from grader.messages import DEFAULT_LANGUAGE, Message, Unusable, say

SAMPLE = 9  # the students to look at, to tell whether a whole class has moved on


@dataclass
class Arrivals:
    students: list[Student]  # the whole class
    present: list[Student] = field(default_factory=list)  # those whose files in the download count
    new: list[Student] = field(default_factory=list)
    changed: list[Student] = field(default_factory=list)
    older: list[Student] = field(default_factory=list)  # the folder has a later attempt of theirs
    renamed: list[Student] = field(default_factory=list)  # as the download calls them
    returning: int = 0


def merge(store: Store, download: Download) -> Arrivals:
    known = store.memory.students
    by_key = {student.key: student for student in known}
    by_id = {student.id: student for student in known if student.id}
    everyone = {student.stem: student for student in known}
    present = {student.key for student in download.found.students}
    arrivals = Arrivals([])
    for found in download.found.students:
        student, earlier = with_digests(found, download.files(found)), by_key.get(found.key)
        holder = None if earlier else by_id.get(found.id)
        # A platform's id outlives a change of name. One that was typed may be someone else's.
        is_same = holder and (found.platform or names.overlap(found.name, holder.name))
        if holder and is_same and holder.key not in present:
            earlier = holder
            arrivals.renamed.append(found)
        if not earlier:
            arrivals.new.append(student)
        else:
            arrivals.returning += 1
            student = replace(student, name=earlier.name, answered=earlier.answered)
            if "" < student.when < earlier.when:
                arrivals.older.append(student)
                continue
            if earlier.work not in ("", student.work):
                arrivals.changed.append(student)
            if earlier.work != student.work and (result := store.load(earlier, DEFAULT_LANGUAGE)):
                student.answered = sorted({*earlier.answered, *result.answered})
        everyone[student.stem] = student
        arrivals.present.append(student)
    arrivals.students = labelled(everyone.values())
    return arrivals


def sign_of_another_assignment(
    store: Store, download: Download, arrivals: Arrivals
) -> Message | None:
    known, found = store.memory.students, download.found
    ours, theirs = ({s.platform for s in each} - {None} for each in (known, found.students))
    if ours and theirs and ours != theirs:
        return say("class.sign_named", ours=ours.pop(), theirs=theirs.pop())
    if "" != store.terms.assignment != found.assignment != "":
        return say("class.sign_named", ours=store.terms.assignment, theirs=found.assignment)
    if arrivals.renamed[1:] and 2 * len(arrivals.renamed) > arrivals.returning:
        return say("class.sign_strangers", student=arrivals.renamed[0].label)

    # Moodle gives everyone a new id in each assignment, and so does a forgotten --layout.
    if arrivals.new[1:] and 2 * len(arrivals.new) > len(found.students):
        sample, earlier = arrivals.new[:SAMPLE], [set(names.words(s.name)) for s in known]
        own = [set(names.words(student.name)) for student in sample]
        if 2 * sum(any(each and each <= words for each in earlier) for words in own) > len(sample):
            return say("class.sign_twice", student=sample[0].label)

    for group in (arrivals.changed, arrivals.new):
        sample = group[:: len(group) // SAMPLE + 1] if known else []
        if 2 * len(group) > len(found.students) and sample:
            moved = [ids for student in sample if (ids := _moved_to(student, store, download))]
            if 2 * len(moved) > len(sample):
                return say("class.sign_moved", exercises=", ".join(moved[0]))
    return None


def _moved_to(student: Student, store: Store, download: Download) -> list[str]:
    """The exercises that the files answer, if none is one that the earlier files did."""
    result = store.load(student, DEFAULT_LANGUAGE)
    before = result.attempted if result and result.attempted else set(store.terms.exercises)
    try:
        now = read_entries([file.entry() for file in download.files(student)]).answers
    except Unusable:
        return []
    return list(now) if before.isdisjoint(now) else []
