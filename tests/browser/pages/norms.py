"""Importing and building norms."""

from playwright.sync_api import expect

from tests.browser.devices import check_accessibility, upload
from tests.browser.pages.examiner import Screen


class NormsPage(Screen):
    title = "Norms"

    def begin(self, link):
        self.link(link).tap()
        self.field("Instrument").select_option("tower")
        self.field("Form").select_option("4-8")

    def upload(self, text):
        upload(self.page, f"{len(text)}.csv", text)

    def save(self, name):
        self.field("Name").fill(name)
        self.field("Source").fill("Invented for this test")
        check_accessibility(self.page)
        self.button("Save").tap()
        expect(self.rows.filter(has_text=name)).to_be_visible()
