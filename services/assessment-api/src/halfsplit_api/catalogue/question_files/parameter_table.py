"""A table of parameters alone. Each row becomes a stand-in, for an item that is shown elsewhere."""

from collections.abc import Sequence

from halfsplit_api.catalogue.question_files.collecting import ImportedBank
from halfsplit_api.catalogue.question_files.notices import Place, Skip, notice
from halfsplit_api.catalogue.question_files.parameter_columns import (
    ParameterColumns,
    locate_items,
    parameter_named,
)
from halfsplit_api.catalogue.question_files.words import spellings, words
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel
from halfsplit_engine.contract.instruments.quiz.questions import MAX_QUESTIONS, Question
from halfsplit_engine.kit.cell_types import as_written, name_key
from halfsplit_engine.kit.columns import Column, Columns, Record, Sheet
from halfsplit_engine.kit.spreadsheets import read_tables, write_csv

_NAMED = spellings("columns")
_COLUMNS = Columns(
    Column("item", ["item", "item id", "itemid", "name", *_NAMED["code"]], as_written),
    Column("topic", ["group", *_NAMED["topic"]], as_written),
    Column("question", _NAMED["question"], as_written),
    code="invalid_question",
    repeats="earliest",
)


def _is_header(cells: Sequence[str]) -> bool:
    """Letters beside questions are more likely options, in a table that lacks its answers."""
    names = [parameter_named(cell) for cell in cells]
    may_be_options = {"A", "B"} <= set(cells) or "question" in _COLUMNS.among(cells)
    is_spelled_out = any(name and len(cell) > 1 for name, cell in zip(names, cells, strict=True))
    is_clear = is_spelled_out or not may_be_options or _COLUMNS.among(cells) - {"topic"} == {"item"}
    return locate_items(names) and is_clear and sum(map(bool, cells)) > 1


def read_parameters(data: bytes, bank: ImportedBank) -> None:
    table, *others = read_tables(data, bank.noting_titles(_is_header), MAX_QUESTIONS)
    if others:
        raise Refused("several_tables", "Several sheets hold item parameters. Keep only one.")
    columns = ParameterColumns.of(Sheet(table, {}, "").without_total().table, bank.reading, None)
    assert columns
    _read_rows(columns, bank)
    bank.note_parameters(columns)


def _read_rows(columns: ParameterColumns, bank: ImportedBank) -> None:
    table = columns.without_them()
    sheet, seen = _COLUMNS.match(table), set[str]()
    if "item" not in sheet.places and not columns.table.header.cells[0]:  # R's row names
        sheet.places["item"] = 0
    bank.names_items = "item" in sheet.places
    top = Place(unit="row", number=table.header.number, part=table.sheet)
    bank.warnings += [notice("column_ignored", top, "", it) for it in sheet.unread().values()]
    for row, rest in zip(columns.table.rows, table.rows, strict=True):
        if row.cells == columns.table.header.cells:
            continue
        record = Record(sheet, rest)
        bank.stand_ins += 1
        code = record.text("item") or str(bank.stand_ins)
        text = record.text("question") or words(bank.language)["stand_in"].format(code)
        place = Place(unit="row", number=row.number, part=table.sheet)
        with bank.entry(place, text, lambda _: None) as entry:
            if record.has_extra_cells:
                raise Skip("extra_cells")
            if name_key(code) in seen:
                raise Skip("repeated_item", code)
            seen.add(name_key(code))
            if (parameters := columns.read(row)) is None:
                raise Skip("bad_parameters", "b")
            best = len(parameters["thresholds"] or [0])
            options = [
                {"text": str(score), "credit": score / best or None} for score in range(best)
            ]
            ratings = [{"text": str(score), "value": score} for score in range(best + 1)]
            keyed = [*options, {"text": str(best), "correct": True}]
            entry.fields.update(
                kind="rating" if bank.is_questionnaire else "single",
                text=text,
                options=ratings if bank.is_questionnaire else keyed,
                shuffle=False,
                code=code,
                topic=record.text("topic"),
                parameters=parameters,
            )


def parameter_cells(question: Question, model: ItemModel | None, prefix: str) -> dict[str, float]:
    """Under catR's names."""
    if (given := question.parameters) is None:
        return {}
    cells = {"a": given.discrimination}
    if given.thresholds or model in ("graded", "gpcm"):
        series = {"graded": "beta", "gpcm": "delta"}.get(model or "", "b")
        steps = given.thresholds or [given.difficulty]
        cells |= {f"{series}{number}": step for number, step in enumerate(steps, 1)}
        cells |= {"c": given.guess} if given.guess else {}
        cells |= {"d": round(1 - given.slip, 12)} if given.slip else {}
    else:
        cells |= {"b": given.difficulty, "c": given.guess, "d": round(1 - given.slip, 12)}
    return {prefix + name: value for name, value in cells.items()}


def write_parameters(questions: Sequence[Question], model: ItemModel | None) -> bytes:
    """Items go by their codes if all have one, and otherwise by their places."""
    has_codes = all(question.code for question in questions)
    rows: list[dict[str, str | float | None]] = [
        {"item": question.code if has_codes else str(place), **parameter_cells(question, model, "")}
        for place, question in enumerate(questions, 1)
        if question.parameters
    ]
    header = list(dict.fromkeys(["item", *(name for row in rows for name in row)]))
    return write_csv([header, *([row.get(it) for it in header] for row in rows)])
