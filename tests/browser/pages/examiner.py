"""The examiner's screens, by touch and in English. Making one waits until it is shown."""

import re

from playwright.sync_api import expect

from tests.servers import PASSWORD

ADMIN = "admin@example.org"


class Screen:
    title = None

    def __init__(self, page, title=None):
        self.page = page
        self.heading = page.get_by_role("heading", level=1)
        self.dialog = page.get_by_role("dialog")
        self.alert = page.get_by_role("alert")
        self.rows = page.get_by_role("main").get_by_role("listitem")
        expect(page).to_have_title(f"{title or self.title} · Halfsplit")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def choose(self, label):
        """Taps a radio button or a switch, by the start of its label."""
        self.page.locator("label", has_text=re.compile(f"^{re.escape(label)}")).tap()

    def fill_new_password(self, password, label="Password"):
        self.field(label).fill(password)
        self.field("Repeat the password").fill(password)

    def open_menu(self):
        self.button("Menu").tap()

    def sign_out(self):
        self.open_menu()
        self.button("Sign out").tap()
        return SignInPage(self.page)


class SetupPage(Screen):
    title = "Welcome"

    def create_administrator(self, email=ADMIN, password=PASSWORD, organisation="Clinic"):
        self.field("Organisation").fill(organisation)
        self.field("Email").fill(email)
        self.fill_new_password(password)
        self.button("Create administrator").tap()
        return TakersPage(self.page)


class SignInPage(Screen):
    title = "Sign in"

    def sign_in(self, email=ADMIN, password=PASSWORD):
        """The screen that follows is the one whose address is open."""
        self.field("Email").fill(email)
        self.field("Password").fill(password)
        self.button("Sign in").tap()

    def give_code(self, code):
        self.field("Code").fill(code)
        self.button("Sign in").tap()


class TakersPage(Screen):
    title = "Test-takers"

    def fill_new(self, age, code=""):
        self.button("Add test-taker").tap()
        self.field("Age in years").fill(str(age))
        self.field("Code").fill(code)

    def add_and_start(self, age, code=""):
        self.fill_new(age, code)
        self.button("Save and start test").tap()
        return StartPage(self.page)

    def search(self, text):
        self.field("Search by code").fill(text)

    def open(self, code):
        self.link(code).tap()
        return HistoryPage(self.page)

    def start_test(self, code):
        self.link(f"Start test: {code}").tap()
        return StartPage(self.page)


class HistoryPage(Screen):
    title = "History"

    def open_latest_report(self):
        self.rows.first.get_by_role("link").tap()
        return ReportPage(self.page)


class StartPage(Screen):
    title = "Start a test"

    def choose_instrument(self, name):
        self.page.locator(f"label:has(input[value='{name}'])").tap()

    def skip_tutorial(self):
        self.button("More options").tap()
        self.choose("Instructions and practice")

    def hand_over(self):
        self.button("Start on this device").tap()
        self.page.wait_for_url(re.compile(r"/run\b"))

    def link_for_another_device(self):
        self.button("Use another device").tap()
        return self.field("Link").input_value()

    def follow(self):
        self.button("Follow the test").tap()
        return ReportPage(self.page)


class ReportPage(Screen):
    title = "Report"

    def __init__(self, page):
        super().__init__(page)
        self.document = page.get_by_role("article")

    def download_pdf(self):
        """The saved file's path."""
        with self.page.expect_download() as download:
            self.button("Download PDF").tap()
        assert download.value.suggested_filename.endswith(".pdf")
        return download.value.path()

    def continue_here(self):
        self.button("Continue on this device").tap()
        self.page.wait_for_url(re.compile(r"/run\b"))

    def stop(self, reason):
        self.button("Stop the test").tap()
        self.choose(reason)
        self.dialog.get_by_role("button", name="Stop the test").tap()
        expect(self.dialog).to_be_hidden()


class UsersPage(Screen):
    title = "Users"

    def make_link(self):
        self.button("Make a link").tap()
        link = self.field("Link").input_value()
        self.button("Close").tap()
        return link

    def invite(self, email):
        self.button("Invite").tap()
        self.field("Email").fill(email)
        return self.make_link()

    def add(self, email, password=PASSWORD):
        self.button("Add user").tap()
        self.field("Email").fill(email)
        self.fill_new_password(password)
        self.button("Save").tap()
