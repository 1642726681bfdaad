import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from tools import screenshots


@pytest.fixture(scope="package")
def browser():
    if screenshots.find_chromium() is None:
        why = "There is no Chromium. Install it, or name one in INKREF_CHROMIUM."
        pytest.fail(why) if os.environ.get("CI") else pytest.skip(why)
    with screenshots.chromium() as browser:
        yield browser


@pytest.fixture
def inkref(tmp_path):
    """Starts the real command. Every start in one test shares its settings and sessions."""
    with ExitStack() as stack:
        yield lambda *words: stack.enter_context(screenshots.running(tmp_path, *words))


@pytest.fixture
def visit(browser):
    """Opens a page in a browser profile of its own. A script's error, or anything the page's policy blocks, fails."""
    pages, faults = [], []

    def open_page(url, size=screenshots.LAPTOP):
        page = browser.new_page(**size, reduced_motion="reduce")
        page.set_default_timeout(screenshots.PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack) or print(error.stack))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.heard = []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: page.heard.append(text)))
        pages.append(page)
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []


@pytest.fixture
def shoot():
    """Checks that nothing sticks out sideways, and saves a picture if INKREF_SCREENSHOTS names a folder."""

    def check(page, name):
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        if folder := os.environ.get("INKREF_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)

    return check
