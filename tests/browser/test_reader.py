"""The read-only role is offered nothing that the server would refuse."""

from playwright.sync_api import expect

from tests.api.school import sums
from tests.browser.devices import LANDSCAPE, check_accessibility
from tests.browser.pages.examiner import TakersPage
from tests.servers import PASSWORD

# What only reads, filters or downloads. A new control fails the test until it is judged.
HARMLESS = {
    *("Sharing", "Export", "Gradebook", "The term", "Refresh", "Consent text", "Next page"),
    *("Download PDF", "Another PDF", "Draft as PDF", "Draft for Word", "The report’s language"),
    *("Referrer", "Family", "Technical", "Pupil", "Topic", "Question", "Live", "Level", "Kind"),
    *("Show", "Visit", "Test-taker’s record", "Calibrate from pupils’ answers"),
    *("Several reports in one PDF", "Go to test-takers", "Open its sitting"),
    *("Problem", "Play", "Next step", "Previous step"),
}
CONTROLS = """() => [...document.querySelectorAll(
    "main :is(button, input:not([type=search]), select, textarea, a[class*=button]):not(:disabled)"
)].map((it) => (it.ariaLabel ?? (it.labels?.[0] ?? it).innerText).trim().split(/\\n| \\d/)[0])"""


def shared_screens(records, reader):
    taker = records.add_taker("READ-ONLY")
    running, stopped = records.add_session(taker), records.add_session(taker)
    records.play(stopped, 3)
    records.post(f"/sessions/{stopped['id']}/observations", text="Looked away.")
    records.post(f"/sessions/{stopped['id']}/stop", reason="fatigue")
    tests = [{"instrument": "tower"}]
    records.post("/batteries", name="For reading", tests=tests)
    sitting = records.post(
        "/sittings", test_taker_id=taker["id"], session_ids=[stopped["id"]], question="Why?"
    )
    planned = records.post("/sittings", test_taker_id=taker["id"], tests=tests)

    bank = records.post("/banks", title="For reading")
    banks = f"/banks/{bank['id']}"
    records.client.post(f"{banks}/imports", content=sums(5)).raise_for_status()
    records.post(f"{banks}/versions")
    question = records.get(f"{banks}/questions")["items"][0]["question"]
    classes = f"/classes/{records.post('/classes', name='For reading')['id']}"
    records.client.post(f"{classes}/class-list", content="Ada\nBo").raise_for_status()
    exam = records.post(f"{classes}/assignments", bank_id=bank["id"], mode="exam")
    studies = f"/studies/{records.post('/studies', title='For reading')['id']}"

    person = f"/test-takers/{taker['id']}"
    for record in (person, classes, studies):
        share = {"user_id": reader["id"], "access": "shared"}
        records.client.patch(f"{record}/sharing", json=share).raise_for_status()
    return [
        *("/test-takers", "/batteries", "/banks", "/classes", "/studies"),
        *(person + part for part in ("", "/start", "/battery")),
        *(f"/sessions/{it['id']}/report" for it in (running, stopped)),
        *(f"/sittings/{it['id']}" for it in (sitting, planned)),
        *(banks + part for part in ("", "/settings", "/design", "/publishing", "/monitor")),
        f"{banks}/questions/{question['id']}",
        f"/calibration/{bank['instrument']}",
        *(classes + part for part in ("", "/cards", f"/results/{exam['id']}")),
        *(studies + part for part in ("", "/protocol", "/online", "/sheet")),
    ]


def test_a_reader_is_offered_only_ways_to_read(records, sign_in):
    reader = records.post("/users", email="reads@example.org", password=PASSWORD, role="reader")
    paths = shared_screens(records, reader)
    page = sign_in(email=reader["email"])
    refused, offered = [], {}
    page.on("response", lambda reply: reply.status == 403 and refused.append(reply.url))
    for path in paths:
        page.goto(path, wait_until="networkidle")
        expect(page.get_by_role("heading", level=1)).not_to_have_text("Page not found")
        if others := set(page.evaluate(CONTROLS)) - HARMLESS:
            offered[path] = others
        if path.endswith("/settings"):
            expect(page.get_by_label("Estimator")).to_be_visible()
            check_accessibility(page)
    assert (offered, refused) == ({}, [])


def test_a_reader_is_told_why_a_screen_is_empty(records, sign_in):
    reader = records.post("/users", email="new@example.org", password=PASSWORD, role="reader")
    page = sign_in(email=reader["email"], viewport=LANDSCAPE)
    main, menu = page.get_by_role("main"), page.get_by_role("navigation", name="Menu")
    expect(menu.get_by_role("link", name="Training")).to_be_visible()
    expect(menu.get_by_role("link", name="Offline")).to_have_count(0)
    for path in ("/sessions", "/training", "/questionnaires/tam"):
        page.goto(path)
        expect(main).to_contain_text("Nothing here has been shared with you yet.")

    taker = records.add_taker("NOT-BEGUN")
    share = {"user_id": reader["id"], "access": "shared"}
    records.client.patch(f"/test-takers/{taker['id']}/sharing", json=share).raise_for_status()
    page.goto(f"/sessions/{records.add_session(taker)['id']}/report")
    expect(main).to_contain_text("The report will appear here once the test has begun.")


def test_an_open_screen_stops_offering_changes_to_someone_who_was_made_a_reader(records, sign_in):
    examiner = records.add_examiner()
    takers = TakersPage(sign_in(email=examiner["email"]))
    takers.fill_new(9)
    records.client.patch(f"/users/{examiner['id']}", json={"role": "reader"}).raise_for_status()
    takers.button("Save and start test").tap()
    expect(takers.alert).to_contain_text("Your account can read records")
    takers.button("Cancel").tap()
    expect(takers.page.get_by_role("main")).to_contain_text("Your account can read records")
    expect(takers.button("Add test-taker")).to_have_count(0)
