"""Each connection from its screen to its counterpart, on a real server."""

import json
import subprocess
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.api.school import sums
from tests.browser.devices import CHROMIUM, PHONE, TABLET, Device, check_accessibility
from tests.browser.pages.examiner import Screen, SignInPage
from tests.browser.pages.pupil import QuizPage
from tests.browser.pages.studies import StudyPage, VisitPage
from tests.browser.records import Records
from tests.counterparts.lms import Lms
from tests.counterparts.node import script
from tests.counterparts.stub import Stub
from tests.servers import PASSWORD, one_process


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    folder = tmp_path_factory.mktemp("connections")
    with (
        one_process(folder, outbound_allow="127.0.0.1/32 ::1/128") as server,
        Records(server) as records,
    ):
        yield records


def test_a_webhook_is_tried_again_by_itself_and_can_be_resent(records, sign_in):
    hooks = Screen(sign_in("/webhooks"), "Webhooks")
    with Stub() as receiver:
        receiver.answer = lambda asked: (500 if len(receiver.asked) == 1 else 204,)
        hooks.button("Add a webhook").tap()
        hooks.field("Your server’s address").fill(receiver.url)
        check_accessibility(hooks.page)
        hooks.button("Save").tap()
        secret = hooks.field("Signing secret").input_value()
        hooks.button("I have stored it").tap()
        session = records.add_session(records.add_taker("W-1"))
        records.post(f"/sessions/{session['id']}/stop", reason="fatigue")
        assert receiver.was_asked.wait(20)
        hooks.link(f"Deliveries: {receiver.url}").tap()
        expect(hooks.rows).to_contain_text("It answered 500")
        check_accessibility(hooks.page)
        expect(hooks.rows).to_contain_text("Delivered", timeout=40_000)
        receiver.was_asked.clear()
        hooks.rows.get_by_role("button").tap()
        assert receiver.was_asked.wait(20)
        hooks.link("Webhooks").last.tap()
        hooks.page.get_by_role("button", name="Delete").tap()
        hooks.dialog.get_by_role("button", name="Delete").tap()
        expect(hooks.rows).to_have_count(0)
    sent = [Webhook(secret).verify(it.body, it.headers)["data"] for it in receiver.asked]
    assert [it["session_id"] for it in sent] == [session["id"]] * 3


@pytest.fixture
def everyday_chromium(chromium):
    """Playwright turns off the storage that a frame has to itself, which browsers now give it."""
    switches = ["--disable-features=Translate", "--test-third-party-cookie-phaseout"]
    with chromium.browser_type.launch(executable_path=CHROMIUM, args=switches) as browser:
        yield browser


