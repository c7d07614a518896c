"""A formatted passage and each kind with parts, from a file to a phone."""

from playwright.sync_api import expect

from tests.api.catalogue.question_files.samples import EVERYTHING
from tests.browser.devices import LANDSCAPE, PHONE, check_accessibility, upload
from tests.browser.pages.pupil import QuizPage

FROM_WORD = (
    "<style>p.MsoNormal {margin: 0}</style>"
    "<p class=MsoNormal>H<sub>2</sub>O is <b>wet</b><o:p></o:p></p>"
    "<table><tr><td>Ice</td><td>Steam</td></tr></table><img src='file:///C:/clip.png'>"
)
PASTE = """(field, html) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  const init = {clipboardData, bubbles: true, cancelable: true};
  field.dispatchEvent(new ClipboardEvent("paste", init));
}"""


def test_a_file_is_imported_edited_and_answered_on_a_phone(records, sign_in, open_device):
    records.post("/banks", title="Before the hens")
    page = sign_in("/banks", viewport=LANDSCAPE)

    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    button("Add a bank").tap()
    upload(page, "Hens.xml", EVERYTHING)
    expect(page.get_by_role("checkbox", name="Nia counts her hens")).to_be_checked()
    assert "Hens" not in [it["title"] for it in records.get("/banks", limit=200)["items"]]
    check_accessibility(page)
    button("Import 4 questions").tap()
    expect(page.get_by_role("link", name="Match each")).to_be_visible()
    path = f"/banks/{page.url.rpartition('/')[2]}"
    before = records.get(f"{path}/questions")["items"]
    for text in ("Which is", "Match each", "Put these", "she found"):
        page.get_by_role("link", name=text).tap()
        expect(page.get_by_role("textbox", name="The passage")).to_contain_text("feed(hen)")
        check_accessibility(page)
        button("Save").tap()
    page.get_by_role("link", name="Add a question").tap()
    assert records.get(f"{path}/questions")["items"] == before
    published = records.post(f"{path}/versions")

    page.get_by_label("Kind").select_option("gaps")
    page.get_by_label("Question", exact=True).evaluate(PASTE, FROM_WORD)
    expect(page.get_by_text("Pictures and equations were not pasted.")).to_be_visible()
    page.get_by_role("textbox", name="Question").get_by_text("Steam").click()
    page.keyboard.press("End")
    page.keyboard.type(" is a [[1]]")
    page.get_by_role("textbox", name="Accepted answer 1").fill("gas")
    check_accessibility(page)
    button("Save").tap()
    expect(page.get_by_role("link", name="is wet")).to_be_visible()
    pasted = records.get(f"{path}/questions")["items"][-1]["question"]
    assert pasted["text"] == "H₂O is wet\nIce | Steam is a [[1]]"

    session = records.new_session(published["instrument"], age=12, options={"mode": "practice"})
    quiz = QuizPage(phone := open_device(records.url, PHONE).page)
    phone.goto(session["link"])
    quiz.button("Start").tap()

    def confirm(verdict, onward="Next", marks=None):
        quiz.button("Answer").tap()
        expect(phone.get_by_text(verdict)).to_be_visible()
        for option, mark in (marks or {}).items():
            expect(phone.locator("label", has_text=option).get_by_label(mark)).to_be_visible()
        check_accessibility(phone)
        phone.get_by_role("button", name=onward).tap()

    quiz.question(1)
    passage = phone.get_by_role("region", name="The passage")
    expect(passage.get_by_role("cell", name="Monday")).to_be_attached()
    expect(passage.locator("audio")).to_have_js_property("duration", 0.5)
    phone.get_by_text("about").tap()
    expect(passage).to_be_in_viewport()
    confirm("Partly right: 50%.", marks={"about": "Partly right answer"})
    quiz.question(2)
    phone.get_by_role("combobox", name="Hen").select_option(label="Egg")
    phone.get_by_role("combobox", name="Cow").select_option(label="Milk")
    confirm("Right!")
    quiz.question(3)
    for step in ("Chick", "Chick", "Egg"):
        phone.get_by_role("button", name=f"Move up: {step}").tap()
    phone.get_by_role("button", name="Move up: Egg").press("Enter")
    confirm("Right!")
    quiz.question(4)
    phone.get_by_label("Gap 1").select_option(label="Monday")
    phone.get_by_label("Gap 2").fill("4")
    phone.get_by_label("Gap 3").fill("egg")
    confirm("Partly right: 88%.", "result")

    page.goto(f"/sessions/{session['id']}/report")
    expect(page.get_by_role("img", name="An egg")).to_be_visible()
    check_accessibility(page)
