"""A prepared tablet, with its server stopped or its network cut."""

import asyncio
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from halfsplit_api.base.settings import Settings
from halfsplit_api.startup import open_context
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.session import Session
from tests.api.catalogue.question_files.samples import picture
from tests.api.clinic import stored_session
from tests.browser.devices import check_accessibility
from tests.browser.pages.examiner import SignInPage
from tests.browser.pages.matrices import MatricesPage
from tests.browser.pages.offline import PIN, READ_STORAGE, SLOW, OfflineHome, PreparePage
from tests.browser.pages.runner import RunnerPage
from tests.browser.pages.tasks import TaskPage
from tests.browser.pages.tower import TowerPage
from tests.browser.records import Records
from tests.servers import one_process

SLEEP = """question,options,scale,flag
I slept well.,No | Yes,Rest,
I feel unsafe.,No | Yes,Rest,Yes
"""
REST = "Thank you. Time for a rest"


@pytest.fixture
def clinic(chromium, tmp_path):
    with one_process(tmp_path) as server, Records(server) as records:
        yield records


def plain(*instruments):
    return [{"instrument": name, "tutorial": False} for name in instruments]


def add_questionnaire(records):
    client = records.client
    bank = client.post("/bank-imports?title=Sleep", content=SLEEP).json()["bank"]
    first = records.get(f"/banks/{bank['id']}/questions")["items"][0]
    image = client.post("/pictures", content=picture("#336699")).json()
    question = first["question"] | {"picture": {"id": image["id"], "alt": "A bed"}}
    body = {"revision": first["revision"], "question": question}
    client.put(f"/banks/{bank['id']}/questions/{question['id']}", json=body).raise_for_status()
    return records.post(f"/banks/{bank['id']}/versions")["instrument"]


def until(look):
    deadline = time.monotonic() + 60
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


def flags_of(records, session):
    report = records.get(f"/sessions/{session['id']}/report")
    return {flag["code"] for flag in report["flags"] if "offline" in flag["code"]}


def check_against_online(server, session_ids):
    """Online, the engine chooses each item from the seed and the steps so far."""

    async def check():
        async with open_context(Settings(**server.api.settings)) as context:
            for stored in [await stored_session(context, each) for each in session_ids]:
                online = Session(compile_definition(await stored.definition()), stored.pinned.setup)
                for entry in await stored.history():
                    shown = online.present()
                    assert shown == entry.shown
                    online.apply(LoggedStep.of(shown, entry.step, entry.server_ms))
                result = await stored.outcome()
                others = [flag for flag in result.flags if flag.code != "offline"]
                assert len(others) == len(result.flags) - 1
                assert result.model_copy(update={"flags": others}) == online.result()

    with ThreadPoolExecutor(1) as thread:  # Playwright holds this thread's event loop.
        thread.submit(asyncio.run, check()).result()


def solve_one(tower):
    assert tower.has_problem()
    for move in tower.solution():
        tower.move(*move)
    expect(tower.feedback).to_be_visible()
    tower.leave_feedback()


def give_the_tower_and_matrices(page):
    tower = TowerPage(page)
    tower.button("Start").tap()
    tower.button("Show me").wait_for()
    with page.expect_response(re.compile(r"\.mp3$")) as sound:
        list(tower.scenes())
    assert sound.value.from_service_worker and sound.value.ok
    solve_one(tower)
    assert tower.has_problem()
    goal = tower.goal
    page.reload()
    assert tower.has_problem() and tower.goal == goal
    tower.use_menu("Pause")
    tower.use_menu("Resume")
    tower.skip()
    tower.hold_padlock()
    tower.button("Make a note").tap()
    page.get_by_role("textbox", name="Note").fill("Asked for water.")
    tower.button("Add the note").tap()
    expect(tower.menu).to_contain_text("kept on this device")
    tower.button("Back to the test").tap()
    tower.stop("Tired")
    tower.button("Go on").tap()
    expect(tower.heading("Ready?")).to_be_visible()
    tower.begin_test()
    MatricesPage(page).answer_until("All done. Thank you!")


def give_a_task(page):
    task = TaskPage(page, "sopt", "/run/offline")
    task.button(task.watch()["button"]).tap()
    expect(task.heading("Welcome")).to_be_hidden()
    shown = 0
    for seen in task.play():
        shown += seen.get("display") == "stimulus"
        if shown == 9:
            break
    page.reload()
    list(task.play())
    task.button("Rather not say").tap()
    expect(task.heading(REST)).to_be_visible()
    page.close()


