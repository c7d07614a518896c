"""A stop or a pause at an awkward moment, from the tablet or from the examiner's own screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages.tower import TowerPage


@pytest.fixture
def sitting(records, open_device):
    """The tower at its "Ready?" screen, and the session's address."""
    session = records.new_session()
    page = open_device(records.url).page
    page.clock.install()
    page.goto(session["link"])
    return TowerPage(page), f"/sessions/{session['id']}"


def solve_and_stay_on_the_feedback(tower):
    assert tower.has_problem()
    tower.page.evaluate(
        """() => {
            const later = setTimeout;
            window.setTimeout = (act, ms) => later(act, ms === 1800 ? 60_000 : ms);
        }"""
    )
    tower.solve()


def test_breaks_and_a_stop_between_problems_are_charged_to_none(sitting, records):
    tower, path = sitting
    tower.use_menu("Pause")
    tower.use_menu("Resume")
    tower.begin_test()
    solve_and_stay_on_the_feedback(tower)
    tower.use_menu("Pause")
    tower.use_menu("Resume")
    tower.page.reload()
    tower.begin_test()
    solve_and_stay_on_the_feedback(tower)
    tower.stop("Tiredness")
    expect(tower.closing).to_be_visible()
    report = records.get(f"{path}/report")
    found = [(each["ending"], each["interrupted"]) for each in report["result"]["records"]]
    assert found == [("solved", False)] * 2
    flags = {flag["code"]: flag["values"] for flag in report["flags"]}
    assert (flags["paused"], flags["interrupted"]) == ({"count": 1}, {"count": 1})


def test_a_paused_tablet_closes_when_the_examiner_stops_from_elsewhere(sitting, records):
    tower, path = sitting
    with tower.page.expect_response("**/steps/1?*"):
        tower.use_menu("Pause")
    records.post(f"{path}/stop", reason="fatigue")
    expect(tower.closing).to_be_visible()
    assert records.get(f"{path}/report")["result"]["records"] == []


def test_moves_made_offline_before_the_examiners_stop_are_kept(sitting, records):
    tower, path = sitting
    page, saved = tower.page, tower.page.get_by_text("Your answers are saved")
    tower.begin_test()
    assert tower.has_problem()
    page.context.set_offline(True)
    tower.solve()
    records.post(f"{path}/stop", reason="out_of_time")

    page.route("**/late-steps", lambda route: route.abort())
    with page.expect_request("**/late-steps"):
        page.context.set_offline(False)
    expect(page.get_by_text("We are waiting for the connection")).to_be_visible()
    with page.expect_request("**/late-steps"):
        page.reload()
    expect(saved).to_have_count(0)
