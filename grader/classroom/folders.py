"""In a download with no platform's names, tells a student's folder from one that holds students."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from grader.classroom import names
from grader.classroom.layouts import EXTENSION
from grader.classroom.students import may_be_code
from grader.messages import Unusable, say

MOST_DRAFTS = 3  # with more answers than this, a folder with a person-like name is a class

Tree = dict[str, list[str]]  # the paths under each name at one level


@dataclass(frozen=True)
class Clues:
    source: str  # the name of the download
    known: Collection[str]  # the spellings of everyone in the roster, or graded already
    answers: Callable[[str], set[str]]  # the graded functions that the file at a path defines

    def knows(self, name: str) -> bool:
        return any(spelling in self.known for spelling in names.spellings(name))


def depth_of_students(paths: list[str], clues: Clues) -> int:
    """How many folders wrap the students. If that cannot be told, it asks."""
    chain, level = _unwrapped(paths)
    owners = [name for name in chain if clues.knows(name)] or [
        name for name in chain if not _is_impersonal(name) and name != _bare(clues.source)
    ]
    is_class = _has_crowd(level, clues, MOST_DRAFTS + 1 if owners else 2)
    if is_class or not owners and not all(map(names.names_work, level)):
        refuse_sections(level, len(chain), clues)
        return len(chain)
    # One student, then, if exactly one of the folders could be named after a person.
    if len({*owners}) == 1 and (clues.knows(owners[0]) or set(_people(level)) <= set(owners)):
        return chain.index(owners[0])
    raise _unsure(paths, len(chain))


def holds_class(paths: list[str], clues: Clues) -> bool:
    """Of the paths in one zip, which start with its name."""
    chain, level = _unwrapped(paths)
    return names.names_group(chain[0]) or _has_crowd(level, clues, 2)


def _unwrapped(paths: list[str]) -> tuple[list[str], Tree]:
    """The folders that hold everything, and what the innermost holds."""
    chain: list[str] = []
    level = _level(paths, 0)
    while len(level) == 1 and all(path.count("/") > len(chain) for path in paths):
        chain += level
        level = _level(paths, len(chain))
    return chain, level


def _has_crowd(level: Tree, clues: Clues, size: int) -> bool:
    """Whether two entries are known people, or `size` of them answer the same thing."""
    answered: Counter[str] = Counter()
    known = 0
    for name in _people(level):
        known += clues.knows(name)
        own = {function for path in level[name] for function in clues.answers(path)}
        # Drafts are files, and seldom folders.
        answered.update(dict.fromkeys(own, 1 + (f"{name}/" in level[name][0] and size > 2)))
        if known > 1 or max(answered.values(), default=0) >= size:
            return True
    return False


def refuse_sections(level: Tree, depth: int, clues: Clues) -> None:
    """Names that recur are a project's. One student's odd names are left to show as a conflict."""
    inside = {name: _inner_people(paths, depth + 1) for name, paths in level.items()}
    recurring = Counter(person for people in inside.values() for person in people)
    crowds = {}
    for name, people in inside.items():
        others = [each for each in people if not names.agree(each, name)]
        strangers = [each for each in others if recurring[each] == 1 or clues.knows(each)]
        if names.names_group(name) and others:
            raise _unsure(level[name], depth + 1)
        if len(strangers) > 1 and not clues.knows(name):
            crowds[name] = len(strangers)
    if crowds and sum(crowds.values()) >= len(level) - len(crowds):
        raise _unsure(level[next(iter(crowds))], depth + 1)


def sections_among(paths: list[str], clues: Clues) -> None:
    refuse_sections(_level(paths, 0), 0, clues)


def _inner_people(paths: list[str], depth: int) -> list[str]:
    """The first names below `depth` that may be people's, past any such as "hw1"."""
    level = _level(paths, depth)
    deeper = [path for name in level if _is_impersonal(name) for path in level[name]]
    people = [name for name in _people(level) if not names.names_group(name)]
    return [*people, *(_inner_people(deeper, depth + 1) if deeper else [])]


def _level(paths: list[str], depth: int) -> Tree:
    level = defaultdict(list)
    for path in paths:
        parts = path.split("/")
        if depth < len(parts) and parts[depth]:
            is_folder = depth + 1 < len(parts)
            name = parts[depth].removesuffix(".zip") if is_folder else _bare(parts[depth])
            level[name].append(path)
    return level


def _people(level: Tree) -> list[str]:
    """The entries that hold code, under a name that is not one for work."""
    return [n for n in level if any(map(may_be_code, level[n])) and not names.names_work(n)]


def _is_impersonal(name: str) -> bool:
    return names.names_work(name) or names.names_group(name)


def _bare(name: str) -> str:
    return re.sub(f"{EXTENSION}$", "", name)


def _unsure(paths: list[str], depth: int) -> Unusable:
    """Offers a pattern for each level at which the students might be."""
    patterns = [f'--layout "{"*/" * n}{{name}}"' for n in range(depth + 1)]
    parts = max(paths, key=lambda path: path.count("/")).split("/")
    options = [f"  {p}: {_bare(part)}" for p, part in zip(patterns, parts, strict=False) if part]
    seen = ", ".join(paths[:3])
    return Unusable(say("class.whose_folder", seen=seen, options="\n".join(options)))
