"""Open the built site in Chromium, at the width of a phone."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from paradigmlib.publishing import website
from paradigmlib.publishing.book import Book

INSPECT = Path(__file__).with_name("inspect_page.js").read_text(encoding="utf-8")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if named := os.environ.get("PARADIGMLIB_CHROMIUM"):
        path = shutil.which(named) or pytest.fail(f"PARADIGMLIB_CHROMIUM: found no {named}")
    else:
        found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
        path = next(filter(None, found), None) or pytest.skip(
            "the site is NOT checked in a browser: install Chromium, or set PARADIGMLIB_CHROMIUM"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def site(browser, checkout, tmp_path_factory):
    """The real book, built from its stored outputs."""
    return website.build(Book(checkout.root, tmp_path_factory.mktemp("site"))).parent


class SilentHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def visit(browser, folder):
    """Serve a folder. Yield a tab that reaches nothing else, the address, and the tab's faults."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SilentHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    base, faults = f"http://127.0.0.1:{server.server_port}/", []
    tab = browser.new_page(viewport={"width": 375, "height": 740}, color_scheme="dark")

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    tab.route(lambda url: not url.startswith(base), refuse)
    tab.on("response", lambda r: r.status >= 400 and faults.append(f"missing file: {r.url}"))
    tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    try:
        yield tab, base, faults
    finally:
        tab.close()
        server.shutdown()
        server.server_close()


def faults_of(browser, folder, pages):
    found, seen = [], {}
    with visit(browser, folder) as (tab, base, faults):
        for page in pages:
            tab.goto(f"{base}{page}.html")
            seen[f"{page}.html"] = report = tab.evaluate(INSPECT)
            found += [f"{page}: {fault}" for fault in (*faults, *report["faults"])]
            faults.clear()
    for page, report in seen.items():
        for url, anchor in {urldefrag(link) for link in report["links"] if link.startswith(base)}:
            target = unquote(urlsplit(url).path)[1:]
            lost = anchor and target in seen and unquote(anchor) not in seen[target]["anchors"]
            if lost or not (folder / target).is_file():
                found.append(f"{page}: broken link: {target}#{anchor}")
    return found


def test_the_inspection_passes_a_sound_site_and_finds_each_kind_of_fault(browser, ran, tmp_path):
    shutil.copytree(ran.output / "html", tmp_path, dirs_exist_ok=True)
    assert faults_of(browser, tmp_path, ran.pages()) == []

    planted = r"""
        <img src="gone.png"> <a href="gone.html">a</a> <a href="#nowhere">b</a>
        <div class="math">\[\frac{1}\]</div> <div class="math">\[\nonsense\]</div> <p>$$ x $$</p>
        <div style="width: 900px">wide</div> <script>undefinedFunction()</script>
        <script>fetch(location.href.replace("127.0.0.1", "localhost")).catch(() => {})</script>"""
    page = tmp_path / "book" / "intro.html"
    html = page.read_text(encoding="utf-8").replace("</h1>", f"</h1>{planted}")
    page.write_text(html, encoding="utf-8")
    found = "\n".join(faults_of(browser, tmp_path, ["book/intro"]))
    for fault in (
        *("broken image", "no alt text", "missing file", "gone.html", "#nowhere", "overflow"),
        *(
            "Missing argument",
            r"unknown \nonsense",
            "left as text",
            "script error",
            "outside request",
        ),
    ):
        assert fault in found


def test_every_page_of_the_book(browser, site, checkout):
    assert faults_of(browser, site, checkout.pages()) == []
