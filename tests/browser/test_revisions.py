"""A teacher corrects a key, and rescores one test and then the rest."""

from playwright.sync_api import expect

from tests.api.clinic import ok
from tests.browser.devices import PHONE, check_accessibility
from tests.browser.pages.examiner import SignInPage
from tests.browser.test_calibration_journey import Exam


def correct_a_key(api, bank):
    [draft, *_] = ok(api.get(f"/banks/{bank}/questions"))["items"]
    question = draft["question"]
    question["options"][0]["correct"], question["options"][1]["correct"] = False, True
    body = {"revision": draft["revision"], "question": question}
    ok(api.put(f"/banks/{bank}/questions/{question['id']}", json=body))
    ok(api.post(f"/banks/{bank}/versions"))


def test_a_teacher_rescores_one_test_and_then_all(server, api, open_device):
    exam = Exam(api)
    first, second = exam.sit(), exam.sit()
    correct_a_key(api, exam.assignment["bank_id"])
    page = open_device(server.url).page
    page.goto(first)
    SignInPage(page).sign_in()

    page.get_by_role("button", name="Rescore under another version").tap()
    page.get_by_label("Reason").fill("The key of 0 + 1 was <wrong>")
    check_accessibility(page)
    page.get_by_role("dialog").get_by_role("button", name="Rescore", exact=True).tap()
    expect(page.get_by_text("The key of 0 + 1 was <wrong>")).to_have_count(2)
    page.get_by_role("button", name="Show: Revision 1").tap()
    expect(page.get_by_text("This is not the latest result")).to_be_visible()
    page.set_viewport_size(PHONE)
    check_accessibility(page)

    page.goto("/calibration")
    page.get_by_role("link", name="Sums <b>7B</b>").tap()
    page.get_by_role("button", name="Rescore earlier results").tap()
    page.get_by_label("Reason").fill("A wrong key")
    page.get_by_role("dialog").get_by_role("button", name="Rescore", exact=True).tap()
    done = page.get_by_text("Rescored: 1. Under this version already: 1.")
    expect(done).to_be_visible(timeout=30_000)
    assert [ok(api.get(each))["revision"] for each in (first, second)] == [2, 2]
