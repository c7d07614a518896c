"""The server and its build are replaced while devices are in use."""

import io
import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.conftest import BUILT_PAGE
from tests.browser.pages.examiner import SignInPage
from tests.browser.pages.offline import OfflineHome, PreparePage
from tests.browser.pages.tower import TowerPage
from tests.browser.records import Records
from tests.servers import HALFSPLIT, Process, Server, environment

SERVE_EARLIER = "import halfsplit_api.base.web.pages as pages; pages.SPA_FOLDER = pages.Path({!r})"
TAKE_THE_NEW_BUILD = """() => new Promise((resolve) => {
    navigator.serviceWorker.oncontrollerchange = () => resolve();
    navigator.serviceWorker.getRegistration().then((it) => it.update());
})"""


def make_earlier_build(folder):
    """The same application, in which no hashed file has the name that it has now."""
    shutil.copytree(BUILT_PAGE.parent, folder)
    hashed = list((folder / "assets").iterdir())
    any_name = re.compile("|".join(re.escape(file.name) for file in hashed))
    worker = folder / "service-worker.js"
    worker.write_text(worker.read_text("utf-8").replace("halfsplit-$", "earlier-$"), "utf-8")
    for file in [*hashed, folder / "index.html", worker]:
        if file.suffix in (".js", ".css", ".html"):
            file.write_text(any_name.sub(r"earlier-\g<0>", file.read_text("utf-8")), "utf-8")
    for file in hashed:
        file.rename(file.with_name(f"earlier-{file.name}"))


@pytest.fixture
def upgradable(chromium, tmp_path):
    """A server of an earlier build, and what starts today's in its place."""
    earlier, env = tmp_path / "earlier", environment(data_dir=tmp_path / "data")
    make_earlier_build(earlier)
    python, flag, main = HALFSPLIT
    program = [python, flag, f"{SERVE_EARLIER.format(str(earlier))}; {main}"]
    with Process(tmp_path / "log", env, "serve", program=program) as process:
        process.wait_until_up()

        def start_new_build():
            shutil.rmtree(earlier)
            process.command = [*HALFSPLIT, "serve"]
            process.start()

        yield Server(process), start_new_build


def test_tests_go_on_through_an_upgrade(upgradable, open_device):
    server, start_new_build = upgradable
    records = Records(server)

    def open_test(code, tutorial=False):
        session = records.add_session(records.add_taker(code, age=30), tutorial=tutorial)
        page = open_device(server.url).page
        page.clock.install()
        page.goto(session["link"])
        tower = TowerPage(page)
        if not tutorial:
            tower.begin_test()
            assert tower.has_problem()
        return session, tower

    _, listener = open_test("listener", tutorial=True)
    expect(listener.button("Show me")).to_be_visible()
    first, stays = open_test("stays")
    second, reloads = open_test("reloads")
    examiner = open_device(server.url).page
    examiner.goto("/")
    SignInPage(examiner).sign_in("admin@example.org")
    expect(examiner.get_by_text("listener")).to_be_visible()

    server.api.popen.terminate()
    assert server.api.popen.wait(30) == 0
    stays.solve()
    reloads.solve()
    reloads.page.goto("about:blank")
    start_new_build()

    # An open page fetches a recording and a screen that only its own build had.
    with listener.page.expect_response(re.compile(r"/earlier-.*\.mp3")) as sound:
        listener.button("Show me").tap()
    assert sound.value.status == 206
    with examiner.expect_response(re.compile(r"/earlier-HistoryScreen.*\.js")):
        examiner.get_by_text("listener").tap()
    expect(examiner.get_by_role("heading", name="listener")).to_be_visible()

    # Waiting steps are sent by the old page, and by the new one from the old one's outbox.
    stays.leave_feedback()
    reloads.page.goto("/run")
    assert "earlier-" not in reloads.page.content()
    reloads.begin_test()
    for session, tower in [(first, stays), (second, reloads)]:
        assert tower.has_problem()
        tower.stop("Tiredness")
        expect(tower.closing).to_be_visible()
        result = records.get(f"/sessions/{session['id']}/report")["result"]
        assert [each["ending"] for each in result["records"]] == ["solved", "stopped"]


def test_a_prepared_tablet_gives_tests_before_during_and_after_an_upgrade(upgradable, open_device):
    server, start_new_build = upgradable
    records = Records(server)
    tests = [{"instrument": "tower", "tutorial": False}]
    person = records.add_taker("AWAY", age=30)
    sitting = records.post("/sittings", test_taker_id=person["id"], tests=tests)
    page = open_device(server.url).page
    page.clock.install()
    PreparePage.signed_in(page).prepare("AWAY")
    server.api.kill()

    def solve_one():
        tower.begin_test()
        assert tower.has_problem()
        tower.solve()
        tower.leave_feedback()
        assert tower.has_problem()

    page.goto("/offline")
    OfflineHome(page).unlock().button("Begin: AWAY").tap()
    tower = TowerPage(page)
    tower.button("Start").tap()
    expect(tower.heading("Ready?")).to_be_visible()
    solve_one()

    start_new_build()
    page.evaluate(TAKE_THE_NEW_BUILD)
    server.api.kill()
    tower.solve()
    tower.leave_feedback()
    assert tower.has_problem() and "earlier-" in page.content()
    page.reload()
    assert "earlier-" not in page.content()
    solve_one()
    tower.stop("Tiredness")
    expect(tower.closing).to_be_visible()

    server.api.start()
    page.goto("/offline")
    expect(page.get_by_text("Nothing is waiting to be sent.")).to_be_visible(timeout=60_000)
    [given] = records.get(f"/sittings/{sitting['id']}")["given"]
    result = records.get(f"/sessions/{given['id']}/report")["result"]
    assert [each["ending"] for each in result["records"]] == [*["solved"] * 3, "stopped"]


def test_each_home_screen_icon_leads_to_its_own_application(records, open_device):
    device = open_device(records.url)
    browser = device.context.new_cdp_session(device.page)
    for path in ("/", "/join"):
        device.page.goto(path)
        found = browser.send("Page.getAppManifest")
        assert (found["errors"], found["manifest"]["startUrl"]) == ([], records.url + path)
        assert found["manifest"]["display"] == "kStandalone"
        for icon in found["manifest"]["icons"]:
            picture = Image.open(io.BytesIO(device.context.request.get(icon["url"]).body()))
            assert icon["sizes"] == f"{picture.width}x{picture.height}"
