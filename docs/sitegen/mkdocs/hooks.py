"""The MkDocs hooks. One `mkdocs build` stages every language, then builds each in its folder."""

import logging
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from sitegen.course import ORIGINAL, Course, Fault, prefix
from sitegen.mkdocs import cells, material
from sitegen.mkdocs.building import reporting
from sitegen.mkdocs.navigation import follow_path, navigation
from sitegen.pages import exercises
from sitegen.pages.edition import Edition
from sitegen.pages.font import maths_font
from sitegen.pages.hosting import Hosting
from sitegen.pages.maths import typeset
from sitegen.pages.package import wheel, wheel_name
from sitegen.staging import stage


class SourceNames(logging.Filter):
    """MkDocs reports a broken link by the page's name. Name the file to edit instead."""

    names: dict[str, str] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if page := re.match(r"Doc file '(.+?)'", record.getMessage()):
            source = self.names.get(page[1], page[1])
            record.msg, record.args = f"{source}:{record.getMessage()[page.end() :]}", ()
        return True


SOURCE_NAMES = SourceNames()


def edition_of(config: MkDocsConfig) -> Edition:
    return config.extra["editions"][config.extra["language"]]


@reporting()
def on_config(config: MkDocsConfig) -> None:
    # This comes before MkDocs empties the site's folder, so a failing cell leaves it whole.
    course, extra = Course(Path(config.config_file_path).parent), config.extra
    if "editions" not in extra:
        if extra["solutions"] not in (True, False):
            raise Fault("SOLUTIONS", f"must be true or false, not {extra['solutions']!r}.")
        hosting = Hosting(config.site_url, config.repo_url, wheel_name(course))
        extra["editions"] = stage(course, hosting, extra["solutions"], extra.get("only", []))
        extra["language"] = ORIGINAL
        pages = [page for each in extra["editions"].values() for page in each.pages.values()]
        cells.render(pages, course.cache)
    edition = edition_of(config)
    config.docs_dir = str(course.root / "docs" / edition.language)
    config.nav = navigation(extra["outline"], edition)
    material.speak(config, edition)
    SOURCE_NAMES.names = {uri: str(page.source) for uri, page in edition.pages.items()}
    logging.getLogger("mkdocs.structure.pages").addFilter(SOURCE_NAMES)


@reporting()
def on_files(files: Files, config: MkDocsConfig) -> None:
    edition = edition_of(config)
    for file in files.documentation_pages():
        files.remove(file)
    for page in edition.pages.values():
        for uri, content in {page.uri: page.markdown, **page.files}.items():
            files.append(File.generated(config, uri, content=content))
    if edition.language == ORIGINAL and not config.extra.get("only"):
        files.append(File.generated(config, edition.hosting.wheel, content=wheel(edition.course)))
    font = maths_font(edition.course.cache)
    files.append(File.generated(config, "assets/maths.woff", content=font))
    material.adapt_files(files, config, edition)


def on_nav(nav: Navigation, config: MkDocsConfig, **_: Any) -> None:
    follow_path(nav.pages, edition_of(config))


def on_env(env: Environment, **_: Any) -> None:
    env.bytecode_cache = material.CompiledTemplates()


@reporting()
def on_page_content(html: str, page: Page, config: MkDocsConfig, **_: Any) -> str:
    ours = edition_of(config).pages[page.file.src_uri]
    if ours.uri.startswith("solutions/"):
        material.keep_out_of_search(page)  # Nobody should land on an answer by accident.
    try:
        html = ours.with_cells(typeset(html))
    except ValueError as error:
        raise Fault(ours.source, str(error)) from None
    if image := re.search(r'<img\b(?![^>]*\balt="\s*[^"\s])[^>]*>', html):
        raise Fault(ours.source, f"an image has no alt text: {image[0]}")
    return material.hide_from_search(html)


def on_page_context(context: dict[str, Any], page: Page, config: MkDocsConfig, **_: Any) -> None:
    material.join_languages(context, config, page.url)


def on_post_page(html: str, config: MkDocsConfig, **_: Any) -> str:
    return material.polish(html, edition_of(config))


def on_post_build(config: MkDocsConfig) -> None:
    edition = edition_of(config)
    if edition.language != ORIGINAL:
        return
    for language in edition.course.languages[1:]:
        build(
            load_config(
                config.config_file_path,
                site_dir=str(Path(config.site_dir, language)),
                site_url=edition.hosting.address(prefix(language)),
                strict=False,  # The outer build counts the warnings of all.
                extra={**config.extra, "language": language},
            )
        )


def on_serve(server: Any, **_: Any) -> None:
    rebuild = server.builder

    def afresh() -> None:
        exercises.forget_the_grader()
        rebuild()

    server.builder = afresh
