"""CSV files in a Psych-DS folder."""

import json
from collections.abc import AsyncGenerator, Iterable
from typing import IO, Any

from halfsplit_api.analysis.exports.archive import Outbox
from halfsplit_api.analysis.exports.dataset import CAUTION, CODEBOOK, CONTENTS, Dataset
from halfsplit_api.analysis.exports.reading import aside
from halfsplit_api.analysis.exports.rows import Tier, joined
from halfsplit_api.analysis.exports.sheets import Table
from halfsplit_engine.kit.spreadsheets import csv_cell

# Some unpackers fail on ZIP64, so it is kept for tables that might pass 2 GB.
_BATCHES_WITHOUT_ZIP64 = 40


def _stem(table: Table) -> str:
    if table is CODEBOOK or table is CONTENTS:
        return f"documentation/{table.name}"
    task = f"task-{table.instrument}_" if table.instrument else ""
    return f"data/{task}description-{table.topic.replace('_', '')}_data"


def _spell(tier: Tier) -> list[str]:
    return tier.texts(csv_cell, ",")


def _write(file: IO[bytes], lines: Iterable[str]) -> None:
    file.write("\r\n".join([*lines, ""]).encode())


def _json(document: dict[str, Any]) -> str:
    return json.dumps({"@context": "https://schema.org/", **document}, ensure_ascii=False, indent=2)


def _sidecar(table: Table) -> str:
    """One name may mean different things in two instruments, so each file describes its own."""
    variables = [
        {"@type": "PropertyValue", "name": each.name, "description": each.description}
        for each in table.variables
    ]
    return _json({"variableMeasured": variables})


def _description(dataset: Dataset) -> str:
    names = (variable.name for table in dataset.tables for variable in table.variables)
    return _json(
        {
            "@type": "Dataset",
            "name": dataset.title,
            "description": f"Exported from Halfsplit. {CAUTION}",
            "dateCreated": dataset.made_at.isoformat(timespec="seconds"),
            "variableMeasured": list(dict.fromkeys(names)),
        }
    )


async def write(dataset: Dataset) -> AsyncGenerator[bytes]:
    outbox = Outbox()
    with outbox.archive() as archive:
        for table in (*dataset.tables, CODEBOOK, CONTENTS):
            large = len(dataset.batches) > _BATCHES_WITHOUT_ZIP64
            with archive.open(f"{_stem(table)}.csv", "w", force_zip64=large) as file:
                _write(file, [",".join(csv_cell(variable.name) for variable in table.variables)])
                async for rows in dataset.rows(table, _spell):
                    await aside(_write, file, joined(rows, ","))
                    yield outbox.take()
        for table in dataset.tables:
            archive.writestr(f"{_stem(table)}.json", _sidecar(table))
        # Last, so that what is rescued from a broken download is no Psych-DS dataset either.
        archive.writestr("dataset_description.json", _description(dataset))
    yield outbox.take()
