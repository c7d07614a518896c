"""An XLSX workbook, a sheet a table."""

from collections.abc import AsyncGenerator

from halfsplit_api.analysis.exports.archive import Outbox
from halfsplit_api.analysis.exports.dataset import CODEBOOK, CONTENTS, Dataset
from halfsplit_api.analysis.exports.reading import aside
from halfsplit_api.analysis.exports.rows import Tier, joined
from halfsplit_engine.kit.spreadsheets.workbook_parts import Sheets, cell_xml, finish


def _spell(tier: Tier) -> list[str]:
    return tier.texts(cell_xml, "")


async def write(dataset: Dataset) -> AsyncGenerator[bytes]:
    outbox = Outbox()
    names: list[str] = []
    with outbox.archive() as archive:
        for table in (*dataset.tables, CODEBOOK, CONTENTS):
            sheets = Sheets(archive, names, table.name, [it.name for it in table.variables])
            try:
                async for rows in dataset.rows(table, _spell):
                    await aside(sheets.add, joined(rows, ""))
                    yield outbox.take()
            finally:
                sheets.close()
        finish(archive, names)
    yield outbox.take()
