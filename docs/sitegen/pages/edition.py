"""One language's pages, as Markdown and the files that go with it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import count

from nbformat import NotebookNode

from sitegen.course import Course, Fault, Source, code_cells, has_tag, prefix
from sitegen.execution.kernel import FIGURE
from sitegen.execution.runner import Run
from sitegen.pages import exercises
from sitegen.pages.downloads import download
from sitegen.pages.figures import figure
from sitegen.pages.hosting import Hosting
from sitegen.pages.links import folder_of, relative, relink
from sitegen.pages.maths import set_apart
from sitegen.pages.outputs import finished
from sitegen.pages.path import BLOCK, Stop, listed, read_path

HOME = "index.md"
COVER = "<!-- cover -->"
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
        self.folder = prefix(language)
        self.pages: dict[str, Page] = {}
        self.path: list[Stop] = []
        self.optional: set[str] = set()

    def add_document(self, source: Source) -> None:
        wheel = self.hosting.wheel
        up = "../" * (folder_of(source.name) + self.folder).count("/")
        markdown = source.read().replace("<!-- wheel -->", f'<a href="{up}{wheel}">{wheel}</a>')
        self._add(Page(source, source.name, markdown))

    def lay_path(self, is_draft: bool) -> None:
        """Call this last: it orders the lessons and exercises, and shows them on the home page."""
        uris = [uri for uri in self.pages if uri.startswith(("lessons/", "exercises/"))]
        source = Source(self.course.root, "docs", self.language, HOME)
        self.path = read_path(source, uris, is_draft)
        if home := self.pages.get(HOME):
            minutes = sum(stop.minutes for stop in self.path if stop.uri not in self.optional)
            home.code = self._cover()
            if COVER in home.markdown and not (home.code or is_draft):
                raise Fault(source, "shows the figure tagged `cover`, but no cell has that tag.")
            home.markdown = (
                BLOCK.sub(self._path, home.markdown)
                .replace(COVER, CELL_SLOT.format(0) if home.code else "")
                .replace("<!-- hours -->", str(round(minutes / 60)))
            )

    def add_lesson(self, source: Source, notebook: NotebookNode, run: Run) -> None:
        self._add_notebook(source, "lessons", source.stem, notebook, run)

    def add_solution(self, source: Source, notebook: NotebookNode, run: Run) -> None:
        first = notebook.cells[0]
        first.source = re.sub(r"^# .+", rf"\g<0> ({self.words['solution']})", first.source)
        self._add_notebook(source, "solutions", f"{source.stem}-solution", notebook, run)

    def add_exercise(self, source: Source) -> None:
        if exercises.is_optional(source):
            self.optional.add(f"exercises/{source.stem}.md")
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
        path = self.folder + folder_of(page)
        return None if self.is_left_out(page) else self.hosting.address(path)

    def _buttons(self, path: str) -> str:
        links = [f'<a class="button" href="../../{path}" download>{self.words["download"]}</a>']
        if colab := self.hosting.colab(self.folder + path):
            links.append(f'<a class="button" href="{escape(colab)}">{self.words["colab"]}</a>')
        return f'<div class="notebook-links">{"".join(links)}</div>'

    def _path(self, _: re.Match[str]) -> str:
        lines = [
            listed(stop, self.pages[stop.uri].title, stop.uri in self.optional, self.words)
            for stop in self.path
        ]
        return "\n".join(['<div class="path" markdown="1">', "", *lines, "", "</div>"])

    def _cover(self) -> list[NotebookNode]:
        """The figure tagged `cover`, as a still picture without its code."""
        for cell in (cell for page in self.pages.values() for cell in page.code):
            if has_tag(cell, "cover"):
                pictures = [output for output in cell.outputs if FIGURE in output.get("data", {})]
                return [NotebookNode(cell, outputs=pictures, metadata={"tags": ["hide-input"]})]
        return []
