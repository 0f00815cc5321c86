"""`check()` in a notebook: the usual grading, with the report shown in the cell."""

import atexit
from collections.abc import Sequence
from functools import cache
from typing import Any

from IPython import get_ipython
from IPython.display import display

from grader.defaults import cores
from grader.exercise import chosen
from grader.grading import grade
from grader.messages import Unusable, choose_language, say
from grader.report import html, text
from grader.results import Progress
from grader.snapshot import snapshot
from grader.worker import Workers


class Shown(dict[str, Any]):
    """A summary that a notebook does not print, because the report is already on show."""

    def _ipython_display_(self) -> None:
        pass


@cache
def warm_workers() -> Workers:
    workers = Workers()
    atexit.register(workers.close)
    return workers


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


def check_namespace(
    namespace: dict[str, Any], ids: Sequence[str], language: str | None, seed: int, timeout: float
) -> dict[str, Any]:
    language = choose_language(language)
    try:
        wanted = chosen(ids)
    except Unusable as problem:
        raise ValueError(problem.message.text(language)) from None
    workers = warm_workers()
    output = CellOutput(language) if hasattr(get_ipython(), "kernel") else None
    try:
        report = grade(
            snapshot(namespace, wanted),
            workers,
            exercise_ids=ids,
            seed=seed,
            timeout=timeout,
            jobs=cores(),
            on_event=output.progress if output else None,
        )
    except KeyboardInterrupt:
        workers.close()
        warm_workers.cache_clear()
        raise
    if not workers.confined:
        report.notes.append(say("cli.unconfined"))
    if output:
        plain = text.plain(report, language)
        output.show({"text/html": html.fragment(report, language), "text/plain": plain})
    else:
        text.show(report, language)
    return Shown(report.summary(language))
