"""What every examiner's form and screen does, whatever it is about."""

from playwright.sync_api import expect

from tests.browser.devices import check_accessibility, wait_for_dialogs
from tests.browser.pages.accounts import RetentionPage
from tests.browser.pages.examiner import HistoryPage, ReportPage, SignInPage, TakersPage, UsersPage

TWO_CLICKS = "(button) => { button.click(); button.click(); }"


def count(records, path):
    return records.get(path)["total"]


def test_two_clicks_at_once_make_one_record(records, sign_in):
    page = sign_in("/test-takers")
    before = {path: count(records, path) for path in ("/test-takers", "/sessions", "/studies")}
    takers = TakersPage(page)
    takers.fill_new(9)
    takers.button("Save and start test").evaluate(TWO_CLICKS)
    page.locator("label:has(input[value='tower'])").tap()
    takers.button("Use another device").evaluate(TWO_CLICKS)
    expect(takers.field("Link")).to_be_visible()

    page.goto("/studies")
    takers.button("New study").first.tap()
    takers.dialog.get_by_role("textbox").fill("Twice")
    takers.button("Save").evaluate(TWO_CLICKS)
    expect(takers.heading).to_have_text("Twice")
    assert {
        path: count(records, path) - earlier for path, earlier in before.items()
    } == dict.fromkeys(before, 1)


def test_trying_again_after_a_lost_reply_makes_one_record(records, sign_in):
    takers = TakersPage(page := sign_in("/test-takers"))
    takers.fill_new(9)
    before = count(records, "/test-takers")
    page.route("**/api/v1/test-takers", lambda route: (route.fetch(), route.abort()), times=1)
    takers.button("Save").click()
    expect(takers.alert).to_contain_text("cannot be reached")
    takers.button("Save").click()
    HistoryPage(page)
    assert count(records, "/test-takers") == before + 1


def test_a_click_lands_although_an_error_comes_or_goes_and_leaving_asks(sign_in):
    takers = TakersPage(page := sign_in("/test-takers"))
    error = page.get_by_text("Enter a whole number")

    def press_the_edge_of(name):
        box = takers.button(name).bounding_box()
        edge = box["height"] - 2 if name == "Save" else 2  # the one that would move away
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + edge, delay=150)

    takers.fill_new(9)
    takers.field("Age in years").fill("500")
    wait_for_dialogs(page)
    page.evaluate("Promise.allSettled(document.getAnimations().map((it) => it.finished))")
    press_the_edge_of("Cancel")
    expect(takers.dialog).to_be_hidden()

    takers.fill_new(500)
    expect(error).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="Leave without saving?")).to_be_visible()
    check_accessibility(page)
    takers.button("Keep editing").click()
    takers.field("Age in years").fill("50")
    expect(error).to_be_hidden()
    press_the_edge_of("Save")

    history = HistoryPage(page)
    history.button("Edit").tap()
    history.field("Nationality").fill("Italian")
    page.evaluate("history.back()")
    history.button("Keep editing").tap()
    expect(history.field("Nationality")).to_have_value("Italian")
    page.evaluate("history.back()")
    history.button("Discard changes").tap()
    TakersPage(page)


def test_a_form_opened_earlier_leaves_a_colleagues_change_alone(records, sign_in):
    user = records.add_examiner()
    users = UsersPage(sign_in("/users"))
    users.button(f"Edit: {user['email']}").tap()
    records.client.patch(f"/users/{user['id']}", json={"active": False}).raise_for_status()
    users.field("Name").fill("Renamed")
    users.button("Save").tap()
    expect(users.dialog).to_be_hidden()
    [saved] = [each for each in records.get("/users")["items"] if each["id"] == user["id"]]
    assert (saved["name"], saved["active"]) == ("Renamed", False)


def test_a_person_who_was_unshared_leaves_the_screen(records, open_device):
    taker = records.add_taker("GONE-1")
    colleague = records.add_examiner(taker)
    device = open_device(records.url)
    (page := device.page).goto("/test-takers")
    SignInPage(page).sign_in(colleague["email"])
    history = TakersPage(page).open("GONE-1")
    unshare = {"user_id": colleague["id"], "access": "none"}
    records.client.patch(f"/test-takers/{taker['id']}/sharing", json=unshare).raise_for_status()
    page.evaluate("dispatchEvent(new Event('visibilitychange'))")
    expect(history.heading).to_have_text("Page not found")
    page.route("**/api/v1/test-takers?*", lambda route: None)  # leaves only the tab's memory
    page.go_back()
    TakersPage(page)
    assert "GONE-1" not in page.content()
    # React logs an error that a screen has shown.
    device.faults[:] = [fault for fault in device.faults if "no such test-taker" not in fault]


def test_a_half_filled_rating_outlives_an_idle_sign_out(records, open_device):
    page = open_device(records.url).page
    page.clock.install()
    page.goto("/questionnaires/sus/rate")
    SignInPage(page).sign_in()
    page.locator("label:has(input[value=tower])").tap()
    page.get_by_role("radiogroup").nth(1).get_by_text("Mostly true").tap()
    page.clock.fast_forward("31:00")
    SignInPage(page).sign_in()
    expect(page.get_by_role("radio", checked=True)).to_have_count(2)
    expect(page.get_by_text("Only you and the administrators can read them")).to_be_visible()
    page.get_by_role("button", name="Discard changes").tap()
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)


def test_retention_saved_from_an_earlier_page_keeps_a_colleagues_period(records, sign_in):
    screen = RetentionPage(page := sign_in("/retention"))
    screen.field("Added by examiners").fill("120")
    records.client.patch("/retention", json={"pupil": 60}).raise_for_status()
    screen.button("Preview and save").tap()
    expect(screen.dialog).to_contain_text("Pupils")
    screen.button("Save these periods").tap()
    expect(screen.dialog).to_be_hidden()
    rules = records.get("/retention")["rules"]
    assert {rule["origin"]: rule["months"] for rule in rules} == {"added": 120, "pupil": 60}

    colleague = records.add_examiner(records.add_taker("SHARED-1"))
    records.post("/api-keys", app="Atlas", instruments=["tower"])
    page.goto("/audit")
    for line in (
        "Added by examiners: erased after 120 months",
        f"Shared with {colleague['email']}",
        "App: Atlas",
    ):
        expect(page.get_by_text(line)).to_be_visible()
    records.client.patch("/retention", json={"added": None, "pupil": None}).raise_for_status()


def test_an_open_report_learns_of_the_opinion_that_follows_it(records, sign_in):
    test = records.add_session(records.add_taker("OPINION-3"))
    records.post(f"/sessions/{test['id']}/stop", reason="fatigue")
    report = ReportPage(sign_in(f"/sessions/{test['id']}/report"))
    expect(report.button("Ask for it now")).to_be_visible()
    opinion = records.post(f"/sessions/{test['id']}/questionnaire")
    expect(report.page.locator(f"a[href*='{opinion['id']}']")).to_be_visible()
