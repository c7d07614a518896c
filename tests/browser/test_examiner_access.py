"""Signing in, and the hand-over of a device to someone who must see no records."""

import gzip
import json

from playwright.sync_api import expect

from tests.browser.devices import check_accessibility
from tests.browser.pages.examiner import ReportPage, SignInPage, TakersPage

KEY = "halfsplit.sign-in"


def stored_sign_in(page):
    return json.loads(page.evaluate("key => localStorage.getItem(key) ?? 'null'", KEY))


def assert_revoked(records, sign_in):
    bearer = {"Authorization": f"Bearer {sign_in['accessToken']}"}
    assert records.client.get("/test-takers", headers=bearer).status_code == 401
    body = {"refresh_token": sign_in["refreshToken"]}
    assert records.client.post("/auth/refresh", json=body).status_code == 401


def assert_shut_out(page, code):
    expect(SignInPage(page).field("Password")).to_have_value("")
    assert code not in page.content() + page.url


def test_after_a_hand_over_no_tab_token_or_history_leads_to_a_record(records, sign_in):
    records.add_taker("HANDED-1")
    page = sign_in()
    tokens = stored_sign_in(page)
    other_tab = page.context.new_page()
    other_tab.goto("/")
    TakersPage(other_tab).open("HANDED-1")

    page.bring_to_front()
    TakersPage(page).start_test("HANDED-1").hand_over()

    assert_revoked(records, tokens)
    kept = page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")
    secrets = (tokens["accessToken"], tokens["refreshToken"], "HANDED-1")
    assert not any(secret in kept for secret in secrets)
    assert_shut_out(other_tab, "HANDED-1")
    page.go_back()
    assert_shut_out(page, "HANDED-1")
    page.reload()
    assert_shut_out(page, "HANDED-1")


def test_the_device_is_handed_over_only_once_the_server_has_revoked_the_sign_in(records, sign_in):
    taker = records.add_taker("HANDED-2")
    page = sign_in()
    start = TakersPage(page).start_test("HANDED-2")
    page.route("**/auth/logout", lambda route: route.abort(), times=1)

    start.button("Start on this device").tap()
    expect(start.alert).to_contain_text("cannot be reached")
    page.wait_for_timeout(600)  # Any sooner, the next tap would be half of a double click.
    start.hand_over()

    assert records.get("/sessions", test_taker_id=taker["id"])["total"] == 1


def test_opening_a_test_link_signs_out_an_examiner_on_that_device(records, sign_in):
    session = records.add_session(records.add_taker("HANDED-3"))
    page = sign_in()
    tokens = stored_sign_in(page)

    test_tab = page.context.new_page()
    with test_tab.expect_response("**/auth/logout"):
        test_tab.goto(session["link"])

    assert_revoked(records, tokens)
    assert_shut_out(page, "HANDED-3")


def test_a_report_address_leads_through_sign_in_to_that_report(records, open_device):
    session = records.add_session(records.add_taker("RETURN-1"))
    page = open_device(records.url).page
    page.goto(f"/sessions/{session['id']}/report")
    form = SignInPage(page)

    form.sign_in(password="not the password")
    expect(form.alert).to_contain_text("The email or the password is wrong")
    check_accessibility(page)
    form.sign_in()
    report = ReportPage(page)
    expect(report.link("RETURN-1")).to_be_visible()

    tokens = stored_sign_in(page)
    with page.expect_response("**/auth/logout"):
        expect(report.sign_out().field("Email")).to_have_value("admin@example.org")
    assert_revoked(records, tokens)


def test_a_refused_token_is_refreshed_unnoticed_until_the_user_is_deactivated(records, sign_in):
    examiner = records.add_examiner(records.add_taker("REFRESH-1"))
    page = sign_in(email=examiner["email"])
    before = stored_sign_in(page)
    stale = json.dumps({**before, "accessToken": "stale"})
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", [KEY, stale])

    history = TakersPage(page).open("REFRESH-1")
    assert stored_sign_in(page)["refreshToken"] != before["refreshToken"]

    records.client.patch(f"/users/{examiner['id']}", json={"active": False}).raise_for_status()
    history.link("Start test").tap()
    assert_shut_out(page, "REFRESH-1")


def test_a_test_takers_device_loads_little_script_and_none_of_the_examiners(records, open_device):
    session = records.add_session(records.add_taker("LOAD-1"))
    page = open_device(records.url).page
    responses = []
    page.on("response", lambda response: responses.append(response))

    page.goto(session["link"], wait_until="networkidle")
    expect(page.get_by_role("button").first).to_be_visible()

    scripts = [response.body() for response in responses if response.url.endswith(".js")]
    size = sum(len(gzip.compress(script)) for script in scripts)
    print(f"{size} bytes of gzipped script")
    assert 50_000 < size < 200_000
    assert not any(b"/api/v1/me" in script for script in scripts)
