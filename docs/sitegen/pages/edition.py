"""One language's pages, as Markdown and the files that go with it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import count

from nbformat import NotebookNode

from sitegen.course import Course, Fault, Source, code_cells, prefix
from sitegen.execution.runner import Run
from sitegen.pages import exercises
from sitegen.pages.downloads import download
from sitegen.pages.figures import figure
from sitegen.pages.hosting import Hosting
from sitegen.pages.links import folder_of, relative, relink
from sitegen.pages.maths import set_apart
from sitegen.pages.outputs import finished

FIGURE_SLOT = "<figure></figure>"
CELL_SLOT = '<div data-cell="{}"></div>'


@dataclass
class Page:
    source: Source
    uri: str
    markdown: str
    code: list[NotebookNode] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        if title := re.search(r"^# (.+)", self.markdown, re.M):
            return title[1]
        raise Fault(self.source, "has no `# Title`.")

    def take_cells(self, rendered: Iterator[str]) -> None:
        """Take one piece of HTML for each code cell, and put the cell's figure into it."""
        for index, cell in enumerate(self.code):
            picture, files = figure(cell, f"figure-{index}")
            self.cells.append(next(rendered).replace(FIGURE_SLOT, picture))
            self.files |= {folder_of(self.uri) + name: text for name, text in files.items()}

    def with_cells(self, html: str) -> str:
        return re.sub(CELL_SLOT.format(r"(\d+)"), lambda slot: self.cells[int(slot[1])], html)


class Edition:
    """The site in one language. `is_left_out` tells which pages this build will not have."""

    def __init__(
        self, course: Course, language: str, hosting: Hosting, is_left_out: Callable[[str], bool]
    ) -> None:
        self.course, self.language, self.hosting = course, language, hosting
        self.is_left_out = is_left_out
        self.words = course.catalogue(language)
        self.pages: dict[str, Page] = {}

    def add_document(self, source: Source) -> None:
        """Add these last: one may hold a list of the others, such as `<!-- lessons -->`."""
        wheel = self.hosting.wheel
        up = "../" * (folder_of(source.name) + prefix(self.language)).count("/")
        markdown = source.read().replace("<!-- wheel -->", f'<a href="{up}{wheel}">{wheel}</a>')
        markdown = re.sub(r"^<!-- (lessons|exercises) -->$", self._contents, markdown, flags=re.M)
        self._add(Page(source, source.name, markdown))

    def add_lesson(self, source: Source, notebook: NotebookNode, run: Run) -> None:
        self._add_notebook(source, "lessons", source.stem, notebook, run)

    def add_solution(self, source: Source, notebook: NotebookNode, run: Run) -> None:
        first = notebook.cells[0]
        first.source = re.sub(r"^# .+", rf"\g<0> ({self.words['solution']})", first.source)
        self._add_notebook(source, "solutions", f"{source.stem}-solution", notebook, run)

    def add_exercise(self, source: Source) -> None:
        ending = [exercises.folded_hints(source, self.words)]
        if not self.is_left_out(solution := f"solutions/{source.stem}.md"):
            ending.append(self.words["see_solution"].format(link=f"../{solution}"))
        self._add_notebook(
            source, "exercises", source.stem, exercises.statement(source), [], *ending
        )

    def _add_notebook(
        self, source: Source, folder: str, name: str, notebook: NotebookNode, run: Run, *ending: str
    ) -> None:
        notebook = finished(source, notebook, run, self.words)
        uri, path = f"{folder}/{source.stem}.md", f"{folder}/{name}.ipynb"
        slots = (CELL_SLOT.format(index) for index in count())
        blocks = [next(slots) if c.cell_type == "code" else c.source for c in notebook.cells]
        markdown = "\n\n".join([*blocks, *ending])
        markdown = re.sub(
            r"^# .+", lambda h: f"{h[0]}\n\n{self._buttons(path)}\n", markdown, count=1, flags=re.M
        )
        page = Page(source, uri, markdown, code_cells(notebook))
        page.files[path] = download(
            notebook, self.hosting.package, self.words, lambda text: relink(text, uri, self._online)
        )
        self._add(page)

    def _add(self, page: Page) -> None:
        def address(target: str) -> str | None:
            return None if self.is_left_out(target) else relative(target, page.uri)

        page.markdown = set_apart(relink(page.markdown, page.uri, address))
        self.pages[page.uri] = page

    def _online(self, page: str) -> str | None:
        path = prefix(self.language) + folder_of(page)
        return None if self.is_left_out(page) else self.hosting.address(path)

    def _buttons(self, path: str) -> str:
        links = [f'<a class="button" href="../../{path}" download>{self.words["download"]}</a>']
        if colab := self.hosting.colab(prefix(self.language) + path):
            links.append(f'<a class="button" href="{escape(colab)}">{self.words["colab"]}</a>')
        return f'<div class="notebook-links">{"".join(links)}</div>'

    def _contents(self, marker: re.Match[str]) -> str:
        listed = [page for uri, page in self.pages.items() if uri.startswith(f"{marker[1]}/")]
        return "\n".join(f"- [{page.title}]({page.uri})" for page in listed)
