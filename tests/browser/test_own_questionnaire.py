"""A clinician's questionnaire and an adaptive rating scale, from their files to their reports."""

import re

from playwright.sync_api import expect

from tests.api.ward import SHEET
from tests.browser.devices import LANDSCAPE, PHONE, check_accessibility, upload
from tests.browser.pages.examiner import ReportPage, Screen, StartPage

RATINGS = "code,question,options,irt_a,irt_b1,irt_b2\n" + "".join(
    f"t{n},I was tired on day {n}.,Never | At times | Always,3.5,{n / 10 - 1:.1f},{n / 10:.1f}\n"
    for n in range(15)
)


class BankScreen(Screen):
    title = "Question banks"

    def upload(self, name, text):
        expect(self.button("Import a file")).to_be_visible()
        upload(self.page, f"{name}.csv", text)

    def save(self):
        check_accessibility(self.page)
        self.button("Save").tap()

    def publish(self):
        expect(self.page.get_by_role("main")).to_contain_text("Saved.")
        self.link("Publishing").tap()
        self.button("Publish version 1").tap()
        expect(self.link("Give it to someone")).to_be_visible()


def begun(page, link):
    page.goto(link)
    page.get_by_role("button", name="Start").tap()
    return page


def row(page, text):
    """Once it takes taps."""
    expect(found := page.get_by_role("group", name=text).first).to_be_visible()
    expect(page.locator("[inert]")).to_have_count(0)
    return found


def test_an_imported_questionnaire_goes_to_a_parents_phone_and_its_flag_to_today(
    records, sign_in, open_device
):
    records.post("/banks", title="Another")
    page = sign_in("/banks", viewport=LANDSCAPE)
    bank, main = BankScreen(page), page.get_by_role("main")
    bank.button("Add a bank").tap()
    bank.upload("Noise at home", SHEET)
    expect(page.get_by_role("dialog")).to_contain_text("Noise (3)")
    check_accessibility(page)
    bank.button("Import 7 questions").tap()

    bank.link("Add a question").tap()
    bank.field("Question").fill("I slept well.")
    for number, (text, points) in enumerate([("No", "0"), ("Yes", "0,5")], 1):
        option = page.get_by_role("group", name=f"Option {number}")
        option.get_by_label(f"Option {number}").fill(text)
        option.get_by_label("Points").fill(points)
    bank.field("Scales").fill("Sleep")
    bank.save()
    bank.button("Move up: I slept well.").tap()
    expect(main.get_by_role("listitem").last).to_contain_text("Anything else?")
    check_accessibility(page)

    bank.link("Settings").tap()
    page.get_by_label("Parent").check()
    noise = page.get_by_role("region", name="Scale: Noise")
    noise.get_by_role("button", name="Add a band").tap()
    noise.get_by_label("Band from").fill("4")
    noise.get_by_label("Label").fill("Much")
    bank.save()
    bank.publish()

    page.goto(f"/test-takers/{records.add_taker('NOISE-1')['id']}/start")
    start = StartPage(page)
    start.choose("Noise at home")
    start.choose("Parent")
    check_accessibility(page)
    phone = begun(open_device(records.url, PHONE).page, start.link_for_another_device())
    onward = phone.get_by_role("button", name="Next")

    row(phone, "Noise bothers her.").get_by_text("Often").tap()
    row(phone, "I feel unsafe.").get_by_text("Often").tap()
    onward.tap()
    expect(row(phone, "I can <b>settle</b> down.")).to_contain_text("Please answer this one.")
    check_accessibility(phone)
    page.goto("/today")
    flagged = page.get_by_role("list", name="Flagged answers")
    expect(flagged).to_contain_text("NOISE-1 · Noise at home (Parent)")
    check_accessibility(page)

    phone.reload()
    expect(row(phone, "I feel unsafe.").get_by_label("Often")).to_be_checked()
    row(phone, "settle").get_by_text("Sometimes").tap()
    onward.tap()
    row(phone, "Where is it loud?").get_by_text("Home").tap()
    onward.tap()
    row(phone, "How many hours").get_by_role("textbox").fill("25")
    onward.tap()
    expect(phone.get_by_role("alert")).to_have_text("Enter 24 or less.")
    phone.get_by_role("textbox").fill("2,5")
    onward.tap()
    line = row(phone, "How loud is it?").bounding_box()
    track = phone.get_by_role("slider").bounding_box()
    check_accessibility(phone)
    phone.touchscreen.tap(line["x"] + line["width"] - 22, track["y"])
    expect(phone.get_by_role("status")).to_have_text(re.compile(r"^(9\d|100)$"))
    check_accessibility(phone)
    phone.get_by_role("button", name="Back").tap()
    expect(row(phone, "How many hours").get_by_role("textbox")).to_have_value("2.5")
    onward.tap()
    row(phone, "How loud is it?")
    onward.tap()
    row(phone, "I slept well.").get_by_text("Yes").tap()
    onward.tap()
    row(phone, "Anything else?").get_by_role("textbox").fill("Roadworks")
    onward.tap()
    expect(phone.get_by_text("Your answers are saved.")).to_be_visible()

    page.reload()
    flagged.get_by_role("link", name="NOISE-1").tap()
    report = ReportPage(page)
    for text in (
        "Flagged answer: “Often”",
        "Noise: 5 on a scale of 0 to 6",
        "Much",
        "Sleep: 0.5",
        "Roadw",
    ):
        expect(report.document).to_contain_text(text)
    check_accessibility(page)
    report.button("I have taken this up").tap()
    expect(report.button("I have taken this up")).to_be_hidden()


def test_an_adaptive_rating_scale_ends_early_with_a_t_score(records, sign_in, open_device):
    made = records.post("/banks", title="Tiredness")
    page = sign_in(f"/banks/{made['id']}", viewport=LANDSCAPE)
    bank = BankScreen(page, "Tiredness")
    bank.upload("ratings", RATINGS)
    page.get_by_role("dialog").get_by_text("Graded response (GRM)").tap()
    bank.button("Import 15 questions").tap()
    expect(page.get_by_role("dialog")).to_be_hidden()
    bank.link("Settings").tap()
    expect(page.get_by_role("switch", name="Adaptive")).to_be_checked()
    bank.field("Most questions").fill("10")
    bank.save()
    bank.publish()

    instrument = records.get(f"/banks/{made['id']}")["instrument"]
    session = records.new_session(instrument, age=40)
    tablet = begun(open_device(records.url).page, session["link"])
    ending, asked = tablet.get_by_text("Your answers are saved."), 0
    while not ending.is_visible():
        row(tablet, "I was tired").get_by_text("At times").tap()
        tablet.get_by_role("button", name="Next").tap()
        expect(tablet.get_by_role("radio", checked=True)).to_have_count(0)
        expect(ending.or_(tablet.get_by_role("group"))).to_be_visible()
        asked += 1

    page.goto(f"/sessions/{session['id']}/report")
    found = records.get(f"/sessions/{session['id']}/report")["result"]["t_score"]
    assert 4 <= found["answered"] == asked < 10 and found["standard_error"] < 3
    expect(ReportPage(page).document).to_contain_text(f"T-score: {found['value']:.1f}.")
    check_accessibility(page)
