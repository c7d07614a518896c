"""CSV and XLSX files as numbered rows of text, the way people save them."""

from halfsplit_engine.kit.archives import MAX_UNPACKED_BYTES
from halfsplit_engine.kit.spreadsheets.reading import MAX_ROWS, read_table, read_tables
from halfsplit_engine.kit.spreadsheets.rows import MAX_CELLS, Row, Table
from halfsplit_engine.kit.spreadsheets.writing import (
    csv_cell,
    guard_formula,
    unguard_formula,
    write_csv,
    write_xlsx,
)

__all__ = [
    "MAX_CELLS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "Row",
    "Table",
    "csv_cell",
    "guard_formula",
    "read_table",
    "read_tables",
    "unguard_formula",
    "write_csv",
    "write_xlsx",
]
