import subprocess

from playwright.sync_api import expect

from tests.browser.devices import check_accessibility
from tests.browser.pages.examiner import ADMIN, Screen, SignInPage, UsersPage
from tests.released.corpus import PASSPHRASE, RELEASES, SECRET_KEY
from tests.servers import HALFSPLIT, environment, one_process


class ReviewPage(Screen):
    title = "Review the restore"


def test_an_administrator_reviews_a_restore_and_colleagues_get_back_in(open_device, tmp_path):
    command = [*HALFSPLIT, "restore", RELEASES[0].backup, "--passphrase-stdin"]
    env = environment(data_dir=tmp_path / "data", secret_key=SECRET_KEY)
    subprocess.run(command, input=PASSPHRASE, text=True, env=env, check=True)
    with one_process(tmp_path, secret_key=SECRET_KEY) as server:
        turned_away, page = open_device(server.url), open_device(server.url).page
        colleague = turned_away.page
        colleague.goto("/")
        SignInPage(colleague).sign_in("colleague@example.org")
        expect(colleague.get_by_role("alert")).to_contain_text("on hold")
        assert turned_away.faults.pop() == f"503 from {server.url}/api/v1/auth/token"

        page.goto("/")
        SignInPage(page).sign_in(ADMIN)
        page.get_by_role("link", name=ReviewPage.title).tap()
        ReviewPage(page).link("Users").last.tap()
        UsersPage(page).link(ReviewPage.title).tap()
        review = ReviewPage(page)
        review.button("Finish the review").tap()
        expect(page.get_by_text("Choose what happens to the links.")).to_be_visible()
        check_accessibility(page)
        review.choose("End them all")
        review.button("Finish the review").tap()
        review.button("Put back in use").tap()
        expect(page.get_by_text("Nothing is waiting for review")).to_be_visible()

        SignInPage(colleague).sign_in("colleague@example.org")
        expect(colleague.get_by_role("link", name="ADULT", exact=True)).to_be_visible()
