"""Questions in a CSV or XLSX table, one a row."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from halfsplit_api.catalogue.question_files.collecting import ImportedBank
from halfsplit_api.catalogue.question_files.entry import FULL_CREDIT, Answer, Entry, FindFile
from halfsplit_api.catalogue.question_files.letters import keyed_answers, read_key, read_places
from halfsplit_api.catalogue.question_files.markup import Rich, with_picture, with_tex
from halfsplit_api.catalogue.question_files.notices import Place, Skip, notice
from halfsplit_api.catalogue.question_files.numbers import read_accepted_number, read_number
from halfsplit_api.catalogue.question_files.packages import rows_under_drawings
from halfsplit_api.catalogue.question_files.parameter_columns import ParameterColumns
from halfsplit_api.catalogue.question_files.sheet_headings import (
    COLUMNS,
    LETTERS,
    NUMBERED,
    WITHOUT_STRUCTURE,
    in_our_words,
    is_header,
)
from halfsplit_api.catalogue.question_files.words import meaning, words
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.questions import MAX_QUESTIONS
from halfsplit_engine.kit.archives import ZIP_SIGNATURE
from halfsplit_engine.kit.columns import Record, Sheet
from halfsplit_engine.kit.spreadsheets import Row, Table, read_tables

_LETTER_ORDER = "AАБBВГҐДЕЄЖЗИІЇКС" + LETTERS[2:]  # either alphabet, or Latin with look-alikes
_LEVEL_NUMBERS = {
    f"{number}{decimals}": level
    for number, level in enumerate(("low", "medium", "high"), start=1)
    for decimals in ("", ".0", ",0", ".00", ",00")
}
_RETYPED_AS_DATE = re.compile(r"\d\d?[-.][^\W\d_]{3}|[^\W\d_]{3}[-.]\d\d")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec gen mag giu lug ago set ott dic "
_MONTHS += "січ лют бер кві тра чер лип сер вер жов лис гру"

_FEEDBACK = [f"feedback {letter}" for letter in LETTERS]

Cells = dict[str, str]  # by column; an option's column is its letter


@dataclass(frozen=True)
class _Habits:
    """What the whole table shows about how to read a cell."""

    counts_from_one: bool
    is_of_a_game: bool  # Kahoot, Blooket or Quizizz, whose keys are always places
    is_an_export: bool
    groups_with_points: bool
    is_workbook: bool


def read_spreadsheet(data: bytes, bank: ImportedBank, find_file: FindFile) -> None:
    def passed_over(sheet: str, first: Row) -> None:
        place = Place(unit="row", number=first.number, part=sheet)
        bank.warnings.append(notice("sheet_ignored", place, "", sheet))

    try:
        tables = list(read_tables(data, bank.noting_titles(is_header), MAX_QUESTIONS, passed_over))
    except Refused as error:
        if error.code != "too_many_rows":
            raise
        raise Refused("too_many_questions", str(error)) from error
    drawn_over = rows_under_drawings(data) if data.startswith(ZIP_SIGNATURE) else {}
    for table in map(in_our_words, tables):
        columns = ParameterColumns.of(table, bank.reading, COLUMNS.meaning)
        _read_table(table, columns, bank, find_file, drawn_over.get(table.sheet or "", ()))
        if columns:
            bank.note_parameters(columns)


def _match(table: Table, bank: ImportedBank, has_parameters: bool) -> Sheet:
    has_links = COLUMNS.among(table.header.cells) & {"prerequisites", "skills", "enemies"}
    sheet = (COLUMNS if has_links or has_parameters else WITHOUT_STRUCTURE).match(table)
    place = Place(unit="row", number=table.header.number, part=table.sheet)
    for at, heading in sheet.unread().items():
        if sheet.has_values(at) and not ("time" in sheet.places and "#" in heading):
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
    has_unread_options = not any(len(it) == 1 or it == "wrong A" for it in columns) and (
        len(table.header.cells) - len(columns) - len(parameters.places if parameters else ()) >= 2
    )
    # One key of 0 shows that the file may count its options from there.
    counts_from_one = (
        "A" in columns
        and bool(NUMBERED.fullmatch(sheet.heading("A")))
        and all("0" not in re.split(r"[,; ]+", record.text("answer")) for record in records)
    )
    italian = [words("it")["columns"][name][0] for name in ("question", "answer")]
    is_an_export = "kind" in columns and sheet.heading("kind") == "kind"
    habits = _Habits(
        counts_from_one,
        is_of_a_game=counts_from_one and "time" in columns,
        is_an_export=is_an_export,
        groups_with_points=bank.language == "it" or sheet.heading("question").casefold() in italian,
        is_workbook=bank.format == "xlsx",
    )
    for record in records:
        row, cells = record.row, {name: record.text(name) for name in columns}
        if habits.is_of_a_game and not (cells["question"] or cells["answer"] or cells["A"]):
            continue  # Templates number their empty rows.
        if habits.is_of_a_game and "typing" in row.cells[max(columns.values()) + 1 :]:
            cells["kind"] = "short_answer"
        place = Place(unit="row", number=row.number, part=table.sheet)
        with bank.entry(place, cells["question"], find_file) as entry:
            if row.number in drawn_over:
                raise Skip("picture_floating")
            _check_row(record, habits)
            if has_unread_options and not cells.get("kind") and _key_is_elsewhere(row, cells):
                raise Skip("too_few_options")
            _read_row(entry, cells, habits)
            _read_level(entry, cells.get("difficulty", ""), is_three_point)
            if parameters:
                entry.fields["parameters"] = parameters.read(parameters.rows[row.number])


def _key_is_elsewhere(row: Row, cells: Cells) -> bool:
    return row.cells.count(cells["answer"]) > 1 or len(cells["answer"]) == 1


def _check_row(record: Record, habits: _Habits) -> None:
    if record.has_extra_cells and not (habits.is_of_a_game and "typing" in record.row.cells):
        raise Skip("extra_cells")
    skip_if_retyped(record)


def skip_if_retyped(record: Record) -> None:
    if record.row.retyped and (name := next(filter(record.is_retyped, record.sheet.places), None)):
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


def _shown(entry: Entry, cells: Cells, habits: _Habits, column: str, picture: str = "") -> Rich:
    """An export must read back as it was, dollar signs and all."""
    text = with_tex(typed := cells.get(column, ""))
    if habits.is_an_export and text != typed:
        entry.warn("dollars_as_typed")
        text = typed
    return with_picture(Rich(text), cells.get(picture))


def _read_row(entry: Entry, cells: Cells, habits: _Habits) -> None:
    shown = partial(_shown, entry, cells, habits)
    entry.ask(shown("question", "picture"))
    if (kind := _word(cells, "kind", "kinds")) == "essay":
        raise Skip("unsupported_kind", cells["kind"])
    entry.explain(shown("feedback"), shown("feedback_right"), shown("feedback_wrong"))
    entry.fields.update(
        topic=cells.get("topic"),
        case_sensitive=_word(cells, "case_sensitive", "switch") == "yes",
        partial_credit=_word(cells, "partial_credit", "switch") == "yes",
        code=cells.get("code"),
        prerequisites=_listed(cells.get("prerequisites", "")),
        **{name: _listed(cells.get(name, "")) for name in ("skills", "tags", "enemies")},
        unscored=_word(cells, "unscored", "switch") == "yes",
    )
    if passage := shown("passage"):
        entry.fields["passage"] = entry.shown(passage)
    _read_answers(entry, cells, habits, kind)


def _read_answers(entry: Entry, cells: Cells, habits: _Habits, kind: str | None) -> None:
    shown = partial(_shown, entry, cells, habits)
    letters = sorted((name for name in cells if len(name) == 1), key=_LETTER_ORDER.find)
    options = {name: option for name in letters if (option := shown(name, f"picture {name}"))}
    for text in (cells["answer"], *(option.text for option in options.values())):
        if _RETYPED_AS_DATE.fullmatch(text) and text.strip("0123456789-.").lower() in _MONTHS:
            entry.warn("looks_like_date", text)
    wrong = [option for name in cells if name.startswith("wrong ") and (option := shown(name))]
    if options and kind == "short_answer" and habits.is_of_a_game:
        entry.short_answer([Answer(Rich(cells[name]), FULL_CREDIT) for name in options])
    elif not cells["answer"]:
        raise Skip("no_answer")
    elif wrong and not options:
        answers = [Answer(shown("answer"), FULL_CREDIT), *(Answer(it, 0) for it in wrong)]
        entry.choice(answers, several=False, shuffle=True)  # or the key would always be first
    elif options and kind in ("short_answer", "numerical"):
        raise Skip("invalid_question", "a question with a typed answer has no options")
    elif options:
        texts = {letter: cells[letter] for letter in options}
        keys = read_places(cells["answer"], texts) if habits.is_of_a_game else None
        if habits.is_of_a_game and "kind" not in cells:
            kind = "single"  # Any one of its keys is right.
        keys = keys or read_key(cells["answer"], texts, habits.counts_from_one)
        _read_choice(entry, cells, habits, options, keys, kind)
    else:
        kind = kind or _kind_without_options(cells)
        if kind == "numerical" and not habits.is_an_export:
            _refuse_point_for_thousands(cells["answer"], habits)
        _read_typed(entry, cells, habits, kind)


def _refuse_point_for_thousands(key: str, habits: _Habits) -> None:
    """A workbook's own numbers never end in a 0 after the point."""
    for found in re.finditer(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d,]|\.\d)", key):
        is_typed = found[0].endswith("0") or not habits.is_workbook
        if found[0].endswith("000") or (habits.groups_with_points and is_typed):
            raise Skip("ambiguous_number", found[0])


def _read_choice(
    entry: Entry,
    cells: Cells,
    habits: _Habits,
    options: dict[str, Rich],
    keys: set[str],
    kind: str | None,
) -> None:
    several = kind == "multiple" or (kind in (None, "choice") and len(keys) > 1)
    answers = keyed_answers(options, keys, several)
    for letter, answer in zip(options, answers, strict=True):
        if cells.get(column := f"feedback {letter}"):
            answer.feedback = _shown(entry, cells, habits, column)
    shuffle = _word(cells, "shuffle", "switch")
    entry.choice(answers, several, shuffle == "yes" if shuffle else None)
    for letter, option in zip(options, entry.fields["options"], strict=True):
        if (share := cells.get(f"partial {letter}", "")) not in ("", "0"):
            option["credit"] = read_number(share.rstrip("% ")) / (100 if "%" in share else 1)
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


def _read_typed(entry: Entry, cells: Cells, habits: _Habits, kind: str) -> None:
    shown = partial(_shown, entry, cells, habits)
    comments = {at: shown(name) for at, name in enumerate(_FEEDBACK) if cells.get(name)}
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
        entry.true_false(truth == "true", comments.get(0), comments.get(1))
    else:
        raise Skip("unknown_value", cells["answer"])
