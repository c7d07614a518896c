"""A REDCap data dictionary as a questionnaire, and back."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from halfsplit_api.catalogue.banks.review import logic_fault
from halfsplit_api.catalogue.question_files import redcap_scales
from halfsplit_api.catalogue.question_files.choices import (
    read_choices,
    without_points,
    write_redcap_choices,
)
from halfsplit_api.catalogue.question_files.collecting import ImportedBank
from halfsplit_api.catalogue.question_files.entry import Entry
from halfsplit_api.catalogue.question_files.markup import read_html
from halfsplit_api.catalogue.question_files.notices import Place, Skip
from halfsplit_api.catalogue.question_files.words import truth_labels, words
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import MAX_LOGIC, VARIABLE, Asking
from halfsplit_engine.kit.cell_types import BadCell, as_written, decimal, name_key
from halfsplit_engine.kit.columns import Column, Columns, Record
from halfsplit_engine.kit.spreadsheets import write_csv

_MOST_FIELDS = 20_000
# As REDCap's page downloads them, and as its API gives them.
_HEADINGS = {
    "variable": ("Variable / Field Name", "field_name"),
    "form": ("Form Name",),
    "heading": ("Section Header",),
    "type": ("Field Type",),
    "label": ("Field Label",),
    "choices": ("Choices, Calculations, OR Slider Labels", "select_choices_or_calculations"),
    "note": ("Field Note",),
    "validation": ("Text Validation Type OR Show Slider Number",),
    "low": ("Text Validation Min",),
    "high": ("Text Validation Max",),
    "identifier": ("Identifier?",),
    "logic": ("Branching Logic (Show field only if...)", "branching_logic"),
    "required": ("Required Field?",),
    "alignment": ("Custom Alignment",),
    "number": ("Question Number (surveys only)", "question_number"),
    "matrix": ("Matrix Group Name",),
    "ranking": ("Matrix Ranking?",),
    "annotation": ("Field Annotation",),
}
_COLUMNS = Columns(
    *(
        Column(name, headings, as_written, required=name in ("variable", "form", "type", "label"))
        for name, headings in _HEADINGS.items()
    ),
    code="invalid_question",
    asides=r"\W",
)
_NAMES_A_PERSON = re.compile(
    r"(^|_)((first|last|full|middle|given|family|sur|f|l)_?name|^name$|initials|e_?mail|dob|ssn|mrn"
    r"|(tele)?phone|address|birth_?date|date_of_birth|zip(code)?|post_?code)(_|\d|$)"
)
_IDENTIFYING = re.compile(r"email|phone|ssn|mrn|zipcode|postalcode|vmrn")
_TAGS = re.compile(r"@[A-Z][A-Z-]*")
_NOT_FILLED_IN = {
    "@HIDDEN",
    "@HIDDEN-SURVEY",
    "@READONLY",
    "@READONLY-SURVEY",
    "@CALCTEXT",
    "@CALCDATE",
}
_PIPED = re.compile(r"\[[a-z][\w-]*(?:[:(][^]]*)?\]|\{[a-z]\w*(?::\w+)?\}")
_REFERENCE = re.compile(r"\[(\w+)\]")
_NAMED_ITEM = re.compile(r"(?<=\[)[^][()]+(?=[](])")
_TYPES = {
    "checklist": "checkbox",
    "slider": "slider",
    "free_text": "notes",
    "instruction": "descriptive",
}


def _is_set(cell: str) -> bool:
    return cell.casefold().rstrip(".") in ("y", "yes", "1", "true")


def _plain(markup: str) -> str:
    return read_html(markup.replace("\n", "<br>")).text


class _Dictionary:
    def __init__(self, bank: ImportedBank) -> None:
        self._bank, self._form, self._heading, self._of_matrix = bank, "", "", ""
        self._earlier: dict[str, Question] = {}
        self._formulas: dict[str, str] = {}

    def read(self, record: Record) -> None:
        bank = self._bank
        place = Place(unit="row", number=record.number, part=record.sheet.table.sheet)
        variable, kind = record.text("variable"), record.text("type").casefold().rstrip(".")
        label, heading = _plain(record.text("label")) or variable, self._section(record)
        if kind == "calc":
            self._formulas[name_key(variable)] = formula = self._written_out(record.text("choices"))
            redcap_scales.from_formula(bank, place, label, formula)
            return
        count = len(bank.questions)
        with bank.entry(place, label, lambda _: None) as entry:
            self._check(record, kind)
            asking = {
                "heading": heading,
                "note": _plain(record.text("note")),
                "matrix": record.text("matrix"),
                "form": record.text("form"),
                "is_optional": not _is_set(record.text("required")),
            }
            entry.fields.update(text=label, code=variable)
            asking |= _answer(entry, record, kind) | self._branching(entry, record.text("logic"))
            entry.fields["asking"] = {
                name: it for name, it in asking.items() if it not in ("", None)
            }
            lost = _TAGS.findall(record.text("annotation")) + _PIPED.findall(f"{heading} {label}")
            if lost := lost + [_HEADINGS["ranking"][0]] * _is_set(record.text("ranking")):
                entry.warn("feature_not_kept", ", ".join(lost))
        self._earlier |= {name_key(variable): it for it in bank.questions[count:]}

    def _section(self, record: Record) -> str:
        """A heading stands over all that follow it, unless it is a matrix's own."""
        matrix = record.text("matrix")
        if record.text("heading") or record.text("form") != self._form:
            self._heading, self._of_matrix = _plain(record.text("heading")), matrix
        elif self._of_matrix not in ("", matrix):
            self._heading = ""
        self._form = record.text("form")
        return self._heading

    def _check(self, record: Record, kind: str) -> None:
        if record.has_extra_cells:
            raise Skip("extra_cells")
        variable, is_typed = record.text("variable").casefold(), kind in ("text", "notes")
        by_name = _NAMES_A_PERSON.search(variable) or _IDENTIFYING.match(
            record.text("validation").casefold()
        )
        if _is_set(record.text("identifier")) or (is_typed and by_name):
            raise Skip("identifier")
        if tags := _NOT_FILLED_IN.intersection(_TAGS.findall(record.text("annotation").upper())):
            raise Skip("not_for_respondents", min(tags))
        if name_key(variable) in self._earlier:
            raise Skip("repeated_item", variable)

    def _written_out(self, logic: str) -> str:
        """With each calculated field replaced by its formula, since only items can be named."""

        def formula(found: re.Match[str]) -> str:
            known = self._formulas.get(name_key(found[1]), "")
            return f"({known})" if 0 < len(known) < MAX_LOGIC else found[0]

        logic = " ".join(logic.split())
        # A longer one could grow without bound. It is never cut, as the start of a sum is a sum.
        return _REFERENCE.sub(formula, logic) if len(logic) <= MAX_LOGIC else logic

    def _branching(self, entry: Entry, logic: str) -> dict[str, Any]:
        if not (condition := self._written_out(logic)):
            return {}
        if at := condition if len(condition) > MAX_LOGIC else logic_fault(condition, self._earlier):
            entry.warn("logic_not_kept", at)
            return {"is_optional": True}
        return {"show_if": condition}


