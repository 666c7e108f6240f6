"""The browser."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        programs = "chromium", "chromium-browser", driver.chromium.executable_path
        if not (program := next(filter(None, map(shutil.which, programs)), None)):
            pytest.skip("needs Chromium, which `make test` fetches where it can")
        yield driver.chromium.launch(executable_path=program)