def test_a_course_registers_chooses_a_quiz_and_gets_its_mark_with_no_cookie(
    records, sign_in, open_device, everyday_chromium
):
    bank = records.post("/banks", title="Sums", settings={"max_length": 2})
    records.client.post(f"/banks/{bank['id']}/imports", content=sums(6))
    records.post(f"/banks/{bank['id']}/versions")
    office = Screen(sign_in("/platforms"), "Learning platforms")
    office.button("Add a platform").tap()
    office.field("Name").fill("Moodle")
    office.button("Save").tap()
    address = office.field("Registration address").input_value()
    check_accessibility(office.page)
    with Lms() as lms, Lms() as stranger:
        device = Device(everyday_chromium, records.url, TABLET, others=(lms.url, stranger.url))
        page, inside = device.page, device.page.frame_locator("iframe")

        def visit(at=lms, **query):
            page.goto(f"{at.url}/course?{urlencode(query)}")

        query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "once"}
        visit(frame=f"{address}?{urlencode(query)}")
        expect(inside.get_by_role("heading")).to_have_text("Halfsplit is registered")
        page.goto(f"{lms.url}/login?user=teacher&aim=choose")
        expect(page.get_by_role("heading")).to_have_text("Choose a quiz")
        check_accessibility(page)
        visit(user="teacher", aim="choose")
        inside.get_by_role("button", name="Add to the course").tap()
        expect(inside.get_by_role("heading")).to_have_text("Added")

        visit(user="ada")
        inside.get_by_role("button", name="Start").tap()
        quiz = QuizPage(inside)
        for number in (1, 2):
            quiz.question(number)
            asked = quiz.form.get_by_text("+ 1").inner_text()
            quiz.answer([str(int(asked.split()[0]) + 1)])
        expect(quiz.result).to_be_visible()
        inside.get_by_role("button", name="quizzes").tap()
        expect(inside.get_by_role("heading", level=1)).to_have_text("History <7B>")
        expect(inside.get_by_text("return code")).to_have_count(0)
        while not lms.grades:
            assert lms.was_asked.wait(20)
            page.wait_for_timeout(100)
        expect(inside.get_by_role("main")).to_contain_text(f"{lms.grades['c1', 'ada']:.0f}%")

        visit(user="parent")
        expect(inside.get_by_role("alert")).to_contain_text("pupils and teachers")
        visit(user="teacher")
        expect(inside.get_by_role("link", name="Open the class")).to_be_visible()
        assert (device.context.cookies(), device.faults) == ([], [])
        with page.expect_console_message(lambda it: "frame-ancestors" in it.text):
            visit(stranger, frame=f"{records.url}/run")

        without_storage = open_device(records.url, others=[lms.url]).page
        without_storage.goto(f"{lms.url}/course?user=bo")
        with without_storage.context.expect_page() as window:
            without_storage.frame_locator("iframe").get_by_role("link", name="new window").tap()
        expect(window.value.get_by_role("button", name="Start")).to_be_visible()
    office.page.reload()
    office.button("The platform’s details: Moodle").tap()
    expect(office.field("Deployment ids")).to_have_value("7")
    check_accessibility(office.page)


