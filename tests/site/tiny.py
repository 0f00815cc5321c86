"""A course of two tiny lessons, built by the real machinery."""

import json
import logging
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from sitegen import __main__ as commands
from sitegen.course import Fault

ROOT = Path(__file__).parents[2]

PROJECT = """\
[project]
name = "rnnlab"
version = "9.9"
requires-python = ">=3.11"

[tool.hatch.build.targets.wheel]
packages = ["lessons/rnnlab"]
"""

FIRST = """\
# %% [markdown]
# # First
#
# Read [the second](02-second.md) next. Here $h_t$ is the state:
# $$
# h_t = \\tanh(x_t)
# $$

# %%
import matplotlib.pyplot as plt

trainings = []
scores = {"lstm": 1.234, "rnn": [2.5, -0.75]}  # by model

# %%
trainings.append("lstm")

# %% alt="A rising line"
plt.plot([1, 2])
plt.xlabel("hour")
plt.show()

# %%
label = "Trainings"

# %%
print(label, len(trainings))

# %% tags=["hide"]
share = 0.8
assert scores["lstm"] < scores["rnn"][0]

# %% [markdown]
# The LSTM scores {{scores[lstm]:.2f}} in {{share:.0%}} of the runs.
"""

SECOND = """\
# %% [markdown]
# # Second

# %%
6 * 7
"""

SPANISH = {
    "# First": "# Primera",
    "# Second": "# Segunda",
    "A rising line": "Una recta que sube",
    '"hour"': '"hora"',
    '"Trainings"': '"Entrenamientos"',
    "by model": "por modelo",
    "The LSTM scores": "La LSTM obtiene",
}


def in_spanish(text):
    for english, spanish in SPANISH.items():
        text = text.replace(english, spanish)
    return text


class Tiny:
    def __init__(self, root):
        self.root = root
        self.site = root / "site"

    def create(self):
        settings = (ROOT / "mkdocs.yml").read_text(encoding="utf-8")
        machinery = (ROOT / "docs/sitegen").as_posix()
        self.write("mkdocs.yml", settings.replace("docs/sitegen", machinery))
        self.write("pyproject.toml", PROJECT)
        self.write("lessons/rnnlab/__init__.py", "")
        for folder in ("grader", "solutions"):
            (self.root / folder).mkdir()
        for language in ("en", "es"):
            self.write(f"docs/{language}/index.md", "# Home\n\n<!-- path -->\n\n<!-- wheel -->\n")
            shutil.copy(ROOT / f"docs/{language}/site.toml", self.root / "docs" / language)
        self.write_lesson("01-first", FIRST)
        self.write_lesson("02-second", SECOND)

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def write_lesson(self, name, text):
        self.write(f"lessons/en/{name}.py", text)
        self.write(f"lessons/es/{name}.py", in_spanish(text))
        self.command("mark", "docs/es", f"lessons/es/{name}.py")

    def command(self, *words):
        with chdir(self.root):
            commands.app(list(words), standalone_mode=False)

    def build(self, *names):
        """Returns the names of the notebooks that were executed."""
        self.log = []
        handler = logging.Handler()
        handler.emit = lambda record: self.log.append(record.getMessage())
        logging.getLogger("mkdocs").addHandler(handler)
        try:
            self.command("build", *names, "--out", "site")
        finally:
            logging.getLogger("mkdocs").removeHandler(handler)
        return sorted(Path(line).stem for line in self.log if line.startswith("Executing"))

    def complaint(self):
        """What a build that must fail says."""
        with pytest.raises(Fault):
            self.build()
        return "\n".join(line for line in self.log if not line.startswith("Executing"))

    def page(self, path):
        return BeautifulSoup(self.read(f"site/{path}/index.html"), "html.parser")

    def text(self, path):
        return self.page(path).article.get_text()

    def download(self, path):
        return json.loads(self.read(f"site/{path}.ipynb"))

    def snapshot(self):
        files = (path for path in self.site.rglob("*") if path.is_file())
        return {path.relative_to(self.site): path.read_bytes() for path in files}
