"""A batch of a table's rows, in which what several rows share is held and spelt once.

A move's row repeats its problem's cells, and those repeat its session's. Each is a tier.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, Generic, NamedTuple, TypeVar

from halfsplit_engine.contract.export_columns import Kind, Variable

Spelt = TypeVar("Spelt")

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_AS_NUMBER = {None: None, False: 0, True: 1}


class Column(NamedTuple):
    kind: Kind
    cells: Sequence[Any]  # each is text, a number or None


def _column(variable: Variable, values: Sequence[Any]) -> Column:
    if variable.kind == "boolean":
        values = [*map(_AS_NUMBER.__getitem__, values)]
    elif variable.kind == "json":
        keys = [*map(repr, values)]  # Lists cannot be keys, and encoding takes far longer.
        distinct = dict(zip(keys, values, strict=True))
        texts = {key: None if it is None else _to_json(it) for key, it in distinct.items()}
        values = [*map(texts.__getitem__, keys)]
    return Column(variable.kind, values)


class Tier:
    """Neighbouring columns, with a cell for each session, each record or each part of one."""

    def __init__(self, variables: Sequence[Variable], columns: Iterable[Sequence[Any]]) -> None:
        self.columns = [_column(*each) for each in zip(variables, columns, strict=True)]

    def texts(self, spell: Callable[[Any], str], separator: str) -> list[str]:
        """The cells of each entry, side by side."""

        def spelt(column: Column) -> Iterator[str]:
            if column.kind == "number":  # These seldom repeat, and 1 would pass for 1.0.
                return map(spell, column.cells)
            return map({cell: spell(cell) for cell in set(column.cells)}.__getitem__, column.cells)

        return [*map(separator.join, zip(*map(spelt, self.columns), strict=True))]


class Rows(NamedTuple, Generic[Spelt]):
    size: int
    tiers: list[Spelt]  # from the left; the last has an entry for each row
    spans: list[list[int]]  # for each of the others, how many rows each of its entries has


def flat(variables: list[Variable], rows: Iterable[Sequence[Any]]) -> Rows[Tier]:
    rows = list(rows)
    columns = zip(*rows, strict=True) if rows else [()] * len(variables)
    return Rows(len(rows), [Tier(variables, columns)], [])


def joined(rows: Rows[list[str]], separator: str) -> Iterator[str]:
    """Each row in full."""
    *outer, inner = rows.tiers
    spread = (
        chain.from_iterable(map(repeat, texts, span))
        for texts, span in zip(outer, rows.spans, strict=True)
    )
    return map(separator.join, zip(*spread, inner, strict=True))
