"""A ZIP of SPSS files, a file a table."""

import zlib
from collections.abc import AsyncGenerator, AsyncIterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from anyio import CapacityLimiter, to_process
from pydantic_core import to_json

from halfsplit_api.analysis.exports.archive import Outbox
from halfsplit_api.analysis.exports.dataset import CAUTION, CODEBOOK, CONTENTS, Dataset
from halfsplit_api.analysis.exports.reading import aside
from halfsplit_api.analysis.exports.sav import write_sav
from halfsplit_api.analysis.exports.sheets import Row, Table

# pyreadstat needs a whole file's table in memory, so a longer one is continued in the next.
CELLS_IN_A_FILE = 2_500_000
_ONE_PROCESS = CapacityLimiter(1)


def is_installed() -> bool:
    return all(map(find_spec, ("pyreadstat", "pandas")))


def _packed(rows: list[Row]) -> bytes:
    return zlib.compress(to_json(list(zip(*rows, strict=True))), 1)


async def _parts(dataset: Dataset, table: Table) -> AsyncIterator[list[bytes]]:
    part: list[bytes] = []
    cells = 0
    async for rows in dataset.rows(table):
        if not rows:
            continue
        if cells >= CELLS_IN_A_FILE:
            yield part
            part, cells = [], 0
        part.append(await aside(_packed, rows))
        cells += len(rows) * len(table.variables)
    yield part


async def write(dataset: Dataset) -> AsyncGenerator[bytes]:
    outbox = Outbox()
    with outbox.archive() as archive:
        for table in (*dataset.tables, CODEBOOK, CONTENTS):
            number = 0
            async for part in _parts(dataset, table):
                number += 1
                name = table.name + (f"_{number}" if number > 1 else "")
                with TemporaryDirectory() as folder:  # pyreadstat writes only to a path
                    path = Path(folder, f"{name}.sav")
                    # In a thread, it would hold the interpreter and stall running tests.
                    await to_process.run_sync(
                        write_sav, path, table.variables, part, CAUTION, limiter=_ONE_PROCESS
                    )
                    await aside(archive.write, path, path.name)
                yield outbox.take()
    yield outbox.take()
