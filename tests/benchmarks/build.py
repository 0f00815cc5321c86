"""The site's build beside stock mkdocs-jupyter, on the same notebooks, in a scratch copy.

Stock runs one notebook after another, and the languages share their code. So, to save minutes, its
cold build is timed in English and multiplied by the number of languages, unless --all-languages.
--quick leaves that build out, which is over half of the run.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import jupytext

from grader.defaults import cores
from grader.starters.notebooks import worked_solution
from sitegen.course import ORIGINAL, Course, Source
from sitegen.translation.checks import mark_current

ROOT = Path(__file__).parents[2]
EDITED = "02-forecasting"
CLOCK = '\n# %% tags=["hide"]\nimport tests.benchmarks.training_clock\n\n# %%'
STOCK = """\
site_name: Stock
theme: {name: material, font: false}
plugins:
  - search
  - mkdocs-jupyter: {execute: true, allow_errors: false}
"""


class Bench:
    def __init__(self, folder, names):
        self.ours, self.stock, self.log = folder / "ours", folder / "stock", folder / "training"
        ignore = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(ROOT, self.ours, ignore=ignore)
        self.course, self.names = Course(self.ours), names
        (self.stock / "docs").mkdir(parents=True)
        (self.stock / "mkdocs.yml").write_text(STOCK, encoding="utf-8")
        for source in self.notebooks():
            is_lesson = source.folder == "lessons"
            notebook = (
                source.notebook if is_lesson else worked_solution(source.stem, source.language)
            )
            jupytext.write(notebook, self.stock_copy(source), fmt="py:percent")
            source.path.write_text(source.read().replace("\n# %%", CLOCK, 1), encoding="utf-8")

    def notebooks(self):
        sources = [s for language in self.course.languages for s in self.course.sources(language)]
        return [s for s in sources if s.is_notebook and (not self.names or s.stem in self.names)]

    def stock_copy(self, source):
        return self.stock / f"{source.language}-{source.name}"

    def run(self, folder, *command):
        paths = os.pathsep.join(str(self.ours / name) for name in ("", "lessons", "docs"))
        env = os.environ | {"PYTHONPATH": paths, "TRAINING_LOG": str(self.log)}
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", *command], cwd=folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - start, done.stderr

    def build(self):
        """The seconds taken, and the notebooks executed."""
        seconds, said = self.run(self.ours, "sitegen", "build", *self.names, "--out", "built")
        return seconds, re.findall(r"Executing \S+/(\S+)\.py", said)

    def build_stock(self, wanted):
        """Time a build of the notebooks for which `wanted(source)` holds."""
        for source in filter(wanted, self.notebooks()):
            shutil.copy2(self.stock_copy(source), self.stock / "docs")
        return self.run(self.stock, "mkdocs", "build")[0]

    def training_seconds(self):
        return sum(map(float, self.log.read_text(encoding="utf-8").split()))

    def append(self, stem, text):
        versions = [source for source in self.notebooks() if source.stem == stem]
        for path in [s.path for s in versions] + [self.stock_copy(s) for s in versions]:
            path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")
        for translation in versions[1:]:
            mark_current(translation)

    def pages(self):
        return len(list((self.ours / "built").rglob("index.html")))

    def multiply(self, times):
        """Copy every page. An exercise needs checks of its own, so lessons stand in for those."""
        originals = [s for s in self.course.sources() if not self.names or s.stem in self.names]
        lessons = cycle(source for source in originals if source.folder == "lessons")
        pages = [source for source in originals if source.folder != "solutions"]
        pages += islice(lessons, 2 * (len(originals) - len(pages)))
        for number, page in enumerate(pages * (times - 1)):
            name = f"copy-{number}{page.path.suffix}"
            for language in self.course.languages:
                copy = Source(self.ours, page.folder, language, name)
                shutil.copy(page.translated(language).path, copy.path)
                if language != ORIGINAL:
                    mark_current(copy)
            if self.names:
                self.names.append(copy.stem)


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main(bench, all_languages, quick):
    print("| Case | Ours | Compared with | Result |\n|---|--:|--:|---|")
    cold, executed = bench.build()
    spread = bench.training_seconds() / cores()
    basis = f"{spread:.0f} s of training a core"
    row(f"Cold, {len(executed)} notebooks", f"{cold:.0f} s", basis, f"{cold / spread - 1:+.0%}")
    if not quick:
        times = 1 if all_languages else len(bench.course.languages)
        stock = bench.build_stock(lambda source: all_languages or source.language == ORIGINAL)
        basis = f"stock, {stock:.0f} s" + ("" if all_languages else f" in English, times {times}")
        row("Cold", f"{cold:.0f} s", basis, f"{times * stock / cold:.1f}x faster")

    bench.append(EDITED, "\n# %% [markdown]\n# One more sentence.\n")
    (ours, executed), stock = bench.build(), bench.build_stock(lambda s: s.stem == EDITED)
    result = f"{stock / ours:.1f}x faster; executed: {', '.join(executed) or 'nothing'}"
    row("Prose edit to lesson 2", f"{ours:.1f} s", f"stock, {stock:.0f} s", result)

    bench.append(EDITED, "\n# %%\n1 + 1\n")
    ours, executed = bench.build()
    row("Code edit to lesson 2", f"{ours:.1f} s", "", f"executed: {', '.join(executed)}")

    small, pages = bench.build()[0], bench.pages()
    bench.multiply(10)
    bench.build()
    large, executed = bench.build()
    assert not executed
    case = f"Nothing changed, {bench.pages()} pages"
    row(case, f"{large:.1f} s", f"{pages} pages, {small:.1f} s", f"{large / small:.1f}x the time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"only these notebooks, and {EDITED}")
    parser.add_argument("--all-languages", action="store_true")
    parser.add_argument("--quick", action="store_true", help="without stock's cold build")
    options = parser.parse_args()
    names = options.names and [EDITED, *options.names]
    with tempfile.TemporaryDirectory() as folder:
        main(Bench(Path(folder), names), options.all_languages, options.quick)
