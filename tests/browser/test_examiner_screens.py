from playwright.sync_api import expect

from tests.browser.devices import LANDSCAPE, PHONE, check_accessibility
from tests.browser.pages.examiner import (
    ADMIN,
    HistoryPage,
    ReportPage,
    SignInPage,
    StartPage,
    TakersPage,
    UsersPage,
)
from tests.browser.pages.exports import export_from


def test_a_test_taker_is_added_and_edited_and_mistakes_are_explained(records, sign_in):
    records.add_taker("TAKEN-1")
    page = sign_in(viewport=PHONE)
    takers = TakersPage(page)

    takers.fill_new(450, "taken-1")
    takers.button("Save").tap()
    expect(takers.dialog).to_contain_text("Enter a whole number from 1 to 120.")
    takers.field("Age in years").fill("45")
    takers.button("Save").tap()
    expect(takers.alert).to_contain_text("Another test-taker has this code")
    check_accessibility(page)

    takers.field("Code").fill("<b>Ґ-1</b> {{code}}")
    takers.field("Nationality").fill("Italian")
    takers.button("Save").tap()
    history = HistoryPage(page)
    expect(history.heading).to_have_text("<b>Ґ-1</b> {{code}}")
    history.button("Edit").tap()
    history.field("Years of schooling").fill("0")
    history.field("Nationality").clear()
    history.button("Save").tap()
    expect(history.dialog).to_be_hidden()
    check_accessibility(page)

    [saved] = records.get("/test-takers", search="Ґ-1")["items"]
    assert (saved["age_years"], saved["years_of_schooling"], saved["nationality"]) == (45, 0, None)


def test_the_list_is_searched_and_paged(records, sign_in):
    for number in range(27):
        records.add_taker(f"PAGED-{number:02}")
    takers = TakersPage(sign_in())

    takers.search("paged")
    expect(takers.page.get_by_text("1\N{EN DASH}25 of 27")).to_be_visible()
    takers.button("Next page").tap()
    expect(takers.rows).to_have_count(2)
    check_accessibility(takers.page)
    takers.search("paged-1")
    expect(takers.rows).to_have_count(10)
    takers.search("nobody")
    expect(takers.page.get_by_text("No code contains “nobody”")).to_be_visible()


def test_the_form_follows_the_age_until_the_examiner_overrides_it(records, sign_in):
    taker = records.add_taker("START-1", age=8)
    page = sign_in()
    start = TakersPage(page).start_test("START-1")

    expect(page.locator("input[value='tower']")).to_be_checked()
    expect(page.locator("input[value='4-8']")).to_be_checked()
    start.field("Age today").fill("9")
    expect(page.locator("input[value='9-13']")).to_be_checked()
    page.locator("label:has(input[value='14+'])").tap()
    expect(page.get_by_text("This form is not meant for this age")).to_be_visible()
    start.field("Test-taker\N{RIGHT SINGLE QUOTATION MARK}s language").select_option("uk")
    start.skip_tutorial()
    start.field("How items are chosen").select_option("fixed")
    check_accessibility(page)
    first_link = start.link_for_another_device()
    check_accessibility(page)

    [session] = records.get("/sessions", test_taker_id=taker["id"])["items"]
    chosen = [session[name] for name in ("age_years", "form", "policy", "language")]
    assert chosen == [9, "14+", "fixed", "uk"]
    assert records.get(f"/sessions/{session['id']}/next-item")["item"]["phase"] == "test"
    assert session["id"] in first_link
    start.button("Revoke and make a new link").tap()
    expect(start.field("Link")).not_to_have_value(first_link)
    start.follow()


def test_harder_levels_are_dropped_when_the_fixed_form_is_chosen(records, sign_in):
    taker = records.add_taker("START-2", age=30)
    page = sign_in(f"/test-takers/{taker['id']}/start")
    start = StartPage(page)
    start.choose_instrument("nback")
    start.button("More options").tap()
    start.field("How items are chosen").select_option("adaptive")
    start.choose("Harder levels")

    start.field("How items are chosen").select_option("fixed")
    expect(page.get_by_text("Harder levels")).to_be_hidden()
    start.link_for_another_device()

    [session] = records.get("/sessions", test_taker_id=taker["id"])["items"]
    assert (session["policy"], session["options"]["harder_levels"]) == ("fixed", False)


def test_a_report_follows_another_device_and_is_partial_once_stopped(records, sign_in):
    taker = records.add_taker("LIVE-1")
    session = records.add_session(taker)
    page = sign_in(viewport=LANDSCAPE)
    report = TakersPage(page).open("LIVE-1").open_latest_report()
    expect(page.get_by_text("Waiting for the test-taker")).to_be_visible()

    records.play(session, moves=12)
    expect(report.document).to_contain_text("LIVE-1")
    report.stop("Tiredness")

    assert records.get(f"/sessions/{session['id']}")["stopped_because"] == "fatigue"
    served = records.get(f"/sessions/{session['id']}/report")
    assert served["partial"]
    expect(report.heading).to_have_text(served["title"])
    for section in served["sections"]:
        for block in section["blocks"]:
            content = block[block["kind"]]
            expect(report.document).to_contain_text(content.get("text") or content["caption"])
    page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
    check_accessibility(page)
    assert report.download_pdf().read_bytes().startswith(b"%PDF")

    report.link("Tests and reports").tap()
    expect(report.rows.filter(has_text="LIVE-1")).to_contain_text("Stopped")
    check_accessibility(page)
    check_the_filtered_list_is_exported(report, records)


