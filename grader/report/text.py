"""The report in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rich.console import Console, Group
from rich.padding import Padding
from rich.text import Text

from grader.messages import Message, printable, say
from grader.results import CheckResult, ExerciseResult, Progress, Report

STYLES = {"passed": "green", "failed": "red", "error": "magenta"}
OUTPUT_LINES = 6


def tell(message: Message, language: str) -> None:
    print(printable(message.text(language)), file=sys.stderr, flush=True)


def score_line(result: Report | ExerciseResult) -> Message:
    if result.score is None:
        return say("report.no_score")
    return say("report.score", score=result.score, max_score=result.max_score)


def next_step(report: Report, in_notebook: bool = False) -> Message | None:
    statuses = [exercise.status for exercise in report.exercises]
    doubt = say("report.doubtful", reason=report.doubts[0]) if report.doubts else None
    if "failed" in statuses:
        key = "report.next_hint_in_notebook" if in_notebook else "report.next_hint"
        hint = say(key, id=report.exercises[statuses.index("failed")].id)
        return say("report.both", first=doubt, second=hint) if doubt else hint
    if doubt:
        return doubt
    if set(statuses) == {"passed", "not_attempted"}:
        return say("report.all_pass")
    if set(statuses) == {"not_attempted"}:
        return say("report.nothing_run" if in_notebook else "report.nothing_attempted")
    return None


def show(report: Report, language: str) -> None:
    console = Console()
    if not console.is_terminal:
        print(plain(report, language), flush=True)
        return
    for indent, line in _lines(report, language):
        console.print(Padding(line, (0, 0, 0, indent), expand=False))


def plain(report: Report, language: str, in_notebook: bool = False) -> str:
    lines = _lines(report, language, in_notebook)
    return "\n".join(" " * indent + line.plain for indent, line in lines)


def news(event: Progress, language: str) -> list[str]:
    """What is worth saying before the report is ready: a mistake, or the start of a wait."""
    title = f"{event.exercise_id}: {event.title.text(language)}"
    if event.result is None:
        return [say("report.training", title=title).text(language)]
    if event.result.status == "failed":
        status = say("report.failed").text(language)
        return [printable(f"{title}: {status}. {event.result.message(language)}")]
    return []


@contextmanager
def progress(language: str) -> Iterator[Callable[[Progress], None]]:
    """News on standard error. In a terminal it has a spinner, and gives way to the report."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda event: print(
            *(f"{line}\n" for line in news(event, language)), end="", file=sys.stderr, flush=True
        )
        return

    from rich.live import Live
    from rich.spinner import Spinner

    mistakes: list[Text] = []
    spinner = Spinner("line", say("report.starting").text(language))

    def on_event(event: Progress) -> None:
        for line in news(event, language):
            if event.result:
                mistakes.append(Text(line, STYLES["failed"]))
            else:
                spinner.update(text=Text(f"[{event.done}/{event.total}] {line}"))

    with Live(console=console, transient=True, get_renderable=lambda: Group(*mistakes, spinner)):
        yield on_event


def _lines(report: Report, language: str, in_notebook: bool = False) -> Iterator[tuple[int, Text]]:
    def said(message: Message, style: str = "") -> Text:
        return Text(printable(message.text(language)), style)

    for exercise in report.exercises:
        status = said(say(f"report.{exercise.status}"), STYLES.get(exercise.status, "dim"))
        points = f"  {_points(exercise.score, exercise.max_score)}  "
        yield 0, Text.assemble(said(say(f"{exercise.id}.title"), "bold"), points, status)
        if exercise.status != "not_attempted":
            for number, check in enumerate(exercise.checks):
                shown = any(check.code == above.code for above in exercise.checks[:number])
                yield from _check_lines(replace(check, code=None) if shown else check, said)
        yield from ((2, said(note, "dim")) for note in exercise.notes)
        yield 0, Text()
    yield from ((0, said(note, "dim")) for note in report.notes)
    yield 0, said(score_line(report), "bold")
    if step := next_step(report, in_notebook):
        yield 0, said(step)


def _check_lines(check: CheckResult, said: Callable[..., Text]) -> Iterator[tuple[int, Text]]:
    style = STYLES.get(check.status, "yellow")
    points = Text(f"{_points(check.score, check.points)}  ", style)
    status = said(say(f"report.{check.status}"), style)
    yield 2, Text.assemble(points, said(check.title), ": ", status)
    if check.status != "passed" or check.value is not None:
        yield from ((7, said(part)) for part in (check.fact, check.place) if part)
    yield from ((7, said(part, "cyan")) for part in (check.advice, *check.tips) if part)
    for number, line in check.code.lines if check.code else ():
        marked = check.code and number == check.code.marked
        shown = printable(f"{'>' if marked else ' '}{number:4}  {line}")
        yield 7, Text(shown, "bold" if marked else "dim")
    if check.status == "failed" and check.output.strip():
        yield 7, said(say("report.output"), "dim")
        for line in check.output.strip().splitlines()[-OUTPUT_LINES:]:
            yield 9, Text(printable(line[:200]), "dim")


def _points(score: int | None, max_score: int) -> str:
    return f"{'?' if score is None else score}/{max_score}"
