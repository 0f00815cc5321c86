"""From the code that was graded to each student's flags."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from grader.classroom.copies.matching import SHARE, Lines, Match, match_solution, match_students
from grader.course import Course, exercises
from grader.starters.fingerprints import Fingerprint, fingerprint, size
from grader.starters.references import FINGERPRINTS, References, Solution, make_references
from grader.starters.stripping import PACKAGED
from grader.submission import Statement

Code = Sequence[Statement]
Work = Mapping[str, Code]  # one student's, by exercise id
Prints = dict[str, Fingerprint]  # of the answers to one exercise, by student
OTHERS_NAMED = 8


@dataclass(frozen=True)
class Flag:
    exercise_id: str
    match: Match  # the closest
    others: tuple[str, ...] = ()  # some more students who match


def find_copies(
    works: Mapping[str, Work], reduce: Callable[[Sequence[str]], Fingerprint] = fingerprint
) -> dict[str, list[Flag]]:
    """The flags of each student who has any."""
    prints: dict[str, Prints] = defaultdict(dict)
    for student in sorted(works):
        for exercise_id, code in works[student].items():
            prints[exercise_id][student] = reduce([statement.source for statement in code])

    flags: dict[str, list[Flag]] = defaultdict(list)
    public: set[int] = set()
    for exercise_id, answers in prints.items():
        known = references(exercises()[exercise_id].course)
        solution = known.solutions.get(exercise_id, Solution())
        public |= known.taught.union(solution.lines)
        for student, answer in answers.items():
            if match := match_solution(answer, solution, known.taught):
                flags[student].append(Flag(exercise_id, match))
                public |= match.shared  # a private solution's lines are known only this way

    for (student, exercise_id), matches in _between_students(prints, frozenset(public)).items():
        others = dict.fromkeys(match.other for match in matches if match.other)
        flags[student].append(Flag(exercise_id, matches[0], tuple(others)[1 : 1 + OTHERS_NAMED]))
    order = list(exercises())
    return {s: sorted(flags[s], key=lambda f: order.index(f.exercise_id)) for s in sorted(flags)}


@cache
def references(course: Course) -> References:
    packaged = course.folder / PACKAGED / FINGERPRINTS
    if packaged.exists():
        return References.from_json(packaged.read_text(encoding="utf-8"))
    return make_references(course.solutions)


def _between_students(
    prints: dict[str, Prints], public: Lines
) -> dict[tuple[str, str], list[Match]]:
    found: dict[tuple[str, str], list[Match]] = defaultdict(list)
    for exercise_id, answers in prints.items():
        for student, matches in match_students(answers, public).items():
            found[student, exercise_id] = matches
    # Answers that are each too short to tell may be telling together.
    together = match_students(_joined(prints), public) if len(prints) > 1 else {}
    for student, matches in together.items():
        for exercise_id, answers in prints.items():
            for other in (match.other for match in matches[: 1 + OTHERS_NAMED]):
                if student in answers and other in answers:
                    first, second = answers[student].lines - public, answers[other].lines - public
                    shared = first & second
                    if shared and size(shared) >= SHARE * min(size(first), size(second)):
                        identical = answers[student].is_same(answers[other])
                        found[student, exercise_id].append(Match(other, shared, identical))
    return found


def _joined(prints: dict[str, Prints]) -> Prints:
    joined: Prints = {}
    for answers in prints.values():
        for student, answer in answers.items():
            so_far = joined.get(student, Fingerprint("", frozenset()))
            joined[student] = Fingerprint(so_far.whole + answer.whole, so_far.lines | answer.lines)
    return joined
