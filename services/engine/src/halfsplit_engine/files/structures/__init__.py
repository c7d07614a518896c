"""Knowledge structures in files."""

from typing import Literal

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files.structures.digits import is_digit_format, read_digits, write_digits
from halfsplit_engine.files.structures.named import MAX_FILE_STATES, NamedStructure
from halfsplit_engine.files.structures.sheets import read_sheet
from halfsplit_engine.kit.archives import check_size
from halfsplit_engine.kit.encodings import decode_text
from halfsplit_engine.kit.spreadsheets import write_csv
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.relations import direct, space_of
from halfsplit_engine.kst.structure import items_of

StructureFormat = Literal["csv", "matrix", "kst", "srbt", "prerequisites"]

_WORKBOOK_SIGNATURES = (b"PK", b"\xd0\xcf")


def read_structure(data: bytes, name: str = "") -> NamedStructure:
    """Any format, told by its content. Only a KST basis may need its file's `name`, `*.bas`."""
    check_size(len(data))
    if not data.startswith(_WORKBOOK_SIGNATURES) and is_digit_format(text := decode_text(data)):
        return read_digits(text, is_basis=name.lower().endswith(".bas"))
    return read_sheet(data)


def write_structure(named: NamedStructure, file_format: StructureFormat) -> bytes:
    if file_format == "prerequisites":
        return _write_prerequisites(named)
    if (count := named.structure.state_count) > MAX_FILE_STATES:
        raise Refused(
            "too_many_states",
            f"{count:,} states are too many to list. The format `prerequisites` has no limit.",
        )
    states = named.structure.matrix()
    states = states[np.argsort(states.sum(axis=1), kind="stable")]
    if file_format == "csv":
        return write_csv([named.items, *states.astype(np.uint8).tolist()])
    return write_digits(states, file_format)


def _write_prerequisites(named: NamedStructure) -> bytes:
    structure, names = named.structure, named.items
    if isinstance(structure, Diagram) and isinstance(structure.rules, Prerequisites):
        needs = [sorted(map(sorted, clauses)) for clauses in structure.rules.clauses]
    else:
        relation = structure.required()
        has_twins = np.count_nonzero(relation & relation.T) > len(names)
        if has_twins or space_of(relation).state_count != structure.state_count:
            raise Refused(
                "not_prerequisites",
                "A list of prerequisites would give other states than this structure has. "
                "Write the states, as csv, matrix, kst or srbt.",
            )
        needs = [[items_of(column)] for column in direct(relation).T]
    cells = [" | ".join("; ".join(names[at] for at in each) for each in ways) for ways in needs]
    return write_csv([["item", "prerequisites"], *zip(names, cells, strict=True)])
