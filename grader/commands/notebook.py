"""`check()` and `hint()` in a notebook."""

import atexit
from collections import Counter
from functools import cache
from typing import Any

from IPython import get_ipython
from IPython.display import display

from grader.checks.cache import Cache
from grader.commands.kernel import what_has_run
from grader.commands.personal import Personal
from grader.course import chosen
from grader.defaults import TIMEOUT
from grader.messages import Message, Unusable, choose_language, printable, say
from grader.report import html, text
from grader.results import Progress
from grader.starters.hints import hint_text
from grader.worker import Workers

_hints_seen: Counter[str] = Counter()


def check(
    *exercises: str,
    lang: str | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    fresh: bool = False,
) -> dict[str, Any]:
    """Grade the cells that this notebook has run, and show the report.

    Name the exercises, as in `check("quantiles")`, or none to grade all. With `fresh`, stored
    results are not used. Returns what `grader check --json` would print.
    """
    language = choose_language(lang)
    output = CellOutput(language) if hasattr(get_ipython(), "kernel") else None
    try:
        named = chosen(exercises) if exercises else None
        personal = Personal(_workers(), Cache(fresh), exercises, seed, timeout)
        report = personal.grade(what_has_run(named), output.progress if output else None)
    except Unusable as problem:
        raise Refusal(problem.message, language) from None
    except KeyboardInterrupt:
        _workers().close()
        _workers.cache_clear()
        raise Interruption(say("cli.interrupted"), language) from None
    if output:
        plain = text.plain(report, language, in_notebook=True)
        output.show({"text/html": html.fragment(report, language), "text/plain": plain})
    else:
        text.show(report, language)
    return Shown(report.summary(language))


def hint(exercise: str, number: int | None = None, *, lang: str | None = None) -> None:
    """Show an exercise's next hint, or the one with this `number`."""
    language = choose_language(lang)
    try:
        (found,) = chosen([exercise])
        wanted = _hints_seen[found.id] + 1 if number is None else number
        shown = hint_text(found.id, language, wanted, say("report.hint_again"))
    except Unusable as problem:
        raise Refusal(problem.message, language) from None
    _hints_seen[found.id] = wanted
    if hasattr(get_ipython(), "kernel"):
        display({"text/markdown": shown, "text/plain": shown}, raw=True)
    else:
        print(shown)


class OneLine(BaseException):
    """Stops the cell, and "Run all", with no traceback of ours."""

    def __init__(self, message: Message, language: str) -> None:
        super().__init__(printable(message.text(language)))

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Refusal(OneLine, ValueError):
    pass


class Interruption(OneLine, KeyboardInterrupt):
    pass


class Shown(dict[str, Any]):
    """A summary that a notebook does not print, because the report is already on show."""

    def _ipython_display_(self) -> None:
        pass


class CellOutput:
    """One output that is rewritten as the grading goes on."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.lines: list[str] = []
        self.handle = display({"text/plain": "…"}, raw=True, display_id=True)

    def progress(self, event: Progress) -> None:
        self.lines += text.news(event, self.language)
        self.show({"text/plain": "\n".join([*self.lines, f"{event.done}/{event.total}"])})

    def show(self, bundle: dict[str, str]) -> None:
        self.handle.update(bundle, raw=True)


@cache
def _workers() -> Workers:
    workers = Workers()
    atexit.register(workers.close)
    return workers
