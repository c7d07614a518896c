"""From a teacher's spreadsheet to a pupil's phone, and back to the gradebook."""

import csv
import gzip

from openpyxl import Workbook
from playwright.sync_api import expect

from tests.browser.devices import PHONE, check_accessibility
from tests.browser.pages.examiner import ReportPage, SignInPage
from tests.browser.pages.pupil import PupilPage
from tests.browser.pages.teacher import BankPage, BanksPage, ClassesPage, ClassPage

NICKNAME = "<i>Fox</i>"
ROWS = [
    ["question", "A", "B", "C", "answer", "topic", "difficulty", "feedback"],
    ["Which planet is <b>red</b>?", "Venus", "Mars", "Earth", "B", "Space", "low", "It is rusty."],
    ["Which numbers are prime?", "2", "9", "11", "A, C", "Numbers", "medium"],
    ["The Moon is a planet.", None, None, None, "False", "Space", "high"],
    ["Which moon is ours?", "Io", "Titan", "Europa", "Luna", "Space", "low"],
    ["Name a dozen's half in words.", None, None, None, "six", "Numbers", "medium"],
    [r"Round \(\sqrt{2}\) to two decimals.", None, None, None, "1.41 ± 0.005", "Numbers", "high"],
]
# Both questions on space are missed, which leaves 2 + 2 + 3 of 11 points.
ANSWERS = {
    "<b>red</b>": (["Venus"], "It is rusty."),
    "prime": (["2", "11"], "Right! 2 points"),
    "The Moon": (["True"], "Not this time."),
    "dozen": (" Six", "Right! 2 points"),
    "two decimals": ("1,41", "Right! 3 points"),
}


def import_and_publish(page, path):
    workbook = Workbook()
    for row in ROWS:
        workbook.active.append(row)
    workbook.save(path)
    banks = BanksPage(page)
    check_accessibility(page)
    banks.pick_file("Import a file", path)
    skipped = banks.dialog.get_by_role("listitem")
    expect(skipped).to_contain_text("Row 5 · Which moon is ours?")
    expect(skipped).to_contain_text("The answer “Luna” is neither")
    check_accessibility(page)
    banks.confirm("Import 5 questions")
    bank = BankPage(page, "Science")
    expect(bank.rows).to_have_count(5)
    check_accessibility(page)
    bank.publish()
    check_accessibility(page)
    bank.link("Assign it to a class").tap()


def take_practice(quiz):
    for number in range(1, 6):
        text = quiz.question(number)
        [(given, told)] = [answer for words, answer in ANSWERS.items() if words in text]
        if "two decimals" in text:
            expect(quiz.form.locator("math msqrt")).to_be_attached()
            quiz.answer("1,41 cm")
            expect(quiz.page.get_by_role("alert")).to_contain_text("Type only a number")
            expect(quiz.box).to_have_value("1,41 cm")
            check_accessibility(quiz.page)
        quiz.answer(given)
        expect(quiz.feedback).to_contain_text(told)
        if "<b>red</b>" in text:
            expect(quiz.padlock).to_have_count(0)
            check_accessibility(quiz.page)
        quiz.go_on()
    expect(quiz.result).to_be_visible()


def test_a_spreadsheet_becomes_a_quiz_on_a_phone_and_a_line_in_the_gradebook(
    server, api, open_device, tmp_path
):
    desk = open_device(server.url).page
    desk.goto("/banks")
    SignInPage(desk).sign_in()
    import_and_publish(desk, tmp_path / "Science.xlsx")
    room = ClassesPage(desk).add("7B")
    room.button("Assign a quiz").tap()
    expect(room.dialog.get_by_role("radio", name="Practice")).to_be_checked()
    check_accessibility(desk)
    room.confirm("Assign")
    room.button("Show to the class").tap()
    class_code = room.shown_code()
    check_accessibility(desk)

    phone = open_device(server.url, PHONE).page
    phone.goto("/join")
    pupil = PupilPage(phone)
    check_accessibility(phone)
    pupil.enter_code("Class code", class_code.lower())
    return_code = pupil.join(NICKNAME)
    check_accessibility(phone)
    pupil.button("I have written it down").tap()
    check_accessibility(phone)
    quiz = pupil.start()
    take_practice(quiz)
    phone.reload()
    expect(phone.get_by_role("definition")).to_contain_text(["7 of 11", "3 of 5"])
    expect(phone.get_by_role("listitem")).to_contain_text(["Space"])
    quiz.button("Show the numbers").tap()
    expect(phone.get_by_role("row")).to_have_count(1 + 5)
    check_accessibility(phone)
    quiz.button("My quizzes").tap()
    expect(pupil.button("Take it again")).to_be_visible()

    expect(room.dialog).to_contain_text("1 pupil")
    room.confirm("Close")
    results = room.open_results("Science")
    expect(desk.get_by_role("row", name=NICKNAME)).to_contain_text("7 of 11")
    check_accessibility(desk)
    results.choose("Topic")
    expect(desk.get_by_role("row", name="Space")).to_contain_text("0 of 2")
    results.choose("Question")
    expect(desk.get_by_role("row", name="<b>red</b>")).to_contain_text("1 × Venus")
    check_accessibility(desk)
    results.button("Gradebook").tap()
    results.choose("CSV")
    [line] = csv.DictReader(results.download().read_text("utf-8-sig").splitlines())
    assert results.saved_as == "gradebook-7B.csv"
    found = [line[column] for column in ("nickname", "quiz", "right", "points", "topics to study")]
    assert found == [NICKNAME, "Science", "3", "7", "Space"]
    desk.locator("label:has([value=pupil])").tap()
    results.link(f"#1 {NICKNAME}").tap()
    expect(ReportPage(desk).document).to_contain_text("Which numbers are prime?")

    # The code is lost. A new one signs the old phone out, and brings the result to another.
    phone.goto("about:blank")  # Left open, it would find out by itself, at a time of its own.
    desk.go_back()
    results.link("7B").tap()
    room = ClassPage(desk, "7B")
    room.button(f"New return code: #1 {NICKNAME}").tap()
    room.confirm("New return code")
    new_code = room.shown_code()
    room.confirm("Close")
    check_accessibility(desk)
    phone.goto("/join")
    pupil.enter_code("Return code", return_code)
    expect(pupil.alert).to_contain_text("This code is not known")
    other = open_device(server.url, PHONE).page
    other.goto(f"/join#return={new_code}")
    pupil = PupilPage(other)
    pupil.button("My last result").tap()
    expect(other.get_by_role("definition").first).to_have_text("7 of 11")
    pupil.button("My quizzes").tap()
    pupil.button("Sign out").tap()
    pupil.dialog.get_by_role("button", name="Sign out").tap()
    expect(pupil.field("Class code")).to_be_visible()
    assert new_code not in other.url + other.evaluate("JSON.stringify(localStorage)")


