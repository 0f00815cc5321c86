"""`python -m sitegen`: the maintainer's commands. Run them from the repository's root."""

import logging
import shutil
from pathlib import Path
from typing import Annotated

import typer

from sitegen.course import ORIGINAL, Course, Fault, Source

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
Paths = Annotated[list[Path] | None, typer.Argument(help="Source files. By default, all.")]


@app.command()
def build(
    names: Annotated[list[Path] | None, typer.Argument(help="For a draft: 03-memory gru")] = None,
    out: Annotated[Path | None, typer.Option(help="By default site, or site.draft.")] = None,
) -> None:
    """Build the site, or a draft of some pages. The last good one stays until this one is whole."""
    from sitegen.mkdocs import building

    logging.basicConfig(level=logging.WARNING, format="%(levelname)-7s -  %(message)s")
    logging.getLogger("sitegen").setLevel(logging.INFO)
    if out and any(out.glob("*")) and not (out / "assets" / "site.css").exists():
        raise Fault(out, "holds something other than a built site, and would be replaced.")
    out = (out or Path("site.draft" if names else "site")).resolve()
    new, old = (out.with_name(f"{out.name}.sitegen-{age}") for age in ("new", "old"))
    try:
        building.build(new, only=[name.stem for name in names or []])
        if out.exists():
            shutil.rmtree(old, ignore_errors=True)
            out.rename(old)
        new.rename(out)
    finally:
        if old.exists() and not out.exists():
            old.rename(out)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
    print(f"Built {out}")


@app.command()
def sync(paths: Paths = None) -> None:
    """Carry English code over to the translations, and start those that are missing."""
    from sitegen.translation.sync import sync

    for translation in translations_of(paths):
        for prose in sync(translation.translated(ORIGINAL), translation):
            print(f"{translation}: removed a cell that the original no longer has:\n{prose}\n")


@app.command()
def mark(paths: Annotated[list[Path], typer.Argument(help="Translated files or folders.")]) -> None:
    """Record that translations say what the English now says."""
    from sitegen.translation.checks import mark_current, record_path

    for translation in translations_of(paths):
        mark_current(translation)
        print(f"{translation} is current. Commit it with {record_path(translation)}")


def translations_of(paths: list[Path] | None) -> list[Source]:
    """The translations at or below `paths`. An English path stands for all its translations."""
    course = Course(Path())
    every = [s.translated(language) for s in course.sources() for language in course.languages[1:]]
    chosen = []
    for path in paths or [course.root]:
        found = [
            source
            for source in every
            if any(
                version.path.resolve().is_relative_to(path.resolve())
                for version in (source, source.translated(ORIGINAL))
            )
        ]
        if not found:
            raise Fault(path, "is not a page, lesson or solution with an English original.")
        chosen += found
    return list(dict.fromkeys(chosen))


if __name__ == "__main__":
    try:
        app(prog_name="python -m sitegen")
    except Fault as error:
        raise SystemExit(f"ERROR   -  {error}") from None