def _bound(entry: Entry, record: Record, name: str) -> float | None:
    try:
        return decimal(record.text(name)) if record.text(name) else None
    except BadCell:
        entry.warn("feature_not_kept", record.text(name))
        return None


def _answer(entry: Entry, record: Record, kind: str) -> dict[str, Any]:
    """Sets the item's kind and options, and gives what else they need."""
    validation, language = record.text("validation").casefold().rstrip("."), entry.language
    if kind in ("radio", "dropdown", "checkbox", "yesno", "truefalse"):
        yes, no = truth_labels(language) if kind == "truefalse" else words(language)["yes_no"]
        cell = f"1, {yes} | 0, {no}" if kind in ("yesno", "truefalse") else record.text("choices")
        options = read_choices(cell, _plain)
        if not all("code" in option for option in options):
            raise Skip("malformed", "a choice needs a code of its own before a comma")
        is_rating = kind != "checkbox" and all(it["value"] is not None for it in options)
        own = "rating" if is_rating else "checklist" if kind == "checkbox" else "choice"
        entry.fields.update(kind=own, options=options if is_rating else without_points(options))
        return {}
    if kind == "slider" or (kind == "text" and validation.startswith(("int", "number", "float"))):
        entry.fields["kind"] = "slider" if kind == "slider" else "number"
        low, high = _bound(entry, record, "low"), _bound(entry, record, "high")
        if kind == "text":
            return {"low": low, "high": high, "step": 1 if validation.startswith("int") else None}
        labels = [_plain(it) for it in record.text("choices").split("|") if it.strip()]
        return {"low": low or 0, "high": 100 if high is None else high, "step": 1, "labels": labels}
    if kind not in ("text", "notes", "descriptive") or validation.startswith(("datetime", "time")):
        raise Skip("unsupported_kind", validation or kind)
    is_date = kind == "text" and validation.startswith("date")
    entry.fields["kind"] = (
        "date" if is_date else "instruction" if kind == "descriptive" else "free_text"
    )
    if lost := record.text("low") or record.text("high") or (validation if not is_date else ""):
        entry.warn("feature_not_kept", lost)
    return {}


