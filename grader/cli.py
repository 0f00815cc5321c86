"""The `grader` command. Each subcommand imports what it needs, so that `--help` is instant."""

import gc
import io
import math
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from grader.defaults import TIMEOUT
from grader.messages import Unusable, choose_language, languages, printable, say


def help_for(name: str) -> str:
    return say(f"cli.help_{name}").text(choose_language())


def option(name: str, metavar: str | None = None, **settings: Any) -> Any:
    return typer.Option(f"--{name}", help=help_for(name), metavar=metavar, **settings)


def known_language(name: str | None) -> str | None:
    if name and name.lower() not in languages():
        raise typer.BadParameter(" | ".join(languages()))
    return name and name.lower()


def positive(seconds: float) -> float:
    if not 0 < seconds < math.inf:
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
    """Yields the language to speak, and turns unusable input into a message and exit code 2."""
    language = choose_language(language)
    try:
        yield language
    except Unusable as problem:
        typer.echo(printable(problem.message.text(language)), err=True)
        raise typer.Exit(2) from None


def ids_of(names: list[str] | None) -> list[str]:
    from grader.exercise import chosen

    return [exercise.id for exercise in chosen(names)]


@app.command(help=help_for("start"))
def start(folder: Annotated[Path, typer.Argument()] = Path(), lang: Language = None) -> None:
    from grader.starters import write_starters

    with refusals(lang) as language:
        written, kept = write_starters(folder, language)
        lines = [say("cli.wrote", path=str(path)) for path in written]
        lines += [say("cli.kept", path=str(path)) for path in kept]
        for line in [*lines, say("cli.after_start", folder=str(folder))]:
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
) -> None:
    from grader.worker import Workers

    # PyTorch loads in the worker while this process loads pytest and reads the files.
    with refusals(lang), Workers(hidden=paths) as workers:
        from grader.checking import Checker

        named = ids_of(exercise) if exercise else None
        checker = Checker(paths, workers, named, lang, as_json, html, seed, timeout)
        raise typer.Exit(checker.watch() if watch else checker.once())


@app.command(help=help_for("hint"))
def hint(exercise: Annotated[str, typer.Argument(metavar="ID")], lang: Language = None) -> None:
    from grader.hints import hints
    from grader.report.text import show_hints

    with refusals(lang) as language:
        show_hints(hints(ids_of([exercise])[0], language), language)


@app.command("class", help=help_for("class"))
def grade_a_class(
    source: Annotated[Path, typer.Argument(metavar="ZIP_OR_FOLDER")],
    out: Annotated[Path, option("out", "FOLDER")],
    exercise: Exercises = None,
    lang: Language = None,
    roster: Annotated[Path | None, option("roster", "CSV")] = None,
    column: Annotated[str | None, option("column", "TITLE")] = None,
    jobs: Annotated[int | None, option("jobs", "N", min=1)] = None,
    scheduler: Annotated[str | None, option("scheduler", "ADDRESS")] = None,
    seed: Annotated[int | None, option("seed", "N")] = None,
    timeout: Timeout = TIMEOUT,
    no_sandbox: Annotated[bool, option("no-sandbox")] = False,
) -> None:
    from grader.classroom import grade_class

    with refusals(lang) as language:
        code = grade_class(
            source,
            out,
            exercise_ids=ids_of(exercise) if exercise else None,
            language=language,
            roster=roster,
            column=column,
            jobs=jobs,
            scheduler=scheduler,
            seed=seed,
            timeout=timeout,
            sandbox=not no_sandbox,
        )
        raise typer.Exit(code)


@app.command(help=help_for("gradescope"))
def gradescope(
    out: Annotated[Path, option("out", "ZIP")] = Path("autograder.zip"),
    exercise: Exercises = None,
    lang: Language = None,
) -> None:
    from grader.gradescope import write_autograder

    with refusals(lang) as language:
        write_autograder(out, ids_of(exercise), language)
        typer.echo(printable(say("cli.wrote_autograder", path=str(out)).text(language)))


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
