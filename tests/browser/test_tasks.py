"""The six cognitive tasks, on a frame clock that the test drives."""

import pytest
from playwright.sync_api import expect

from tests.browser.devices import LANDSCAPE, PHONE, TABLET, check_accessibility
from tests.browser.pages.examiner import ReportPage
from tests.browser.pages.tasks import RESPONSE_MS, TaskPage


@pytest.fixture
def start(records, open_device):
    def start(task, viewport=TABLET, **choices):
        session = records.new_session(task, **choices)
        page = open_device(records.url, viewport).page
        return TaskPage(page, task, session["link"]), f"/sessions/{session['id']}/report"

    return start


def play_until(screen, stimuli):
    """Stops with that stimulus on the screen and unanswered."""
    for seen in screen.play():
        stimuli -= seen.get("display") == "stimulus"
        if stimuli == 0:
            return


@pytest.mark.parametrize(
    ("task", "viewport", "trials"),
    [
        ("plt", LANDSCAPE, 80),
        ("cpt", TABLET, 128),
        ("flanker", PHONE, 120),
        ("sternberg", TABLET, 24),
        ("sopt", PHONE, 60),
        ("nback", LANDSCAPE, 100),
    ],
)
def test_a_task_runs_from_its_tutorial_to_its_report(
    start, records, sign_in, task, viewport, trials
):
    screen, address = start(task, viewport, tutorial=True)
    screen.watch()
    assert len([caption.inner_text() for caption in screen.scenes()]) >= 3
    feedback = {seen["layer"] for seen in screen.play() if seen.get("display") == "feedback"}
    assert feedback == ({"right", "wrong"} if task == "plt" else {"right"})
    screen.button("6").tap()
    screen.button("Done").tap()
    expect(screen.closing).to_be_visible()

    report = records.get(address)
    result = report["result"]
    assert (len(result["records"]), result["valid"], result["pleasantness"]) == (trials, True, 6)
    assert {record["score"] for record in result["records"]} - {None} == {True}
    answered = [record for record in result["records"] if record["responded"]]
    assert {record["input"] for record in answered} == {"touch", "keyboard"}
    assert all(abs(record["response_ms"] - RESPONSE_MS) < 1 for record in answered)
    assert {flag["code"] for flag in report["flags"]} - {"extrapolated"} == {"no_errors"}
    if task == "cpt":
        assert all(abs(each["stimulus_ms"] - each["level"]) < 1 for each in result["records"])
    shown = ReportPage(sign_in(address))
    expect(shown.document).to_contain_text(
        f": {result['estimate']:.2f} (95% interval".replace("-", "−")
    )


def hide(screen, hidden):
    screen.page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def hide_for_a_moment(screen):
    hide(screen, True)
    screen.pass_time(3000)
    hide(screen, False)


def pause_and_resume(screen):
    screen.use_menu("Pause")
    screen.use_menu("Resume")


def test_each_kind_of_break_voids_the_block_and_loses_no_answer(start, records):
    screen, address = start("sopt", policy="fixed")
    breaks = [
        lambda screen: screen.page.reload(),
        hide_for_a_moment,
        pause_and_resume,
        lambda screen: screen.use_menu("Close"),
    ]
    for interrupt in breaks:
        play_until(screen, 3)
        interrupt(screen)
    play_until(screen, 2)
    screen.stop("Tiredness")
    expect(screen.closing).to_be_visible()
    report = records.get(address)
    kept = [(each["block"], each["verdict"]) for each in report["result"]["records"]]
    assert kept == [(block, "void") for block in (1, 1, 2, 2, 3, 3, 4, 4)] + [(5, "correct")]
    flags = {flag["code"]: flag["values"] for flag in report["flags"]}
    assert flags["void_blocks"] == {"count": 4}
    assert {"interrupted", "paused"} <= flags.keys()


def test_a_slow_screen_is_caught_before_the_task_and_a_fast_one_sets_its_levels(start, records):
    screen, address = start("cpt")
    screen.page.evaluate("testScreen.rate = 30")
    screen.button(screen.watch()["button"]).tap()
    assert screen.watch() == {"button": "Check again"}
    expect(screen.page.get_by_role("alert")).to_contain_text("only 30 frames a second")
    screen.page.evaluate("testScreen.rate = 144")
    play_until(screen, 3)
    screen.stop("Tiredness")
    expect(screen.closing).to_be_visible()
    result = records.get(address)["result"]
    assert result["device"]["frame_ms"] == pytest.approx(1000 / 144)
    assert abs(result["records"][0]["stimulus_ms"] - result["records"][0]["level"]) < 1


def test_the_screens_are_accessible_and_shapes_can_be_reached_with_arrow_keys(start):
    screen, _ = start("sopt", PHONE)
    screen.button(screen.watch()["button"]).tap()
    assert screen.watch() == {"button": "Begin"}
    check_accessibility(screen.page)
    screen.page.keyboard.press("Space")
    assert screen.watch()["display"] == "stimulus"
    screen.page.keyboard.press("ArrowRight")
    expect(screen.button("Place 2")).to_be_focused()
    check_accessibility(screen.page)


def test_after_a_click_on_begin_the_focus_is_marked_and_a_held_key_picks_once(start, records):
    screen, address = start("sopt")
    screen.button(screen.watch()["button"]).click()
    screen.button(screen.watch()["button"]).click()
    assert screen.watch()["display"] == "stimulus"
    expect(screen.button("Place 1")).to_have_css("outline-style", "solid")
    screen.page.keyboard.down("Enter")
    assert screen.watch(["stimulus"])
    for _ in range(2):
        screen.page.keyboard.down("Enter")
        screen.pass_time(3000)
    screen.page.keyboard.up("Enter")
    screen.stop("Tiredness")
    expect(screen.closing).to_be_visible()
    assert len(records.get(address)["result"]["records"]) == 1


def test_keys_that_the_browser_stamps_with_zero_are_taken_and_timed(start, records):
    screen, address = start("sternberg")
    screen.page.evaluate("Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', {value: 0})")
    screen.presses = 1
    play_until(screen, 2)
    screen.stop("Tiredness")
    expect(screen.closing).to_be_visible()
    [trial] = records.get(address)["result"]["records"]
    assert (trial["input"], trial["response_ms"]) == ("keyboard", pytest.approx(RESPONSE_MS, abs=1))
