"""The built application in the system's Chromium, against real servers."""

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.devices import AXE, CHROMIUM, TABLET, Device
from tests.browser.pages.examiner import ADMIN, SignInPage
from tests.browser.records import Records
from tests.needs import ROOT, need
from tests.servers import one_process

BUILT_PAGE = ROOT / "services/assessment-api/src/halfsplit_api/static/index.html"

# What `make test` has time for. Every other file here belongs to the slow tests.
QUICK = {"test_examiner_access", "test_tower_controls", "test_tower_journey", "test_webkit"}

expect.set_options(timeout=20_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == ROOT / "tests/browser" and item.path.stem not in QUICK:
            item.add_marker(pytest.mark.slow)


# Not for the whole run: Playwright holds the thread's event loop, which async tests need.
@pytest.fixture(scope="module")
def chromium():
    need(CHROMIUM, "Chromium on PATH")
    need(BUILT_PAGE.exists() and AXE.exists(), "`npm ci` and `npm run build` in frontend/")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_device(chromium):
    """`open_device(server.url)` is a new touch tablet. Anything amiss on it fails the test."""
    devices = []

    def open_device(url, viewport=TABLET, **options):
        devices.append(Device(chromium, url, viewport, **options))
        return devices[-1]

    yield open_device
    faults = [fault for device in devices for fault in device.faults]
    for device in devices:
        device.context.close()
    assert faults == []


@pytest.fixture(scope="session")
def records(tmp_path_factory):
    """One server, already set up, for the tests that can share it."""
    with one_process(tmp_path_factory.mktemp("browser")) as server, Records(server) as records:
        yield records


@pytest.fixture
def sign_in(records, open_device):
    """`sign_in(path)` is the page of a new device, signed in at that address."""

    def sign_in(path="/", email=ADMIN, **options):
        page = open_device(records.url, **options).page
        page.goto(path)
        SignInPage(page).sign_in(email)
        expect(page.get_by_role("link", name="Halfsplit")).to_be_visible()
        return page

    return sign_in


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with one_process(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="module")
def api(server):
    """The API, as the administrator of an otherwise empty `server`."""
    headers = {"authorization": f"Bearer {server.set_up()['access_token']}"}
    base_url = f"{server.url}/api/v1"
    with httpx.Client(base_url=base_url, headers=headers, trust_env=False, timeout=60) as api:
        yield api
