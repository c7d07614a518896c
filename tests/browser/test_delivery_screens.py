"""Studies, plans and classes, on screens that are left, reopened, printed or left open."""

import io
import secrets

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.api.delivery.studies.lab import protocol
from tests.browser.devices import PHONE, check_accessibility
from tests.browser.pages.studies import StudyPage
from tests.browser.test_training_journey import assess


@pytest.fixture
def path(records):
    return f"/studies/{records.post('/studies', title='Memory', protocol=protocol())['id']}"


def enrol(records, path):
    code = f"P-{secrets.token_hex(3)}"
    records.post(f"{path}/participants", code=code, age_years=30)
    return records.get(f"{path}/participants", search=code)["items"][0]


def test_unsaved_protocol_edits_are_kept_and_hold_back_enrolment(records, sign_in, path):
    study = StudyPage(page := sign_in(f"{path}/protocol"))
    page.get_by_label("Consent text").fill("The approved wording.")
    study.card("Visit 2").get_by_label("Opens after").fill("9")
    study.follow("Participants")
    expect(page.get_by_text("changes that are not saved")).to_be_visible()
    expect(page.get_by_role("button", name="Add one person")).to_have_count(0)
    page.reload()
    study.follow("Go to the protocol")
    expect(page.get_by_label("Consent text")).to_have_value("The approved wording.")
    study.press("Save the protocol")
    study.follow("Enrol participants")
    expect(page.get_by_role("button", name="Add one person")).to_be_visible()
    saved = records.get(path)["protocol"]
    assert (saved["consent"]["text"], saved["visits"][1]["opens_day"]) == (
        "The approved wording.",
        9,
    )

    study.follow("Protocol")
    page.get_by_label("Consent text").fill("A later wording.")
    enrol(records, path)
    expect(page.get_by_text("this protocol lacks them")).to_be_visible()


def test_the_grid_keeps_its_filter_and_follows_the_study(records, sign_in, path):
    first = enrol(records, path)
    study = StudyPage(page := sign_in(path))
    page.get_by_label("Show").select_option("due")
    page.get_by_label("Search by code").fill("P-")
    study.follow(first["code"])
    study.follow("Memory")
    expect(page.get_by_label("Show")).to_have_value("due")
    expect(page.get_by_label("Search by code")).to_have_value("P-")

    row = study.row("Participants", enrol(records, path)["code"])
    expect(row).to_contain_text("Due")
    records.client.patch(path, json={"archived": True}).raise_for_status()
    expect(row).to_contain_text("On hold")
    expect(page.get_by_role("main")).not_to_contain_text("Due")


def test_moving_a_window_sends_only_the_end_that_was_changed(records, sign_in, path):
    person = f"{path}/participants/{enrol(records, path)['id']}"
    before = records.get(person)["visits"]
    study = StudyPage(sign_in(person))
    study.press("Move the window", study.card("Visit 1"))
    study.press("Save")
    expect(study.dialog).to_have_count(0)
    assert records.get(person)["visits"] == before

    study.press("Move the window", study.card("Visit 2"))
    study.dialog.get_by_label("Closes").fill("2099-05-01T12:00")
    study.press("Save")
    expect(study.dialog).to_have_count(0)
    second = records.get(person)["visits"][1]
    assert (second["opens_at"], second["closes_at"][:7]) == (None, "2099-05")


def test_slips_fill_their_pages_and_their_code_can_be_typed(records, sign_in, open_device, path):
    tag = secrets.token_hex(2)
    roster = "code,age\n" + "".join(f"S{tag}-{number},30\n" for number in range(20))
    records.client.post(f"{path}/roster", content=roster).raise_for_status()
    page = sign_in(f"{path}/sheet")
    slips = page.get_by_role("main").get_by_role("listitem")
    expect(slips).to_have_count(40)
    expect(slips.first).to_contain_text(f"{records.url.removeprefix('http://')}/visit")
    code = slips.first.locator("code").inner_text()
    # Each number of rows, so that one of them ends at the foot of a page.
    for _ in range(10):
        for paper in ("A4", "Letter"):
            pages = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
            assert all(f"S{tag}" in each.extract_text() for each in pages)
        slips.evaluate_all("slips => slips.slice(-4).forEach(slip => slip.remove())")

    phone = open_device(records.url, PHONE).page
    phone.goto("/visit")
    expect(phone.get_by_label("Code from your slip")).to_be_visible()
    check_accessibility(phone)
    phone.get_by_label("Code from your slip").fill(code.lower())
    phone.get_by_role("button", name="Open the visit").tap()
    expect(phone.get_by_text(f"Visit 1 of 2 · Participant S{tag}-0")).to_be_visible()


def test_a_plan_follows_its_sessions_and_a_revoked_link_greets_nobody(
    records, sign_in, open_device
):
    assessed = assess(records, records.post("/test-takers", age_years=9), "tower")
    plan = f"/training-plans/{records.post(assessed.replace('report', 'training-plan'))['id']}"
    office = sign_in(plan.replace("training-plans", "training"))
    expect(office.get_by_text("No session has begun yet")).to_be_visible()
    session = records.post(f"{plan}/sessions")
    hint = {"elapsed_ms": 3000, "hint": True}
    records.client.put(f"/sessions/{session['id']}/steps/1", json=hint).raise_for_status()
    expect(office.get_by_role("link", name="Session 1")).to_be_visible()

    link = records.post(f"{plan}/link")["link"]
    records.post(f"{plan}/link", revoke_earlier=True)
    home = open_device(records.url).page
    home.goto(link)
    expect(home.get_by_role("heading", name="This link no longer works")).to_be_visible()
