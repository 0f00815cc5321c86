"""The menu: the outline in `mkdocs.yml`, filled with the pages that exist."""

from fnmatch import fnmatch
from typing import Any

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