def give_a_questionnaire(page):
    runner = RunnerPage(page)
    page.goto("/run/offline")
    runner.button("Go on").tap()
    runner.begin_test()
    expect(page.get_by_role("img", name="A bed")).not_to_have_js_property("naturalWidth", 0)
    for question in ("I slept well.", "I feel unsafe."):
        expect(page.get_by_role("group", name=question)).to_be_visible()
        expect(page.locator("[inert]")).to_have_count(0)
        page.get_by_role("group", name=question).get_by_text("Yes").tap()
        page.get_by_role("button", name=re.compile("^(Next|Finish)")).tap()
    expect(runner.closing).to_be_visible()


def test_two_batteries_with_the_server_stopped_equal_online_ones(clinic, open_device, tmp_path):
    child = clinic.add_taker("WARD-CHILD", age=7)
    tests = [{"instrument": "tower"}, *plain("matrices")]
    clinic.post("/sittings", test_taker_id=child["id"], tests=tests, question="Why the falls?")
    clinic.post("/batteries", name="Memory", tests=plain("sopt", add_questionnaire(clinic)))
    tablet = open_device(clinic.url, profile=tmp_path / "profile")
    preparing = PreparePage.signed_in(tablet.page)
    check_accessibility(tablet.page)
    preparing.prepare("WARD-CHILD · 2 tests", battery="Memory", blanks=2)
    check_accessibility(tablet.page)
    preparing.button("Sign out and open offline tests").tap()
    OfflineHome(tablet.page)
    clinic.server.api.kill()
    tablet.context.close()

    tablet = open_device(clinic.url, profile=tmp_path / "profile")
    page = tablet.page
    page.clock.install()
    page.goto("/")
    home = OfflineHome(page)
    home.type_pin("000000")
    expect(home.alert).to_have_text("That is not the PIN.")
    check_accessibility(page)
    home.unlock().button("Begin: WARD-CHILD").tap()
    give_the_tower_and_matrices(page)
    TowerPage(page).leave_by_padlock()

    home = OfflineHome(page).unlock()
    expect(home.person("WARD-CHILD")).to_contain_text(re.compile(r"Tower.*Stopped early"))
    provisional = re.search(r"mastered, of \d+: (\d+)", home.person("WARD-CHILD").inner_text())[1]
    home.button("Someone new").tap()
    home.field("Code").fill("BED-12")
    home.field("Age in years").fill("71")
    check_accessibility(page)
    home.button("Begin").tap()
    expect(page.get_by_role("heading", name="Welcome")).to_be_visible()
    page.close()

    tablet.context.close()
    tablet = open_device(clinic.url, profile=tmp_path / "profile")
    give_a_task(tablet.context.new_page())
    give_a_questionnaire(page := tablet.page)
    readable = page.evaluate(READ_STORAGE).replace("\\", "")
    for secret in ("WARD-CHILD", "water", "falls", '"replies":[{', '"choice', '"counts', PIN):
        assert secret not in readable

    page.goto("/offline")
    home = OfflineHome(page).unlock()
    expect(page.get_by_role("status")).to_contain_text("4 tests have not been sent.")
    expect(home.person("BED-12")).to_contain_text("Flagged answer")
    check_accessibility(page)
    with page.expect_download() as download:
        home.button("Save as a file").tap()
    clinic.server.api.start()
    expect(page.get_by_text("Nothing is waiting to be sent.")).to_be_visible(timeout=60_000)

    home.button("Lock").tap()
    home.link("Sign in (needs a network)").tap()
    SignInPage(page).sign_in()
    PreparePage(page).button("Choose a file").wait_for()
    page.locator("input[type=file]").set_input_files(download.value.path())
    expect(page.get_by_text("now on the server: 4.")).to_be_visible()
    sittings = sorted(clinic.get("/sittings")["items"], key=lambda it: it["created_at"])
    given = [it for each in sittings for it in clinic.get(f"/sittings/{each['id']}")["given"]]
    assert [(it["test_taker_code"], it["instrument"][:5], it["status"]) for it in given] == [
        ("WARD-CHILD", "tower", "stopped"),
        ("WARD-CHILD", "matri", "completed"),
        ("BED-12", "sopt", "completed"),
        ("BED-12", "quest", "completed"),
    ]
    by_name = {it["instrument"]: it["id"] for it in given}
    check_against_online(clinic.server, by_name.values())
    assert clinic.get(f"/sessions/{by_name['tower']}/observations")[0]["text"] == "Asked for water."
    [revision] = clinic.get(f"/sessions/{by_name['matrices']}/revisions")
    assert round(revision["score"]["value"]) == int(provisional)
    today = clinic.get("/today")
    assert (today["to_sign"]["total"], len(today["flagged"])) == (2, 1)


