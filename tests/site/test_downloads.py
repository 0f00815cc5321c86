"""The notebooks that a reader takes away."""

import importlib.util
import re
import subprocess
import zipfile
from importlib.metadata import version
from types import SimpleNamespace

import nbformat
import pytest
import yaml

from tests.site.tiny import ROOT, SECOND

WHEEL = "rnnlab-9.9-py3-none-any.whl"


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


@pytest.fixture
def install(monkeypatch):
    """Runs a download's first cell where `absent` are not installed. Returns what pip was asked."""

    def run(notebook, absent):
        asked = []

        def find_spec(name):
            return None if name in absent else SimpleNamespace(origin=f"{name}/__init__.py")

        def pip(command, **_):
            asked.extend(command[4:])
            return SimpleNamespace(returncode=0)

        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "run", pip)
            patch.setattr(importlib.util, "find_spec", find_spec)
            exec(sources(notebook)[0], {})
        return asked

    return run


def test_a_download_is_finished_prose_with_its_outputs(built):
    notebook = built.download("es/lessons/01-first")
    nbformat.validate(notebook)
    text = "\n".join(sources(notebook))
    assert "La LSTM obtiene 1,23" in text and "Read the second next" in text
    assert "assert" not in text and ".cache" not in str(notebook)
    assert "Entrenamientos 1" in str(notebook["cells"][-2]["outputs"])


def test_the_site_hosts_the_wheel_and_both_languages_link_to_it(built):
    assert "rnnlab/__init__.py" in zipfile.ZipFile(built.site / WHEEL).namelist()
    for page in ("", "es"):
        link = built.page(page).find("a", string=WHEEL)["href"]
        assert (built.site / page / link).is_file()


def test_the_hosted_wheel_follows_the_source(tiny):
    tiny.write("lessons/rnnlab/fresh.py", "")
    tiny.build()
    assert "rnnlab/fresh.py" in zipfile.ZipFile(tiny.site / WHEEL).namelist()


def test_a_published_site_links_its_downloads_back_and_to_colab(tiny, monkeypatch, install):
    monkeypatch.setenv("SITE_URL", "https://example.org/course")
    monkeypatch.setenv("REPO_URL", "https://github.com/owner/course.git")
    tiny.write_lesson("02-second", SECOND + "\n# %%\ndef load():\n    import pandas, json, torch\n")
    tiny.build()
    link = "(https://example.org/course/es/lessons/02-second/)"
    assert link in sources(tiny.download("es/lessons/01-first"))[1]
    assert tiny.page("es/lessons/01-first").select(".notebook-links a")[1]["href"] == (
        "https://colab.research.google.com/github/owner/course/blob/colab/es/lessons/01-first.ipynb"
    )
    notebook = tiny.download("es/lessons/02-second")
    wheel = f"https://example.org/course/{WHEEL}"
    torch, numpy = (f"{name}=={version(name)}" for name in ("torch", "numpy"))
    assert install(notebook, absent=[]) == []
    assert install(notebook, absent=["pandas"]) == ["pandas", torch, numpy]
    assert install(notebook, absent=["rnnlab", "torch"]) == [wheel, numpy]


def test_a_site_from_a_private_repository_does_not_point_at_it(tiny, monkeypatch):
    jobs = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text("utf-8"))["jobs"]
    settings = next(step["env"] for step in jobs["build"]["steps"] if step.get("run") == "make")
    assert re.fullmatch(r"\$\{\{ !\S+\.private && .* \|\| '' \}\}", settings["REPO_URL"])
    monkeypatch.setenv("REPO_URL", "")  # What that comes to.
    tiny.build()
    page = tiny.page("lessons/01-first")
    assert page.select("a[download]") and not page.select("a[href*=colab], .md-source")


def test_a_site_with_no_address_asks_for_the_wheel(built, install, tmp_path, monkeypatch):
    assert "colab" not in str(built.page("lessons/01-first").article)
    notebook = built.download("lessons/01-first")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=f"set-up page.*{WHEEL}"):
        install(notebook, absent=["rnnlab"])
    (tmp_path / WHEEL).touch()
    assert install(notebook, absent=["rnnlab"])[0] == WHEEL
