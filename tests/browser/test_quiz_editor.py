"""Writing a bank in the browser, and handing it to a test-taker and to an app."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.browser.devices import check_accessibility
from tests.browser.pages.examiner import StartPage
from tests.browser.pages.pupil import QuizPage
from tests.browser.pages.teacher import BankPage, TeacherScreen

OPTIONS = {"Option A": "one", "Option B": r"\(\frac{4}{2}\)", "Option C": "three"}


def write_one_of_each(editor, picture):
    editor.button("Save").tap()
    expect(editor.alert).to_contain_text("Write the question")
    editor.write("Single choice", r"Single: what is \(1^2\)?", OPTIONS | {"Feedback": "Squares."})
    editor.mark_right("B", "A")
    editor.field("Topic").fill("Sums")
    editor.select("Level", "High")
    editor.pick_file("Add a picture", picture)
    editor.box("What the picture shows").fill("A teal field")
    editor.page.reload()
    expect(editor.preview.locator("math")).to_have_count(2)
    expect(editor.preview.get_by_alt_text("A teal field")).to_have_js_property("naturalWidth", 320)
    check_accessibility(editor.page)
    editor.save_and_add()
    editor.write("Multiple choice", "Multiple: which are odd?", OPTIONS)
    editor.mark_right("A", "C")
    editor.save_and_add()
    editor.write("True or false", "Truth: one is even.", {})
    editor.mark_right("A")
    editor.save_and_add()
    editor.write("Short answer", "Short: spell 2.", {"Accepted answer 1": "to"})
    editor.save_and_add()
    editor.write("Number", "Number: halve 5.", {"Right value": "2,5"})
    check_accessibility(editor.page)
    editor.save()


def test_a_form_opened_earlier_undoes_no_colleagues_edit_to_a_passage(records, sign_in):
    path = f"/banks/{records.post('/banks', title='Kites')['id']}"
    first = {"kind": "short_answer", "text": "What flew?", "accepted": [{"text": "a kite"}]}
    records.post(f"{path}/questions", **first, passage={"text": "A kyte flew."})

    def saved():
        return records.get(f"{path}/questions")["items"]

    def colleague_writes(text):
        theirs = saved()[0]
        theirs["question"]["passage"]["text"] = text
        address = f"{path}/questions/{theirs['question']['id']}"
        records.client.put(address, json=theirs).raise_for_status()

    bank = BankPage(sign_in(path), "Kites")
    editor = bank.add_question()
    editor.write("Short answer", "How?", {"Accepted answer 1": "up"})
    editor.select("It is about a passage", "A kyte flew.")
    colleague_writes("A kite flew.")
    editor.save_and_add()
    expect(editor.box("The passage")).to_have_value("A kite flew.")
    editor.write("Short answer", "Where?", {"Accepted answer 1": "up", "The passage": "It flew."})
    editor.save()
    assert [it["question"]["passage"]["text"] for it in saved()] == ["It flew."] * 3

    editor = bank.edit("Where?")
    editor.box("The passage").fill("Mine.")
    colleague_writes("Theirs.")
    editor.button("Save").tap()
    editor.button("Save as a new question").tap()
    expect(editor.alert).to_contain_text("Someone changed the passage")
    # So soon after the last, a tap would count as half of a double tap.
    editor.button("Save with their passage").press("Enter")
    expect(bank.rows).to_have_count(4)
    assert [it["question"]["passage"]["text"] for it in saved()] == ["Theirs."] * 4


def test_a_question_of_each_kind_is_written_and_edited_and_no_typing_is_lost(
    records, sign_in, tmp_path
):
    path = f"/banks/{records.post('/banks', title='Sums')['id']}"
    Image.new("RGB", (320, 120), "teal").save(tmp_path / "field.png")
    page = sign_in(path)
    bank = BankPage(page, "Sums")
    write_one_of_each(bank.add_question(), tmp_path / "field.png")

    for kind, change in {
        "Single": lambda editor: editor.box("Option C").fill("four"),
        "Multiple": lambda editor: editor.choose("Shuffle the options"),
        "Truth": lambda editor: editor.mark_right("B"),
        "Number": lambda editor: editor.box("Give or take").fill("0.1"),
    }.items():
        editor = bank.edit(f"{kind}:")
        change(editor)
        editor.save()

    # A colleague saves first. Both texts survive.
    editor = bank.edit("Short:")
    editor.box("Accepted answer 1").fill("two")
    theirs = records.get(f"{path}/questions", search="short")["items"][0]
    theirs["question"]["accepted"] = [{"text": "due"}]
    address = f"{path}/questions/{theirs['question']['id']}"
    records.client.put(address, json=theirs).raise_for_status()
    editor.button("Save").tap()
    editor.button("Save as a new question").tap()
    expect(bank.rows).to_have_count(6)

    saved = [item["question"] for item in records.get(f"{path}/questions")["items"]]
    single, multiple, truth, short, number, copy = saved
    keys = [[o["text"] for o in question["options"] if o["correct"]] for question in saved[:3]]
    assert keys == [["one"], ["one", "three"], ["False"]]
    assert [option["text"] for option in single["options"]][1:] == [OPTIONS["Option B"], "four"]
    assert (single["picture"]["alt"], single["feedback"]) == ("A teal field", "Squares.")
    assert (truth["topic"], truth["level"], multiple["shuffle"]) == ("Sums", "high", False)
    assert [question["accepted"][0]["text"] for question in (short, copy)] == ["due", "two"]
    assert (number["numbers"][0]["value"], number["numbers"][0]["tolerance"]) == (2.5, 0.1)

    bank.button("Export").tap()
    bank.choose("CSV")
    expect(bank.dialog.get_by_role("listitem")).to_contain_text("holds no pictures")
    check_accessibility(page)
    assert "Short: spell 2." in bank.download("Download anyway").read_text()

    bank.link("Settings").tap()
    bank.field("Time limit in minutes").fill("1,5")
    bank.field("Pass mark in percent").fill("57")
    bank.button("More settings").tap()
    bank.field("Weight: Sums").fill("2")
    bank.button("Save").tap()
    expect(page.get_by_role("status")).to_contain_text("Saved.")
    check_accessibility(page)
    wanted = {"time_limit_seconds": 90, "pass_mark": 0.57, "topic_shares": {"Sums": 2}}
    assert records.get(path)["settings"] | wanted == records.get(path)["settings"]
    bank.link("Publishing").tap()
    expect(page.get_by_role("main")).to_contain_text("appears earlier, with another key")
    expect(page.get_by_role("button", name="Publish version")).to_be_disabled()
    last = records.get(f"{path}/questions")["items"][-1]
    address = f"{path}/questions/{copy['id']}"
    records.client.delete(address, params={"revision": last["revision"]}).raise_for_status()
    page.reload()
    bank.publish()
    bank.button("Train the hybrid").tap()
    expect(page.get_by_text("Not enabled: too few pupils.")).to_be_visible()
    expect(page.get_by_text("questions that at least 20 pupils have answered")).to_be_visible()
    check_accessibility(page)


def test_a_published_quiz_is_started_by_an_apps_key_and_from_the_start_screen(records, sign_in):
    Image.new("RGB", (320, 120), "teal").save(file := io.BytesIO(), "PNG")
    picture = records.client.post("/pictures", content=file.getvalue()).json()
    bank = records.post("/banks", title="Colours")
    options = [{"text": "Teal", "correct": True}, {"text": r"\(\lambda = 700\)"}]
    question = {"kind": "single", "text": "Which?", "picture": picture, "options": options}
    records.post(f"/banks/{bank['id']}/questions", **question)
    records.post(f"/banks/{bank['id']}/versions")

    page = sign_in("/api-keys")
    keys = TeacherScreen(page, "API keys")
    keys.button("Add a key").tap()
    keys.field("App’s name").fill("Vortex")
    keys.choose("Colours")
    check_accessibility(page)
    keys.confirm("Create the key")
    key = keys.field("Key").input_value()
    keys.confirm("I have stored it")
    expect(keys.rows.filter(has_text="Vortex")).to_contain_text("Colours")
    assert key not in page.content()
    check_accessibility(page)

    def open_app_session():
        body = {"user_id": "1", "instrument": bank["instrument"]}
        headers = {"Authorization": f"Bearer {key}"}
        return records.client.post("/app-sessions", json=body, headers=headers).status_code

    assert open_app_session() == 200
    page.get_by_role("button", name="Revoke: Vortex").tap()
    keys.confirm("Revoke")
    expect(keys.button("Revoked keys")).to_be_visible()
    assert open_app_session() == 401

    page.goto(f"/test-takers/{records.add_taker('QUIZ-1')['id']}/start")
    start = StartPage(page)
    start.choose("Colours")
    check_accessibility(page)
    start.hand_over()
    quiz = QuizPage(page)
    quiz.button("Start").tap()
    quiz.question(1)
    expect(quiz.form.get_by_alt_text("Picture")).to_have_js_property("naturalWidth", 320)
    expect(quiz.form.locator("math")).to_be_attached()
    check_accessibility(page)
    quiz.answer(["Teal"])
    quiz.go_on()
    expect(quiz.result).to_be_visible()
    expect(quiz.padlock).to_be_visible()
    check_accessibility(page)
