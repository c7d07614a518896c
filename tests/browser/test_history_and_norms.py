import numpy as np
from playwright.sync_api import expect
from pypdf import PdfReader

from halfsplit_engine.contract.service import Shown
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tower.players import Structured
from halfsplit_engine.instruments.tower.simulated import TowerTaker
from tests.browser.devices import check_accessibility
from tests.browser.pages.examiner import HistoryPage
from tests.browser.pages.norms import NormsPage

MODEL = INSTRUMENTS["tower"].compile(INSTRUMENTS["tower"].define("4-8")).model


def solve_up_to(moves, records, taker, device="tablet"):
    rng = np.random.default_rng(moves)
    child = TowerTaker(Structured(MODEL.process, MODEL.difficulty < moves, rng), rng)
    path = f"/sessions/{records.add_session(taker)['id']}"
    now = records.get(f"{path}/next-item")
    while now["item"]:
        step = child.respond(Shown(item=now["item"])).model_dump(mode="json")
        reply = records.client.put(f"{path}/steps/{now['seq']}?device={device}", json=step)
        now = reply.raise_for_status().json()["next"]


def test_norms_are_made_and_a_childs_change_is_shown_and_printed(records, sign_in):
    for age, moves in [(4, 1), (5, 3), (6, 2), (7, 3), (8, 4)]:
        solve_up_to(moves, records, records.add_taker(f"PEER-{age}", age))
    child = records.add_taker("CHANGED-1", 6)
    solve_up_to(0, records, child)
    solve_up_to(9, records, child, device="phone")

    page = sign_in("/norms")
    norms, main = NormsPage(page), page.get_by_role("main")
    expect(main).to_contain_text("Halfsplit comes with no norms")
    norms.begin("Import a table")
    norms.upload("age,mean,sd,n\n4-6,8,3,40\n6-8,12,3,40\n")
    expect(norms.alert).to_contain_text("Row 3: it covers some of the same people as row 2.")
    expect(norms.button("Save")).to_be_disabled()
    norms.upload("Age;Mean;SD;N\n4-6;8,5;3;40\n8;12;3;40\n")
    expect(main).to_contain_text("Row 3: no row covers age 7")
    expect(page.get_by_role("cell", name="8.5")).to_be_visible()
    norms.save("A made-up table")

    norms.begin("Build local norms")
    norms.field("Code contains").fill("peer-")
    norms.button("Preview the group").tap()
    expect(main).to_contain_text("A straight line on age")
    norms.save("Five peers")

    norms.begin("Add retest data")
    figures = {"People": 30, "Mean change": "1,5", "SD of the changes": 2}
    for label, value in (figures | {"Fewest days between": 0, "Most days between": 60}).items():
        norms.field(label).fill(str(value))
    norms.save("A made-up retest")
    check_accessibility(page)
    norms.link("Five peers").tap()
    norms.button("Retire").tap()
    norms.dialog.get_by_role("button", name="Retire").tap()
    expect(main).to_contain_text("No report uses these norms")
    expect(norms.dialog).to_be_hidden()
    check_accessibility(page)

    page.goto(f"/test-takers/{child['id']}")
    history = HistoryPage(page)
    expect(main).to_contain_text("the change is above what practice and error would explain")
    expect(main).to_contain_text("The kind of device differs")
    expect(page.get_by_role("cell", name="Gained").first).to_be_visible()
    expect(page.get_by_role("figure").get_by_role("img")).to_be_visible()
    check_accessibility(page)
    history.button("Several reports in one PDF").tap()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)
    expect(history.button("Download PDF")).to_be_visible()
    check_accessibility(page)
    with page.expect_download() as download:
        history.button("Download PDF").tap()
    assert "change over time" in PdfReader(download.value.path()).pages[0].extract_text()

    history.open_latest_report()
    expect(main).to_contain_text("Against the reference “A made-up table”")
    check_accessibility(page)
