"""The `grader` command. Each subcommand imports what it needs, so that `--help` is instant."""

import gc
import io
import math
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from grader.defaults import TIMEOUT, Visibility, cores
from grader.messages import Unusable, choose_language, languages, printable, say


def help_for(name: str) -> str:
    return say(f"cli.help_{name}").text(choose_language())


def option(name: str, metavar: str | None = None, **settings: Any) -> Any:
    return typer.Option(f"--{name}", help=help_for(name), metavar=metavar, **settings)


def known_language(name: str | None) -> str | None:
    if name and name.lower() not in languages():
        raise typer.BadParameter(" | ".join(languages()))
    return name and name.lower()


def positive(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise typer.BadParameter(say("cli.not_positive").text(choose_language()))
    return seconds


Language = Annotated[str | None, option("lang", "|".join(languages()), callback=known_language)]
Exercises = Annotated[list[str] | None, option("exercise", "ID")]
Timeout = Annotated[float, option("timeout", "SECONDS", callback=positive)]

app = typer.Typer(
    help=help_for("grader"),
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@contextmanager
def refusals(language: str | None) -> Iterator[str]:
    """Yields the language to speak, and ends unusable input or an interrupt with one line."""
    language = choose_language(language)
    try:
        yield language
    except Unusable as problem:
        typer.echo(printable(problem.message.text(language)), err=True)
        raise typer.Exit(2) from None
    except KeyboardInterrupt:
        typer.echo(say("cli.interrupted").text(language), err=True)
        raise typer.Exit(130) from None


def ids_of(names: list[str] | None) -> list[str]:
    from grader.course import chosen

    return [exercise.id for exercise in chosen(names)]


@app.command(help=help_for("start"))
def start(
    folder: Annotated[Path, typer.Argument()] = Path(),
    exercise: Exercises = None,
    lang: Language = None,
) -> None:
    from grader.course import exercises
    from grader.starters.notebooks import write_starters

    with refusals(lang) as language:
        written, kept = write_starters(folder, language, ids_of(exercise))
        lines = [say("cli.wrote", path=str(path)) for path in written]
        lines += [say("cli.kept", path=str(path)) for path in kept]
        lines.append(say("cli.after_start", folder=str(folder)))
        if not exercise and (further := [e.id for e in exercises().values() if not e.default]):
            lines.append(say("cli.further", ids=", ".join(further)))
        for line in lines:
            typer.echo(printable(line.text(language)))


@app.command(help=help_for("check"))
def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")],
    exercise: Exercises = None,
    lang: Language = None,
    as_json: Annotated[bool, option("json")] = False,
    html: Annotated[Path | None, option("html", "FILE")] = None,
    seed: Annotated[int, option("seed", "N")] = 0,
    timeout: Timeout = TIMEOUT,
    watch: Annotated[bool, option("watch")] = False,
    fresh: Annotated[bool, option("fresh")] = False,
) -> None:
    with refusals(lang):
        from grader.checks.cache import Cache
        from grader.commands.check import Checker
        from grader.commands.personal import Personal
        from grader.worker import Workers

        with Workers(hidden=paths) as workers:
            personal = Personal(workers, Cache(fresh), exercise and ids_of(exercise), seed, timeout)
            checker = Checker(paths, personal, lang, as_json, html)
            raise typer.Exit(checker.watch() if watch else checker.once())


@app.command(help=help_for("hint"))
def hint(
    exercise: Annotated[str, typer.Argument(metavar="ID")],
    number: Annotated[int | None, typer.Argument(metavar="[NUMBER]", min=1)] = None,
    lang: Language = None,
) -> None:
    from rich.console import Console
    from rich.markdown import Markdown

    from grader.starters.hints import hint_text, hints

    # It never waits for a key: a notebook's `!grader hint` looks like a terminal, but has none.
    with refusals(lang) as language:
        (id,), console = ids_of([exercise]), Console()
        if number or console.is_terminal:
            more = say("report.hint_next", id=id, number=(number or 1) + 1)
            console.print(Markdown(hint_text(id, language, number or 1, more)))
        else:
            for each in range(1, max(len(hints(id, language)), 1) + 1):
                console.print(Markdown(hint_text(id, language, each, None)), "")


@app.command("class", help=help_for("class"))
def grade_a_class(
    out: Annotated[Path, option("out", "FOLDER")],
    source: Annotated[Path | None, typer.Argument(metavar="[ZIP_OR_FOLDER]")] = None,
    exercise: Exercises = None,
    lang: Language = None,
    roster: Annotated[Path | None, option("roster", "CSV")] = None,
    column: Annotated[str | None, option("column", "TITLE")] = None,
    replace: Annotated[list[str] | None, option("replace", "STUDENT|zeros|all")] = None,
    layout: Annotated[str | None, option("layout", "PATTERN")] = None,
    due: Annotated[datetime | None, option("due", "TIME", formats=["%Y-%m-%d %H:%M"])] = None,
    dry_run: Annotated[bool, option("dry-run")] = False,
    same_assignment: Annotated[bool, option("same-assignment")] = False,
    fresh: Annotated[bool, option("fresh")] = False,
    jobs: Annotated[int | None, option("jobs", "N", min=1)] = None,
    scheduler: Annotated[str | None, option("scheduler", "ADDRESS")] = None,
    seed: Annotated[int | None, option("seed", "N")] = None,
    timeout: Annotated[float | None, option("timeout", "SECONDS", callback=positive)] = None,
    no_sandbox: Annotated[bool, option("no-sandbox")] = False,
) -> None:
    from grader.classroom import Request, grade_class

    with refusals(lang) as language:
        request = Request(
            source,
            out,
            language,
            exercise_ids=exercise,
            roster=roster,
            column=column,
            replace=replace or [],
            layout=layout,
            due=due and due.replace(second=59),
            same_assignment=same_assignment,
            dry_run=dry_run,
            fresh=fresh,
            jobs=jobs,
            scheduler=scheduler,
            seed=seed,
            timeout=timeout,
            sandbox=not no_sandbox,
        )
        raise typer.Exit(grade_class(request))


@app.command(help=help_for("replay"))
def replay(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER")],
    student: Annotated[str, typer.Argument(metavar="STUDENT")],
    lang: Language = None,
    no_sandbox: Annotated[bool, option("no-sandbox")] = False,
) -> None:
    from grader.classroom.replay import replay

    with refusals(lang) as language:
        raise typer.Exit(replay(folder, student, language, sandbox=not no_sandbox))


@app.command(help=help_for("gradescope"))
def gradescope(
    out: Annotated[Path, option("out", "ZIP")] = Path("autograder.zip"),
    exercise: Exercises = None,
    lang: Language = None,
    visibility: Annotated[Visibility, option("visibility")] = Visibility.visible,
) -> None:
    from grader.gradescope import write_autograder

    with refusals(lang) as language:
        write_autograder(out, ids_of(exercise), language, visibility)
        typer.echo(printable(say("cli.wrote_autograder", path=str(out)).text(language)))


@app.command(help=help_for("calibrate"))
def calibrate(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")],
    exercise: Exercises = None,
    lang: Language = None,
    seeds: Annotated[int, option("seeds", "N", min=2)] = 20,
    jobs: Annotated[int | None, option("jobs", "N", min=1)] = None,
) -> None:
    from grader.commands.calibrate import calibrate
    from grader.course import chosen, exercises

    with refusals(lang) as language:
        wanted = chosen(exercise or [*exercises()])
        for line in calibrate(paths, wanted, seeds, jobs or cores(), language):
            typer.echo(printable(line))


@app.command(help=help_for("wheel"))
def wheel(
    project: Annotated[Path, typer.Argument()] = Path(),
    out: Annotated[Path, option("out", "FOLDER")] = Path("dist"),
    lang: Language = None,
) -> None:
    from grader.starters.wheel import build_wheel

    with refusals(lang) as language:
        typer.echo(printable(say("cli.wrote", path=str(build_wheel(project, out))).text(language)))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="grader")
    except Exception as error:
        traceback.print_exc()
        typer.echo(say("checks.our_fault", detail=repr(error)).text(choose_language()), err=True)
        sys.exit(3)
    finally:
        gc.freeze()  # Python need not search pytest and NumPy for garbage on its way out.
