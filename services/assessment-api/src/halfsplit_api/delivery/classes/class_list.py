"""A class list becomes pupils. Only the columns that the teacher chooses are kept, as labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.web.uploads import read_file
from halfsplit_api.delivery.classes import codes, joining, roster, service
from halfsplit_api.delivery.classes.assignment_schemas import MAX_PUPILS
from halfsplit_api.delivery.classes.schemas import MAX_LABEL, ClassList, ClassListQuery
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.cell_types import Words, name_key, tidy_name
from halfsplit_engine.kit.columns import Sheet
from halfsplit_engine.kit.spreadsheets import Row, Table, read_tables, unguard_formula

MAX_FILE_BYTES = 2 * 2**20

# In the order in which they are preferred as labels.
_HEADINGS = {
    "label": ["label", "etichetta", "позначка"],
    "name": [
        *(
            "name",
            "names",
            "full name",
            "first name",
            "given name",
            "forename",
            "last name",
            "surname",
        ),
        *("family name", "pupil", "pupils", "student", "students", "pupil name", "student name"),
        *("nome", "cognome", "nominativo", "cognome e nome", "nome e cognome", "alunno", "alunni"),
        *("studente", "studenti", "ім'я", "прізвище", "піб", "прізвище та ім'я", "учень", "учні"),
    ],
    "id": ["id", "id number", "student id", "pupil id", "code", "matricola", "codice", "код"],
    "number": ["number", "no", "n", "numero", "номер"],
}
_WORDS = Words(_HEADINGS, asides=r"\W")


@dataclass(frozen=True)
class _File:
    headings: list[str]
    has_header: bool
    columns: list[int]
    rows: list[Row]


def _is_header(cells: Sequence[str]) -> bool:
    return any(map(_WORDS.meaning, cells))


def _table(data: bytes, has_header: bool | None) -> tuple[Table, bool]:
    try:
        tables = list(read_tables(data, None if has_header is False else _is_header, MAX_PUPILS))
        has_header = has_header is not False
    except Refused as error:
        if error.code != "no_header":
            raise
        tables = list(read_tables(data, None, MAX_PUPILS))
    if len(filled := [each for each in tables if each.rows] or tables[:1]) > 1:
        raise Refused(
            "several_sheets", "More than one sheet holds a list. Save this class's alone."
        )
    return filled[0], bool(has_header)


def _read(query: ClassListQuery, data: bytes) -> _File:
    table, has_header = _table(data, query.has_header)
    sheet = Sheet(table, {}, "bad_class_list").without_total()
    rows = [it.row for it in sheet.records()] if has_header else [table.header, *sheet.table.rows]
    width = max(len(row.cells) for row in (table.header, *rows))
    named = table.header.cells if has_header else []
    headings = [(named[at:] or [""])[0] or f"#{at + 1}" for at in range(width)]
    if max(query.columns, default=0) > width:
        raise Refused("no_such_column", f"The file has {width} columns.")
    of_kind = (
        [at + 1 for at, it in enumerate(named) if _WORDS.meaning(it) == kind] for kind in _HEADINGS
    )
    # In a bare list, a comma is likelier to stand inside a name than before an address or a date.
    usual = next(filter(None, of_kind), [1, 2] if width == 2 and not has_header else [1])
    return _File(headings, has_header, query.columns or usual, rows)


def _labels(file: _File) -> list[str]:
    """No cell is quoted in a message, since messages may be logged."""
    rows_by_key: dict[str, int] = {}
    labels = []
    named = max((at for at, it in enumerate(file.headings, 1) if it != f"#{at}"), default=0)
    for row in file.rows:
        cells = (unguard_formula(cell) for at in file.columns for cell in row.cells[at - 1 : at])
        label = tidy_name(" ".join(cells))
        first = rows_by_key.setdefault(name_key(label), row.number)
        faults = {
            "extra_cells": (named > 1 and any(row.cells[named:]), "has more cells than the header"),
            "label_missing": (not label, "has nothing in the chosen columns"),
            "label_too_long": (len(label) > MAX_LABEL, f"gives over {MAX_LABEL} characters"),
            "label_retyped": (
                any(at - 1 in row.retyped for at in file.columns),
                "holds a date or another special value. Format the column as text",
            ),
            "label_repeated": (
                first != row.number,
                f"gives the same label as row {first}. Add a column that tells them apart",
            ),
        }
        for code, (is_found, cause) in faults.items():
            if is_found:
                raise ApiError(422, code, f"Row {row.number} {cause}.", row=row.number)
        labels.append(label)
    if not labels:
        raise ApiError(422, "no_pupils", "The list has no pupils.")
    return labels


def _compared(file: _File, present: Sequence[str]) -> ClassList:
    """A problem is raised."""
    taken, labels = set(map(name_key, present)), _labels(file)
    new = [label for label in labels if name_key(label) not in taken]
    joining.check_size(len(present) + len(new))
    return _listed(
        file, new=new, present=[it for it in labels if name_key(it) in taken], problem=None
    )


def _listed(file: _File, **found: object) -> ClassList:
    return ClassList.model_validate(vars(file) | found, extra="ignore")


async def preview(
    context: Context, caller: Staff, class_id: UUID, query: ClassListQuery, data: bytes
) -> ClassList:
    await service.get(context, caller, class_id)
    file = await read_file(partial(_read, query), data, query.encoding)
    members = await roster.members(context, caller, class_id)
    try:
        return _compared(file, [pupil.label for pupil in members])
    except ApiError as error:
        return _listed(file, new=[], present=[], problem=error.problem)


async def add(
    context: Context, caller: Staff, class_id: UUID, query: ClassListQuery, data: bytes
) -> ClassList:
    await service.get(context, caller, class_id)
    file = await read_file(partial(_read, query), data, query.encoding)
    async with context.database.write() as connection:
        present = await joining.present(connection, class_id)
        found = _compared(file, [roster.identity_of(context, row).label for row in present])
        if found.new:
            identities = [
                roster.Identity(nickname="", label=label, return_code=codes.new_code("return"))
                for label in found.new
            ]
            await joining.add_pupils(context, connection, caller, class_id, identities)
            await record(
                context, connection, caller, "class.import", class_id, pupils=len(identities)
            )
    return found
