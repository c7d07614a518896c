"""Studies, plans and classes, on screens that are left, reopened, printed or left open."""

import secrets

import pytest
from playwright.sync_api import expect

from tests.api.delivery.studies.lab import protocol
from tests.browser.pages.studies import StudyPage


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
