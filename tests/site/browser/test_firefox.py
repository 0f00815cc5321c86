"""Each browser lays out MathML in its own way, so formulas are read in Firefox too.

Playwright needs its own build of Firefox, so the ordinary one is driven through WebDriver BiDi.
"""

import json
from contextlib import closing, contextmanager
from subprocess import DEVNULL, PIPE, Popen

import websocket

from tests.site.real import EVERY_PAGE

OFFLINE = 'user_pref("network.dns.disabled", true);'
FAULTS = """(async () => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    await document.fonts.load('1em "Course Math"');
    const box = (element) => element.getBoundingClientRect();
    const size = (element) => getComputedStyle(element).fontSize;
    const rules = {
        html: (it) => it.scrollWidth <= innerWidth && innerWidth === 390,
        math: (it) => box(it).width > 0 && getComputedStyle(it).fontFamily.includes("Course Math"),
        mo: (it) => it.textContent !== "⊙" || box(it).width < 1.5 * parseFloat(size(it)),
        merror: () => false,
        msub: (it, [base, low]) => box(low).bottom > box(base).bottom - 1,
        msup: (it, [base, high]) => box(high).top < box(base).top + 1,
        mfrac: (it, [above, below]) => box(above).bottom <= box(below).top,
        // A formula may scroll sideways, but nothing of it may be cut off above or below.
        ".formula": (it) => it.scrollHeight <= it.clientHeight + 1,
    };
    return JSON.stringify(Object.entries(rules).flatMap(([selector, holds]) =>
        [...document.querySelectorAll(selector)]
            .filter((it) => !holds(it, it.children))
            .map((it) => `${selector}: ${it.textContent.slice(0, 60)}`)));
})()"""


@contextmanager
def driven(firefox, profile):
    """Yields a function that sends one command, and returns its result."""
    (profile / "user.js").write_text(OFFLINE, encoding="utf-8")
    command = [firefox, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with Popen(command, stdout=DEVNULL, stderr=PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "ws://" in line).split()[-1]
            link = websocket.create_connection(f"{address}/session", 120, suppress_origin=True)

            def send(method, **params):
                link.send(json.dumps({"id": 1, "method": method, "params": params}))
                answer = json.loads(link.recv())
                assert answer["type"] == "success", answer
                return answer["result"]

            with closing(link):
                send("session.new", capabilities={})
                yield send
        finally:
            process.terminate()


def test_every_formula_is_typeset_in_the_site_s_font(firefox, site, tmp_path):
    paths = [p for p in EVERY_PAGE if b"<math" in (site.folder / p / "index.html").read_bytes()]
    assert len(paths) > 5
    with driven(firefox, tmp_path) as send:
        tab = {"context": send("browsingContext.create", type="tab")["context"]}
        send("browsingContext.setViewport", **tab, viewport={"width": 390, "height": 844})
        for path in paths:
            send("browsingContext.navigate", **tab, url=site.url + path, wait="complete")
            answer = send("script.evaluate", target=tab, expression=FAULTS, awaitPromise=True)
            assert answer.get("result", {}).get("value") == "[]", (path, answer)
