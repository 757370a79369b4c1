import pytest
from playwright.sync_api import expect, sync_playwright

from tests import chromium
from tests.browser.table import Table
from tests.server import Server

expect.set_options(timeout=10_000)


# Not for the whole session: Django refuses database calls while Playwright's event loop runs.
@pytest.fixture(scope="module")
def browser(missing):
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        if browser is None:
            missing("No Chromium could be found or fetched. Install one, or set CHROMIUM.")
        yield browser
        browser.close()


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as server:
        yield server
    assert server.errors() == ""


@pytest.fixture
def table(browser, server):
    table = Table(browser, server)
    yield table
    table.close()
    assert table.faults == []
