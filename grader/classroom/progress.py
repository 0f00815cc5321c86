"""How far the grading has come: a live bar on a terminal, a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

from grader.messages import say

SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress(total: int, at_once: int, language: str) -> Iterator[Callable[[], None]]:
    """Gives a function to call each time that a submission has been graded."""
    console = Console(stderr=True)
    columns = (SpinnerColumn("line"), BarColumn(), TextColumn("{task.description}", markup=False))
    warm_since, logged, done = time.monotonic(), float("-inf"), 0

    def advance() -> None:
        nonlocal warm_since, logged, done
        done += 1
        now = time.monotonic()
        # The first round of results includes loading PyTorch, so it says little about the pace.
        if done <= at_once:
            warm_since = now
        message = say("class.warming_up", done=done, total=total)
        if done >= 2 * at_once:
            seconds = (now - warm_since) / (done - at_once) * (total - done)
            message = say(
                "class.progress", **message.values, left=str(timedelta(0, round(seconds)))
            )
        text = message.text(language)
        bar.update(task, completed=done, description=text)
        if not console.is_terminal and (now - logged >= SECONDS_BETWEEN_LINES or done == total):
            print(text, file=sys.stderr, flush=True)
            logged = now

    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(say("class.starting").text(language), total=total)
        yield advance
