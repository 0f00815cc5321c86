"""Everything that the grader says, in every language that has a folder under `locales`."""

import locale
import os
import tomllib
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

LOCALES = Path(__file__).with_name("locales")
DEFAULT_LANGUAGE = "en"


@dataclass(frozen=True)
class Message:
    """Something to say, kept apart from the language that it will be said in.

    The key `"intake.empty"` is the entry `empty` of `locales/<language>/intake.toml`. Values are
    plain JSON or other messages.
    """

    key: str
    values: dict[str, Any] = field(default_factory=dict)

    def text(self, language: str) -> str:
        return _Formatter(language).format(entry(self.key, language), **self.values)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Message":
        """The reverse of `dataclasses.asdict`."""
        values = data["values"].items()
        return cls(data["key"], {k: cls.from_json(v) if type(v) is dict else v for k, v in values})


def say(key: str, /, **values: Any) -> Message:
    return Message(key, values)


class Unusable(Exception):
    """The input or the call cannot be used. The message names the cause and the way out."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def printable(text: str) -> str:
    """`text` without the control characters that could steer a terminal."""
    unsafe = ("Cc", "Cf", "Cs")
    return "".join(c for c in text if c in "\n\t" or unicodedata.category(c) not in unsafe)


def languages() -> list[str]:
    return sorted(folder.name for folder in LOCALES.iterdir() if folder.is_dir())


def choose_language(*preferred: str | None) -> str:
    """The first of `preferred` that the grader speaks, else the locale's, else English."""
    settings = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    system = next(filter(None, settings), None) or locale.getlocale()[0] or ""
    # Windows says "Spanish_Mexico" where others say "es_MX".
    system = locale.normalize(system.partition("_")[0]).partition("_")[0]
    spoken = [name for name in (*preferred, system) if name and name in languages()]
    return spoken[0] if spoken else DEFAULT_LANGUAGE


def entry(key: str, language: str) -> Any:
    """A catalogue's entry, unformatted. English stands in for one not yet translated."""
    area, name = key.split(".", 1)
    return catalogue(area, language).get(name) or catalogue(area, DEFAULT_LANGUAGE)[name]


@cache
def catalogue(area: str, language: str) -> dict[str, Any]:
    path = LOCALES / language / f"{area}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


class _Formatter(Formatter):
    def __init__(self, language: str) -> None:
        self.language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Message):
            return value.text(self.language)
        text = format(value, format_spec)
        if isinstance(value, float):
            return text.replace(".", entry("report.decimal_mark", self.language))
        return text
