"""Question banks, classes and results, by touch and in English."""

import re

from playwright.sync_api import expect

from tests.browser.pages.examiner import Screen


class TeacherScreen(Screen):
    def confirm(self, name):
        self.dialog.get_by_role("button", name=name, exact=True).tap()

    def select(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)

    def pick_file(self, button, path):
        with self.page.expect_file_chooser() as chooser:
            self.button(button).tap()
        chooser.value.set_files(path)

    def download(self, button="Download"):
        """The saved file's path."""
        with self.page.expect_download() as download:
            self.button(button).tap()
        self.saved_as = download.value.suggested_filename
        return download.value.path()


class BanksPage(TeacherScreen):
    title = "Question banks"


class BankPage(TeacherScreen):
    def publish(self):
        self.link("Publishing").tap()
        self.page.get_by_role("button", name=re.compile("^Publish version")).tap()
        expect(self.page.get_by_text("holds all your changes")).to_be_visible()

    def add_question(self):
        self.link("Add a question").tap()
        return EditorPage(self.page, "New question")

    def edit(self, text):
        self.rows.get_by_role("link", name=text).tap()
        return EditorPage(self.page, "Edit question")


class EditorPage(TeacherScreen):
    def __init__(self, page, title):
        super().__init__(page, title)
        self.preview = page.get_by_role("region", name="Preview")
        self.text = self.box("Question")

    def box(self, name):
        return self.page.get_by_role("textbox", name=name, exact=True)

    def write(self, kind, text, fields):
        self.select("Kind", kind)
        self.text.fill(text)
        for name, value in fields.items():
            self.box(name).fill(value)

    def mark_right(self, *letters):
        for letter in letters:
            self.page.get_by_role("group", name=f"Option {letter}").get_by_label("Right").tap()

    def save_and_add(self):
        self.button("Save and add another").tap()
        expect(self.text).to_be_empty()

    def save(self):
        self.button("Save").tap()
        expect(self.text).to_be_hidden()


class ClassesPage(TeacherScreen):
    title = "Classes"

    def add(self, name):
        self.button("Add a class").tap()
        self.field("Class name").fill(name)
        self.confirm("Save")
        return ClassPage(self.page, name)


class ClassPage(TeacherScreen):
    def shown_code(self):
        return self.dialog.locator("code").inner_text()

    def open_results(self, quiz):
        self.link(quiz).tap()
        return TeacherScreen(self.page, quiz)
