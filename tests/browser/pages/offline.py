"""Preparing a tablet, and its screen behind the PIN."""

from playwright.sync_api import expect

from tests.browser.pages.examiner import ADMIN, Screen, SignInPage

PIN = "481516"
SLOW = 120_000

# Every record of every store, as far as it can be read with no key.
READ_STORAGE = """async () => {
    const done = (it) => new Promise((resolve) => (it.onsuccess = () => resolve(it.result)));
    const found = [{ ...localStorage }, { ...sessionStorage }];
    for (const { name } of await indexedDB.databases()) {
        const database = await done(indexedDB.open(name));
        for (const store of database.objectStoreNames) {
            if (store === "definitions") continue;
            found.push(await done(database.transaction(store).objectStore(store).getAll()));
        }
        database.close();
    }
    return JSON.stringify(found);
}"""


class PreparePage(Screen):
    title = "Offline"

    @classmethod
    def signed_in(cls, page, email=ADMIN):
        page.goto("/tablets")
        SignInPage(page).sign_in(email)
        return cls(page)

    def prepare(self, *ticked, battery=None, blanks=0):
        for label in ticked:
            self.page.get_by_role("checkbox", name=label).first.check()
        if battery:
            self.field("Battery").select_option(label=battery)
            self.field("Blank places").fill(str(blanks))
        self.field("Name of this tablet").fill("Ward 3")
        self.field("PIN").fill(PIN)
        self.field("Repeat the PIN").fill(PIN)
        self.button("Prepare for offline").tap()
        expect(self.page.get_by_text("Ready. This tablet")).to_be_visible(timeout=SLOW)


class OfflineHome(Screen):
    title = "Offline tests"

    def type_pin(self, pin):
        self.field("PIN").fill(pin)
        self.button("Open").tap()

    def unlock(self):
        self.type_pin(PIN)
        expect(self.button("Lock")).to_be_visible()
        return self

    def person(self, code):
        return self.page.get_by_role("region", name=code)
