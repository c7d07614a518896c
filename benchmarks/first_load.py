"""The gzipped script that Chromium loads before a test-taker's first item, for each instrument."""

import gzip

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.targets import conclude, judge
from benchmarks.throwaway import throwaway_server
from tests.api.clinic import bearer, ok
from tests.browser.devices import CHROMIUM

TARGET_KB = 200


def script_kilobytes(chromium, link):
    page, scripts = chromium.new_page(), []
    page.on("response", lambda reply: reply.url.endswith(".js") and scripts.append(reply))
    page.goto(link, wait_until="networkidle")
    size = sum(len(gzip.compress(script.body())) for script in scripts)
    page.close()
    return size / 1000


def main():
    with throwaway_server() as server, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        headers = bearer(server.set_up()["access_token"])
        api = httpx.Client(base_url=f"{server.url}/api/v1", headers=headers, trust_env=False)
        taker = ok(api.post("/test-takers", json={"age_years": 30}))
        for instrument in ok(api.get("/instruments")):
            request = {"test_taker_id": taker["id"], "instrument": instrument["name"]}
            size = script_kilobytes(chromium, ok(api.post("/sessions", json=request))["link"])
            figures = f"{instrument['name']:10} {size:4.0f} KB"
            judge(figures, f"under {TARGET_KB} KB", size < TARGET_KB)


if __name__ == "__main__":
    main()
    conclude()