@pytest.fixture
def prepared(clinic, open_device):
    page = open_device(clinic.url).page
    page.clock.install()
    PreparePage.signed_in(page).prepare()
    return page


@pytest.mark.parametrize("fault", ["refuses", "hangs"])
def test_a_sitting_that_began_online_goes_on_when_the_network_drops(clinic, prepared, fault):
    page, person = prepared, clinic.add_taker("DROP", age=7)
    sitting = clinic.post("/sittings", test_taker_id=person["id"], tests=plain("matrices", "tower"))
    page.goto(clinic.post(f"/sittings/{sitting['id']}/link")["link"])
    matrices, tower = MatricesPage(page), TowerPage(page)
    matrices.button("Start").tap()
    expect(matrices.heading("Ready?")).to_be_visible()
    matrices.begin_test()
    for _ in range(2):
        assert matrices.has_problem()
        matrices.answer(right=True)
    assert matrices.has_problem()

    if fault == "refuses":
        clinic.server.api.kill()
    else:
        page.route("**/api/**", lambda route: None)
    matrices.answer(right=False)
    assert matrices.has_problem()
    expect(page.get_by_text("connection", exact=False)).to_have_count(0)
    page.reload()
    expect(matrices.heading("Ready?")).to_be_visible()
    matrices.begin_test()
    matrices.answer_until(REST)
    tower.button("Go on").tap()
    tower.begin_test()
    solve_one(tower)
    assert tower.has_problem()
    tower.stop("Tired")
    expect(tower.closing).to_be_visible()

    if fault == "refuses":
        clinic.server.api.start()
    else:
        page.unroute_all(behavior="ignoreErrors")
    page.goto("/offline")
    expect(page.get_by_text("Nothing is waiting to be sent.")).to_be_visible(timeout=60_000)
    done = clinic.get(f"/sittings/{sitting['id']}")
    assert [it["status"] for it in done["given"]] == ["completed", "stopped"]
    check_against_online(clinic.server, [it["id"] for it in done["given"]])


def test_a_test_that_stays_online_leaves_nothing_and_a_revoked_tablet_forgets(clinic, prepared):
    page, person = prepared, clinic.add_taker("STAYS", age=7)
    session = clinic.add_session(person)
    page.goto(session["link"])
    tower = TowerPage(page)
    tower.begin_test()
    solve_one(tower)
    until(lambda: "from_peg" in page.evaluate(READ_STORAGE))
    assert tower.has_problem()
    tower.stop("Tired")
    expect(tower.closing).to_be_visible()
    assert "from_peg" not in page.evaluate(READ_STORAGE)
    assert flags_of(clinic, session) == set()

    page.goto("/offline")
    home = OfflineHome(page)
    for _ in range(5):
        home.type_pin("111111")
        expect(home.field("PIN")).to_be_empty()
    home.type_pin(PIN)
    expect(home.alert).to_contain_text("Too many wrong PINs")
    [tablet] = clinic.get("/tablets")["items"]
    clinic.client.delete(f"/tablets/{tablet['id']}").raise_for_status()
    page.reload()
    expect(page.get_by_text("its preparation has ended")).to_be_visible()
    assert "wrapped" not in page.evaluate(READ_STORAGE)


def test_a_note_made_before_the_first_step_outlives_the_tablets_next_user(clinic, prepared):
    page, session = prepared, clinic.new_session(age=7, tutorial=True)
    page.goto(session["link"])
    runner = RunnerPage(page)
    expect(runner.heading("Hello!")).to_be_visible()
    page.route("**/api/**", lambda route: route.abort())
    runner.hold_padlock()
    runner.button("Make a note").tap()
    page.get_by_role("textbox", name="Note").fill("Would not begin.")
    runner.button("Add the note").tap()
    expect(runner.menu).to_contain_text("kept on this device", timeout=SLOW)
    page.unroute_all()
    page.goto("/join")
    [note] = until(lambda: clinic.get(f"/sessions/{session['id']}/observations"))
    assert note["text"] == "Would not begin."
