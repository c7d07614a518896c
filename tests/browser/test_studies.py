"""A study from its protocol to its export, with one participant's visit on two devices."""

from playwright.sync_api import expect

from tests.browser.devices import PHONE, check_accessibility
from tests.browser.pages.exports import export_from
from tests.browser.pages.studies import StudyPage, VisitPage

CONSENT = "You may <b>stop</b> at any time."


def plan(study):
    """Sternberg's task in both forms, at each of two visits."""
    study.create("Memory study")
    study.press("Remove this visit", study.card("Visit 2"))
    for _ in range(4):
        study.press("Remove task 1")
    for number in (1, 2):
        study.set_task_without_tutorial(number, "sternberg")
    study.press("Add a visit")
    study.card("Visit 2").get_by_label("Opens after").fill("7")
    study.page.get_by_label("Consent text").fill(CONSENT)
    study.press("Save the protocol")
    expect(study.card("Schedules: 4")).to_contain_text("Sternberg memory, adaptive")
    check_accessibility(study.page)


def enrol(study):
    study.follow("Enrol participants")
    study.upload("code;age\nMS-1;abc")
    expect(study.dialog).to_contain_text("2, Age")
    study.press("Cancel")
    study.upload("Code;Surname;Age;Group\nMS-1;Hidden;34;control\nMS-2;Hidden;51;patient")
    expect(study.dialog).to_contain_text("will not be stored: Surname")
    expect(study.dialog).not_to_contain_text("Hidden")
    check_accessibility(study.page)
    study.press("Enrol 2")
    expect(study.row("Participants", "MS-2")).to_contain_text("Due")
    study.follow("QR codes")
    expect(study.page.get_by_role("img", name="QR code")).to_have_count(4)
    check_accessibility(study.page)
    study.follow("Memory study")


def test_a_study_runs_from_its_protocol_to_its_export(records, sign_in, open_device):
    study = StudyPage(sign_in("/studies"))
    plan(study)
    enrol(study)
    study.follow("MS-1")
    study.press("Show the link", study.card("Visit 1"))

    phone = VisitPage(open_device(records.url, PHONE).page, "sternberg", study.take_link())
    phone.wait_for(CONSENT)
    assert phone.page.url.endswith("/visit")
    phone.button("I agree to take part").tap()
    phone.leave_by("Start the first task")
    phone.finish_task(pleasantness=5)
    phone.leave_by("Start the next task")
    phone.watch()
    expect(phone.button("Press and hold to leave the task for now")).to_be_visible()
    expect(phone.page.get_by_role("button", name="Examiner")).to_have_count(0)

    study.press("Reissue the link", study.card("Visit 1"))
    study.press("Reissue the link", study.dialog)
    link = study.take_link()
    phone.page.reload()
    phone.leave_by("Back to the visit")
    phone.wait_for("This link does not work")
    check_accessibility(study.page)

    address = study.page.url.removeprefix(records.url)
    running = f"/sessions/{records.get(address)['sessions'][1]['session_id']}"
    pause = {"elapsed_ms": 0, "event": "pause"}
    records.client.put(f"{running}/steps/{records.get(running)['seq']}", json=pause)
    tablet = open_device(records.url).page
    tablet.goto(link)
    expect(tablet.get_by_text("Tasks done: 1 of 2")).to_be_visible()
    check_accessibility(tablet)
    screen = VisitPage(tablet, "sternberg", "/visit")
    screen.leave_by("Go on where you stopped")
    screen.wait_for("Time for a break")
    screen.button("Go on").tap()
    for _ in screen.play():
        pass
    # The task has its result by now, and the link must still lead to its rating.
    tablet.goto(link)
    screen.leave_by("Go on where you stopped")
    screen.finish_task(pleasantness=3)
    screen.wait_for("This visit is finished")
    assert [each["status"] for each in records.get(address)["sessions"]] == ["completed"] * 2

    study.follow("Memory study")
    expect(study.row("Participants", "MS-1")).to_contain_text("Done")
    check_accessibility(study.page)
    study.follow("Summary")
    expect(study.row("Pleasantness", "Sternberg")).to_contain_text("5.00 (–)3.00 (–)")
    expect(study.page.get_by_text("fewer than 20 people")).to_be_visible()
    check_accessibility(study.page)
    scores = export_from(study.page, "of 2 sessions,")["scores"]
    assert [(row["code"], row["task_pleasantness"]) for row in scores] == [
        ("MS-1", "5"),
        ("MS-1", "3"),
    ]

    screen.wait_for("What you agreed to").tap()
    screen.button("Leave the study").tap()
    screen.wait_for("Leave for good").tap()
    expect(tablet.get_by_role("heading", name="You have left the study")).to_be_visible()
    expect(tablet.get_by_label("Code from your slip")).to_have_count(0)
    tablet.reload()  # for the next person in the lab
    screen.wait_for("Code from your slip")
    study.page.reload()
    expect(study.page.get_by_text("The summary appears once")).to_be_visible()
