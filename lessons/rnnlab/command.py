"""The `rnnlab` command. It loads pandas and PyTorch only when it needs them."""

import io
import locale
import os
import shutil
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rnnlab.remarks import Refusal, Remark, catalogue, check_choice, languages

if TYPE_CHECKING:
    from rnnlab.files import SeriesFile
    from rnnlab.tomorrow import Tomorrow

EXTRA = ("pandas", "clevercsv", "python_calamine", "holidays")


def system_language() -> str:
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, settings), None) or locale.getlocale()[0] or ""
    code = locale.normalize(name.partition("_")[0])[:2]  # Windows says Spanish_Mexico
    return code if code in languages() else "en"


def help_for(name: str) -> str:
    return catalogue(system_language())[f"help_{name}"]


def option(name: str, metavar: str | None = None) -> Any:
    return typer.Option(f"--{name}", help=help_for(name), metavar=metavar)


app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.callback(help=help_for("rnnlab"))(lambda: None)


@app.command(help=help_for("forecast"))
def forecast(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=help_for("file"))],
    out: Annotated[Path | None, option("out", "FILE.csv")] = None,
    html: Annotated[Path | None, option("html", "FILE.html")] = None,
    overwrite: Annotated[bool, option("overwrite")] = False,
    value: Annotated[str | None, option("value", "COLUMN")] = None,
    known: Annotated[list[str] | None, option("known", "COLUMN")] = None,
    zone: Annotated[str | None, option("zone", "ZONE")] = None,
    country: Annotated[str | None, option("country", "CODE")] = None,
    lang: Annotated[str | None, option("lang", "|".join(languages()))] = None,
    time: Annotated[list[str] | None, option("time", "COLUMN")] = None,
    where: Annotated[list[str] | None, option("where", "COLUMN=VALUE")] = None,
    sheet: Annotated[str | None, option("sheet", "NAME")] = None,
    dates: Annotated[str | None, option("dates", "day-first|month-first|year-first")] = None,
    decimal: Annotated[str | None, option("decimal", "point|comma")] = None,
    utc: Annotated[bool, option("utc")] = False,
    stamps: Annotated[str | None, option("stamps", "start|end")] = None,
    readings: Annotated[str | None, option("readings", "level|amount|total")] = None,
    keep_extremes: Annotated[bool, option("keep-extremes")] = False,
    keep_zeros: Annotated[bool, option("keep-zeros")] = False,
) -> None:
    language = system_language()
    try:
        check_choice("lang", lang and lang.lower(), tuple(languages()))
        language = (lang or language).lower()
        for package in EXTRA:
            if not find_spec(package):
                raise Refusal("needs_extra", package=package)
        out, html = (path and path.expanduser() for path in (out, html))
        _check_outputs(file.expanduser(), [path for path in (out, html) if path], overwrite)

        from rnnlab.files import read_series

        typer.echo(Remark("reading", file=str(file)).text(language), err=True)
        data = read_series(
            file,
            value=value,
            known=known or (),
            time=time or (),
            where=where or (),
            sheet=sheet,
            dates=dates,
            decimal=decimal,
            zone=zone,
            utc=utc,
            stamps=stamps,
            readings=readings,
            keep_extremes=keep_extremes,
            keep_zeros=keep_zeros,
            language=language,
        )
        result = _forecast_aloud(data, country)
        if out:
            from rnnlab.report.text import significant

            table = result.table.map(significant, figures=7).to_csv(lineterminator="\n")
            _write(out, table, overwrite, language)
        if html:
            from rnnlab.report.page import page

            _write(html, page(result, command=True), overwrite, language)
    except Refusal as refusal:
        typer.echo(refusal.text(language, command=True), err=True)
        raise typer.Exit(2) from None


def _forecast_aloud(data: "SeriesFile", country: str | None) -> "Tomorrow":
    """Say how the file was read before the wait, so that a misreading can be stopped at once."""
    from tqdm import tqdm

    from rnnlab.report import text

    language, width = data.language, min(shutil.get_terminal_size().columns, 100)
    typer.echo("\n".join(text.bullets(data.notes, language, width, command=True)) + "\n")
    label = catalogue(language)["training"]
    if not sys.stderr.isatty():
        typer.echo(f"{label}…", err=True)
    shape = "{desc} {bar} {percentage:3.0f}%"
    with tqdm(desc=label, total=1, bar_format=shape, ncols=width, leave=False, disable=None) as bar:
        result = data.forecast(country, lambda done, total: bar.update(done / total - bar.n))
    unsaid = replace(result, notes=result.notes[len(data.notes) :])
    typer.echo(text.summary(unsaid, language, width, command=True))
    typer.echo("\n" + text.hours(result, language).to_string())
    return result


def _check_outputs(source: Path, outputs: list[Path], overwrite: bool) -> None:
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise Refusal("same_outputs")
    for path in outputs:
        if path.exists() and source.exists() and path.samefile(source):
            raise Refusal("output_is_input", file=str(path))
        if path.is_dir() or not path.parent.is_dir():
            raise Refusal("not_a_place", file=str(path))
        if path.exists() and not overwrite:
            raise Refusal("output_exists", file=str(path))


def _write(path: Path, text: str, overwrite: bool, language: str) -> None:
    try:
        with path.open("w" if overwrite else "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise Refusal("not_written", file=str(path), cause=error.strerror) from None
    typer.echo(Remark("wrote", file=str(path)).text(language), err=True)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a column's name may not fit its encoding
            stream.reconfigure(errors="replace")
    app(prog_name="rnnlab")
