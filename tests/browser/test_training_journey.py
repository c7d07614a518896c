import re

from playwright.sync_api import expect

from tests.browser.devices import check_accessibility
from tests.browser.pages.matrices import MatricesPage
from tests.browser.pages.tower import TowerPage, shortest_solution
from tests.engine.instruments.matrices.solver import solve


def assess(records, taker, instrument):
    """Someone who solves the tower's problems of up to two moves, and gives up on all else."""
    session = records.add_session(taker, instrument)
    path = f"/sessions/{session['id']}"
    state = records.get(f"{path}/next-item")
    while item := state["item"]:
        step = {"skip": "unable"}
        if (tower := item.get("tower")) and tower["moves_allowed"] <= 2:
            source, target = shortest_solution(tuple(tower["current"]), tuple(tower["goal"]))[0]
            step = {"move": {"from_peg": source, "to_peg": target}}
        reply = records.client.put(f"{path}/steps/{state['seq']}", json=step | {"elapsed_ms": 4000})
        state = reply.raise_for_status().json()["next"]
    return f"{path}/report"


def build_plan(page):
    """From a report. Returns the plan's link."""
    page.get_by_role("radiogroup").get_by_text("4", exact=True).tap()
    page.get_by_role("button", name="Build a training plan").tap()
    page.get_by_role("button", name="Link for home").tap()
    link = page.get_by_role("textbox", name="Link").input_value()
    page.get_by_role("dialog").get_by_role("button", name="Close").last.tap()
    return link


def told(runner, words):
    """Waits until the guide says so and the screen can be touched."""
    expect(runner.page.get_by_role("region", name="Help")).to_contain_text(words)
    runner.pass_time(400)
    expect(runner.page.locator("[inert]")).to_have_count(0)


def train_on_the_tower(tower):
    told(tower, "Let’s practise")
    expect(tower.padlock).to_have_count(0)
    start = tower.position
    assert tower.goal != ("BGY", "", "")
    tower.fail()
    tower.leave_feedback()
    told(tower, "First think how")
    assert tower.position == start
    tower.button("Hint").tap()
    told(tower, "Begin like this")
    check_accessibility(tower.page)
    if (length := len(tower.solution())) > 2:  # A shorter problem has one hint fewer.
        tower.button("Hint").tap()
    expect(tower.button("Show me how")).to_be_visible()
    tower.page.reload()
    told(tower, "Begin like this")
    tower.button("Show me how").tap()
    told(tower, "together")
    for _ in range(length):
        tower.button("Show a move").tap()
    expect(tower.button("Watch again")).to_be_visible()
    assert tower.position == tower.goal
    tower.button("Next").tap()
    for cue in ("take practice", "by yourself", "by yourself"):
        told(tower, cue)
        tower.solve()
        tower.leave_feedback()
    expect(tower.page.get_by_text("open the same link")).to_be_visible()


def train_on_the_matrices(matrices):
    told(matrices, "Tap the piece")
    item, wrong = matrices.answer(right=False)
    told(matrices, "Look closely at")
    assert matrices.read() == item
    expect(matrices.options.nth(wrong)).to_be_disabled()
    matrices.button("Hint").tap()
    told(matrices, "changes along each row")
    check_accessibility(matrices.page)
    matrices.button("Hint").tap()
    expect(matrices.button("Show me how")).to_be_visible()
    told(matrices, "Good idea")
    expect(matrices.page.get_by_role("button", name="Piece", disabled=False)).to_have_count(2)
    matrices.button("Show me how").tap()
    told(matrices, "together")
    in_gap = matrices.matrix.locator("svg").last.inner_html()
    assert in_gap == matrices.options.nth(solve(item)[0]).locator("svg").inner_html()
    matrices.button("Next").tap()
    told(matrices, "take practice")
    matrices.answer(right=True)
    expect(matrices.feedback).to_have_text("Well done!")


def test_plans_are_built_and_then_followed_at_home_by_link(records, sign_in, open_device):
    taker = records.add_taker("TRAINS-1", age=12)
    reports = [assess(records, taker, instrument) for instrument in ("matrices", "tower")]
    office, home = sign_in(reports[0]), open_device(records.url).page
    home.clock.install()

    home.goto(build_plan(office))
    home.get_by_role("button", name="Start").tap()
    train_on_the_matrices(MatricesPage(home))

    office.goto(reports[1])
    link = build_plan(office)
    home.goto(link)
    home.get_by_role("button", name="Start").tap()
    train_on_the_tower(TowerPage(home))
    home.goto("/run")
    home.get_by_role("button", name="Back to my practice").tap()
    expect(home.get_by_role("heading", name="Time to practise!")).to_be_visible()

    office.reload()
    expect(office.get_by_role("link", name="Session 1")).to_be_visible()
    expect(office.get_by_role("cell", name=re.compile(r"^1 \D [12]$"))).to_have_count(3)
    check_accessibility(office)
    office.get_by_role("link", name="Training report").tap()
    expect(office.get_by_text("the person worked on 4 problems")).to_be_visible()
    office.get_by_role("link", name="TRAINS-1").tap()
    office.get_by_role("link", name="Training plan: Tower test").tap()
    office.get_by_role("button", name="Close the plan").tap()
    office.get_by_role("dialog").get_by_role("button", name="Close the plan").tap()
    expect(office.get_by_role("button", name="Reopen the plan")).to_be_visible()

    home.reload()
    expect(home.get_by_role("heading", name="This link no longer works")).to_be_visible()
    check_accessibility(home)
