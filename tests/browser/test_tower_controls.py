"""The examiner's controls, the rules, the kinds of input, and more than one device."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.devices import LANDSCAPE, PHONE, TABLET, check_accessibility
from tests.browser.pages.examiner import SignInPage, TakersPage
from tests.browser.pages.tower import TowerPage


@pytest.fixture
def open_link(records, open_device):
    def open_link(session, viewport=TABLET, **options):
        page = open_device(records.url, viewport, **options).page
        page.clock.install()
        page.goto(session["link"])
        return TowerPage(page)

    return open_link


def begin(tower):
    tower.begin_test()
    assert tower.has_problem()
    return tower


def stop_and_report(tower, records, session):
    tower.stop("Tiredness")
    expect(tower.closing).to_be_visible()
    return records.get(f"/sessions/{session['id']}/report")


def test_the_examiner_skips_pauses_and_stops_behind_a_hold(records, open_link):
    session = records.new_session()
    tower = begin(open_link(session))
    tower.padlock.tap()
    tower.pass_time(3000)
    expect(tower.menu).to_be_hidden()

    for reason in ("Cannot do it", "Was disturbed"):
        tower.skip(reason)
        assert tower.has_problem()

    tower.use_menu("Pause")
    expect(tower.board).to_be_hidden()
    tower.pass_time(600_000)
    tower.use_menu("Resume")
    assert tower.has_problem()
    tower.solve()
    tower.leave_feedback()

    assert tower.has_problem()
    tower.use_menu("Pause")
    tower.page.reload()
    expect(tower.heading("Time for a break")).to_be_visible()
    tower.hold_padlock()
    expect(tower.menu).to_be_visible()
    check_accessibility(tower.page)
    tower.button("Close").tap()

    report = stop_and_report(tower, records, session)
    problems = report["result"]["records"]
    assert report["partial"]
    assert [each["skip_reason"] for each in problems] == ["unable", "disturbed", None, None]
    assert [each["ending"] for each in problems] == ["skipped", "skipped", "solved", "stopped"]
    assert problems[2]["total_ms"] < 60_000


def test_the_examiner_decides_after_a_failed_practice(records, open_link):
    tower = open_link(records.new_session(tutorial=True), PHONE)
    tower.use_menu("Leave the instructions")
    while tower.has_problem():
        tower.fail()
        tower.leave_feedback()
    assert tower.page.get_by_role("button").count() == 1
    check_accessibility(tower.page)
    tower.use_menu("Go on to the test")
    assert begin(tower).goal == ("BGY", "", "")


def test_broken_rules_move_nothing_and_end_the_attempt_as_the_server_does(records, open_link):
    session = records.new_session(policy="fixed")
    tower = begin(open_link(session))
    while not (tower.position[2] and len(tower.position[0]) == 2):
        tower.skip()
        assert tower.has_problem()
    before = tower.position, tower.moves_left
    item = records.client.get(
        f"/sessions/{session['id']}/next-item",
        headers={"authorization": f"Bearer {session['token']}"},
    ).json()["item"]["tower"]

    tower.move(0, 0)
    tower.move(0, 2)
    expect(tower.feedback).to_have_text("That peg is full.")
    check_accessibility(tower.page)
    for _ in range(item["violations_left"] - 1):
        tower.touch(tower.bead(before[0][0][0]))
    expect(tower.feedback).to_have_text("Only the top bead can move. Let\u2019s leave this one.")
    assert (tower.position, tower.moves_left) == before
    tower.leave_feedback()
    assert tower.has_problem()

    record = stop_and_report(tower, records, session)["result"]["records"][-2]
    assert (record["ending"], record["moves_made"]) == ("too_many_violations", 0)
    covered = item["violations_left"] - 1
    assert record["violations"] == {"peg_full": 1, "bead_covered": covered, "no_bead": 0}


def test_keys_and_mouse_move_beads_and_are_recorded_as_such(records, open_link):
    tower = open_link(records.new_session(), LANDSCAPE)
    page, inputs = tower.page, []
    page.on("request", lambda sent: "/steps/" in sent.url and inputs.append(sent.post_data_json))

    def click(peg):
        page.mouse.click(tower.peg(peg).bounding_box()["x"] + 5, 600)

    tower.button("Start").press("Enter")
    expected = []
    for kind, press in [
        ("keyboard", lambda peg: page.keyboard.press(str(peg + 1))),
        ("keyboard", lambda peg: tower.peg(peg).press("Enter")),
        ("mouse", click),
    ]:
        assert tower.has_problem()
        for move in tower.solution():
            expected.append(kind)
            for peg in move:
                tower.pass_time(300)
                press(peg)
        expect(tower.feedback).to_have_text("Well done!")
        tower.leave_feedback()
    assert tower.has_problem()
    assert [step["input"] for step in inputs] == expected

    tower.padlock.focus()
    page.keyboard.down("Space")
    tower.wait_out_hold()
    page.keyboard.up("Space")
    expect(tower.menu).to_be_visible()


def test_a_tap_that_comes_with_the_item_does_not_touch_it(records, open_link):
    tower = open_link(records.new_session())
    expect(tower.button("Start")).to_be_visible()
    tower.page.clock.pause_at(tower.page.evaluate("Date.now()") / 1000 + 60)
    tower.begin_test()
    tower.page.clock.run_for(350)
    top = tower.bead(next(beads for beads in tower.position if beads)[-1]).bounding_box()
    lifted = tower.page.locator("[aria-pressed=true]")
    tower.page.touchscreen.tap(top["x"] + 20, top["y"] + 20)
    expect(lifted).to_have_count(0)
    assert tower.has_problem()
    tower.page.touchscreen.tap(top["x"] + 20, top["y"] + 20)
    expect(lifted).to_have_count(1)


def test_a_second_device_takes_over_and_the_first_cannot_spoil_it(records, open_link):
    session = records.new_session()
    first = begin(open_link(session))
    start, solution = first.position, first.solution()
    second = begin(open_link(session, PHONE))
    assert second.position == start
    second.solve()
    second.leave_feedback()
    assert second.has_problem()

    first.move(*solution[0])
    first.button("Go on here").tap()
    assert begin(first).position == second.position
    problems = stop_and_report(first, records, session)["result"]["records"]
    assert [len(each["moves"]) for each in problems] == [len(solution), 0]


def test_english_is_spoken_and_each_person_reads_their_own_language(records, open_link):
    tower = open_link(records.new_session(tutorial=True))
    with tower.page.expect_response(re.compile(r"goal.*\.mp3")):
        tower.button("Show me").tap()
    expect(tower.page.get_by_role("slider", name="Volume")).to_be_visible()

    page = open_link(records.new_session(tutorial=True, language="uk")).page
    expect(page.get_by_role("heading")).to_have_text("Привіт!")
    page.evaluate("localStorage.setItem('halfsplit.language', 'it')")
    page.reload()
    expect(page.get_by_role("button", name="Esaminatore: tieni premuto")).to_be_visible()
    page.get_by_role("button", name="Показати").tap()
    expect(page.locator("strong").first).to_have_text("малюнок")
    expect(page.locator("html")).to_have_attribute("lang", "uk")


def test_a_tablet_that_is_handed_over_holds_only_the_sessions_token(records, open_device):
    page = open_device(records.url).page
    page.goto("/")
    with page.expect_response("**/auth/token") as signed_in:
        SignInPage(page).sign_in()
    examiner = signed_in.value.json()
    start = TakersPage(page).add_and_start(age=9)
    start.choose_instrument("tower")
    start.hand_over()
    expect(TowerPage(page).button("Show me")).to_be_visible()
    assert page.url == f"{records.url}/run"

    kept = json.dumps(page.context.storage_state(indexed_db=True))
    kept += page.evaluate("JSON.stringify(sessionStorage)")
    assert examiner["access_token"] not in kept
    assert examiner["refresh_token"] not in kept
    statuses = {
        page.request.get("/api/v1/test-takers", headers={"authorization": f"Bearer {token}"}).status
        for token in re.findall(r"eyJ[\w.-]+", kept)
    }
    assert statuses
    assert statuses <= {401, 403}
    page.goto("/")
    SignInPage(page)
