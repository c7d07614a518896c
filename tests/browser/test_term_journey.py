"""A dated exam for an imported class, with extra time, a wrong key and a regrade."""

import csv
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.api.clinic import bearer, ok
from tests.api.school import HAND_IN, answer, sums
from tests.browser.devices import PHONE, check_accessibility
from tests.browser.pages.examiner import ReportPage, SignInPage
from tests.browser.pages.pupil import PupilPage
from tests.browser.pages.teacher import ClassesPage, TeacherScreen

REGISTER = "Class 7B\n\nID;Surname;Name\n11;Rossi;Ada\n12;Neri;Bo\n13;<b>Blu</b>;Cy\n14;Verdi;Di\n"
MISKEYED = sums(5).replace("3 + 1,4,5,6,A", "3 + 1,4,5,6,C")
# Chromium here has no voice, so this one notes what it is given to say.
A_VOICE = """
speechSynthesis.getVoices = () => [{ lang: "en-GB", localService: true, name: "", voiceURI: "" }];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.speak = ({ text }) => (window.said = text);
"""


def in_rome(**span):
    return f"{datetime.now(ZoneInfo('Europe/Rome')) + timedelta(**span):%Y-%m-%dT%H:%M}"


def import_class(desk, register):
    """The class's page, and each pupil's return code."""
    room = ClassesPage(desk).add("7B")
    room.button("Import a class list").tap()
    check_accessibility(desk)
    room.pick_file("Choose a file", register)
    expect(room.dialog).to_contain_text("Pupils to add: 4.")
    expect(room.dialog.get_by_role("cell").first).to_have_text("Rossi Ada")
    check_accessibility(desk)
    room.confirm("Add the pupils")
    room.link("Joining cards").tap()
    cards = TeacherScreen(desk, "Joining cards")
    expect(cards.rows).to_contain_text(["#1 Rossi Ada", "#2 Neri Bo", "#3 <b>Blu</b> Cy", "#4"])
    check_accessibility(desk)
    codes = cards.rows.locator("code").all_inner_texts()
    cards.link("7B").tap()
    return room, codes


def set_exam(room):
    desk = room.page
    room.button("Assign a quiz").tap()
    room.choose("Exam")
    room.choose("The same for all")
    check_accessibility(desk)
    typed = {"Title": "Week 3", "Opens": in_rome(days=1), "Closes": in_rome(days=1, hours=1)}
    for label, value in typed.items():
        room.field(label).fill(value)
    room.dialog.get_by_label("Time limit").fill("20")
    check_accessibility(desk)
    room.confirm("Assign")
    expect(room.rows.filter(has_text="Week 3")).to_contain_text("Not open yet")
    check_accessibility(desk)
    results = room.open_results("Week 3")
    results.button("Accommodations").tap()
    results.dialog.get_by_label("#1 Rossi Ada").tap()
    results.field("Extra minutes").fill("10")
    results.choose("Questions read aloud")
    check_accessibility(desk)
    results.confirm("Save")
    expect(desk.get_by_role("row", name="Rossi")).to_contain_text("Extra time: 10 min")
    return results


def sit_by_api(api, code, wrong=(), questions=6):
    pupil = bearer(ok(api.post("/pupil/return", json={"return_code": code}))["token"])
    [exam] = ok(api.get("/pupil", headers=pupil))["assignments"]
    opened = ok(api.post(f"/pupil/assignments/{exam['id']}/attempts", headers=pupil))
    path, device = f"/sessions/{opened['session_id']}", bearer(opened["token"])
    for seq in range(1, questions + 1):
        item = ok(api.get(f"{path}/next-item", headers=device))["item"]
        step = answer(item, seq not in wrong) if seq <= 5 else HAND_IN
        ok(api.put(f"{path}/steps/{seq}", json=step, headers=device))


def sit_with_second_thoughts(quiz, while_sitting):
    def pick(text):
        quiz.form.locator("label").get_by_text(text, exact=True).tap()

    quiz.question(1)
    expect(quiz.timer).to_contain_text("29:")
    quiz.button("Read it to me").tap()
    assert quiz.page.evaluate("window.said").startswith("0 + 1")
    for number, given in enumerate(("2", None, "3", "4", "5"), 1):
        quiz.question(number)
        if given:
            pick(given)
        quiz.button("Next" if number < 5 else "Hand in").tap()
    dialog = quiz.page.get_by_role("dialog")
    expect(dialog).to_contain_text("will count as wrong: no. 2.")
    check_accessibility(quiz.page)
    quiz.button("Not yet").tap()
    quiz.button("Question 1, answered").tap()
    quiz.question(1)
    quiz.page.reload()
    quiz.question(1)
    expect(quiz.form.get_by_role("radio", name="2")).to_be_checked()
    check_accessibility(quiz.page)
    while_sitting()
    pick("1")
    quiz.button("Next").tap()
    quiz.question(2)
    with quiz.page.expect_response(lambda reply: "choice" in (reply.request.post_data or "")):
        pick("2")
    quiz.page.reload()
    quiz.question(2)
    expect(quiz.form.get_by_role("radio", name="2")).to_be_checked()
    quiz.button("Hand in").tap()
    dialog.get_by_role("button", name="Hand in").tap()
    expect(quiz.page.get_by_role("definition").nth(1)).to_have_text("4 of 5")


