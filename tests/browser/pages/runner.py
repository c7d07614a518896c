"""The test-taker's screens that every instrument shares, by touch and in English.

Call `page.clock.install()` first: holds and feedback are then skipped, not waited for.
"""

from contextlib import contextmanager

from playwright.sync_api import expect


class RunnerPage:
    def __init__(self, page):
        self.page = page
        self.padlock = page.get_by_role("button", name="Examiner: press and hold")
        self.menu = page.get_by_role("dialog")
        self.closing = self.heading("All done. Thank you!")

    def heading(self, name):
        return self.page.get_by_role("heading", name=name, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def pass_time(self, milliseconds):
        self.page.clock.fast_forward(milliseconds)

    def scenes(self):
        """Goes through the tutorial, and yields at each scene's caption."""
        self.button("Show me").tap()
        forward = self.button("Next").or_(self.button("Let me try"))
        last = False
        while not last:
            last = "Let me try" in forward.inner_text()
            yield self.page.locator("[aria-live=polite]:has(strong)")
            self.pass_time(500)
            forward.tap()

    def begin_test(self):
        self.button("Start").tap()

    @contextmanager
    def finger_on(self, target):
        box = target.bounding_box()
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        browser = self.page.context.new_cdp_session(self.page)
        browser.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
        yield
        browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def swipe_up_from(self, target, pixels):
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        browser = self.page.context.new_cdp_session(self.page)
        for risen in range(0, pixels, 20):
            kind, points = "touchMove" if risen else "touchStart", [{"x": x, "y": y - risen}]
            browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def hold_padlock(self):
        with self.finger_on(self.padlock):
            self.wait_out_hold()

    def leave_by_padlock(self):
        """With no release: Chromium may never confirm a touch on a page that is leaving."""
        self.padlock.dispatch_event("pointerdown", {"button": 0})
        self.wait_out_hold()

    def wait_out_hold(self):
        expect(self.padlock.locator("circle[pathLength]")).to_be_attached()
        self.pass_time(1500)

    def use_menu(self, action, reason=None, confirm=None):
        self.hold_padlock()
        self.button(action).tap()
        if reason:
            self.menu.get_by_text(reason).tap()
            self.button(confirm).tap()
        expect(self.menu).to_be_hidden()

    def skip(self, reason="Cannot do it"):
        self.use_menu("Skip this item", reason, "Skip")

    def stop(self, reason):
        self.use_menu("Stop the test", reason, "Stop")
