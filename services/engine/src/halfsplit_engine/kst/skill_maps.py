"""Structures in which an item is mastered by whoever has the skills that it needs."""

from collections.abc import Callable, Sequence

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kst.diagram import MAX_WIDTH, Diagram, TooWide
from halfsplit_engine.kst.structure import Booleans, State, StateList, Structure, bit_masks

MAX_SKILLS_WITH_ALTERNATIVES = 16
_MOST_WORK = 2_000_000  # comparisons of sets, so that a refusal is quick

# As bit masks: the skills known to be held, and sets of further skills not all of which are.
_Node = tuple[int, frozenset[int]]


class SkillMap:
    """`needs[item, skill]`: the item needs all of its skills."""

    def __init__(self, needs: Booleans) -> None:
        self.needs = needs
        self.item_count = len(needs)
        self._masks = bit_masks(needs)

    def orders(self) -> list[list[int]]:
        """An item comes once its last skill does, and so after all items that need less."""
        given = np.argsort(self.needs.argmax(axis=0), kind="stable")
        commonest = np.argsort(-self.needs.sum(axis=0), kind="stable")
        # Sorting by the columns from the last compares the rows as binary numbers.
        return [np.lexsort(self.needs[:, skills].T).tolist() for skills in (given, commonest)]

    def walk(self, order: list[int]) -> tuple[_Node, Callable[[_Node, int, bool], _Node | None]]:
        needed_after, later = {}, 0
        for item in reversed(order):
            needed_after[item] = later
            later |= self._masks[item]

        work = 0

        def decide(node: _Node, item: int, mastered: bool) -> _Node | None:
            nonlocal work
            held, lacking = node
            new, open_skills = self._masks[item] & ~held, needed_after[item]
            changed = {each & ~new for each in lacking if each & new} if mastered else {new}
            if 0 in changed:
                return None
            if (work := work + (len(changed) + 1) * len(lacking)) > _MOST_WORK:
                raise TooWide(item, MAX_WIDTH)
            # A set says nothing more if no later item could complete it, or if it holds another.
            sets = [each for each in lacking if each & open_skills == each]
            sets = [each for each in sets if not each & new] if mastered else sets
            for one in changed:
                if one & open_skills == one and not any(each & one == each for each in sets):
                    sets = [each for each in sets if each & one != one] + [one]
            return (held | new * mastered) & open_skills, frozenset(sets)

        return (0, frozenset()), decide

    def required(self) -> Booleans:
        return ~(self.needs @ ~self.needs.T)


class SkillDiagram(Diagram):
    def __init__(self, needs: Booleans) -> None:
        super().__init__(SkillMap(needs))
        self._needs = needs

    def outer_fringe(self, state: State) -> list[int]:
        """The items of the next larger states. Those with the same skills are learned together."""
        outside = np.flatnonzero(~state)
        brings = SkillMap(self._needs[outside] & ~(state @ self._needs)).required()
        return [int(item) for item in outside[~(brings & ~brings.T).any(axis=0)]]


def skill_structure(needs: Booleans, item_of_row: Sequence[int]) -> Structure:
    """Each row of `needs` is one set of skills that is enough for its item."""
    rows = np.array(item_of_row)
    items, skills = int(rows.max()) + 1, needs.shape[1]
    if len(rows) == items:
        return SkillDiagram(needs[rows.argsort()])
    if skills > MAX_SKILLS_WITH_ALTERNATIVES:
        raise Refused(
            "too_many_skills",
            f"A skill map with alternatives takes up to {MAX_SKILLS_WITH_ALTERNATIVES} skills, "
            f"and this one has {skills}.",
        )
    skill_sets = np.arange(2**skills)
    solved = np.zeros((items, len(skill_sets)), dtype=bool)
    for item, mask in zip(rows, needs @ (1 << np.arange(skills)), strict=True):
        solved[item] |= skill_sets & mask == mask
    return StateList.distinct(solved.T)
