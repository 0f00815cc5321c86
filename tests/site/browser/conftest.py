"""The real site, under a sub-path of a loopback server, in real Chromium."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from tests.site import real

PHONE = {"width": 390, "height": 844}


class Host(SimpleHTTPRequestHandler):
    """As GitHub Pages does, it answers for a missing file with the site's own page."""

    def send_error(self, code, *_):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(Path(self.directory, "course/404.html").read_bytes())

    def log_message(self, *_):
        pass


@contextmanager
def hosting(root):
    """The address of `root`'s folder `course`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


def program(setting, *names):
    path = next(filter(None, map(shutil.which, [os.environ.get(setting, ""), *names])), None)
    if not path:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"Install {names[0]}, or set {setting} to its path.")
    return path


@pytest.fixture(scope="session")
def chromium():
    return program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def firefox():
    return program("FIREFOX", "firefox-esr", "firefox")


@pytest.fixture(scope="session")
def jupyter_lab():
    return program("JUPYTERLAB", "jupyter-lab")


# Playwright holds an event loop while it is open, which other tests' kernels must not inherit.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def site(chromium, tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    with hosting(root) as url:
        real.build(root / "course", SITE_URL=url, REPO_URL="https://github.com/owner/course")
        yield SimpleNamespace(url=url, folder=root / "course")


@pytest.fixture
def unaddressed(built, tmp_path):
    """The tiny course, which was built without being told its address."""
    shutil.copytree(built.site, tmp_path / "course")
    with hosting(tmp_path) as url:
        yield url


@pytest.fixture
def visit(browser, site):
    """Opens a page, on a phone unless told otherwise. Any error or stray request fails the test."""
    problems, contexts = [], []

    def refuse(route):
        problems.append(f"request to another host: {route.request.url}")
        route.abort()

    def note_failure(request):
        if "ERR_ABORTED" not in request.failure:  # That is a reader moving on.
            problems.append(f"failed: {request.url}")

    def open_page(path, **options):
        contexts.append(browser.new_context(**{"viewport": PHONE, **options}))
        contexts[-1].route(lambda url: not url.startswith(site.url), refuse)
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("response", lambda answer: answer.status >= 400 and problems.append(answer.url))
        page.on("requestfailed", note_failure)
        page.goto(site.url + path, wait_until="networkidle")
        return page

    yield open_page
    found = list(problems)
    for context in contexts:
        context.close()
    assert found == []
