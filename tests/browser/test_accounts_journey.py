"""From an invitation to a recovered account, and what the audit log then says."""

import pytest
from playwright.sync_api import expect

from tests.api.access.accounts.phone import Phone
from tests.browser.devices import check_accessibility
from tests.browser.pages.accounts import (
    AccountPage,
    AuditPage,
    EnrolPage,
    InvitationPage,
    ResetPage,
)
from tests.browser.pages.examiner import ADMIN, ReportPage, SignInPage, TakersPage, UsersPage
from tests.browser.pages.tower import TowerPage
from tests.browser.records import Records
from tests.servers import PASSWORD

EMAIL = "invited@example.org"
SECOND, THIRD = "a second long password", "a third long password"


def test_a_colleague_is_invited_secures_the_account_and_is_let_back_in(
    records, sign_in, open_device
):
    users = UsersPage(sign_in("/users"))
    invitation = users.invite(EMAIL)
    page = open_device(records.url).page
    page.goto(invitation)
    InvitationPage(page).accept(PASSWORD).open_menu()
    page.get_by_role("link", name="Password and security").tap()

    account = AccountPage(page)
    account.change_password("a guess", SECOND)
    expect(account.alert).to_contain_text("current password is wrong")
    account.button("Cancel").tap()
    account.change_password(PASSWORD, SECOND)
    expect(account.dialog).to_be_hidden()
    phone = Phone(account.show_secret(SECOND))
    check_accessibility(page)
    account.turn_on(used := phone.code())

    form = account.sign_out()
    form.sign_in(EMAIL, SECOND)
    form.give_code(used)
    expect(form.alert).to_contain_text("wrong or has been used")
    form.give_code(phone.code(30))
    TakersPage(page)

    users.page.reload()
    users.button(f"Restore access: {EMAIL}").tap()
    users.button("Turn off two-step sign-in").tap()
    expect(users.dialog).to_contain_text("password alone")
    check_accessibility(users.page)
    page.goto(users.make_link())
    ResetPage(page).choose_password(THIRD).sign_in(EMAIL, THIRD)
    TakersPage(page)
    page.goto(invitation)
    expect(InvitationPage(page).alert).to_contain_text("has been used")

    users.page.goto("/audit")
    audit = AuditPage(users.page)
    audit.field("What").select_option(label="Failed sign-ins")
    refused = audit.rows.filter(has_text="right password, wrong code")
    expect(refused).to_contain_text(f"Account: {EMAIL}")
    refused.get_by_role("button", name="Its history").tap()
    expect(audit.rows.last).to_contain_text("Account created")
    audit.field("Who").select_option(label="admin@example.org")
    expect(audit.rows).to_contain_text(["Link for a new password", "Two-step sign-in turned off"])
    check_accessibility(audit.page)
    audit.field("To").fill("2020-01-01")
    expect(audit.page.get_by_text("No entry matches")).to_be_visible()


def test_idleness_signs_out_a_watching_examiner_and_never_a_test_taker(records, open_device):
    session = records.add_session(records.add_taker("IDLE-1"))
    page = open_device(records.url, reduced_motion="reduce").page
    page.clock.install()
    page.goto(f"/sessions/{session['id']}/report")
    SignInPage(page).sign_in()
    report = ReportPage(page)
    expect(report.button("Continue on this device")).to_be_visible()

    with page.expect_request(f"**/api/v1/sessions/{session['id']}") as poll:
        page.clock.fast_forward("29:05")
    assert int(poll.value.headers["halfsplit-idle-seconds"]) == pytest.approx(29 * 60, abs=55)
    report.button("Stay signed in").tap()
    page.clock.fast_forward("20:00")
    report.heading.tap()
    page.clock.fast_forward("20:00")
    expect(report.button("Continue on this device")).to_be_visible()
    with page.expect_response("**/auth/logout"):
        page.clock.fast_forward("10:05")
    expect(page.get_by_text("after a while without activity")).to_be_visible()
    assert "IDLE-1" not in page.content()

    SignInPage(page).sign_in()
    ReportPage(page).continue_here()
    tower = TowerPage(page)
    tower.begin_test()
    assert tower.has_problem()
    page.clock.fast_forward("45:00")
    tower.solve()
    tower.leave_feedback()
    tower.stop("Tiredness")
    expect(tower.closing).to_be_visible()
    tower.leave_by_padlock()
    SignInPage(page).sign_in()
    expect(ReportPage(page).document).to_be_visible()
    assert records.get(f"/sessions/{session['id']}/report")["counts"]["correct"] == 1


def test_a_required_second_step_is_set_up_and_survives_a_lost_phone(server, open_device):
    with Records(server) as records:
        email = records.add_examiner()["email"]
    office, tablet = open_device(server.url).page, open_device(server.url).page
    for page, who in ((office, ADMIN), (tablet, email)):
        page.goto("/account")
        SignInPage(page).sign_in(who)
    own = AccountPage(office)
    own.turn_on(Phone(own.show_secret(PASSWORD)).code())
    office.goto("/users")
    users = UsersPage(office)
    office.get_by_text("Require two-step sign-in").tap()
    expect(office.get_by_role("switch")).to_be_checked()

    tablet.get_by_role("link", name="Halfsplit").tap()
    enrol = EnrolPage(tablet)
    check_accessibility(tablet)
    enrol.turn_on(Phone(enrol.show_secret(PASSWORD)).code())
    form = TakersPage(tablet).sign_out()
    form.sign_in(email)
    form.button("I have lost the phone").tap()
    form.field("Recovery code").fill(enrol.recovery_codes[0])
    form.button("Sign in").tap()

    # With no code left to hand, the form must not go on demanding one.
    form = TakersPage(tablet).sign_out()
    form.sign_in(email)
    expect(form.field("Code")).to_be_visible()
    office.reload()
    users.button(f"Restore access: {email}").tap()
    users.button("Turn off two-step sign-in").tap()
    expect(users.dialog).to_contain_text("password alone")
    form.button("Sign in").tap()
    EnrolPage(tablet)
