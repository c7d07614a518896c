"""Banks as files that import again whole, and the template."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.banks.review import picture_ids
from halfsplit_api.catalogue.question_files.choices import write_choices
from halfsplit_api.catalogue.question_files.gift import write_gift
from halfsplit_api.catalogue.question_files.item_sheet import write_items
from halfsplit_api.catalogue.question_files.letters import write_key
from halfsplit_api.catalogue.question_files.moodle_xml import write_moodle_xml
from halfsplit_api.catalogue.question_files.notices import LossCode, Notice, Place, notice
from halfsplit_api.catalogue.question_files.numbers import write_accepted_number
from halfsplit_api.catalogue.question_files.parameter_table import parameter_cells, write_parameters
from halfsplit_api.catalogue.question_files.spreadsheet import LETTERS
from halfsplit_api.catalogue.question_files.words import words
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.bank import BankKind, ItemModel
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import Asking
from halfsplit_engine.kit.spreadsheets import write_csv, write_xlsx

ExportFormat = Literal["csv", "gift", "moodle_xml", "parameters", "redcap"]
TableFormat = Literal["xlsx", "csv"]


def write_bank(
    questions: Sequence[Question],
    pictures: Mapping[str, Raster],
    file_format: ExportFormat,
    language: Language,
    model: ItemModel | None = None,
) -> bytes:
    """Holds everything but what `losses` names. `parameters` is meant to hold only those."""
    if file_format == "parameters":
        return write_parameters(questions, model)
    if file_format == "gift":
        return write_gift(questions, pictures, language)
    if file_format == "moodle_xml":
        return write_moodle_xml(questions, pictures, language)
    plain = [question for question in questions if not picture_ids(question)]
    return (write_items if any(it.is_item for it in questions) else _write_table)(plain, model)


def losses(questions: Sequence[Question], file_format: ExportFormat) -> list[Notice]:
    return [
        notice(code, Place(unit="question", number=number), question.text)
        for number, question in enumerate(questions, 1)
        for code in _lost(question, file_format)
    ]


def _lost(question: Question, file_format: ExportFormat) -> Iterator[LossCode]:
    if file_format == "parameters":
        return
    if file_format != "csv" and question.parameters:
        yield "calibration_not_held"
    if question.is_item:
        if picture_ids(question):
            yield "picture_not_held"
        if file_format == "redcap" and _has_own_rules(question):
            yield "rules_not_held"
        return
    if file_format != "csv" and (question.tags or question.enemies or question.unscored):
        yield "design_not_held"
    if file_format != "csv" and question.top_score > 1:
        yield "scores_not_held"
    if file_format != "csv" and (question.code or question.prerequisites or question.skills):
        yield "structure_not_held"
    if file_format == "csv" and picture_ids(question):
        yield "picture_not_held"
    if file_format == "csv" and any(_answer_feedback(question)[len(LETTERS) :]):
        yield "feedback_not_held"


def _has_own_rules(item: Question) -> bool:
    asking = item.asking or Asking()
    are_codes = write_choices(item, with_points=True) == write_choices(item, with_points=False)
    is_flagged = any(option.flagged for option in item.options)
    by_respondent = asking.wordings or "[respondent]" in (asking.show_if or "").casefold()
    return bool(asking.scales or asking.is_reversed or by_respondent or is_flagged or not are_codes)


def _answer_feedback(question: Question) -> list[str | None]:
    return [a.feedback for a in question.options or question.accepted or question.numbers]


def _cells(question: Question, model: ItemModel | None) -> dict[str, str | float | None]:
    options = {letter: o.text for letter, o in zip(LETTERS, question.options, strict=False)}
    keys = {letter for letter, o in zip(LETTERS, question.options, strict=False) if o.correct}
    typed = [accepted.text.replace("|", "\\|") for accepted in question.accepted]
    typed += [write_accepted_number(number) for number in question.numbers]
    comments = zip(LETTERS, _answer_feedback(question), strict=False)
    return {
        "question": question.text,
        **options,
        "answer": write_key(keys, options) if options else " | ".join(typed),
        "topic": question.topic,
        "difficulty": question.level,
        "feedback": question.feedback,
        "code": question.code,
        "prerequisites": "; ".join(question.prerequisites or ()),
        "skills": "; ".join(question.skills or ()),
        "tags": "; ".join(question.tags or ()),
        "enemies": "; ".join(question.enemies or ()),
        "unscored": "yes" if question.unscored else None,
        **{f"partial {it}": o.score for it, o in zip(LETTERS, question.options, strict=False)},
        **parameter_cells(question, model, "irt_"),
        "kind": question.kind,
        "shuffle": ("yes" if question.shuffle else "no") if options else None,
        "case sensitive": "yes" if question.case_sensitive else None,
        **{f"feedback {letter}": comment for letter, comment in comments},
    }


def _write_table(questions: Sequence[Question], model: ItemModel | None) -> bytes:
    rows = [_cells(question, model) for question in questions]
    used = {name for row in rows for name, cell in row.items() if cell} | {"question", "answer"}
    used |= {"prerequisites"} if "code" in used else set()  # without which codes are not read
    order = ["code", "question", *LETTERS, "answer", "topic", "difficulty", "prerequisites"]
    order += [
        "skills",
        "tags",
        "enemies",
        "unscored",
        "feedback",
        "kind",
        "shuffle",
        "case sensitive",
    ]
    order += [f"{name} {letter}" for name in ("feedback", "partial") for letter in LETTERS]
    header = [name for name in order if name in used]
    header += dict.fromkeys(name for row in rows for name in row if name.startswith("irt_"))
    return write_csv([header, *([row.get(name) for name in header] for row in rows)])


def write_template(file_format: TableFormat, language: Language, kind: BankKind = "quiz") -> bytes:
    columns = words(language)["columns"]
    after_options = [columns[name][0] for name in ("answer", "topic", "difficulty", "feedback")]
    rows = [[columns["question"][0], *"ABCD", *after_options], *words(language)["template"]]
    if kind == "questionnaire":
        rows = words(language)["item_template"]
    return write_xlsx(rows) if file_format == "xlsx" else write_csv(rows)
