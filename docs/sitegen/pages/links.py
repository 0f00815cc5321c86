"""Links between pages, for downloads and for builds that leave some pages out."""

import posixpath
import re
from collections.abc import Callable

LINK = re.compile(
    r"```.*?```|`[^`\n]*`|\[(?P<text>[^\[\]]+)\]\((?P<page>[\w./-]+\.md)(?P<anchor>#[^)\s]*)?\)",
    re.S,
)


def relink(markdown: str, here: str, address: Callable[[str], str | None]) -> str:
    """Point each link at `address(page)`. Where that is None, only the link's words are left."""

    def replace(link: re.Match[str]) -> str:
        if not link["page"]:
            return link[0]
        target = address(posixpath.normpath(posixpath.join(posixpath.dirname(here), link["page"])))
        return (
            link["text"] if target is None else f"[{link['text']}]({target}{link['anchor'] or ''})"
        )

    return LINK.sub(replace, markdown)


def relative(page: str, here: str) -> str:
    return posixpath.relpath(f"/{page}", posixpath.dirname(f"/{here}"))


def folder_of(page: str) -> str:
    """`lessons/03-memory.md` is served at `lessons/03-memory/`."""
    return "" if page == "index.md" else f"{page.removesuffix('.md')}/"
