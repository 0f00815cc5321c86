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
# The folders, each with a `LANGUAGE.toml` or more, of the areas that courses have added.
_ADDED: dict[str, list[Path]] = {}


@dataclass(frozen=True)
class Message:
    """Something to say, kept apart from the language that it will be said in.

    The key `"intake.empty"` is the entry `empty` of `locales/<language>/intake.toml`, and
    `"gru.title"` is in that exercise's `<language>.toml`. Values are plain JSON or other messages.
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


def verbatim(text: str) -> Message:
    """Words that are the same in every language."""
    return say("report.verbatim", text=text)


class Unusable(Exception):
    """The input or the call cannot be used. The message names the cause and the way out."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def printable(text: str) -> str:
    """`text` without the control characters that could steer a terminal."""
    if text.isprintable():
        return text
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


def add_catalogues(area: str, folder: Path) -> None:
    _ADDED.setdefault(area, []).append(folder)


def is_engine_area(area: str) -> bool:
    return (LOCALES / DEFAULT_LANGUAGE / f"{area}.toml").exists()


def entry(key: str, language: str, default: Any = None) -> Any:
    """A catalogue's entry, unformatted. If not translated: in English, or as it was written."""
    area, name = key.split(".", 1)
    files = catalogue_files(area)
    for path in sorted(files, key=lambda f: (files[f] != language, files[f] != DEFAULT_LANGUAGE)):
        if name in catalogue(path):
            return catalogue(path)[name]
    if default is not None:
        return default
    expected = next(iter(files), None) or _ADDED.get(area, [Path(area)])[-1] / f"{language}.toml"
    raise Unusable(say("course.missing_message", name=name, file=str(expected)))


def catalogue_files(area: str) -> dict[Path, str]:
    """Each of an area's catalogues, and its language."""
    return _files(area, *_ADDED.get(area, ()))


@cache
def _files(area: str, *added: Path) -> dict[Path, str]:
    own = {path: path.parent.name for path in sorted(LOCALES.glob(f"*/{area}.toml"))}
    return own | {path: path.stem for folder in added for path in sorted(folder.glob("??.toml"))}


@cache
def catalogue(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise Unusable(say("course.slip", where=str(path), detail=str(error))) from None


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
