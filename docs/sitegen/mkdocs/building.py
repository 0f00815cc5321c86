"""Run MkDocs from Python, and let it report what the other stages have to say."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs.commands import build as mkdocs
from mkdocs.config import load_config
from mkdocs.exceptions import BuildError, MkDocsException

from sitegen.course import Fault


def build(folder: Path, only: list[str]) -> None:
    try:
        config = load_config("mkdocs.yml", site_dir=str(folder))
        config.extra["only"] = only
        mkdocs.build(config)
    except MkDocsException as error:
        raise Fault("MkDocs", str(error).strip()) from None


@contextmanager
def reporting() -> Iterator[None]:
    """MkDocs shows and counts the warnings below its own logger, and knows its own errors."""
    logging.getLogger("sitegen").parent = logging.getLogger("mkdocs")
    try:
        yield
    except Fault as fault:
        raise BuildError(str(fault)) from None
