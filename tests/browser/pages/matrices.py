"""The matrices test, read from the drawings on the screen and solved from those alone."""

import re

from playwright.sync_api import expect

from halfsplit_engine.contract.instruments.matrices import MatricesItem
from tests.browser.pages.runner import RunnerPage
from tests.engine.instruments.matrices.solver import solve

READ_MATRIX = """(matrix) => {
    const drawing = (svg) => ({
        width: svg.viewBox.baseVal.width,
        height: svg.viewBox.baseVal.height,
        paths: [...svg.children].map((path) => ({
            d: path.getAttribute("d"),
            fill: path.getAttribute("fill"),
            stroke: path.getAttribute("stroke"),
            stroke_width: Number(path.getAttribute("stroke-width")),
            dash: path.getAttribute("stroke-dasharray")?.split(" ").map(Number),
        })),
    });
    const cells = [...matrix.querySelectorAll("svg")];
    const options = [...document.querySelectorAll("[role=group] button svg")];
    const [first, gap] = [cells[0], matrix.lastChild].map((it) => it.getBoundingClientRect());
    const units = (pixels) => Math.round((pixels * cells[0].viewBox.baseVal.width) / first.width);
    const hole = { x: units(gap.x - first.x), y: units(gap.y - first.y), size: units(gap.width) };
    return {
        layout: { 1: "single", 3: "2x2", 8: "3x3" }[cells.length],
        cells: cells.map(drawing),
        gap: cells.length === 1 ? hole : null,
        options: options.map(drawing),
    };
}"""


class MatricesPage(RunnerPage):
    def __init__(self, page):
        super().__init__(page)
        self.matrix = page.get_by_role("img", name=re.compile("missing$"))
        self.options = page.get_by_role("button", name=re.compile("^Piece"))
        self.arrow = self.button("Go on with this piece")
        self.feedback = page.locator("[role=status] > p:has(svg)")

    def has_problem(self):
        """Waits for a problem that can be touched, or for one of the screens between problems."""
        between = self.closing.or_(self.button("Start")).or_(self.button("Show me"))
        expect(
            self.arrow.and_(self.page.locator("[aria-disabled=true]")).or_(between)
        ).to_be_visible()
        if between.is_visible():
            return False
        self.pass_time(400)
        expect(self.page.locator("[inert]")).to_have_count(0)
        return True

    def read(self):
        return MatricesItem(**self.matrix.evaluate(READ_MATRIX))

    def touch(self, target):
        box = target.bounding_box()
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def answer(self, right):
        """Returns the item and the option chosen."""
        item = self.read()
        [key] = solve(item)
        choice = key if right else (key + 1) % len(item.options)
        self.touch(self.options.nth(choice))
        self.touch(self.arrow)
        return item, choice

    def leave_feedback(self):
        self.pass_time(4000)
        expect(self.feedback).to_be_hidden()

    def answer_until(self, heading):
        waiting, ending = (
            self.arrow.and_(self.page.locator("[aria-disabled=true]")),
            self.heading(heading),
        )
        while True:
            expect(waiting.or_(ending)).to_be_visible()
            if ending.is_visible():
                return
            assert self.has_problem()
            self.answer(right=True)
