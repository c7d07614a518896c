"""A bank with prerequisites, from the editor to the pupil's result."""

import re

from playwright.sync_api import expect

from tests.api.sessions.test_knowledge_quiz import ladder
from tests.browser.devices import PHONE, check_accessibility
from tests.browser.pages.pupil import PupilPage
from tests.browser.pages.teacher import BankPage, ClassPage


def test_a_cycle_is_mended_in_the_editor_and_a_pupil_learns_what_comes_next(
    records, sign_in, open_device
):
    bank_id = records.post("/banks", title="Sums", settings={"min_length": 6})["id"]
    file = ladder(6).replace("A,,Step 1", "A,S1,Step 1")
    records.client.post(f"/banks/{bank_id}/imports", content=file).raise_for_status()
    desk = sign_in(f"/banks/{bank_id}")
    bank = BankPage(desk, "Sums")
    bank.link("Settings").tap()
    bank.choose("Knowledge space")
    bank.button("Save").tap()
    expect(desk.get_by_role("status")).to_be_visible()
    bank.link("Publishing").tap()
    expect(desk.get_by_text("go round in a circle: S0 → S1 → S0")).to_be_visible()

    desk.goto(f"/banks/{bank_id}")
    editor = bank.edit("0 + 1")
    editor.box("Prerequisites").fill("")
    editor.box("Skills").fill("Step 1, Counting on, ")
    check_accessibility(desk)
    editor.save()
    bank.publish()

    room = records.post("/classes", name="7B")
    terms = {"bank_id": bank_id, "mode": "exam", "release_answers": "at_once"}
    assigned = records.post(f"/classes/{room['id']}/assignments", **terms)
    phone = open_device(records.url, PHONE).page
    phone.goto("/join")
    pupil = PupilPage(phone)
    pupil.enter_code("Class code", room["join_code"])
    pupil.join("Fox")
    pupil.button("I have written it down").tap()
    quiz = pupil.start()
    for number in range(1, 7):
        first = int(re.search(r"(\d+) \+ 1", quiz.question(number))[1])
        quiz.answer([str(first + (1 if first < 3 else 2))])
    expect(phone.get_by_role("definition").first).to_have_text("3 of 6")
    expect(phone.get_by_role("listitem")).to_have_text(["Step 2"])
    check_accessibility(phone)

    desk.goto(f"/classes/{room['id']}")
    ClassPage(desk, "7B").open_results(assigned["title"])
    expect(desk.get_by_role("row", name="Fox")).to_contain_text("Mastered: 3 of 6")
