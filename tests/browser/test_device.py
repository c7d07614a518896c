"""What a test-taker's device does with its browser and its home screen."""

from playwright.sync_api import expect

from tests.browser.devices import PHONE, check_accessibility
from tests.browser.pages.pupil import PupilPage


def test_a_browser_that_is_too_old_is_told_so_and_keeps_its_link(records, open_device):
    link = records.new_session(age=9)["link"]
    page = open_device(records.url, PHONE).page
    page.add_init_script("CSS.supports = (...asked) => !asked.join().includes('color-mix')")
    page.goto(link)
    expect(page.get_by_role("main")).to_contain_text("This browser is too old")
    expect(page.get_by_role("main")).to_contain_text("Safari 16.4")
    assert page.url == link


def test_an_icon_made_on_an_iphone_opens_as_its_pupil(records, open_device):
    room = records.post("/classes", name="5C")
    safari, icon = (open_device(records.url, PHONE) for _ in range(2))
    safari.page.add_init_script("navigator.standalone = false")
    icon.page.add_init_script("navigator.standalone = true")
    safari.page.goto(room["join_link"])
    pupil = PupilPage(safari.page)
    code = pupil.join("Wren")
    pupil.button("I have written it down").tap()
    pupil.button("Put this on my home screen").tap()
    expect(safari.page.get_by_text("Tap Share")).to_be_visible()
    check_accessibility(safari.page)
    found = safari.context.new_cdp_session(safari.page).send("Page.getAppManifest")
    assert "start_url" not in found["data"]

    # The icon's storage starts empty.
    icon.page.goto(safari.page.url)
    expect(icon.page.get_by_text("Wren")).to_be_visible()
    pupil.button("Done").tap()
    expect(safari.page.get_by_text("Wren")).to_be_visible()
    assert code not in safari.page.url + icon.page.url
