import csv

from playwright.sync_api import expect

from tests.browser.devices import check_accessibility, upload
from tests.browser.pages.examiner import Screen, StartPage
from tests.browser.pages.runner import RunnerPage


class SummaryPage(Screen):
    title = "Questionnaires"

    def row(self, text):
        return self.page.get_by_role("row").filter(has_text=text)


def skip_to_end(records, test):
    path = f"/sessions/{test['id']}"
    while (now := records.get(f"{path}/next-item"))["item"]:
        step = {"elapsed_ms": 5000, "skip": "unable"}
        records.client.put(f"{path}/steps/{now['seq']}", json=step).raise_for_status()
    return now


def test_a_child_gives_an_opinion_by_touch_after_a_test(records, open_device):
    test = records.add_session(records.add_taker("OPINION-1", age=6))
    skip_to_end(records, test)
    follow_up = f"/sessions/{test['id']}/questionnaire"
    page = open_device(records.url).page
    page.clock.install()
    page.goto(test["link"])
    tablet = RunnerPage(page)
    tablet.button("No, thanks").tap()
    expect(tablet.button("Yes")).to_be_hidden()
    expect(tablet.closing).to_be_visible()
    assert records.get(follow_up) == {"session": None}

    page.reload()
    tablet.button("Yes").tap()
    assert len(list(tablet.scenes())) == 3
    with page.expect_request("**/again-*.mp3"):
        tablet.begin_test()
    labels = records.get("/questionnaires/uas/wordings/en")["wording"]["labels"]
    answers = [5, 4, None, 4, 5, 3, 2, 1]
    for number, answer in enumerate(answers, start=1):
        expect(page.get_by_text(f"{number} of 8")).to_be_visible()
        tablet.pass_time(400)
        expect(tablet.button("Next")).to_be_disabled()
        if number == 1:
            tablet.button(labels[0]).tap()  # by mistake
            check_accessibility(page)
            tablet.hold_padlock()
            expect(tablet.button("Stop the questionnaire")).to_be_visible()
            tablet.button("Close").tap()
            expect(tablet.menu).to_be_hidden()
        if answer:
            tablet.button(labels[answer - 1]).tap()
        tablet.button("Next" if answer else "Skip this one").tap()
    expect(tablet.closing).to_be_visible()

    uas = records.get(follow_up)["session"]
    result = records.get(f"/sessions/{uas['id']}/report")["result"]
    assert [record["answer"] for record in result["records"]] == answers
    assert (result["subject"]["about"], result["subject"]["about_form"]) == ("tower", "4-8")
    tablet.leave_by_padlock()
    page.wait_for_url(f"**/sessions/{test['id']}/report")


def test_an_examiner_turns_the_offer_off_and_asks_later(records, sign_in):
    taker = records.add_taker("OPINION-2", age=6)
    start = StartPage(sign_in(f"/test-takers/{taker['id']}/start"))
    start.choose_instrument("tower")
    start.skip_tutorial()
    start.choose("Ask for an opinion afterwards")
    start.link_for_another_device()
    [test] = records.get("/sessions", test_taker_id=taker["id"])["items"]
    assert not skip_to_end(records, test)["offer_questionnaire"]
    report = start.follow()
    report.button("Ask for it now").tap()
    expect(report.heading).to_have_text("Test-taker’s opinion (UAS)")
    expect(report.button("Continue on this device")).to_be_visible()


def test_an_examiner_loads_wording_rates_the_tower_and_finds_it_in_the_summary(sign_in):
    page = sign_in("/questionnaires/sus")
    screen = SummaryPage(page)
    screen.link("Wording").tap()
    expect(page.get_by_role("status")).to_contain_text("not the published ones")
    rows = "".join(f"{number};Local statement {number}\n" for number in range(1, 11))
    upload(page, "sus.csv", f"Item;Text\n{rows}")
    expect(screen.field("10. Learning needed beforehand")).to_have_value("Local statement 10")
    screen.field("Name of this wording").fill("Ours")
    screen.button("Use this wording").tap()
    expect(page.get_by_text("The wording in use is “Ours”")).to_be_visible()

    page.get_by_role("main").get_by_role("link", name="Questionnaires").tap()
    screen.link("Rate an instrument").tap()
    page.locator("label:has(input[value=tower])").tap()
    screen.button("Send answers").tap()
    expect(page.get_by_text("Choose an answer, or Skip.")).to_have_count(10)
    for number in range(1, 11):
        statement = page.get_by_role("radiogroup", name=f"{number}. Local statement {number}")
        statement.get_by_text("Mostly true" if number % 2 else "Not true at all").tap()
    screen.button("Send answers").tap()

    expect(screen.row("Standard SUS total").last).to_contain_text("87.50 A+")
    expect(screen.row("First day").nth(0)).to_contain_text("English · Ours")
    check_accessibility(page)
    with page.expect_download() as download:
        screen.button("Download CSV").tap()
    table = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    total = next(row for row in table if row["measure"] == "sus_total")
    assert (total["instrument"], total["n"], total["score"]) == ("tower", "1", "87.5")
