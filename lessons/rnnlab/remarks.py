"""What `forecast_tomorrow` tells its user, kept apart from the language that it is told in."""

import tomllib
from pathlib import Path

LOCALES = Path(__file__).with_name("locales")


def catalogue(language: str) -> dict[str, str]:
    """Every text of one language, by key."""
    files = {path.stem: path for path in sorted(LOCALES.glob("*.toml"))}
    if language not in files:
        raise ValueError(f"language must be one of {', '.join(files)}; got {language!r}.")
    return tomllib.loads(files[language].read_text(encoding="utf-8"))


class Remark:
    """A key of the catalogue, with the values that its text needs."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values

    def text(self, language: str) -> str:
        values = {
            name: value.text(language) if isinstance(value, Remark) else value
            for name, value in self.values.items()
        }
        return catalogue(language)[self.key].format(**values)

    def __repr__(self) -> str:
        return self.text("en")


class Refusal(Remark, Exception):
    """A remark that stops the forecast."""
