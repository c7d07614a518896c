"""The guide to adding an instrument, followed on a copy of the source."""

import os
import re
import shutil
import subprocess

from playwright.sync_api import expect
from pypdf import PdfReader

from tests import servers
from tests.browser.pages.examiner import ReportPage, SetupPage, SignInPage
from tests.browser.pages.runner import RunnerPage
from tests.needs import ROOT


def copy_with_the_example(folder):
    for part in ("services", "frontend", "examples/dots"):
        left_out = shutil.ignore_patterns("node_modules", "static")
        shutil.copytree(ROOT / part, folder / part, ignore=left_out)
    (folder / "frontend/node_modules").symlink_to(ROOT / "frontend/node_modules")
    guide = (ROOT / "docs/adding-an-instrument.md").read_text()
    copies = re.findall(r"^cp -r .*", guide, re.MULTILINE)
    assert len(copies) == 3
    for command in [*copies, "npm --prefix frontend run build"]:
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def test_three_folders_make_an_instrument_with_a_report(open_device, tmp_path, monkeypatch):
    copy_with_the_example(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, tmp_path.glob("services/*/src"))))
    with servers.one_process(tmp_path) as server:
        page = open_device(server.url).page
        page.clock.install()
        page.goto(server.setup_link)
        start = SetupPage(page).create_administrator().add_and_start(age=9)
        start.choose("Dots")
        start.hand_over()

        runner = RunnerPage(page)
        runner.begin_test()
        for _ in range(8):
            runner.button("Left").tap(trial=True)  # waits out the early-tap guard
            panels = page.locator("button:has(circle[r='0.035'])").element_handles()
            fuller = max(panels, key=lambda panel: len(panel.query_selector_all("circle")))
            with page.expect_response(re.compile("/steps/")) as reply:
                fuller.tap()
            fuller.wait_for_element_state("hidden")
        expect(runner.closing).to_be_visible()

        page.goto(re.search(r"/sessions/[^/]+", reply.value.url)[0] + "/report")
        SignInPage(page).sign_in()
        text = PdfReader(ReportPage(page).download_pdf()).pages[0].extract_text()
    assert re.search(r"ability is [1-9]\.\d logits", text)
    assert re.search(r"Correct\s+8\s+100%", text)
