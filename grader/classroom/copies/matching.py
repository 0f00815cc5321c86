"""Which answers to one exercise match its solution, or each other.

Sizes count names, values and operations: a typical line has about ten.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from math import log

from grader.starters.fingerprints import Fingerprint, size
from grader.starters.references import Solution

Lines = frozenset[int]

LEAST = 60  # a smaller match happens by chance...
LEAST_IDENTICAL = 40  # ...or this, if nothing at all differs
SHARE = 0.7  # how much of what counts must match
CANDIDATES = 6  # each answer is compared in full with this many, chosen by...
VOTERS = 12  # ...this many of its rarest lines...
HOLDERS = 20  # ...each of which remembers its first holders only: so the search is linear


@dataclass(frozen=True)
class Match:
    other: str | None  # a student, or None for the solution
    shared: Lines  # the lines that count and are in both
    identical: bool

    @property
    def is_short(self) -> bool:
        return size(self.shared) < LEAST


def match_solution(answer: Fingerprint, solution: Solution, taught: Lines) -> Match | None:
    """The class plays no part: a solution that everyone hands in is still the solution."""
    if answer.whole and answer.whole in solution.wholes:
        return Match(None, answer.lines - taught, True)
    telling = frozenset(solution.lines) - taught
    shared = telling & answer.lines
    return Match(None, shared, False) if size(shared) >= max(LEAST, SHARE * size(telling)) else None


def match_students(answers: Mapping[str, Fingerprint], public: Lines) -> dict[str, list[Match]]:
    """The matches of each student who has any, best first. The `public` lines do not count."""
    own = {student: answer.lines - public for student, answer in answers.items()}
    weights = _weights(_families(own))

    def weight(lines: Lines) -> float:
        return sum(map(weights.__getitem__, lines))

    totals = {student: weight(lines) for student, lines in own.items()}
    index = _Index()
    matches: dict[str, list[Match]] = defaultdict(list)
    for student, lines in own.items():
        if totals[student] < LEAST_IDENTICAL:
            continue
        for other in index.likeliest(lines):
            shared = lines & own[other]
            identical = answers[student].is_same(answers[other])
            # A share of the smaller, so that padding a copy does not hide it.
            least = SHARE * min(totals[student], totals[other])
            if weight(shared) >= max(least, LEAST_IDENTICAL if identical else LEAST):
                matches[student].append(Match(other, shared, identical))
                matches[other].append(Match(student, shared, identical))
        index.add(student, lines)
    for found in matches.values():
        found.sort(key=lambda match: (not match.identical, -size(match.shared)))
    return dict(matches)


def _weights(families: list[set[int]]) -> dict[int, float]:
    """A line's size, less and less as more families have it. A tiny class says little of that."""
    counts = Counter(chain.from_iterable(families))
    return {line: size([line]) * (1 - log(n, len(families) + 10)) for line, n in counts.items()}


def _families(answers: Mapping[str, Lines]) -> list[set[int]]:
    """The lines of each set of near-identical answers.

    A line is common when many families have it, not many students. Otherwise a ring of copiers
    would make its own code common, and so hide itself.
    """
    sizes = {student: size(lines) for student, lines in answers.items()}
    founders = _Index()
    families: dict[str, set[int]] = {}
    for student, lines in answers.items():
        for other in founders.likeliest(lines):
            if size(lines & answers[other]) >= SHARE * max(sizes[student], sizes[other]):
                families[other] |= lines
                break
        else:
            founders.add(student, lines)
            families[student] = set(lines)
    return [family for family in families.values() if family]


class _Index:
    def __init__(self) -> None:
        self.holders: dict[int, list[str]] = defaultdict(list)

    def add(self, student: str, lines: Lines) -> None:
        for line in lines:
            if len(self.holders[line]) < HOLDERS:
                self.holders[line].append(student)

    def likeliest(self, lines: Lines) -> list[str]:
        held = [self.holders[line] for line in sorted(lines) if line in self.holders]
        votes = Counter(chain.from_iterable(sorted(held, key=len)[:VOTERS]))
        return [student for student, _ in votes.most_common(CANDIDATES)]
