import json

from playwright.sync_api import expect

from tests.browser.devices import PHONE, check_accessibility
from tests.browser.pages.accounts import RetentionPage
from tests.browser.pages.examiner import HistoryPage, TakersPage, UsersPage


def test_a_person_is_shared_handed_over_exported_and_erased(records, sign_in):
    first, second = records.add_examiner(), records.add_examiner()
    taker = records.add_taker("PRIV-1")
    records.play(records.add_session(taker), 2)
    path = f"/test-takers/{taker['id']}"

    admin = HistoryPage(sign_in(path))
    admin.button("Sharing").tap()
    for user in (first, second):
        admin.field("Share with").select_option(user["id"])
        admin.button("Share").tap()
        expect(admin.button(f"Remove: {user['email']}")).to_be_visible()
    check_accessibility(admin.page)
    admin.button(f"Make owner: {first['email']}").tap()
    admin.button("Make owner").tap()
    expect(admin.dialog.get_by_role("listitem").filter(has_text=first["email"])).to_contain_text(
        "Owner"
    )

    colleague = HistoryPage(sign_in(path, second["email"], viewport=PHONE))
    expect(colleague.page.get_by_text("Only the record’s owner")).to_be_visible()
    admin.button(f"Remove: {second['email']}").tap()
    expect(admin.button(f"Remove: {second['email']}")).to_be_hidden()
    colleague.page.goto("/test-takers")
    expect(colleague.page.get_by_text("Add your first test-taker")).to_be_visible()

    admin.page.goto("/users")
    users = UsersPage(admin.page)
    users.button(f"Hand over: {first['email']}").tap()
    users.field("New owner").select_option(second["id"])
    check_accessibility(admin.page)
    users.button("Hand over").tap()
    expect(users.dialog.get_by_role("status")).to_contain_text("handed over")

    colleague.page.reload()
    takers = TakersPage(colleague.page)
    takers.field("Show").select_option("pupil")
    expect(takers.page.get_by_text("There is nobody of this kind")).to_be_visible()
    takers.field("Show").select_option("")
    expect(takers.link("PRIV-1")).to_be_visible()
    check_accessibility(takers.page)
    owner = takers.open("PRIV-1")
    with owner.page.expect_download() as download:
        owner.button("Download all data").tap()
    assert len(json.loads(download.value.path().read_bytes())["records"]["steps"]) == 2
    check_accessibility(owner.page)

    owner.button("Erase").tap()
    owner.field("Type the code to confirm").fill("PRIV-2")
    owner.button("Erase for good").tap()
    expect(owner.dialog).to_contain_text("This is not the person’s code.")
    check_accessibility(owner.page)
    owner.field("Type the code to confirm").fill("priv-1")
    owner.field("Type the code to confirm").press("Enter")
    expect(owner.heading).to_have_text("The person has been erased")
    assert records.client.get(path).status_code == 404
    owner.page.route("**/api/v1/test-takers?*", lambda route: None)  # leaves only the tab's memory
    owner.page.go_back()
    TakersPage(owner.page)
    assert owner.page.get_by_text("PRIV-1").count() == 0

    admin.page.goto("/retention")
    retention = RetentionPage(admin.page)
    for months, state in (("120", "Retention is on"), ("", "Retention is off")):
        retention.field("Added by examiners").fill(months)
        retention.button("Preview and save").tap()
        expect(retention.dialog).to_contain_text("People erased0" if months else "Nobody.")
        check_accessibility(admin.page)
        retention.button("Save these periods").tap()
        expect(retention.dialog).to_be_hidden()
        expect(admin.page.get_by_role("main")).to_contain_text(state)
    check_accessibility(admin.page)
