"""A structure with the names of its items."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Literal

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kst.diagram import TooWide
from halfsplit_engine.kst.prerequisites import Cycle
from halfsplit_engine.kst.structure import Structure

MAX_ITEMS = 1000
MAX_FILE_STATES = 1_000_000

Source = Literal["states", "basis", "relation", "prerequisites", "skill map", "goal space"]


@dataclass(frozen=True)
class NamedStructure:
    items: Sequence[str]
    structure: Structure
    source: Source
    by_position: bool = False  # the file had no names, so answers are matched by their order


def letter_names(count: int) -> list[str]:
    """As R's kstIO names them: a to z, then a.1 and so on."""
    places = (divmod(item, len(ascii_lowercase)) for item in range(count))
    return [ascii_lowercase[letter] + f".{turn}" * (turn > 0) for turn, letter in places]


def check_item_count(count: int) -> None:
    if not 0 < count <= MAX_ITEMS:
        raise Refused("item_count", f"A structure has 1 to {MAX_ITEMS:,} items, not {count:,}.")


@contextmanager
def naming(items: Sequence[str]) -> Iterator[None]:
    """Turns the mathematics' errors into refusals that name the items."""
    check_item_count(len(items))
    try:
        yield
    except Cycle as cycle:
        circle = " needs ".join(items[item] for item in reversed(cycle.items))
        raise Refused("cycle", f"The prerequisites form a cycle: {circle}.") from cycle
    except TooWide as wide:
        raise Refused("too_wide", wide.reason(items[wide.item])) from wide
