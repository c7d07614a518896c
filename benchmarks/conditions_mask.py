"""Planned against observed times until the CPT's mask, in Chromium and in real time.

python -m benchmarks.conditions_mask [BLOCKS]     needs the built SPA; 19 s a block
"""

import sys
import time
from collections import defaultdict
from statistics import fmean

from playwright.sync_api import sync_playwright

from benchmarks.throwaway import throwaway_server
from tests.browser.devices import CHROMIUM, TABLET, Device
from tests.browser.records import Records


def observe(blocks: int) -> dict:
    with throwaway_server() as server, sync_playwright() as playwright:
        records = Records(server)
        taker = records.post("/test-takers", age_years=30)
        choices = {"instrument": "cpt", "policy": "fixed", "tutorial": False}
        session = records.post("/sessions", test_taker_id=taker["id"], **choices)
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = Device(browser, server.url, TABLET).page
        page.goto(session["link"])
        page.get_by_role("button", name="Start").tap()
        begin, anyway = (page.get_by_role("button", name=name) for name in ("Begin", "anyway"))
        begin.or_(anyway).wait_for()
        if anyway.is_visible():
            anyway.tap()
        begin.tap()
        while True:
            time.sleep(20)
            result = records.get(f"/sessions/{session['id']}/report")["result"]
            if len(result["records"]) >= 8 * blocks:
                return result


def main(blocks: int = 16) -> None:
    result = observe(min(blocks, 16))
    frame_ms, by_level = result["device"]["frame_ms"], defaultdict(list)
    for record in result["records"]:
        by_level[record["level"]].append(record["stimulus_ms"])
    print(f"frame {frame_ms:.2f} ms\nplanned\ttrials\tmean\tleast\tmost\ton the planned frame")
    for level, times in sorted(by_level.items()):
        exact = sum(abs(each - level) < frame_ms / 2 for each in times)
        print(level, len(times), f"{fmean(times):.1f}", min(times), max(times), exact, sep="\t")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
