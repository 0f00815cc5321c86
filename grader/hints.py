"""Hints, kept in `locales/<language>/hints/<exercise>.toml`."""

from grader.messages import entry


def hints(exercise_id: str, language: str) -> list[str]:
    """An exercise's hints as Markdown, from gentle to specific."""
    return list(entry(f"hints/{exercise_id}.hints", language))
