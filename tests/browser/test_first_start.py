"""A first start asks what Halfsplit is for, and the menu follows the answer."""

from playwright.sync_api import expect

from tests.browser.devices import LANDSCAPE, check_accessibility
from tests.browser.pages.accounts import InvitationPage
from tests.browser.pages.examiner import SetupPage
from tests.browser.pages.teacher import ClassesPage
from tests.servers import PASSWORD, one_process


def test_a_teacher_gets_a_teachers_menu_and_a_first_task_and_can_ask_for_more(
    open_device, tmp_path
):
    with one_process(tmp_path) as server:
        page = open_device(server.url, LANDSCAPE).page
        page.goto(server.setup_link)
        page.get_by_label("Quizzes for classes").check()
        check_accessibility(page)
        screen = SetupPage(page).create_administrator()
        menu = page.get_by_role("navigation", name="Menu")
        expect(menu.get_by_role("link", name="Classes")).to_be_visible()
        expect(menu.get_by_role("link", name="Studies")).to_have_count(0)
        check_accessibility(page)
        screen.link("Make a quiz").tap()
        expect(page.get_by_role("heading", name="Question banks")).to_be_visible()

        screen.link("Classes").tap()
        ClassesPage(page).add("7B")
        screen.link("Halfsplit").tap()
        expect(screen.heading).to_have_text("Classes")

        screen.link("Show more").tap()
        page.get_by_label("Research studies").check()
        check_accessibility(page)
        screen.button("Change my menu").tap()
        expect(page.get_by_text("Your menu has been changed.")).to_be_visible()
        expect(menu.get_by_role("link", name="Studies")).to_be_visible()
        page.reload()
        expect(menu.get_by_role("link", name="Studies")).to_be_visible()
        expect(menu.get_by_role("link", name="Training")).to_have_count(0)


def test_an_invited_colleague_is_asked_too(records, open_device):
    page = open_device(records.url, LANDSCAPE).page
    page.goto(records.post("/invitations", email="researcher@example.org")["link"])
    page.get_by_label("Research studies").check()
    screen = InvitationPage(page).accept(PASSWORD)
    expect(screen.link("Plan a study")).to_be_visible()
    expect(screen.link("Studies")).to_be_visible()
    expect(screen.link("Classes")).to_have_count(0)


def test_a_change_of_menu_is_saved_once_and_not_lost_by_leaving(records, sign_in):
    page = sign_in("/menu", email=records.add_examiner()["email"], viewport=LANDSCAPE)
    sent = []
    page.on("request", lambda request: request.method == "PATCH" and sent.append(request))
    save = page.get_by_role("button", name="Change my menu")
    # An untouched form would undo a choice that was made on another device meanwhile.
    expect(save).to_be_disabled()
    page.get_by_label("Research studies").check()
    page.get_by_role("link", name="Studies").tap()
    page.get_by_role("button", name="Keep editing").tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    save.evaluate("(button) => { button.click(); button.click(); }")
    expect(page.get_by_text("Your menu has been changed.")).to_be_visible()
    assert len(sent) == 1
    page.get_by_role("link", name="Studies").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("Studies")
