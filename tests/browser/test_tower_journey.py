"""From the first start to the PDF, by touch, on both kinds of installation."""

import subprocess

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.devices import check_accessibility
from tests.browser.pages.examiner import ADMIN, ReportPage, SetupPage, SignInPage
from tests.browser.pages.tower import TowerPage
from tests.servers import PASSWORD, one_process, three_processes


def practise(tower):
    check_accessibility(tower.page)
    for number, caption in enumerate(tower.scenes()):
        expect(caption).to_be_visible()
        if number == 0:
            check_accessibility(tower.page)
    while tower.has_problem():
        assert len(tower.goal[0]) < 3
        tower.solve()
        tower.leave_feedback()
    expect(tower.heading("Practice is over")).to_be_visible()
    check_accessibility(tower.page)
    tower.begin_test()


def solve_through_a_reload(tower):
    tower.move(*tower.solution()[0])
    before = tower.position, tower.moves_left
    tower.page.reload()
    assert tower.has_problem()
    assert (tower.position, tower.moves_left) == before
    check_accessibility(tower.page)
    tower.solve()
    check_accessibility(tower.page)
    tower.leave_feedback()


def fail_without_a_network(tower):
    tower.page.context.set_offline(True)
    tower.fail()
    check_accessibility(tower.page)
    tower.leave_feedback()
    expect(tower.page.get_by_text("We are waiting for the connection")).to_be_visible()
    tower.page.context.set_offline(False)


def take_test(tower):
    """As someone who can plan three moves ahead. Returns each problem's start and verdict."""
    taken = []
    mishaps = [(solve_through_a_reload, "correct"), (fail_without_a_network, "incorrect")]
    while tower.has_problem():
        start, moves = "|".join(tower.position), tower.moves_left
        if mishaps:
            play, verdict = mishaps.pop(0)
            play(tower)
        else:
            verdict = "correct" if moves <= 3 else "incorrect"
            (tower.solve if moves <= 3 else tower.fail)()
            tower.leave_feedback()
        taken.append((start, verdict, moves))
    assert not mishaps
    return taken


@pytest.mark.parametrize(
    "installation", [one_process, pytest.param(three_processes, marks=pytest.mark.slow)]
)
def test_a_child_is_tested_from_first_start_to_the_pdf(installation, open_device, tmp_path):
    with installation(tmp_path) as server:
        page = open_device(server.url, reduced_motion="reduce").page
        page.clock.install()
        page.goto(server.setup_link)
        start = SetupPage(page).create_administrator().add_and_start(age=6, code="K-06")
        start.hand_over()

        tower = TowerPage(page)
        expect(tower.button("Show me")).to_be_visible()
        practise(tower)
        taken = take_test(tower)
        expect(tower.closing).to_be_visible()
        assert not any(letter.isdigit() for letter in page.get_by_role("main").inner_text())
        check_accessibility(page)

        tower.leave_by_padlock()
        SignInPage(page).sign_in()
        report = ReportPage(page)
        replay = page.get_by_role("region", name="Replay the solutions")
        for _ in range(taken[0][2]):
            replay.get_by_role("button", name="Next step").tap()
        expect(replay.get_by_role("status")).to_contain_text("Solved.")
        assert tower.position == tower.goal
        check_accessibility(page)
        pdf = subprocess.check_output(["pdftotext", report.download_pdf(), "-"], text=True)
        assert "K-06" in pdf

        with httpx.Client(base_url=f"{server.url}/api/v1", trust_env=False, timeout=60) as api:
            signed_in = api.post("/auth/token", data={"username": ADMIN, "password": PASSWORD})
            api.headers["authorization"] = f"Bearer {signed_in.json()['access_token']}"
            records = api.get(page.url.removeprefix(server.url)).json()["result"]["records"]
        assert [(each["id"], each["verdict"], len(each["moves"])) for each in records] == taken
        assert [each["interrupted"] for each in records] == [True] + [False] * (len(taken) - 1)
        assert all(0 < each["planning_ms"] < each["total_ms"] for each in records)
