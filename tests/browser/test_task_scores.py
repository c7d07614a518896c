from playwright.sync_api import expect

from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.studies import ScoredRun
from halfsplit_engine.studies.statistics import summarise_task
from tests.api.delivery.studies.lab import protocol
from tests.browser.devices import check_accessibility
from tests.browser.pages.norms import NormsPage


def press_on_matches(records, taker, ms):
    session = records.add_session(taker, "nback")["id"]
    now = records.get(f"/sessions/{session}/next-item")
    while (item := Shown(item=now["item"]).item).kind == "block":
        words, back = [trial.symbols for trial in item.block.trials], item.block.back
        trials = [
            {"response": 0, "response_ms": ms + 7 * at}
            if at >= back and words[at - back] == word
            else {"response": None}
            for at, word in enumerate(words)
        ]
        step = {"elapsed_ms": 75_000, "trials": trials, "input": "touch"}
        reply = records.client.put(
            f"/sessions/{session}/steps/{now['seq']}?device=phone", json=step
        )
        now = reply.raise_for_status().json()["next"]
    return session


def test_a_table_of_speeds_is_imported_and_a_report_warns_of_another_device(records, sign_in):
    session = press_on_matches(records, records.add_taker("SPEEDY-1", 30), 500)
    page = sign_in("/norms")
    norms, main = NormsPage(page), page.get_by_role("main")
    norms.link("Import a table").tap()
    norms.field("Instrument").select_option("nback")
    page.get_by_label("Score", exact=True).select_option("speed")
    norms.field("Device").select_option("tablet")
    norms.field("Way of answering").select_option("touch")
    norms.upload("age,mean,sd,n\n20-39,1.5,0.25,40\n")
    expect(page.get_by_role("cell", name="0.25")).to_be_visible()
    norms.save("Made-up speeds")
    expect(norms.rows.filter(has_text="Made-up speeds")).to_contain_text("Speed")

    page.goto(f"{records.url}/sessions/{session}/report")
    expect(main).to_contain_text("speed is at percentile")
    expect(main).to_contain_text("This person's kind of device differs")
    expect(main.get_by_role("row", name="Omissions")).to_contain_text("0 of 32")
    check_accessibility(page)


def test_a_study_s_summary_sets_the_figures_with_runs_at_chance_beside_the_others(records, sign_in):
    def figures(people):
        runs = [
            ScoredRun(
                person=person,
                group=None,
                policy=policy,
                scale=policy,
                estimate=1 - person / 10,
                standard_error=0.1,
                pleasantness=None,
            )
            for person in range(people)
            for policy in ("fixed", "adaptive")
        ]
        return summarise_task(runs, []).model_dump(mode="json")

    counts = {"used": 10, "partial": 0, "invalid": 4, "at_chance": 4, "repeated": 0}
    task = {"instrument": "plt", "scoring": "default", "runs": counts, "with_chance": figures(7)}
    summary = {"participants": 7, "withdrawn": 0, "tasks": [task | figures(5)]}
    study = records.post("/studies", title="With guessers", protocol=protocol("plt"))
    page = sign_in(f"/studies/{study['id']}")
    page.route("**/api/v1/studies/*/summary", lambda route: route.fulfill(json=summary))
    page.get_by_role("link", name="Summary").tap()
    rows = page.get_by_role("row").filter(has_text="Everyone")
    expect(rows).to_contain_text(["0.80 (0.16)", "0.80 (0.16)", "0.70 (0.22)", "0.70 (0.22)"])
    expect(rows.last).to_contain_text("with runs at chance")
    expect(page.get_by_text("are on different scales")).to_be_visible()
    check_accessibility(page)
