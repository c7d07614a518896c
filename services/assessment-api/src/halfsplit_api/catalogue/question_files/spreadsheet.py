"""Questions in a CSV or XLSX table, one a row."""

import re
from collections.abc import Collection

from halfsplit_api.catalogue.question_files.collecting import (
    FULL_CREDIT,
    Answer,
    Entry,
    FindFile,
    ImportedBank,
)
from halfsplit_api.catalogue.question_files.letters import keyed_answers, read_key
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Place, Skip, notice
from halfsplit_api.catalogue.question_files.numbers import read_accepted_number
from halfsplit_api.catalogue.question_files.packages import rows_under_drawings
from halfsplit_api.catalogue.question_files.parameter_columns import ParameterColumns
from halfsplit_api.catalogue.question_files.words import meaning, spellings
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.questions import MAX_QUESTIONS
from halfsplit_engine.kit.archives import ZIP_SIGNATURE
from halfsplit_engine.kit.cell_types import as_written
from halfsplit_engine.kit.columns import Column, Columns, Record, Sheet
from halfsplit_engine.kit.spreadsheets import Row, Table, read_tables

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

_LETTER_ORDER = "AАБBВГҐДЕЄЖЗИІЇКС" + LETTERS[2:]  # either alphabet, or Latin with look-alikes
_LEVEL_NUMBERS = {
    f"{number}{decimals}": level
    for number, level in enumerate(("low", "medium", "high"), start=1)
    for decimals in ("", ".0", ",0", ".00", ",00")
}
_NUMBERED = re.compile(r"([^\W\d_]+)[ _-]?([1-9])")  # such as "Option 1"
_RETYPED_AS_DATE = re.compile(r"\d\d?[-.][^\W\d_]{3}|[^\W\d_]{3}[-.]\d\d")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec gen mag giu lug ago set ott dic "
_MONTHS += "січ лют бер кві тра чер лип сер вер жов лис гру"

Cells = dict[str, str]  # by column; an option's column is its letter


def _lettered(heading: str) -> str | None:
    """An option's column is its letter, and its feedback's is `feedback A`."""
    if numbered := _NUMBERED.fullmatch(heading):
        heading = f"{numbered[1]} {LETTERS[int(numbered[2]) - 1]}"
    lettered = re.fullmatch(r"(?:(.+)[ _-])?\(?([^\W\d_])[).]?", heading)
    if not lettered:
        return None
    letter = lettered[2].upper()
    match meaning("columns", lettered[1]) if lettered[1] else "option":
        case "option" | "answer":
            return letter
        case "feedback" | "picture" | "partial" as name:
            return f"{name} {letter}"
    return None


def _declared(*left_out: str) -> Columns:
    columns = [
        Column(name, headings, as_written, required=name in ("question", "answer"))
        for name, headings in spellings("columns").items()
        if name not in ("option", "partial", *left_out)
    ]
    return Columns(*columns, code="invalid_question", family=_lettered)


_COLUMNS = _declared()
_WITHOUT_STRUCTURE = _declared("code")  # which may well hold a program


def read_spreadsheet(data: bytes, bank: ImportedBank, find_file: FindFile) -> None:
    def passed_over(sheet: str, first: Row) -> None:
        place = Place(unit="row", number=first.number, part=sheet)
        bank.warnings.append(notice("sheet_ignored", place, "", sheet))

    try:
        tables = list(
            read_tables(data, bank.noting_titles(_COLUMNS.is_header), MAX_QUESTIONS, passed_over)
        )
    except Refused as error:
        if error.code != "too_many_rows":
            raise
        raise Refused("too_many_questions", str(error)) from error
    drawn_over = rows_under_drawings(data) if data.startswith(ZIP_SIGNATURE) else {}
    for table in tables:
        columns = ParameterColumns.of(table, bank.reading, _COLUMNS.meaning)
        _read_table(table, columns, bank, find_file, drawn_over.get(table.sheet or "", ()))
        if columns:
            bank.note_parameters(columns)


def _match(table: Table, bank: ImportedBank, has_parameters: bool) -> Sheet:
    has_links = _COLUMNS.among(table.header.cells) & {"prerequisites", "skills", "enemies"}
    sheet = (_COLUMNS if has_links or has_parameters else _WITHOUT_STRUCTURE).match(table)
    place = Place(unit="row", number=table.header.number, part=table.sheet)
    for at, heading in sheet.unread().items():
        if sheet.has_values(at):
            bank.warnings.append(notice("column_ignored", place, "", heading))
    return sheet


def _read_table(
    table: Table,
    parameters: ParameterColumns | None,
    bank: ImportedBank,
    find_file: FindFile,
    drawn_over: Collection[int],
) -> None:
    table = parameters.without_them() if parameters else table
    sheet = _match(table, bank, bool(parameters))
    columns, records = sheet.places, list(sheet.records())
    levels = {record.text("difficulty") for record in records}
    # On a scale of 1 to 5, a 3 is not "high".
    is_three_point = all(level in _LEVEL_NUMBERS for level in levels if re.match(r"-?\d", level))
    # Options under headings that were not understood must not leave a typed question behind.
    has_unread_options = not any(len(name) == 1 for name in columns) and (
        len(table.header.cells) - len(columns) - len(parameters.places if parameters else ()) >= 2
    )
    # One key of 0 shows that the file may count its options from there.
    counts_from_one = (
        "A" in columns
        and bool(_NUMBERED.fullmatch(sheet.heading("A")))
        and all("0" not in re.split(r"[,; ]+", record.text("answer")) for record in records)
    )
    topics: dict[str, str] = {}
    for record in records:
        row, cells = record.row, {name: record.text(name) for name in columns}
        if "kind" not in cells and (topic := cells.get("topic")):  # an export's are exact
            cells["topic"] = topics.setdefault(topic.casefold().rstrip("."), topic)
        place = Place(unit="row", number=row.number, part=table.sheet)
        with bank.entry(place, cells["question"], find_file) as entry:
            if row.number in drawn_over:
                raise Skip("picture_floating")
            _check_row(record)
            if has_unread_options and not cells.get("kind") and _key_is_elsewhere(row, cells):
                raise Skip("too_few_options")
            _read_row(entry, cells, counts_from_one)
            _read_level(entry, cells.get("difficulty", ""), is_three_point)
            if parameters:
                entry.fields["parameters"] = parameters.read(parameters.rows[row.number])


