"""One answer or one move, before any model has weighed it."""

from typing import NamedTuple, TypeVar

from halfsplit_engine.kst.structure import Floats

Chance = TypeVar("Chance", float, Floats)


class Trial(NamedTuple):
    """An answer needs only the first two. A move succeeds if it keeps to a shortest path."""

    item: int
    success: bool
    position: int | None = None  # the item that starts where the move did
    made: int = 0  # moves before this one
    needed: int = 1  # moves that solve the item


def hazard(failure: Chance, made: int, needed: int, first_move_share: float) -> Chance:
    """The chance of failing on this move, for someone who fails the whole item with `failure`.

    `first_move_share` of the failures fall on the first move, and the rest evenly on the others.
    """
    if made == 0:
        return failure * (first_move_share if needed > 1 else 1.0)
    each_later = (1 - first_move_share) / (needed - 1)
    return failure * each_later / (1 - failure * (first_move_share + (made - 1) * each_later))
