"""The export dialog, wherever it opens."""

from playwright.sync_api import expect

from tests.api.analysis.exports.files import csv_tables
from tests.browser.devices import check_accessibility


def export_from(page, promise):
    """The tables that are downloaded, once the dialog has said what they will hold."""
    page.get_by_role("button", name="Export", exact=True).tap()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(promise)
    check_accessibility(page)
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Download").tap()
    tables = csv_tables(download.value.path().read_bytes())
    page.keyboard.press("Escape")
    return tables