def read_dictionary(data: bytes, bank: ImportedBank) -> None:
    records = [record for sheet in _COLUMNS.read(data, _MOST_FIELDS) for record in sheet.records()]
    bank.format, bank.is_questionnaire = "redcap", True
    # A project's first field is its record's id. A single form's dictionary may have none.
    first = records[0].text("variable").casefold() if records else ""
    is_typed = records and records[0].text("type").casefold().startswith("text")
    if is_typed and re.fullmatch(VARIABLE, first) and not records[0].text("logic"):
        bank.record_field, records = first, records[1:]
    bank.forms = list(dict.fromkeys(record.text("form") for record in records))
    if (wanted := bank.reading.form) and wanted not in bank.forms:
        raise Refused(
            "unknown_form", f"The file has no form {wanted}. It has {', '.join(bank.forms[:20])}."
        )
    dictionary = _Dictionary(bank)
    for record in records:
        if wanted in (None, record.text("form")):
            dictionary.read(record)
    redcap_scales.from_matrices(bank)


def form_of(item: Question, title: str) -> str:
    name = (item.asking and item.asking.form) or title
    plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:60]
    return plain if plain[:1].isalpha() else f"questionnaire_{plain}".rstrip("_")


def _with_variables(condition: str, variables: Mapping[str, str]) -> str:
    """An item whose code REDCap would not take goes by another name there."""
    return _NAMED_ITEM.sub(lambda it: variables.get(name_key(it[0]), it[0]), condition)


def _field(
    item: Question, title: str, above: Question | None, variables: Mapping[str, str]
) -> dict[str, str | float | None]:
    asking = item.asking or Asking()
    is_same_section = above and above.asking and above.asking.heading == asking.heading
    validation = {"number": "integer" if asking.step == 1 else "number", "date": "date_ymd"}
    return {
        "variable": item.variable,
        "form": form_of(item, title),
        "heading": None if is_same_section else escape(asking.heading or "", quote=False),
        "type": _TYPES.get(item.kind, "radio" if item.options else "text"),
        "label": escape(item.text, quote=False),
        "choices": escape(
            write_redcap_choices(item) or " | ".join(asking.labels or ()), quote=False
        ),
        "note": escape(asking.note or "", quote=False),
        "validation": validation.get(item.kind),
        **{
            end: None if it is None else f"{it:.15g}"
            for end, it in (("low", asking.low), ("high", asking.high))
        },
        "logic": asking.show_if and _with_variables(asking.show_if, variables),
        "required": None if asking.is_optional or item.kind == "instruction" else "y",
        "matrix": asking.matrix and re.sub(r"[^a-z0-9]+", "_", asking.matrix.lower()),
    }


def write_dictionary(items: Sequence[Question], title: str, record_field: str) -> bytes:
    variables = {name_key(item.code): item.variable for item in items if item.code}
    pairs = zip(items, [None, *items], strict=False)
    fields = [_field(item, title, above, variables) for item, above in pairs]
    form = fields[0]["form"] if fields else "questionnaire"
    first = {"variable": record_field, "form": form, "type": "text", "label": "Record ID"}
    rows = ([field.get(name) for name in _HEADINGS] for field in [first, *fields])
    return write_csv([[headings[0] for headings in _HEADINGS.values()], *rows])