@pytest.fixture
def issuer(records):
    command = [*script("provider.js"), f"{records.url}/signed-on"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as provider:
        yield next(line for line in provider.stdout if line.startswith("http")).strip()
        provider.kill()
    records.client.delete("/sign-on")


def sign_on_as(page, name):
    page.locator("[name=login]").fill(name)
    page.get_by_role("button", name="Sign in", exact=True).tap()


def test_staff_sign_on_at_a_real_provider_which_asks_again_each_time(
    records, sign_in, open_device, issuer
):
    office = Screen(sign_in("/sign-on", others=[issuer]), "Single sign-on")
    typed = {
        "Issuer": issuer,
        "Client id": "halfsplit",
        "Client secret": "a s3cret+/",
        "Name on the button": "Hospital",
    }
    for label, value in typed.items():
        office.field(label).fill(value)
    office.button("Save").tap()
    office.button("Link my account").tap()
    office.field("Current password").fill(PASSWORD)
    office.button("Go to the provider").tap()
    sign_on_as(office.page, "boss")
    expect(office.page.get_by_text("Your account is linked to Hospital.")).to_be_visible()
    office.choose("Require it")
    office.button("Save").tap()
    expect(office.page.get_by_text("Saved.")).to_be_visible()
    check_accessibility(office.page)

    page = open_device(records.url, others=[issuer]).page
    page.goto(records.post("/invitations", email="r@example.org", role="reader")["link"])
    page.get_by_role("button", name="Sign in with Hospital").tap()
    sign_on_as(page, "reader")
    reader = Screen(page, "Test-takers")
    expect(page.get_by_text("Your account can read records")).to_be_visible()
    expect(reader.button("Add test-taker")).to_have_count(0)
    check_accessibility(page)
    reader.sign_out()
    page.goto("/classes")
    door = SignInPage(page)
    expect(door.button("Sign in with Hospital")).to_be_visible()
    check_accessibility(page)
    door.button("Sign in with Hospital").tap()
    sign_on_as(page, "reader")
    Screen(page, "Classes").sign_out().button("Sign in with Hospital").tap()
    sign_on_as(page, "stranger")
    expect(door.alert).to_contain_text("No active account")


def test_someone_from_a_panel_enrols_does_a_studys_own_task_and_is_sent_back(
    records, sign_in, open_device
):
    battery = [{"instrument": "sternberg", "policy": "fixed", "tutorial": False}]
    visits = [{"opens_day": 0, "closes_day": 9, "battery": battery}]
    design = {"language": "en", "consent": {"text": "You may stop."}, "visits": visits}
    made = records.post("/studies", title="Memory online", protocol=design)
    study = StudyPage(desk := sign_in(f"/studies/{made['id']}/protocol"))
    study.press("Options of task 1")
    expect(study.dialog).to_contain_text("About 24 trials")
    study.dialog.get_by_text("Trials, levels, durations").tap()
    desk.get_by_label("Blocks at each level").fill("2")
    desk.get_by_label("Your own instructions").fill("Sit <b>upright</b>.")
    expect(study.dialog).to_contain_text("About 12 trials")
    expect(study.dialog).to_contain_text("leaves the calibration behind: your own instructions")
    check_accessibility(desk)
    study.press("Close")
    desk.get_by_role("checkbox", name="Phone").tap()
    study.press("Save the protocol")
    expect(desk.get_by_role("status")).to_be_visible()
    study.follow("Online")
    with Stub() as panel:
        desk.get_by_label("Panel", exact=True).select_option("sona")
        desk.get_by_label("Most participants").fill("10")
        desk.get_by_label("Completion code").fill("THANKS")
        desk.get_by_label("Address to return to").fill(f"{panel.url}/credit?survey_code=XXXX")
        study.press("Make the link")
        link = desk.get_by_label("Link to publish").input_value().replace("%SURVEY_CODE%", "4711")

        phone = open_device(records.url, PHONE).page
        phone.goto(link)
        expect(phone.get_by_role("status")).to_contain_text("cannot be taken on this device")
        tablet, stranger = (open_device(records.url, others=[panel.url]).page for _ in range(2))
        for page in (tablet, stranger):
            page.goto(link)
            page.get_by_label("Your age").fill("30")
            check_accessibility(page)
            page.get_by_role("button", name="I agree").tap()
            expect(
                page.locator("code") if page is tablet else page.get_by_text("another browser")
            ).to_be_visible()
        tablet.goto(link)
        tablet.get_by_role("button", name="Go on where you stopped").tap()
        expect(tablet.get_by_text("Tasks done: 0 of 1")).to_be_visible()
        visit = VisitPage(tablet, "sternberg", "/visit")
        visit.leave_by("Start the first task")
        visit.wait_for("Press the button when you are ready")
        visit.button("Start").tap()
        visit.wait_for("Sit <b>upright</b>.")
        visit.finish_task(pleasantness=4)
        visit.wait_for("This visit is finished")
        expect(tablet.get_by_label("Your completion code")).to_have_value("THANKS")
        expect(visit.button("Leave the study")).to_be_hidden()
        visit.pass_time(5000)
        tablet.wait_for_url(f"{panel.url}/credit?survey_code=4711")
    desk.reload()
    expect(study.row("Approve or review", "4711")).to_contain_text("Approve")
    check_accessibility(desk)


def test_a_report_downloads_as_a_bundle_for_a_health_record(records, sign_in):
    session = records.add_session(records.add_taker("F-1"))
    records.post(f"/sessions/{session['id']}/stop", reason="fatigue")
    page = sign_in(f"/sessions/{session['id']}/report")
    page.get_by_role("button", name="Another PDF").tap()
    with page.expect_download() as download:
        page.get_by_role("button", name="For a health record").tap()
    assert json.loads(download.value.path().read_text())["resourceType"] == "Bundle"
