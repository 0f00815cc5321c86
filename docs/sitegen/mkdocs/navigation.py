"""The menu, from the outline in `mkdocs.yml`, and each page's previous and next."""

from fnmatch import fnmatch
from typing import Any

from mkdocs.structure.pages import Page

from sitegen.pages.edition import Edition


def navigation(outline: list[Any], edition: Edition) -> list[Any]:
    """A page goes under the first pattern that matches it. A section is named by the catalogue."""
    unplaced = list(edition.pages)

    def expand(entries: list[Any]) -> list[Any]:
        found: list[Any] = []
        for entry in entries:
            if isinstance(entry, dict):
                ((section, patterns),) = entry.items()
                if pages := expand(patterns):
                    found.append({edition.words[section]: pages})
            else:
                for uri in [uri for uri in unplaced if fnmatch(uri, entry)]:
                    unplaced.remove(uri)
                    found.append({edition.words["home"]: uri} if uri == "index.md" else uri)
        return found

    return expand(outline)


def follow_path(pages: list[Page], edition: Edition) -> None:
    """Next goes through lessons and exercises as the home page does, and never to a solution."""
    by_uri = {page.file.src_uri: page for page in pages}
    path = [stop.uri for stop in edition.path]
    solutions = [uri for uri in by_uri if uri.startswith("solutions/")]
    stops = iter(path)
    order = [by_uri[next(stops) if uri in path else uri] for uri in by_uri if uri not in solutions]
    for before, page, after in zip([None, *order], order, [*order[1:], None], strict=False):
        page.previous_page, page.next_page = before, after
    for uri in solutions:
        exercise = by_uri[uri.replace("solutions/", "exercises/")]
        by_uri[uri].previous_page, by_uri[uri].next_page = exercise, exercise.next_page
