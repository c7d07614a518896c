"""A psychometrician's table of parameters, from its file to a report."""

import re

from playwright.sync_api import expect

from tests.browser.devices import LANDSCAPE, PHONE, check_accessibility, upload
from tests.browser.pages.pupil import QuizPage

JOB_MS = 180_000  # The worker gives way to everything else on the machine.
TABLE = "item,a,b1,b2,group\n" + "".join(
    f"G{n},1.4,{n / 10 - 2:.1f},{n / 10 - 1:.1f},{'AB'[n % 2]}\n" for n in range(30)
)


def test_a_table_of_parameters_is_simulated_published_taken_and_monitored(
    records, sign_in, open_device
):
    bank = records.post("/banks", title="Graded table", settings={"mode": "exam"})
    page = sign_in(f"/banks/{bank['id']}", viewport=LANDSCAPE)
    main, dialog = page.get_by_role("main"), page.get_by_role("dialog")

    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    def tab(name):
        page.get_by_role("link", name=name, exact=True).tap()

    expect(button("Import a file")).to_be_visible()
    upload(page, "table.csv", TABLE)
    dialog.get_by_text("Graded response (GRM)").tap()
    dialog.get_by_label("Scaling constant").select_option("1.7")
    expect(dialog.get_by_role("cell", name="2.38").first).to_be_visible()
    check_accessibility(page)
    button("Import 30 questions").tap()

    expect(main).to_contain_text("a = 2.38 · b = -2; -1")
    page.get_by_role("link", name="Item G0", exact=True).tap()
    page.get_by_text("Parameters, tags and enemies").tap()
    expect(page.get_by_label("Thresholds")).to_have_value("-2; -1")
    page.get_by_label("Thresholds").fill("-2,5; -1")
    page.get_by_role("textbox", name="Enemies").fill("G1")
    check_accessibility(page)
    button("Save").tap()

    tab("Settings")
    expect(main).to_contain_text("the next version uses: Graded response")
    page.get_by_label("Most questions").fill("4")
    page.get_by_text("Blueprint, exposure and seeds").tap()
    button("Add a rule").tap()
    page.get_by_label("At least").fill("3")
    check_accessibility(page)
    button("Save").tap()
    expect(main).to_contain_text("Saved.")

    tab("Simulation")
    page.get_by_label("People").fill("40")
    page.get_by_text("Compare with other settings").tap()
    page.get_by_label("Most questions").fill("8")
    button("Simulate").tap()
    lengths = page.get_by_role("row", name=re.compile(r"^Questions asked 4\.0 [5-8]"))
    expect(lengths).to_be_visible(timeout=JOB_MS)
    check_accessibility(page)
    tab("Publishing")
    button("Publish version 1").tap()
    expect(main).to_contain_text("Version 1 is published")

    session = records.new_session(bank["instrument"], age=40)
    quiz = QuizPage(open_device(records.url, PHONE).page)
    quiz.page.goto(session["link"])
    quiz.button("Start").tap()
    for number in range(1, 5):
        quiz.question(number)
        quiz.answer(["1"])
    expect(quiz.form).to_be_hidden()

    tab("Monitor")
    button("Check the questions").tap()
    expect(main).to_contain_text("People: 1.", timeout=JOB_MS)
    check_accessibility(page)
    result = records.get(f"/sessions/{session['id']}/report")["result"]
    assert (result["model"], [it["score"] for it in result["records"]]) == ("graded", [1] * 4)
    assert [it["topic"] for it in result["records"]].count("A") >= 3
    [edited] = records.get(f"/banks/{bank['id']}/questions", search="G0")["items"]
    assert edited["question"]["parameters"]["thresholds"] == [-2.5, -1]
