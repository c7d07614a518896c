"""What the writers of all formats are given."""

from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from halfsplit_api.analysis.exports.reading import Exported, Reader, aside
from halfsplit_api.analysis.exports.sheets import Row, Table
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


@dataclass
class Dataset:
    title: str
    made_at: datetime
    tables: list[Table]
    reader: Reader
    batches: list[list[UUID]]
    spool: Spool
    _written: Counter[str] = field(default_factory=Counter)

    async def rows(self, table: Table) -> AsyncIterator[list[Row]]:
        """Ask for the tables in order. Each session is read once, while the first is written, so
        all tables agree. No connection is held between batches."""
        if table is CODEBOOK:
            yield [
                [each.name, variable.name, variable.kind, _values(variable), variable.description]
                for each in self.tables
                for variable in each.variables
            ]
        elif table is CONTENTS:
            yield [[each.name, self._written[each.name], each.description] for each in self.tables]
        elif table is self.tables[0]:
            for ids in self.batches:
                yield await aside(self._first_rows, await self.reader.read(ids))
        else:
            waiting = self.spool.batches(table.name)
            while rows := await aside(next, waiting, None):
                yield rows

    def _first_rows(self, batch: list[Exported]) -> list[Row]:
        made = [table.rows(batch) for table in self.tables]
        for table, rows in zip(self.tables, made, strict=True):
            self._written[table.name] += len(rows)
            if rows and table is not self.tables[0]:
                self.spool.add(table.name, rows)
        return made[0]
