"""A ZIP of SPSS files, a file a table."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from itertools import count
from tempfile import TemporaryFile
from zipfile import ZipFile

from halfsplit_api.analysis.exports import sav
from halfsplit_api.analysis.exports.archive import Outbox
from halfsplit_api.analysis.exports.dataset import CAUTION, CODEBOOK, CONTENTS, Dataset
from halfsplit_api.analysis.exports.reading import aside
from halfsplit_api.analysis.exports.sheets import Table
from halfsplit_api.analysis.exports.spool import Spool

# Nothing of a file can be sent until its longest texts are known, so a long table is cut up.
CELLS_IN_A_FILE = 2_500_000


async def _write_table(archive: ZipFile, dataset: Dataset, table: Table) -> AsyncGenerator[None]:
    """Pauses whenever there is something to send."""
    batches = dataset.rows(table, sav.spell)
    rows = await anext(batches, None)
    for number in count(1):
        with TemporaryFile() as waiting:
            shape, spool = sav.Shape(table.variables), Spool(waiting)
            while rows is not None and shape.rows * len(table.variables) < CELLS_IN_A_FILE:
                shape.take_in(rows)
                await aside(spool.add, table.name, rows)
                rows = await anext(batches, None)
            name = table.name + (f"_{number}" if number > 1 else "")
            with archive.open(f"{name}.sav", "w") as file:
                file.write(sav.dictionary(shape, dataset.made_at, CAUTION))
                for batch in spool.batches(table.name):
                    await aside(file.writelines, sav.cases(shape, batch))
                    yield
        if rows is None:
            return


async def write(dataset: Dataset) -> AsyncGenerator[bytes]:
    outbox = Outbox()
    with outbox.archive() as archive:
        for table in (*dataset.tables, CODEBOOK, CONTENTS):
            async with aclosing(_write_table(archive, dataset, table)) as writing:
                async for _ in writing:
                    yield outbox.take()
    yield outbox.take()
