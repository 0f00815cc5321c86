"""SOLUTIONS=false: a site for a class."""

import re
import zipfile

from sitegen.course import has_tag
from tests.site import real


def test_nothing_of_the_worked_solutions_is_published(tmp_path):
    real.build(
        tmp_path,
        SOLUTIONS="false",
        SITE_URL="https://example.org/course/",
        REPO_URL="https://github.com/owner/course",
    )
    assert not list(tmp_path.rglob("*solution*"))
    assert (tmp_path / "es/exercises/gru.ipynb").exists()
    kinds = (".html", ".json", ".ipynb", ".xml")
    texts = [path.read_text("utf-8") for path in tmp_path.rglob("*") if path.suffix in kinds]
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        texts += [wheel.read(name).decode() for name in wheel.namelist() if "stripped" in name]
    published = "\n".join(texts)
    assert not re.findall(r'(?:href="|\]\(|"location": ?"|<loc>)[^"\s)<]*solutions/', published)
    cells = [
        cell
        for language in real.COURSE.languages
        for source in real.COURSE.sources(language)
        if source.is_notebook
        for cell in source.notebook.cells
    ]
    public = " ".join(w for c in cells if not has_tag(c, "solution") for w in c.source.split())
    phrases = [
        phrase
        for cell in cells
        if has_tag(cell, "solution") and cell.cell_type == "markdown"
        for phrase in re.findall(r"[\w ]{50,}", cell.source)
        if phrase.strip() not in public
    ]
    assert len(phrases) > 10
    assert [phrase for phrase in phrases if phrase in published] == []


def test_a_mistyped_setting_does_not_publish_them(tiny, monkeypatch):
    monkeypatch.setenv("SOLUTIONS", "none")
    assert "SOLUTIONS: must be true or false" in tiny.complaint()
