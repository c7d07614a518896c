"""A teacher recalibrates a quiz from their pupils' answers, publishes it and goes back."""

import numpy as np
from playwright.sync_api import expect
from scipy.special import expit

from tests.api.analysis.calibrations.lab import TRUE_DIFFICULTY
from tests.api.clinic import bearer, ok
from tests.api.school import answer, sums
from tests.browser.devices import PHONE, TABLET, check_accessibility, upload
from tests.browser.pages.examiner import SignInPage

PUPILS = 30
FIT_MS = 180_000  # The worker gives way to everything else on the machine.


class Exam:
    def __init__(self, api):
        self.api, self.rng = api, np.random.default_rng(0)
        settings = {"max_length": 12, "precision": None}
        bank = ok(api.post("/banks", json={"title": "Sums <b>7B</b>", "settings": settings}))
        ok(api.post(f"/banks/{bank['id']}/imports", content=sums(12)))
        ok(api.post(f"/banks/{bank['id']}/versions"))
        self.group = ok(api.post("/classes", json={"name": "7B"}))
        terms = {"bank_id": bank["id"], "mode": "exam"}
        self.assignment = ok(api.post(f"/classes/{self.group['id']}/assignments", json=terms))

    def sit(self):
        """A new pupil joins, is admitted and answers. Returns their report's address."""
        api, ability = self.api, self.rng.normal(0, 1.2)
        pupil = ok(api.post("/pupil/join", json={"code": self.group["join_code"]}))
        room = f"/classes/{self.group['id']}"
        ids = [it["id"] for it in ok(api.get(f"{room}/pupils")) if it["number"] == pupil["number"]]
        allowances = f"{room}/assignments/{self.assignment['id']}/allowances"
        ok(api.patch(allowances, json={"pupil_ids": ids, "admitted": True}))
        attempts = f"/pupil/assignments/{self.assignment['id']}/attempts"
        attempt = ok(api.post(attempts, json={}, headers=bearer(pupil["token"])))
        path, headers = f"/sessions/{attempt['session_id']}", bearer(attempt["token"])
        state = ok(api.get(f"{path}/next-item", headers=headers))
        while item := state["item"]:
            difficulty = TRUE_DIFFICULTY[int(item["quiz"]["text"].split()[0])]
            step = answer(item, self.rng.random() < expit(ability - difficulty))
            state = ok(api.put(f"{path}/steps/{state['seq']}", json=step, headers=headers))["next"]
        return f"{path}/report"


def test_a_teacher_recalibrates_a_quiz_from_their_pupils_answers(server, api, open_device):
    exam = Exam(api)
    first_report, *_ = [exam.sit() for _ in range(PUPILS)]
    before = ok(api.get(first_report))
    page = open_device(server.url).page

    def press(name, within=page):
        within.get_by_role("button", name=name, exact=True).tap()

    page.goto("/calibration")
    SignInPage(page).sign_in()
    quiz = page.get_by_role("link", name="Sums <b>7B</b>")
    expect(page.get_by_text(f"Version 1 · Completed by {PUPILS} people")).to_be_visible()
    check_accessibility(page)
    quiz.tap()

    page.get_by_text("From a file").tap()
    upload(page, "answers.csv", b"person,0 + 1\nP-1,maybe\n")
    expect(page.get_by_text("The file could not be used. Row 2")).to_be_visible(timeout=FIT_MS)
    page.get_by_role("link", name="Start again").tap()

    press("More options")
    expect(page.get_by_label("Model")).to_be_visible()
    check_accessibility(page)
    press("Calibrate")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()
    expect(page.get_by_text(f"Based on {PUPILS} people and 360")).to_be_visible(timeout=FIT_MS)
    expect(page.get_by_text("The new parameters did better than the old")).to_be_visible()
    expect(page.get_by_text("too few people for stable estimates")).to_be_visible()
    expect(page.get_by_role("table", name="6 people set aside")).to_be_visible()
    page.set_viewport_size(PHONE)
    check_accessibility(page)
    page.set_viewport_size(TABLET)

    page.get_by_role("searchbox").fill("3 + 1")
    item = page.get_by_role("list", name="Old and new parameters").get_by_role("listitem")
    expect(item).to_have_count(1)
    expect(item.get_by_role("img", name="the chance of a right answer")).to_be_visible()
    _, old, new, _ = item.get_by_role("row", name="Difficulty").get_by_role("cell").all()
    expect(old).to_have_text("−1.00")
    assert float(new.inner_text()) > 0  # labelled easy, and in truth hard

    press("Publish as a new version")
    dialog = page.get_by_role("dialog", name="Publish version 2?")
    expect(dialog).to_contain_text("earlier results do not change")
    press("Publish", dialog)
    expect(page.get_by_text("These parameters are in use, in version 2.")).to_be_visible()
    after = ok(api.get(exam.sit()))
    assert after["result"]["calibrated"]
    assert any(f"2, calibrated on {PUPILS} people" in fact["value"] for fact in after["facts"])
    assert ok(api.get(first_report)) == before

    quiz.tap()
    expect(page.get_by_text("Published as version 2")).to_be_visible()
    press("Go back: Version 1")
    press("Go back", page.get_by_role("dialog"))
    expect(page.get_by_text("Version 3 · Not calibrated here")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    check_accessibility(page)
    assert not ok(api.get(exam.sit()))["result"]["calibrated"]
