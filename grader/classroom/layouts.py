"""How each platform names the files of a download. An instructor's pattern is one more layout."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from grader.messages import Unusable, say

EXTENSION = r"(?:\.ipynb|\.py)?\.[a-zA-Z]\w*"
PLACEHOLDERS = {
    "{name}": r"(?P<name>[^/]+?)",
    "{id}": r"(?P<id>[^/]+?)",
    "{attempt}": r"(?P<when>[^/]+?)",
    "{file}": r"(?P<file>.+)",
    "*": r"[^/]*?",
}


@dataclass(frozen=True)
class Layout:
    """`pattern` matches a path, below any folders that wrap it. Each of its groups is optional.

    name, id     whose the file is
    file         its name as the student knows it; by default, the last part of the path
    when         orders a student's files: a date in one of the forms `dates`, or else a number
    receipt      not the student's file, but the platform's note of an attempt
    late, assignment, folder (where feedback goes)
    """

    platform: str | None
    pattern: str
    dates: tuple[str, ...] = ()
    clutter: tuple[str, ...] = ()
    has_attempts: bool = True  # whether `when` is of a whole attempt, not of one file
    has_usernames: bool = False  # whether `id` is one, and so may hold the separator
    is_loose: bool = False  # whether names that people make up can match

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(rf"(?P<wrapper>(?:[^/]*/)*?)(?:{self.pattern})", re.DOTALL)

    def order(self, when: str) -> str:
        """Text that sorts as the files arrived. Empty for a date that cannot be read."""
        if not self.dates:
            return re.sub(r"\d+", lambda digits: digits[0].zfill(20), when)
        when = re.sub(r" (\d\d?)(\d\d)(?= [AP]M$)", r" \1:\2", when)  # 126 PM is not 12:06
        for form in self.dates:
            with suppress(ValueError):
                return datetime.strptime(when, form).isoformat()
        return ""


PLATFORMS = {
    "moodle": Layout(
        "Moodle",
        r"(?P<folder>(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z0-9]+(?:_(?=/))?)"
        r"(?:[_/](?P<file>.*))?",
    ),
    "blackboard": Layout(
        "Blackboard",
        r"(?P<assignment>[^/]+?)_(?P<id>[^_/]+)_[a-z]+_(?P<when>\d{4}(?:-\d\d){5})"
        r"(?:(?P<receipt>\.txt)|_(?P<file>.+))",
        dates=("%Y-%m-%d-%H-%M-%S",),
        has_usernames=True,
    ),
    "brightspace": Layout(
        "Brightspace",
        r"(?P<id>\d+)-(?P<assignment>\d+) - (?P<name>[^/]+?) - (?P<when>[^/]*?\d{4}[^/]*?)"
        r"(?:/| - )(?P<file>.*)",
        dates=("%b %d, %Y %I:%M %p", "%d %B, %Y %I:%M %p"),
        clutter=("index.html",),
    ),
    # Canvas keeps a name's word characters, which for it include the vowel signs of Hindi or Thai.
    # A group's name may end in a number.
    "canvas": Layout(
        "Canvas",
        r"(?:(?P<name>(?:team|group|grupo|equipo)_\d+(?=_\d+_(?:\d+_|\w+\.html))"
        r"|[\w\x80-\U0010ffff]*?)_)??(?P<late>LATE_)?(?P<id>anon_[^\W_]+|\d+)_"
        r"(?:(?P<when>\d{1,20})_|(?=(?:text|link)\.html$))(?P<file>.+)",
        has_attempts=False,
        is_loose=True,
    ),
}


def layout_of(text: str) -> Layout:
    """A platform's name, `plain`, or a pattern such as "{name} - {file}"."""
    if text.lower() in PLATFORMS:
        return PLATFORMS[text.lower()]
    pattern = "{name}" if text.lower() == "plain" else text.replace("\\", "/").strip("/")
    pieces = re.split(r"(\{[^{}]*\}|\*)", pattern)
    named = [piece for piece in pieces if piece.startswith("{")]
    is_sound = len({*named}) == len(named) and {*named} <= PLACEHOLDERS.keys()
    if not is_sound or {"{name}", "{id}"}.isdisjoint(named):
        raise Unusable(say("class.bad_layout", layout=text, known=", ".join([*PLATFORMS, "plain"])))
    regex = "".join(PLACEHOLDERS.get(piece, re.escape(piece)) for piece in pieces)
    # With no {file}, what it matches is the student's one file, or a folder or zip of them.
    ending = rf"(?:(?:\.zip|\.py|\.ipynb)?/(?P<file>.*)|(?:{EXTENSION})?)"
    return Layout(None, regex if "{file}" in named else regex + ending)