def test_an_exam_tells_nothing_and_ends_at_the_servers_deadline(records, open_device):
    bank = records.post("/starter-banks", language="en")
    room = records.post("/classes", name="8A")
    terms = {"mode": "exam", "policy": "stradaptive", "time_limit_seconds": 10}
    exam = records.post(f"/classes/{room['id']}/assignments", bank_id=bank["id"], **terms)
    phone = open_device(records.url, PHONE).page
    phone.goto(room["join_link"])
    pupil = PupilPage(phone)
    pupil.join("Owl")
    pupil.button("I have written it down").tap()
    phone.get_by_label("Starting level").select_option("high")
    check_accessibility(phone)

    quiz = pupil.start()
    quiz.question(1)
    expect(quiz.timer).to_contain_text("0:0")
    quiz.button("I don’t know").tap()
    # The next question comes with no tap, so there was no feedback to dismiss.
    quiz.question(2)
    loaded = phone.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    check_accessibility(phone)
    expect(phone.get_by_text("Time ran out.")).to_be_visible()
    expect(phone.get_by_text("24 questions have no answer, and count as wrong.")).to_be_visible()
    expect(phone.get_by_text("The estimate after each question")).to_have_count(0)
    quiz.button("My quizzes").tap()
    expect(phone.get_by_text("You have taken this quiz.")).to_be_visible()

    records.client.patch(f"/classes/{room['id']}/assignments/{exam['id']}", json={"open": False})
    for _ in range(5):
        records.post(f"/classes/{room['id']}/assignments", bank_id=bank["id"], mode="practice")
    phone.reload()
    expect(pupil.button("Start")).to_have_count(5)
    expect(pupil.button("My last result")).not_to_be_in_viewport()
    for go_back in (phone.go_back, pupil.button("My quizzes").tap):
        pupil.button("My last result").tap()
        expect(phone.get_by_text("Time ran out.")).to_be_visible()
        go_back()
        expect(pupil.button("My last result")).to_be_in_viewport()

    scripts = [records.client.get(url).content for url in loaded if url.endswith(".js")]
    size = sum(len(gzip.compress(script)) for script in scripts)
    print(f"{size} bytes of gzipped script")
    assert 50_000 < size < 200_000


def test_a_fixed_exam_does_not_tick_an_answer_that_it_refused(records, open_device):
    bank = records.post("/banks", title="Halves")
    for whole in (6, 8):
        question = {"text": f"Half of {whole}", "numbers": [{"value": whole / 2}]}
        records.post(f"/banks/{bank['id']}/questions", kind="numerical", **question)
    records.post(f"/banks/{bank['id']}/versions")
    room = records.post("/classes", name="8B")
    terms = {"bank_id": bank["id"], "mode": "exam", "policy": "fixed"}
    records.post(f"/classes/{room['id']}/assignments", **terms)
    phone = open_device(records.url, PHONE).page
    phone.goto(room["join_link"])
    pupil = PupilPage(phone)
    pupil.join("Hare")
    pupil.button("I have written it down").tap()
    quiz = pupil.start()
    quiz.question(1)

    quiz.box.fill("3 cm")
    quiz.button("Next").tap()
    expect(pupil.alert).to_contain_text("did not count")
    expect(quiz.button("Question 1, not answered")).to_be_visible()
    quiz.box.fill("3")
    expect(quiz.button("Question 1, answered")).to_be_visible()