def _key_is_elsewhere(row: Row, cells: Cells) -> bool:
    return row.cells.count(cells["answer"]) > 1 or len(cells["answer"]) == 1


def _check_row(record: Record) -> None:
    if record.has_extra_cells:
        raise Skip("extra_cells")
    for name in filter(record.is_retyped, record.sheet.places if record.row.retyped else ()):
        raise Skip("retyped_cell", record.sheet.heading(name))


def _read_level(entry: Entry, cell: str, is_three_point: bool) -> None:
    word = cell.removesuffix(".")
    level = meaning("levels", word) or (_LEVEL_NUMBERS.get(word) if is_three_point else None)
    if cell and not level:
        entry.warn("unknown_level", cell)
    entry.fields["level"] = level


def _word(cells: Cells, column: str, group: str) -> str | None:
    if not (cell := cells.get(column)):
        return None
    if not (word := meaning(group, cell)):
        raise Skip("unknown_value", cell)
    return word


def _listed(cell: str) -> list[str]:
    return [] if cell in ("-", "–") else re.split(r"[,;\n]", cell)


def _shown(text: str, picture: str | None) -> Rich:
    return Rich(text, [(picture, "")] if picture else [])


def _read_row(entry: Entry, cells: Cells, numbered: bool) -> None:
    entry.ask(_shown(cells["question"], cells.get("picture")))
    if not cells["answer"]:
        raise Skip("no_answer")
    entry.fields.update(
        topic=cells.get("topic"),
        feedback=cells.get("feedback"),
        case_sensitive=_word(cells, "case_sensitive", "switch") == "yes",
        code=cells.get("code"),
        prerequisites=_listed(cells.get("prerequisites", "")),
        **{name: _listed(cells.get(name, "")) for name in ("skills", "tags", "enemies")},
        unscored=_word(cells, "unscored", "switch") == "yes",
    )
    options = {
        name: _shown(text, cells.get(f"picture {name}"))
        for name, text in sorted(cells.items(), key=lambda cell: _LETTER_ORDER.find(cell[0]))
        if len(name) == 1 and (text or cells.get(f"picture {name}"))
    }
    for text in (cells["answer"], *(option.text for option in options.values())):
        if _RETYPED_AS_DATE.fullmatch(text) and text.strip("0123456789-.").lower() in _MONTHS:
            entry.warn("looks_like_date", text)
    kind = _word(cells, "kind", "kinds")
    if options and kind in ("short_answer", "numerical"):
        raise Skip("invalid_question", "a question with a typed answer has no options")
    if options:
        texts = {letter: shown.text for letter, shown in options.items()}
        _read_choice(entry, cells, options, read_key(cells["answer"], texts, numbered), kind)
    else:
        _read_typed(entry, cells, kind or _kind_without_options(cells))


def _read_choice(
    entry: Entry, cells: Cells, options: dict[str, Rich], keys: set[str], kind: str | None
) -> None:
    several = kind == "multiple" or (kind in (None, "choice") and len(keys) > 1)
    answers = keyed_answers(options, keys, several)
    for letter, answer in zip(options, answers, strict=True):
        answer.feedback = cells.get(f"feedback {letter}")
    shuffle = _word(cells, "shuffle", "switch")
    entry.choice(answers, several, shuffle == "yes" if shuffle else None)
    for letter, option in zip(options, entry.fields["options"], strict=True):
        if (score := cells.get(f"partial {letter}", "")) not in ("", "0"):
            option["score"] = score
    if kind == "true_false":
        entry.fields["kind"] = kind
    elif kind is None:
        entry.notice_true_false()


def _kind_without_options(cells: Cells) -> str:
    key = cells["answer"]
    if meaning("truth", key):
        return "true_false"
    if all(letter.strip().upper() in cells for letter in key.split(",")):
        return "single"  # whose options are missing
    try:
        for part in key.split("|"):
            read_accepted_number(part)
    except Skip as skip:
        return "short_answer" if skip.code == "not_a_number" else "numerical"
    return "short_answer" if re.match(r"0\d", key) else "numerical"


def _read_typed(entry: Entry, cells: Cells, kind: str) -> None:
    comments = {at: cells.get(f"feedback {letter}", "") for at, letter in enumerate(LETTERS)}
    parts = [part.strip().replace("\\|", "|") for part in re.split(r"(?<!\\)\|", cells["answer"])]
    answers = [
        Answer(Rich(part), FULL_CREDIT, comments.get(at)) for at, part in enumerate(parts) if part
    ]
    if kind == "short_answer":
        entry.short_answer(answers)
    elif kind == "numerical":
        tolerance = f"±{cells['tolerance']}" if cells.get("tolerance") else ""
        entry.numerical([(a, read_accepted_number(a.shown.text + tolerance)) for a in answers])
    elif kind != "true_false":
        raise Skip("too_few_options")
    elif truth := meaning("truth", cells["answer"]):
        entry.true_false(truth == "true", comments[0], comments[1])
    else:
        raise Skip("unknown_value", cells["answer"])