def check_the_filtered_list_is_exported(screen, records):
    records.add_session(records.add_taker("LIVE-2"))
    screen.field("Search by test-taker’s code").fill("live-")
    expect(screen.rows).to_have_count(2)
    screen.choose("Stopped")
    screen.button("Test and dates").tap()
    screen.field("From").fill("2999-01-01")
    expect(screen.page.get_by_text("No test matches")).to_be_visible()
    screen.field("From").fill("2020-01-01")
    expect(screen.rows).to_have_count(1)
    [row] = export_from(screen.page, "of 1 session,")["scores"]
    assert (row["code"], row["validity"], row["score"]) == ("LIVE-1", "partial", "")


def test_an_unfinished_test_is_pointed_out_and_continues_on_this_device(records, sign_in):
    taker = records.add_taker("RESUME-1")
    session = records.add_session(taker)
    records.play(session, moves=3)
    page = sign_in(f"/test-takers/{taker['id']}/start", viewport=PHONE)

    StartPage(page).link("Continue or stop it").tap()
    report = ReportPage(page)
    expect(report.document).to_be_visible()
    check_accessibility(page)
    with page.expect_response(f"**/sessions/{session['id']}/next-item") as reply:
        report.continue_here()
    assert reply.value.ok


def test_an_administrator_manages_users_and_an_examiner_cannot(sign_in):
    page = sign_in("/users")
    users = UsersPage(page)
    users.add("colleague@example.org")
    expect(users.rows.filter(has_text="colleague@")).to_contain_text("Examiner")
    check_accessibility(page)

    users.button(f"Edit: {ADMIN}").tap()
    users.choose("Can sign in")
    users.button("Save").tap()
    expect(users.alert).to_contain_text("only active administrator")
    check_accessibility(page)
    users.button("Cancel").tap()

    users.sign_out()
    page.goto("/users")
    SignInPage(page).sign_in("colleague@example.org")
    expect(users.heading).to_have_text("No access")
    users.open_menu()
    expect(users.link("Test-takers")).to_be_visible()
    expect(users.link("Users")).to_have_count(0)
    check_accessibility(page)


def test_the_chosen_language_is_kept_with_the_account(records, sign_in):
    email = records.add_examiner(records.add_taker("PLURAL-1", age=22))["email"]
    takers = TakersPage(sign_in(email=email, viewport=LANDSCAPE))

    takers.field("Language").select_option("uk")

    expect(takers.rows.filter(has_text="PLURAL-1")).to_contain_text("22 роки")
    expect(takers.page.locator("html")).to_have_attribute("lang", "uk")
    expect(sign_in(email=email).get_by_role("heading", level=1)).to_have_text("Учасники")


def test_a_test_is_started_by_keyboard_alone(records, sign_in):
    page = sign_in()
    takers = TakersPage(page)

    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(20):
            page.keyboard.press("Tab")
            if control.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab does not reach {control}")

    tab_to(takers.button("Add test-taker"))
    expect(takers.field("Age in years")).to_be_focused()
    page.keyboard.type("30")
    page.keyboard.press("Tab")  # to the months, which are optional
    page.keyboard.press("Tab")
    page.keyboard.type("KEYS-1")
    page.keyboard.press("Enter")  # acts as the main button, though "Save" comes before it
    expect(StartPage(page).heading).to_be_focused()
    tab_to(takers.button("Start on this device"))

    page.wait_for_url("**/run*")
    assert records.get("/sessions")["items"][0]["test_taker_code"] == "KEYS-1"


def test_a_wrong_address_or_a_lost_server_says_what_to_do(records, open_device):
    device = open_device(records.url)
    page = device.page
    page.goto("/no/such/page")
    SignInPage(page).sign_in()
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_have_text("Page not found")
    check_accessibility(page)
    page.goto("/sessions/mistyped/report")
    expect(heading).to_have_text("Page not found")

    page.route("**/api/v1/users*", lambda route: route.abort())
    page.goto("/users")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.unroute_all()
    page.get_by_role("button", name="Try again").tap()
    expect(heading).to_have_text("Users")
    # React logs each error that a screen shows. Nothing else may have gone wrong.
    shown = ("session_id", "Failed to fetch")
    device.faults[:] = [fault for fault in device.faults if not any(it in fault for it in shown)]


def test_a_retest_figure_that_can_be_read_in_two_ways_is_refused(sign_in):
    page = sign_in("/norms/retest")
    mean = page.get_by_label("Mean change")
    mean.fill("1,250")
    mean.blur()
    expect(mean).to_have_attribute("aria-invalid", "true")
