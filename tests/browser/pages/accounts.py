"""The screens for one's own account, one-time links and the audit log."""

from playwright.sync_api import expect

from tests.browser.pages.examiner import Screen, SignInPage, TakersPage


class InvitationPage(Screen):
    title = "Your invitation"

    def accept(self, password):
        self.fill_new_password(password)
        self.button("Create account").tap()
        return TakersPage(self.page)


class ResetPage(Screen):
    title = "Choose a new password"

    def choose_password(self, password):
        self.fill_new_password(password, "New password")
        self.button("Save").tap()
        self.button("Go to sign-in").tap()
        return SignInPage(self.page)


class AccountPage(Screen):
    title = "Password and security"

    def change_password(self, current, password):
        self.button("Change password").tap()
        self.field("Current password").fill(current)
        self.fill_new_password(password, "New password")
        self.button("Save").tap()

    def show_secret(self, password):
        self.button("Turn on").tap()
        self.field("Current password").fill(password)
        self.button("Continue").tap()
        codes = self.dialog.locator("li code")
        expect(codes).to_have_count(10)
        self.recovery_codes = codes.all_inner_texts()
        self.button("I have saved them").tap()
        expect(codes).to_have_count(0)
        return self.dialog.locator("code").inner_text().replace(" ", "")

    def turn_on(self, code):
        self.field("Code").fill(code)
        self.dialog.get_by_role("button", name="Turn on").tap()
        expect(self.dialog).to_be_hidden()


class EnrolPage(AccountPage):
    title = "Secure your account"


class AuditPage(Screen):
    title = "Audit log"


class RetentionPage(Screen):
    title = "Retention"
