"""All that the build knows about Material for MkDocs. Templates and styles are in `theme/`."""

import json
import re
from pathlib import Path
from typing import Any

from jinja2.bccache import Bucket, BytecodeCache
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from sitegen.course import ORIGINAL, prefix
from sitegen.pages.edition import Edition

SEARCH = Path(__file__).with_name("search.js")
WORDING = {"search.placeholder": "search", "search.result.placeholder": "search_prompt"}
UNUSED = re.compile(r"\.map$|^assets/javascripts/lunr/")


class CompiledTemplates(BytecodeCache):
    """Compiling the theme takes longer than filling it, so the languages share one compilation."""

    stored: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.stored.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.stored[bucket.key] = bucket.bytecode_to_string()


def speak(config: MkDocsConfig, edition: Edition) -> None:
    config.theme["language"] = edition.language
    config.site_name = edition.words["site_name"]
    config.site_description = edition.words["site_description"]
    for palette in config.theme["palette"]:
        palette["toggle"]["name"] = edition.words["switch_theme"]
    config.extra["wording"] = {theirs: edition.words[ours] for theirs, ours in WORDING.items()}
    if edition.language != ORIGINAL:
        config.theme.static_templates.discard("404.html")  # The root's one serves all languages.
    # True shows `partials/alternate.html`. Given a list, the theme would ask each page of each
    # language for a sitemap.
    config.extra["alternate"] = True


def join_languages(context: dict[str, Any], config: MkDocsConfig, url: str) -> None:
    """Link the page at `url` to its translations, and let them share the reader's theme."""
    root = f"{context['base_url']}/" + "../" * prefix(config.extra["language"]).count("/")
    context["languages"] = [
        {"language": other, "name": edition.words["language"], "link": root + edition.folder + url}
        for other, edition in config.extra["editions"].items()
    ]
    config.extra["scope"] = root  # The theme stores its settings under this address.


def adapt_files(files: Files, config: MkDocsConfig, edition: Edition) -> None:
    for file in list(files):
        if UNUSED.search(file.src_uri):
            files.remove(file)
        elif file.src_uri.startswith("assets/javascripts/workers/search"):
            script = f"const STOP_WORDS = {json.dumps(edition.words['stop_words'].split())};\n"
            script += SEARCH.read_text(encoding="utf-8") + file.content_string
            files.remove(file)
            files.append(File.generated(config, file.src_uri, content=script))


def keep_out_of_search(page: Page) -> None:
    page.meta["search"] = {"exclude": True}


def hide_from_search(html: str) -> str:
    """Search shows what it finds in full, and would give away what is folded."""
    return re.sub(r'<details\b|<div class="notebook-links"', r'\g<0> data-search-exclude=""', html)


def polish(html: str, edition: Edition) -> str:
    """Name the search dialog for screen readers, and drop the templates' indentation."""
    html = html.replace(' role="dialog"', f' role="dialog" aria-label="{edition.words["search"]}"')
    return re.sub(r"(<pre\b.*?</pre>)|\n\s+", lambda found: found[1] or "\n", html, flags=re.S)
