"""The menu, and the screens that no journey passes through."""

from playwright.sync_api import expect

from tests.browser.devices import LANDSCAPE, PHONE, check_accessibility
from tests.browser.pages.examiner import TakersPage, UsersPage

UNVISITED = {
    "/training": "Training",
    "/studies": "Studies",
    "/questionnaires/tam/rate": "Acceptance rating",
    "/questionnaires/uas/wording": "Wording",
    "/erased": "has been erased",
}


def test_the_menu_fits_a_tablet_on_its_side_and_unfolds_by_keyboard(sign_in):
    page = sign_in(viewport=LANDSCAPE)
    takers = TakersPage(page)
    expect(takers.button("Sign out")).to_be_in_viewport(ratio=1)
    expect(takers.link("Users")).to_be_hidden()

    page.locator("summary", has_text="Administration").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    users = UsersPage(page)
    page.reload()
    expect(users.link("Users")).to_have_attribute("aria-current", "page")
    expect(users.heading).to_have_text("Users")
    check_accessibility(page)


def test_screens_that_no_journey_checks_pass_axe_on_a_phone(sign_in):
    page = sign_in(viewport=PHONE)
    for path, title in UNVISITED.items():
        page.goto(path, wait_until="networkidle")
        expect(page.get_by_role("heading", level=1)).to_contain_text(title)
        check_accessibility(page)


def test_the_keyboard_keeps_its_place_while_a_battery_is_ordered_and_deleted(sign_in):
    page = sign_in("/batteries")

    def press(name):
        page.get_by_role("button", name=name).last.press("Enter")

    press("New battery")
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type("By keyboard")
    press("Add a test")
    press("Add a test")
    last = page.get_by_label("Test 3", exact=True).input_value()
    press("Move test 3 up")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Test 1", exact=True)).to_have_value(last)
    press("Save")
    press("Delete: By keyboard")
    expect(page.get_by_role("dialog")).to_be_visible()
    press("Delete")
    expect(page.get_by_text("By keyboard")).to_have_count(0)
    expect(page.locator("main:focus-within")).to_have_count(1)
