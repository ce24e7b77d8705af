import pytest
from browser import JOURNEY, Chromium
from harness import Server

import overland


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def client(server):
    with overland.Client(server.grpc) as connected:
        yield connected


@pytest.fixture(scope="session")
def chromium():
    with Chromium() as opened:
        yield opened


@pytest.fixture
def browser(chromium):
    """A laptop's window, whose scripts must not fail."""
    chromium.open("about:blank")
    # Once it has 50 entries, Chromium drops some that Back would have returned to.
    chromium.driver.execute_cdp_cmd("Page.resetNavigationHistory", {})
    chromium.resize(1366, 768)
    chromium.errors()
    yield chromium
    assert [error for error in chromium.errors() if "Failed to load resource" not in error] == []


@pytest.fixture
def page(browser, server):
    """The map page, with a route from the village to the farm."""
    browser.open(f"{server.http}/#{JOURNEY}")
    browser.wait_for("#totals", "km")
    return browser
