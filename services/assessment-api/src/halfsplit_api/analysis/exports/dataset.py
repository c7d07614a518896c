"""What the writers of all formats are given."""

from collections import Counter
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from uuid import UUID

from halfsplit_api.analysis.exports.reading import Exported, Reader, aside
from halfsplit_api.analysis.exports.rows import Rows, Spelt, Tier, flat
from halfsplit_api.analysis.exports.sheets import Group, Table
from halfsplit_api.analysis.exports.spool import Spool
from halfsplit_engine.contract.export_columns import Variable

CAUTION = (
    "Only sessions whose validity is `valid` have a score. Halfsplit's stimuli and default "
    "parameters are its own and are not clinically validated."
)


def _guide(topic: str, description: str, *names: str) -> Table:
    variables = [
        Variable(name=name, kind="integer" if name == "rows" else "text", description=name.title())
        for name in names
    ]
    return Table(topic, description, variables)


CODEBOOK = _guide("codebook", "Every column.", "table", "column", "type", "values", "description")
CONTENTS = _guide("contents", "Every table.", "table", "rows", "description")


def _values(variable: Variable) -> str | None:
    return "1 = yes, 0 = no" if variable.kind == "boolean" else ", ".join(variable.values) or None


def _spelt(rows: Rows[Tier], spell: Callable[[Tier], Spelt]) -> Rows[Spelt]:
    return Rows(rows.size, [*map(spell, rows.tiers)], rows.spans)


@dataclass
class Dataset:
    title: str
    made_at: datetime
    groups: list[Group]
    reader: Reader
    batches: list[list[UUID]]
    spool: Spool
    _written: Counter[str] = field(default_factory=Counter)

    @property
    def tables(self) -> list[Table]:
        return [table for group in self.groups for table in group.tables]

    async def rows(
        self, table: Table, spell: Callable[[Tier], Spelt]
    ) -> AsyncIterator[Rows[Spelt]]:
        """Ask for the tables in order, with one `spell`. Each session is read once, while the first
        is written, so all tables agree. No connection is held between batches."""
        if table is CODEBOOK:
            columns = (
                [each.name, variable.name, variable.kind, _values(variable), variable.description]
                for each in self.tables
                for variable in each.variables
            )
            yield _spelt(flat(table.variables, columns), spell)
        elif table is CONTENTS:
            counts = ([it.name, self._written[it.name], it.description] for it in self.tables)
            yield _spelt(flat(table.variables, counts), spell)
        elif table is self.tables[0]:
            for ids in self.batches:
                yield await aside(self._first_rows, await self.reader.read(ids), spell)
        else:
            waiting = self.spool.batches(table.name)
            while rows := await aside(next, waiting, None):
                yield rows

    def _first_rows(self, batch: list[Exported], spell: Callable[[Tier], Spelt]) -> Rows[Spelt]:
        once = cache(spell)
        made = [_spelt(rows, once) for group in self.groups for rows in group.rows(batch)]
        for at, (table, rows) in enumerate(zip(self.tables, made, strict=True)):
            self._written[table.name] += rows.size
            if at and rows.size:
                self.spool.add(table.name, rows)
        return made[0]
