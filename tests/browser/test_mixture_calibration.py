"""An administrator calibrates the matrices from a file, and reads which kinds of people it held."""

import numpy as np
from playwright.sync_api import expect
from scipy.special import expit

from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.kit.spreadsheets import write_csv
from tests.browser.devices import PHONE, check_accessibility, upload

FIT_MS = 300_000  # The worker gives way to everything else on the machine.


def graded_answers(people=150):
    items = INSTRUMENTS["matrices"].define("4-11").content["mixture"]["items"]
    rng = np.random.default_rng(0)
    difficulty = rng.normal([item["difficulty"] for item in items.values()], 1)
    chances = 0.2 + 0.8 * expit(rng.normal(difficulty.mean(), 1.5, (people, 1)) - difficulty)
    return write_csv([list(items), *(rng.random(chances.shape) < chances).astype(int).tolist()])


def test_the_result_shows_the_share_of_each_kind_and_the_graded_part(sign_in):
    page = sign_in("/calibration")
    page.get_by_role("link", name="Matrices").filter(has_text="11").tap()
    page.get_by_text("From a file").tap()
    upload(page, "answers.csv", graded_answers())

    shares = page.get_by_role("table", name="Share of each kind")
    expect(shares).to_be_visible(timeout=FIT_MS)
    expect(page.get_by_text("The new parameters did better than the old")).to_be_visible()

    def new_share(kind):
        new = shares.get_by_role("row", name=kind).get_by_role("cell").nth(2)
        return float(new.inner_text().removesuffix("%"))

    assert new_share("Graded:") > 55
    assert new_share("they solve what they have mastered") < 10
    assert new_share("kept in reserve") == 30
    graded = page.get_by_role("table", name="Graded people in this group")
    expect(graded.get_by_role("row", name="Standard deviation")).to_be_visible()
    expect(page.get_by_role("row", name="Difficulty (graded people)").first).to_be_visible()
    page.set_viewport_size(PHONE)
    check_accessibility(page)