def test_a_wrong_key_is_put_right_and_screen_and_file_agree(server, api, open_device, tmp_path):
    bank = ok(api.post("/banks", json={"title": "Sums", "settings": {"pass_mark": 0.7}}))
    ok(api.post(f"/banks/{bank['id']}/imports", content=MISKEYED))
    ok(api.post(f"/banks/{bank['id']}/versions"))
    (register := tmp_path / "7B.csv").write_text(REGISTER)
    desk = open_device(server.url).page
    desk.goto("/classes")
    SignInPage(desk).sign_in()
    room, codes = import_class(desk, register)
    results = set_exam(room)

    phone = open_device(server.url, PHONE).page
    phone.add_init_script(A_VOICE)
    phone.goto(f"/join#return={codes[0]}")
    pupil = PupilPage(phone)
    expect(phone.get_by_text("This quiz has not opened yet.")).to_be_visible()
    check_accessibility(phone)
    results.button("Edit").tap()
    results.field("Opens").fill(in_rome(minutes=-1))
    results.confirm("Save")
    expect(results.dialog).to_be_hidden()
    phone.reload()
    expect(phone.get_by_text("30 min", exact=True)).to_be_visible()
    check_accessibility(phone)
    sit_by_api(api, codes[1], wrong=[1])
    sit_by_api(api, codes[2])
    sit_by_api(api, codes[3], questions=2)

    def watch():
        results.choose("Live")
        expect(desk.get_by_role("row", name="Rossi")).to_contain_text("4 of 5")
        expect(desk.get_by_role("row", name="Verdi")).to_contain_text("19:")
        check_accessibility(desk)

    quiz = pupil.start()
    sit_with_second_thoughts(quiz, watch)
    expect(phone.get_by_text("when your teacher releases them")).to_be_visible()
    check_accessibility(phone)

    desk.locator("label:has([value=pupil])").tap()
    results.button("End it for everyone").tap()
    results.confirm("End it for everyone")
    marks = desk.get_by_role("table", name="Pupils").locator("strong")
    expect(marks).to_have_text(["80%", "60%", "80%", "40%"])
    expect(desk.get_by_role("row", name="Verdi")).to_contain_text("Time ran out")
    check_accessibility(desk)

    results.button("Look at the questions").tap()
    expect(desk.get_by_role("row").nth(1)).to_contain_text("Check the key")
    check_accessibility(desk)
    results.button("Put right: 3 + 1").tap()
    for option in ("4", "6"):
        results.dialog.get_by_role("checkbox", name=option).tap()
    check_accessibility(desk)
    results.confirm("See what would change")
    expect(results.dialog).to_contain_text("Marks up: 3. Marks down: 0. Passes gained: 1.")
    check_accessibility(desk)
    results.confirm("Regrade")
    results.confirm("Close")
    desk.locator("label:has([value=pupil])").tap()
    results.button("Set the mark: #4 Verdi Di").tap()
    results.field("Mark, in %").fill("75")
    results.field("Reason").fill("Finished on paper")
    check_accessibility(desk)
    results.confirm("Save")
    regraded = ["100%", "80%", "100%", "75%"]
    expect(marks).to_have_text(regraded)
    check_accessibility(desk)

    results.link("#1 Rossi Ada").tap()
    report = ReportPage(desk)
    expect(desk.get_by_role("main")).to_contain_text("extra time (10 min)")
    check_accessibility(desk)
    report.link("The class’s results").tap()
    results.link("7B").tap()
    room.link("The term").tap()
    term = TeacherScreen(desk, "The term")
    expect(desk.get_by_role("table").first.locator("td:nth-child(2)")).to_contain_text(regraded)
    check_accessibility(desk)
    term.button("Gradebook").tap()
    term.choose("CSV")
    check_accessibility(desk)
    lines = [*csv.DictReader(term.download().read_text("utf-8-sig").splitlines())]
    assert [f"{line['Week 3 (%)']}%" for line in lines] == regraded
    assert lines[2]["label"] == "<b>Blu</b> Cy"

    quiz.button("My quizzes").tap()
    expect(phone.get_by_text("Your mark: 100%")).to_be_visible()
    check_accessibility(phone)
    pupil.button("My last result").tap()
    expect(phone.get_by_role("listitem").filter(has_text="3 + 1")).to_contain_text("Right")
    check_accessibility(phone)
