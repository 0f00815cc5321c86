"""The course itself, built afresh by plain MkDocs. The notebooks come from the build's cache."""

import os
import subprocess
import sys

from sitegen.course import Course, prefix
from sitegen.pages.links import folder_of
from tests.site.tiny import ROOT

COURSE = Course(ROOT)
PAGE_FOLDERS = {"docs": [""], "lessons": ["lessons/"], "solutions": ["exercises/", "solutions/"]}
PAGES = [
    folder_of(f"{folder}{source.stem}.md")
    for source in COURSE.sources()
    for folder in PAGE_FOLDERS[source.folder]
]
EVERY_PAGE = [prefix(language) + page for language in COURSE.languages for page in PAGES]


def build(folder, **settings):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", str(folder)]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
