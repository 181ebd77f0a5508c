"""A real Chromium, whose pages fail the test if they log an error or reach for another site."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def chromium_path(playwright):
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if found := shutil.which(name):
            return found
    if not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return playwright.chromium.executable_path


# Playwright runs an event loop in this thread, so only one may be open, and not for longer.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(playwright))


@pytest.fixture
def open_page(browser):
    """Opens a page with cookies of its own. It takes the options of Playwright's `new_context`."""
    contexts, faults = [], []

    def on_console(page, message):
        # Chromium also logs a page that answers 4xx, as a refused form rightly does.
        is_refusal = "status of 4" in message.text and message.location["url"] in page.visited
        if message.type == "error" and not is_refusal:
            faults.append(f"{page.url}: {message.text}")

    def on_request(page, request):
        if request.is_navigation_request():
            page.visited.add(request.url)
        if urlsplit(request.url).hostname not in ("127.0.0.1", "localhost", None):
            faults.append(f"{page.url} asked for {request.url}")

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.visited = set()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: on_console(page, message))
        page.on("request", lambda request: on_request(page, request))
        page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, faults


def drop(page, target, *paths):
    """Drags files or folders in from outside the browser, as a file manager does."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        devtools.send("Input.dispatchDragEvent", event)
