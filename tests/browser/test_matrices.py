"""Both forms of the matrices test, by touch."""

import pytest
from playwright.sync_api import expect

from halfsplit_engine.contract.instruments.matrices import MatricesItem
from tests.browser.devices import LANDSCAPE, PHONE, TABLET, check_accessibility
from tests.browser.pages.matrices import MatricesPage


@pytest.fixture
def start(records, open_device):
    """Gives the screen, and a function that fetches the session's result."""

    def start(age, **choices):
        session = records.new_session("matrices", age, **choices)
        page = open_device(records.url, LANDSCAPE, reduced_motion="reduce").page
        page.clock.install()
        page.goto(session["link"])
        return MatricesPage(page), lambda: records.get(f"/sessions/{session['id']}/report")[
            "result"
        ]

    return start


def practise(screen, *answers):
    for caption in screen.scenes():
        expect(caption).to_be_visible()
    for right in answers:
        assert screen.has_problem()
        screen.answer(right)
        praise, correction = "Well done!", "Look: this is the piece that fits."
        expect(screen.feedback).to_have_text(praise if right else correction)
        if not right:
            check_accessibility(screen.page)
        screen.leave_feedback()
    assert not screen.has_problem()


def take_test(screen, result, solves):
    taken = []
    screen.begin_test()
    while screen.has_problem():
        right = solves(screen.read())
        taken.append((*screen.answer(right), "correct" if right else "incorrect"))
        assert screen.feedback.count() == 0
    expect(screen.closing).to_be_visible()
    found = result()
    stored = [
        (MatricesItem(**found["shown"][each["id"]]), each["choice"], each["verdict"])
        for each in found["records"]
    ]
    assert stored == taken
    return found


def test_a_child_practises_twice_and_takes_the_younger_form(start):
    screen, result = start(age=6, tutorial=True)
    practise(screen, False, True, True, True)
    expect(screen.page.get_by_text("That was not easy, so I will show you again")).to_be_visible()
    practise(screen, True, True, True, True)
    found = take_test(screen, result, solves=lambda item: item.layout != "3x3")
    assert found["practice_repeated"]
    assert found["mastered"] == [f"m{number:02}" for number in range(1, 26)]
    assert found["skills_ready_to_learn"] == ["series"]


def test_an_adult_takes_the_older_form(start):
    screen, result = start(age=30)
    found = take_test(screen, result, solves=lambda item: True)
    assert len(found["mastered"]) == len(found["mastery"]) == 44


def test_a_slip_can_be_mended_and_a_double_tap_answers_once(start):
    screen, result = start(age=30, policy="fixed")
    screen.begin_test()
    assert screen.has_problem()
    screen.touch(screen.arrow)
    for option in (0, 3, 3):
        screen.touch(screen.options.nth(option))
    expect(screen.page.get_by_role("button", pressed=True)).to_have_accessible_name("Piece 4")
    box = screen.arrow.bounding_box()
    for _ in range(3):
        screen.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)

    assert screen.has_problem()
    shown = screen.read()
    screen.page.reload()
    screen.begin_test()
    assert screen.has_problem()
    assert screen.read() == shown
    screen.options.nth(1).press("Space")
    screen.arrow.press("Enter")
    assert screen.has_problem()
    assert [each["choice"] for each in result()["records"]] == [3, 1]


def test_enlarged_options_scroll_under_a_finger_and_keep_the_choice(start):
    screen, _ = start(age=74, accommodations=["larger"])
    screen.begin_test()
    assert screen.has_problem()
    screen.touch(screen.options.first)
    expect(screen.arrow).not_to_be_in_viewport()
    screen.swipe_up_from(screen.options.nth(5), 400)
    expect(screen.page.get_by_role("button", pressed=True)).to_have_accessible_name("Piece 1")
    expect(screen.arrow).to_be_in_viewport()


def test_a_centred_matrix_keeps_clear_of_the_padlock(start):
    screen, _ = start(age=74, accommodations=["centred"])
    screen.begin_test()
    assert screen.has_problem()
    for viewport in (TABLET, PHONE):
        screen.page.set_viewport_size(viewport)
        padlock = screen.padlock.bounding_box()
        assert screen.matrix.bounding_box()["y"] >= padlock["y"] + padlock["height"]


def test_the_tutorial_shows_its_arrow_when_stimuli_are_enlarged(start):
    screen, _ = start(age=74, tutorial=True, accommodations=["larger"])
    for _ in screen.scenes():
        expect(screen.arrow).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("age", "policy"), [(6, "fixed"), (30, "fixed"), (30, "default")])
def test_matrix_and_options_fit_every_screen_at_one_scale(start, age, policy):
    screen, _ = start(age=age, policy=policy)
    screen.begin_test()
    assert screen.has_problem()
    check_accessibility(screen.page)
    for viewport in (LANDSCAPE, TABLET, PHONE):
        screen.page.set_viewport_size(viewport)
        matrix, gap = screen.matrix.bounding_box(), screen.matrix.get_by_text("?").bounding_box()
        options = [option.bounding_box() for option in screen.options.all()]
        for box in (matrix, *options, screen.arrow.bounding_box()):
            assert 0 <= box["x"] <= viewport["width"] - box["width"]
            assert 0 <= box["y"] <= viewport["height"] - box["height"]
        assert all(box["width"] == pytest.approx(gap["width"], abs=0.1) for box in options)
        assert gap["width"] > 72
        if viewport is LANDSCAPE:
            assert all(box["x"] > matrix["x"] + matrix["width"] for box in options)
