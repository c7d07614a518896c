"""A prepared tablet in Chromium: its download, its start, its frames and its engine."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks import tablet_engine
from benchmarks.targets import conclude, judge
from tests.browser.devices import CHROMIUM, TABLET, Device
from tests.browser.pages.offline import OfflineHome, PreparePage
from tests.browser.records import Records
from tests.servers import one_process

TARGET_MB, TARGET_START_SECONDS, TARGET_STEP_MS = 20, 10, 50
SESSIONS = 100
WATCHED_SECONDS = 60

_KEPT = """async () => {
    const cache = await caches.open((await caches.keys())[0]);
    return (await cache.keys()).map((request) => request.url);
}"""
# Begins each block, and counts frames while a trial is on the screen.
_WATCH_FRAMES = """(seconds) => new Promise((resolve) => {
    const found = { drawn: 0, dropped: 0 }, end = performance.now() + 1000 * seconds;
    let last = null;
    requestAnimationFrame(function frame(time) {
        const inTrial = document.querySelector("[data-layer]:not([hidden])");
        if (inTrial && last) {
            found.drawn += 1;
            found.dropped += Math.max(0, Math.round((time - last) * 0.06) - 1);
        }
        last = inTrial ? time : null;
        const begins = (it) => /^(Begin|Go on anyway)$/.test(it.textContent.trim());
        if (!inTrial) [...document.querySelectorAll("button")].find(begins)?.click();
        time < end ? requestAnimationFrame(frame) : resolve(found);
    });
})"""


def plan(records, code, instrument):
    tests = [{"instrument": instrument, "tutorial": False}]
    return records.post("/sittings", test_taker_id=records.add_taker(code)["id"], tests=tests)


def watch_frames(page, label):
    page.get_by_role("button", name="Start").tap()
    page.get_by_role("heading", name="Welcome").wait_for(state="detached")
    page.get_by_role("button", name=re.compile("^Start")).tap()
    found = page.evaluate(_WATCH_FRAMES, WATCHED_SECONDS)
    print(f"{label}: {found['dropped']} frames dropped beside {found['drawn']} drawn")
    return found["dropped"]


def seconds_to_first_item(page):
    """From a new browser's first request, with the PIN and every tap made at once."""
    began = perf_counter()
    page.goto("/offline")
    OfflineHome(page).unlock().button("Begin: FIRST").tap()
    page.get_by_role("button", name="Start").tap()
    page.get_by_role("heading", name="Ready?").wait_for()
    return perf_counter() - began


def compare_engines(page):
    page.goto("/run")
    tablet_engine.start_engine(page)
    print("instrument      steps  differ  tablet p50  p95 ms   CPython p50  p95 ms")
    for name, forms in tablet_engine.definitions().items():
        found = tablet_engine.compare(page, forms, SESSIONS)
        there, here = (np.percentile(ms, [50, 95]) for ms in (found.tablet_ms, found.server_ms))
        figures = (
            f"{name:14} {found.steps:6} {len(found.differing):7} {there[0]:11.1f} {there[1]:7.1f}"
            f" {here[0]:13.2f} {here[1]:7.2f}"
        )
        judge(figures, f"p95 under {TARGET_STEP_MS} ms", there[1] < TARGET_STEP_MS)
        assert not found.differing, found.differing


def measure(chromium, server, profile):
    records = Records(server)
    plan(records, "FIRST", "matrices")
    plan(records, "TASK", "cpt")
    tablet = Device(chromium, server.url, TABLET, profile=profile)
    PreparePage.signed_in(tablet.page).prepare("FIRST", "TASK")
    files = [records.client.get(address) for address in tablet.page.evaluate(_KEPT)]
    megabytes = sum(file.num_bytes_downloaded for file in files) / 1e6
    kept = sum(len(file.content) for file in files) / 1e6
    figures = f"Download: {megabytes:.1f} MB, kept as {kept:.1f} MB"
    judge(figures, f"under {TARGET_MB} MB", megabytes < TARGET_MB)
    tablet.context.close()

    online = Device(chromium, server.url, TABLET)
    sitting = plan(records, "ONLINE", "cpt")
    online.page.goto(records.post(f"/sittings/{sitting['id']}/link")["link"])
    dropped_online = watch_frames(online.page, "Online")
    compare_engines(online.page)
    online.context.close()

    server.api.kill()
    page = Device(chromium, server.url, TABLET, profile=profile).page
    seconds = seconds_to_first_item(page)
    figures = f"Restart to first item: {seconds:.1f} s"
    judge(figures, f"under {TARGET_START_SECONDS} s", seconds < TARGET_START_SECONDS)
    page.goto("/offline")
    home = OfflineHome(page).unlock()
    home.button("Begin: TASK").tap()
    home.button("Seal it and begin").tap()
    dropped = watch_frames(page, "Offline")
    judge(f"Frames dropped offline: {dropped}", "no more than online", dropped <= dropped_online)


def main():
    with (
        TemporaryDirectory() as folder,
        one_process(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        measure(chromium, server, Path(folder) / "profile")


if __name__ == "__main__":
    main()
    conclude()
