"""The tower, read from its labels and solved by a search of its own."""

import re
from itertools import permutations

from playwright.sync_api import expect

from tests.browser.pages.runner import RunnerPage

PEGS = ["Tall peg", "Middle peg", "Short peg"]
BEADS = {"B": "Blue bead", "G": "Green bead", "Y": "Yellow bead"}


def read_position(label):
    return tuple("".join(re.findall(r"([BGY])\w+ bead", peg)) for peg in label.split(";"))


def legal_moves(position):
    for source, target in permutations(range(3), 2):
        if position[source] and len(position[target]) < 3 - target:
            pegs = list(position)
            pegs[source], pegs[target] = pegs[source][:-1], pegs[target] + pegs[source][-1]
            yield (source, target), tuple(pegs)


def shortest_solution(start, goal):
    paths, frontier = {start: []}, [start]
    for position in frontier:
        for move, reached in legal_moves(position):
            if reached not in paths:
                paths[reached] = [*paths[position], move]
                frontier.append(reached)
    return paths[goal]


class TowerPage(RunnerPage):
    def __init__(self, page):
        super().__init__(page)
        self.board = page.get_by_role("img", name=re.compile("^Board"))
        self.target = page.get_by_role("img", name=re.compile("^Goal"))
        self.counter = page.get_by_role("img", name=re.compile("^Moves allowed"))
        self.feedback = page.locator("[role=status] > p:has(svg)")

    @staticmethod
    def _read(picture):
        return read_position(picture.get_attribute("aria-label"))

    @property
    def position(self):
        return self._read(self.board)

    @property
    def goal(self):
        return self._read(self.target)

    @property
    def moves_left(self):
        allowed, used = map(int, re.findall(r"\d+", self.counter.get_attribute("aria-label")))
        return allowed - used

    def peg(self, index):
        return self.page.get_by_role("button", name=re.compile(f"^{PEGS[index]}"))

    def bead(self, letter):
        return self.button(BEADS[letter])

    def has_problem(self):
        """Waits for a problem that can be touched, or for one of the screens between problems."""
        between = self.closing.or_(self.button("Start"))
        between = between.or_(self.heading("Thank you for practising"))
        expect(self.peg(0).or_(between)).to_be_visible()
        if between.is_visible():
            return False
        self.pass_time(400)
        expect(self.page.locator("[inert]")).to_have_count(0)
        return True

    def touch(self, target, height=0.5):
        """Straight on the screen, as a finger does, whatever lies on top."""
        self.pass_time(300)
        box = target.bounding_box()
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] * height)

    def move(self, source, target):
        self.touch(self.bead(self.position[source][-1]))
        self.touch(self.peg(target), height=0.7)

    def solution(self):
        return shortest_solution(self.position, self.goal)

    def solve(self):
        for move in self.solution():
            self.move(*move)
        expect(self.feedback).to_have_text("Well done!")

    def fail(self):
        for _ in range(self.moves_left):
            position, goal = self.position, self.goal
            self.move(*next(move for move, reached in legal_moves(position) if reached != goal))
        expect(self.feedback).to_have_text("No moves left.")

    def leave_feedback(self):
        self.pass_time(4000)
        expect(self.feedback).to_be_hidden()
