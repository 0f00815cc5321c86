"""Compares people's names, and tells them from the names of files and folders."""

import re
import unicodedata
from functools import cache

from grader.course import exercises
from grader.messages import entry, languages


def words(name: str) -> list[str]:
    """Without case, accents or punctuation, all of which platforms and people drop."""
    plain = name.casefold()
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", plain)
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", plain)


def squashed(name: str) -> str:
    return number(name) or "".join(words(name))


def number(cell: str) -> str:
    """An id, which a spreadsheet may have formatted as 1,234 or 1234.00. Empty if it is none."""
    digits = re.sub(r"[.,\s#']", "", re.sub(r"[.,]0{1,2}$", "", cell))
    return digits.lstrip("0") if digits.isdecimal() else ""


def spellings(name: str) -> set[str]:
    """Two names are one if they share a spelling: "García, Ana", "ana_garcia" and "garcíaana"."""
    parts = words(name)
    if all(part.isdecimal() for part in parts):
        return {squashed(name)} - {""}
    turns = {"".join(parts[n:] + parts[:n]) for n in range(len(parts))}
    return {*turns, " ".join(sorted(parts, key=lambda part: "" if part.isdecimal() else part))}


def agree(name: str, other: str) -> bool:
    """Whether one holds the whole of the other, as "Group A-Ana García" does "García, Ana"."""
    pairs = ((words(name), squashed(other)), (words(other), squashed(name)))
    return any(parts and all(part in whole for part in parts) for parts, whole in pairs)


def overlap(name: str, other: str) -> bool:
    """Whether they are one name, or one is whole words of the other: "Ana", but not "Diana"."""
    shorter, longer = sorted((set(words(name)), set(words(other))), key=len)
    return shorter <= longer or not spellings(name).isdisjoint(spellings(other))


def in_any_language(key: str) -> list[str]:
    """A platform writes in the teacher's language, whichever the grader speaks."""
    return [text for language in languages() for text in entry(f"class.{key}", language)]


def names_work(name: str) -> bool:
    """Such as "gru", "hw2_final" or "Untitled (1)"."""
    return _is_made_of(name, _vocabulary("work_words"))


def names_group(name: str) -> bool:
    """Such as "sectionA" or "late submissions"."""
    either = _vocabulary("work_words") | _vocabulary("group_words")
    return _is_made_of(name, either) and not names_work(name)


def _is_made_of(name: str, vocabulary: set[str]) -> bool:
    spaced = re.sub(r"\d+|(?<=[a-z])(?=[A-Z])", " ", name)
    parts = {part for part in words(spaced) if part[1:] or not part.isascii()}
    return bool(parts) and parts <= vocabulary


@cache
def _vocabulary(key: str) -> set[str]:
    ids = list(exercises()) if key == "work_words" else []
    return set(words(" ".join([*in_any_language(key), *ids])))
