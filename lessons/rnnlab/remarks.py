"""What a forecast tells its user, kept apart from the language that it is told in."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

LOCALES = Path(__file__).with_name("locales")
OPTION = re.compile(r"`--([a-z-]+)(?: ([^`]+))?`")


def languages() -> list[str]:
    return sorted(path.stem for path in LOCALES.glob("*.toml"))


@cache
def catalogue(language: str) -> dict[str, str]:
    """Every text of one language, by key."""
    if language not in languages():
        raise ValueError(f"language must be one of {', '.join(languages())}; got {language!r}.")
    texts: dict[str, str] = {}
    for path in sorted(LOCALES.rglob(f"{language}.toml")):
        texts |= tomllib.loads(path.read_text(encoding="utf-8"))
    return texts


class Remark:
    """A key of the catalogue, with the values that its text needs."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values

    def text(self, language: str, command: bool = False) -> str:
        """Texts name an option as `--stamps end`. Outside the command, that is stamps="end"."""
        values = {
            name: value.text(language, command) if isinstance(value, Remark) else value
            for name, value in self.values.items()
        }
        spell = _as_option if command else _as_argument
        return OPTION.sub(spell, catalogue(language)[self.key]).format(**values)

    def __repr__(self) -> str:
        return self.text("en")


def _as_option(option: re.Match[str]) -> str:
    return option[0].strip("`")


def _as_argument(option: re.Match[str]) -> str:
    return option[1].replace("-", "_") + (f'="{option[2]}"' if option[2] else "=True")


class Refusal(Remark, ValueError):
    """A remark that stops the forecast."""

    language = "en"

    def __str__(self) -> str:
        return self.text(self.language)


@contextmanager
def refusing_in(language: str) -> Iterator[None]:
    """Refusals leave this block in `language`, and without the calls that led to them."""
    catalogue(language)
    try:
        yield
    except Refusal as refusal:
        refusal.language = language
        raise refusal.with_traceback(None) from None


def check_choice(option: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise Refusal("not_a_choice", option=option, value=value, choices=", ".join(choices))
