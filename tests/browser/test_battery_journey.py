"""A clinician's morning: a tablet for the test-taker, and a phone beside it."""

import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.devices import LANDSCAPE, PHONE, TABLET, check_accessibility
from tests.browser.pages.examiner import Screen, SignInPage
from tests.browser.pages.matrices import MatricesPage
from tests.browser.pages.runner import RunnerPage
from tests.browser.pages.tower import TowerPage


class TodayPage(Screen):
    title = "Today"


class NewSittingPage(Screen):
    title = "Give a battery"


class SittingPage(Screen):
    title = "Sitting"


def test_three_tests_with_one_hand_over_a_remote_pause_two_notes_and_a_signature(
    records, sign_in, open_device
):
    child = records.add_taker("MORNING", age=8)
    examiner = records.add_examiner(child)["email"]
    tests = [{"instrument": name, "tutorial": False} for name in ("matrices", "tower", "sopt")]
    records.post("/batteries", name="Attention", tests=tests)

    tablet = open_device(records.url).page
    tablet.clock.install()  # On a loaded page, the idle guard could take this for a jump in time.
    tablet.goto(f"/test-takers/{child['id']}/battery")
    SignInPage(tablet).sign_in(examiner)
    planning = NewSittingPage(tablet)
    planning.field("Saved battery").select_option(label="Attention")
    planning.field("Referral question").fill("Does attention hold in class?")
    check_accessibility(tablet)
    planning.button("Start on this device").tap()
    matrices, tower = MatricesPage(tablet), TowerPage(tablet)
    expect(matrices.heading("Welcome")).to_be_visible()
    check_accessibility(tablet)
    matrices.button("Start").tap()
    expect(matrices.heading("Ready?")).to_be_visible()
    matrices.begin_test()
    assert matrices.has_problem()

    phone = sign_in("/today", examiner, viewport=PHONE)
    TodayPage(phone)
    check_accessibility(phone)
    phone.get_by_role("link", name=re.compile("MORNING")).tap()
    console = SittingPage(phone)
    expect(phone.get_by_role("img", name=re.compile("missing$"))).to_be_visible()
    matrices.answer(right=True)
    expect(phone.get_by_text("Right: 1 · Wrong: 0")).to_be_visible()
    expect(console.button("Skip").first).to_be_enabled()
    console.button("Distracted").tap()
    expect(phone.get_by_text("Noted: distracted", exact=False)).to_be_visible()
    check_accessibility(phone)

    console.button("Pause").tap()
    expect(matrices.matrix).to_be_hidden()
    console.button("Resume").tap()
    expect(matrices.matrix).to_be_visible()
    matrices.answer_until("Thank you. Time for a rest")
    check_accessibility(tablet)

    tower.button("Go on").tap()
    tower.begin_test()
    assert tower.has_problem()
    tower.hold_padlock()
    tower.button("Make a note").tap()
    tablet.get_by_role("textbox", name="Note").fill("Asked how long was left.")
    check_accessibility(tablet)
    tower.button("Add the note").tap()
    expect(tower.menu).to_contain_text("Noted.")
    tower.button("Back to the test").tap()
    expect(phone.get_by_role("img", name=re.compile("bead")).first).to_be_visible()
    check_accessibility(phone)

    for ending in (tower.heading("Thank you. Time for a rest"), tower.closing):
        console.button("Stop").tap()
        console.dialog.get_by_text("Tired").tap()
        console.dialog.get_by_role("button", name=re.compile("^Stop")).tap()
        expect(ending).to_be_visible()
        if ending != tower.closing:
            tower.button("Go on").tap()

    console.field("Your conclusion").fill("Reasoning is a strength.")
    console.button("Sign the report").tap()
    console.field("Your name").fill("A. Clinician")
    check_accessibility(phone)
    console.button("Sign").tap()
    with phone.expect_download() as download:
        phone.get_by_role("button", name=re.compile("^Signed PDF")).tap()
    check_accessibility(phone)
    pages = PdfReader(download.value.path()).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert len(pages) <= 2 and "DRAFT" not in text
    for phrase in (
        "Does attention hold in class?",
        "was distracted once",
        "Item 1: Asked how long was left.",
        "Reasoning is a strength.",
        "Signed in Halfsplit by A. Clinician",
    ):
        assert phrase in text


@pytest.mark.parametrize(
    ("instrument", "accommodation", "viewport"),
    [
        ("tower", "centred", LANDSCAPE),
        ("matrices", "centred", LANDSCAPE),
        ("tower", "larger", TABLET),
        ("matrices", "larger", TABLET),
    ],
)
def test_an_accommodation_changes_the_layout(
    records, open_device, instrument, accommodation, viewport
):
    def boxes(*accommodations):
        session = records.new_session(instrument, age=74, accommodations=accommodations)
        page = open_device(records.url, viewport).page
        page.clock.install()
        page.goto(session["link"])
        runner = (TowerPage if instrument == "tower" else MatricesPage)(page)
        expect(runner.heading("Ready?")).to_be_visible()
        runner.begin_test()
        assert runner.has_problem()
        check_accessibility(page)
        parts = [runner.target, runner.board] if instrument == "tower" else [runner.matrix]
        return [part.bounding_box() for part in parts]

    adapted = boxes(accommodation)
    if accommodation == "centred":
        middles = [box["x"] + box["width"] / 2 for box in adapted]
        assert middles == pytest.approx([viewport["width"] / 2] * len(adapted), abs=10)
    else:
        assert adapted[0]["width"] > 1.1 * boxes()[0]["width"]


def test_the_padlock_on_an_ended_link_leads_to_its_sitting(records, open_device):
    person = records.add_taker("ENDED-LINK")
    sitting = records.post("/sittings", test_taker_id=person["id"], tests=[{"instrument": "tower"}])
    page = open_device(records.url).page
    page.clock.install()
    page.goto(f"/run#sitting={sitting['id']}&token=ended&here=1")
    runner = RunnerPage(page)
    expect(runner.heading("This link no longer works")).to_be_visible()
    with page.expect_request(lambda request: "/sittings/" in request.url) as leaving:
        runner.leave_by_padlock()
    assert leaving.value.url.endswith(f"/sittings/{sitting['id']}")
