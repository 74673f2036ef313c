import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails its test if a script breaks, the content policy has to step in, or anything leaves."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda it: "Content Security Policy" in it.text and problems.append(it.text))
    own = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda it: it.url.startswith(own) or problems.append(it.url))
    page.set_default_timeout(15_000)
    yield page
    page.close()
    assert problems == []
