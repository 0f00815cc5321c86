"""A download is untrusted where it lands, and JupyterLab shows only some of such outputs."""

import json
import os
import shutil
import subprocess
import time

import pytest
from playwright.sync_api import expect

OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture
def lab(jupyter_lab, tmp_path):
    """A JupyterLab with no history, serving `tmp_path`. Yields its address and token."""
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | dict.fromkeys(folders, str(tmp_path / "state"))
    command = [jupyter_lab, *OPTIONS]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            # It writes this page once it has written its details.
            while not list(tmp_path.glob("state/jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            yield json.loads(next(tmp_path.glob("state/jpserver-*.json")).read_text("utf-8"))
        finally:
            server.terminate()


def test_a_downloaded_lesson_shows_its_figures_before_it_is_run(browser, site, lab, tmp_path):
    lesson = site.folder / "es/lessons/04-tomorrow"
    shutil.copy(lesson.with_suffix(".ipynb"), tmp_path / "lesson.ipynb")
    # Tall, because JupyterLab draws only the cells in view.
    with browser.new_context(viewport={"width": 1000, "height": 14_000}) as context:
        page = context.new_page()
        page.goto(f"{lab['url']}lab/tree/lesson.ipynb?token={lab['token']}")
        figures = page.locator(".jp-OutputArea img")
        expect(figures).to_have_count(len(list(lesson.glob("*-dark.svg"))), timeout=90_000)
        for figure in figures.all():
            expect(figure).not_to_have_js_property("naturalWidth", 0)
