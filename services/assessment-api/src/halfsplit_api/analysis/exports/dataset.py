"""What the writers of all formats are given."""

from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import datetime

from halfsplit_api.analysis.exports.reading import Reader, aside
from halfsplit_api.analysis.exports.sheets import Row, Table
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
    _written: Counter[str] = field(default_factory=Counter)

    async def rows(self, table: Table) -> AsyncIterator[list[Row]]:
        """No connection is held between batches. `CONTENTS` counts what was read before it."""
        if table is CODEBOOK:
            yield [
                [each.name, variable.name, variable.kind, _values(variable), variable.description]
                for each in self.tables
                for variable in each.variables
            ]
        elif table is CONTENTS:
            yield [[each.name, self._written[each.name], each.description] for each in self.tables]
        for ids in table.batches:
            rows = await aside(table.rows, await self.reader.read(ids))
            self._written[table.name] += len(rows)
            yield rows
