"""The real site, under a sub-path of a loopback server, in real Chromium."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from tests.site import real

PHONE = {"width": 390, "height": 844}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Install Chromium, or set CHROMIUM to its path.")
    return path


# Playwright holds an event loop while it is open, which other tests' kernels must not inherit.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def site(chromium, tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=root)) as server:
        url = f"http://127.0.0.1:{server.server_port}/course/"
        real.build(root / "course", SITE_URL=url, REPO_URL="https://github.com/owner/course")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield SimpleNamespace(url=url, folder=root / "course")
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Opens a page, on a phone unless told otherwise. Any error or stray request fails the test."""
    problems, contexts = [], []

    def refuse(route):
        problems.append(f"request to another host: {route.request.url}")
        route.abort()

    def open_page(path, **options):
        contexts.append(browser.new_context(**{"viewport": PHONE, **options}))
        contexts[-1].route(lambda url: not url.startswith(site.url), refuse)
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("response", lambda answer: answer.status >= 400 and problems.append(answer.url))
        page.on("requestfailed", lambda request: problems.append(f"failed: {request.url}"))
        page.goto(site.url + path, wait_until="networkidle")
        return page

    yield open_page
    found = list(problems)
    for context in contexts:
        context.close()
    assert found == []
