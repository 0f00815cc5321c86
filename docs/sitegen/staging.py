"""From sources to pages: check the translations, run the notebooks, fill each edition."""

import logging
import sys
from pathlib import Path

import jupytext

from sitegen.cache import digest, file_digests, remember
from sitegen.course import ORIGINAL, Course, Fault, Source
from sitegen.execution.runner import Job, execute
from sitegen.pages import exercises
from sitegen.pages.edition import HOME, Edition
from sitegen.pages.hosting import Hosting
from sitegen.translation.checks import record, require_python, require_same_code, staleness

log = logging.getLogger("sitegen")


def stage(course: Course, hosting: Hosting, solutions: bool, only: list[str]) -> dict[str, Edition]:
    """`only` names the sources of a draft. Without it, the whole course is staged."""
    originals = [source for source in course.sources() if not only or source.stem in only]
    if unknown := set(only) - {source.stem for source in originals}:
        raise Fault(", ".join(sorted(unknown)), "is not the name of a page, lesson or exercise.")
    rules = digest(
        file_digests(Path(__file__).parent, "**/*.py"), sys.version, jupytext.__version__
    )
    versions = {source: checked_versions(course, source, bool(only), rules) for source in originals}
    if not only:
        require_no_orphans(course)
    documents, lessons, tasks = (
        [source for source in originals if source.folder == folder]
        for folder in ("docs", "lessons", "solutions")
    )
    tasks.sort(key=exercises.number)
    jobs = [Job(s, {v.language: v.notebook for v in versions[s]}) for s in lessons]
    if solutions:
        jobs += [Job(s, {v.language: exercises.solution(v) for v in versions[s]}) for s in tasks]
    runs = execute(course, jobs)

    def is_left_out(page: str) -> bool:
        stem = page.removesuffix(".md").rpartition("/")[2]
        return (page.startswith("solutions/") and not solutions) or bool(only and stem not in only)

    editions = {lang: Edition(course, lang, hosting, is_left_out) for lang in course.languages}
    for job in jobs:
        for language, notebook in job.notebooks.items():
            edition = editions[language]
            add = edition.add_lesson if job.source in lessons else edition.add_solution
            add(job.source.translated(language), notebook, runs[job.source])
    for source in (version for task in tasks for version in versions[task]):
        editions[source.language].add_exercise(source)
    for source in (version for document in documents for version in versions[document]):
        editions[source.language].add_document(source)
    for edition in editions.values():
        edition.lay_path(is_draft=bool(only))
    require_one_path(editions)
    return editions


def checked_versions(course: Course, original: Source, is_draft: bool, rules: str) -> list[Source]:
    """The source in every language. A draft may be ahead of its translations.

    A verdict is kept while the files and the `rules` that reached it are unchanged.
    """
    translations = [original.translated(language) for language in course.languages[1:]]
    translations = [each for each in translations if each.path.exists() or not is_draft]

    def warnings() -> list[str | None]:
        require_python(original)
        for translation in translations:
            require_same_code(original, translation)
        return [staleness(original, translation) for translation in translations]

    state = [[str(t), t.path.exists() and t.read(), record(t)] for t in translations]
    key = digest(original.read(), state, rules)
    for warning in filter(None, remember(course.cache / "checked" / f"{key}.gz", warnings)):
        log.log(logging.INFO if is_draft else logging.WARNING, warning)
    return [original, *translations]


def require_one_path(editions: dict[str, Edition]) -> None:
    paths = {lang: [(stop.uri, stop.minutes) for stop in e.path] for lang, e in editions.items()}
    for language, path in paths.items():
        if path != paths[ORIGINAL]:
            problem = "has other names, minutes or order on its path than the original."
            raise Fault(f"docs/{language}/{HOME}", problem)


def require_no_orphans(course: Course) -> None:
    for language in course.languages[1:]:
        for source in course.sources(language):
            if not source.translated(ORIGINAL).path.exists():
                raise Fault(source, f"has no original: {source.translated(ORIGINAL)} is missing.")
