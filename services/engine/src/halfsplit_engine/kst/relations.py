"""Surmise relations: square matrices in which [p, q] says that p is a prerequisite of q."""

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.skill_maps import SkillDiagram
from halfsplit_engine.kst.structure import Booleans, Floats, StateList, items_of


def _composed(first: Booleans, second: Booleans) -> Booleans:
    """The boolean product, through floats because NumPy multiplies those far faster."""
    return first.astype(np.float32) @ second.astype(np.float32) > 0


def direct(relation: Booleans) -> Booleans:
    """Of a transitive relation, the pairs with nothing between them. Equivalent items have none."""
    strict = relation & ~relation.T
    return strict & ~_composed(strict, strict)


def depths(relation: Booleans) -> Floats:
    """For each item of a transitive relation, the longest chain of prerequisites below it."""
    strict = relation & ~relation.T
    depth = np.zeros(len(relation))
    for item in strict.sum(axis=0).argsort():
        depth[item] = depth[strict[:, item]].max(initial=-1) + 1
    return depth


def space_of(relation: Booleans) -> Diagram:
    """Items that are prerequisites of each other are mastered together."""
    closed = np.asarray(relation, bool) | np.eye(len(relation), dtype=bool)
    while not np.array_equal(further := _composed(closed, closed), closed):
        closed = further
    if np.count_nonzero(closed & closed.T) > len(closed):
        return SkillDiagram(closed.T)
    return Diagram(Prerequisites([[items_of(column)] for column in direct(closed).T]))


def span(basis: Booleans, most_states: int) -> StateList:
    """All unions of the rows."""
    states = np.zeros((1, basis.shape[1]), dtype=bool)
    for row in basis:
        states = StateList.distinct(np.vstack([states, states | row])).matrix()
        if len(states) > most_states:
            raise Refused("too_many_states", f"This basis spans over {most_states:,} states.")
    return StateList(states)
