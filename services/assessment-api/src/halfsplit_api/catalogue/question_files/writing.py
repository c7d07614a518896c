"""Banks as files that import again whole, and the template."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.banks.review import picture_ids
from halfsplit_api.catalogue.question_files.choices import own_points
from halfsplit_api.catalogue.question_files.gift_writing import reads_as_matching, write_gift
from halfsplit_api.catalogue.question_files.item_sheet import write_items
from halfsplit_api.catalogue.question_files.letters import write_key
from halfsplit_api.catalogue.question_files.moodle import has_unlisted_weight
from halfsplit_api.catalogue.question_files.moodle_xml_writing import write_moodle_xml
from halfsplit_api.catalogue.question_files.notices import LossCode, Notice, Place, notice
from halfsplit_api.catalogue.question_files.numbers import write_accepted_number
from halfsplit_api.catalogue.question_files.parameter_table import parameter_cells, write_parameters
from halfsplit_api.catalogue.question_files.sheet_headings import LETTERS
from halfsplit_api.catalogue.question_files.words import words
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.bank import BankKind, ItemModel
from halfsplit_engine.contract.instruments.quiz.questions import WITH_PARTS, Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import Asking
from halfsplit_engine.kit.spreadsheets import write_csv, write_xlsx

ExportFormat = Literal["csv", "gift", "moodle_xml", "parameters", "redcap"]
TableFormat = Literal["xlsx", "csv"]

_KINDS_NOT_HELD = {"csv": WITH_PARTS, "gift": ("ordering", "gaps")}
_LEFT_OUT = {"kind_not_held", "picture_not_held"}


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
    kept = held(questions, file_format)
    if file_format == "gift":
        return write_gift(kept, pictures, language)
    if file_format == "moodle_xml":
        return write_moodle_xml(kept, pictures, language)
    return (write_items if any(it.is_item for it in questions) else _write_table)(kept, model)


def held(questions: Sequence[Question], file_format: ExportFormat) -> list[Question]:
    """Without those that `losses` says are left out."""
    return [it for it in questions if _LEFT_OUT.isdisjoint(_lost(it, file_format))]


def losses(questions: Sequence[Question], file_format: ExportFormat) -> list[Notice]:
    return [
        notice(code, Place(unit="question", number=number), question.text)
        for number, question in enumerate(questions, 1)
        for code in _lost(question, file_format)
    ]


def _lost(question: Question, file_format: ExportFormat) -> Iterator[LossCode]:
    if file_format == "parameters":
        return
    if question.kind in _KINDS_NOT_HELD.get(file_format, ()):
        yield "kind_not_held"
        return
    found: dict[LossCode, object] = {
        "calibration_not_held": file_format != "csv" and question.parameters
    }
    if file_format in ("csv", "redcap"):
        found |= _lost_in_a_table(question, file_format)
    else:
        found |= _lost_in_moodle(question, file_format)
    yield from (code for code, is_lost in found.items() if is_lost)


def _lost_in_a_table(question: Question, file_format: ExportFormat) -> dict[LossCode, object]:
    answers = question.options or question.accepted or question.numbers
    shown = [question, *question.options, question.passage, question.if_right, question.if_wrong]
    is_formatted = any(it and it.rich for it in shown) or question.feedback_rich
    return {
        "picture_not_held": picture_ids(question),
        "design_not_held": file_format == "redcap" and (question.tags or question.enemies),
        "rules_not_held": file_format == "redcap" and _has_own_rules(question),
        "step_not_held": file_format == "redcap" and _has_own_step(question),
        "feedback_not_held": any(_answer_feedback(question)[len(LETTERS) :]),
        "formatting_not_held": is_formatted or any(it.feedback_rich for it in answers),
        "scores_not_held": any(it.credit for it in question.accepted or question.numbers),
    }


def _lost_in_moodle(question: Question, file_format: ExportFormat) -> dict[LossCode, object]:
    gaps, is_gift = question.gaps or [], file_format == "gift"
    in_gaps = (it for gap in gaps for it in gap.options or gap.accepted or gap.numbers)
    return {
        "design_not_held": question.tags or question.enemies or question.unscored,
        "structure_not_held": question.code or question.prerequisites or question.skills,
        "feedback_not_held": (is_gift and (question.if_right or question.if_wrong))
        or any(it.feedback_rich for it in in_gaps),
        "scores_not_held": len({gap.weight for gap in gaps}) > 1
        and not all(gap.weight.is_integer() for gap in gaps),
        "moodle_misreads": is_gift and reads_as_matching(question),
        "weights_not_held": has_unlisted_weight(question),
    }


def _has_own_rules(item: Question) -> bool:
    asking = item.asking or Asking()
    has_points = any(own_points(item))
    is_flagged = any(option.flagged for option in item.options)
    by_respondent = asking.wordings or "[respondent]" in (asking.show_if or "").casefold()
    return bool(asking.scales or asking.is_reversed or by_respondent or is_flagged or has_points)


def _has_own_step(item: Question) -> bool:
    if step := item.asking and item.asking.step:
        return step != 1
    # Without a step, a short slider moves by a hundredth of its range.
    ends = item.points_range if item.kind == "slider" else None
    return ends is not None and ends[1] - ends[0] < 10


def _answer_feedback(question: Question) -> list[str | None]:
    typed = [it.feedback for it in question.accepted or question.numbers if not it.credit]
    return typed or [option.feedback for option in question.options]


def _cells(question: Question, model: ItemModel | None) -> dict[str, str | float | None]:
    options = {letter: o.text for letter, o in zip(LETTERS, question.options, strict=False)}
    keys = {letter for letter, o in zip(LETTERS, question.options, strict=False) if o.correct}
    typed = [it.text.replace("|", "\\|") for it in question.accepted if not it.credit]
    typed += [write_accepted_number(it) for it in question.numbers if not it.credit]
    comments = zip(LETTERS, _answer_feedback(question), strict=False)
    return {
        "question": question.text,
        **options,
        "answer": write_key(keys, options) if options else " | ".join(typed),
        "topic": question.topic,
        "difficulty": question.level,
        "feedback": question.feedback,
        "feedback if right": question.if_right.text if question.if_right else None,
        "feedback if wrong": question.if_wrong.text if question.if_wrong else None,
        "passage": question.passage.text if question.passage else None,
        "partial credit": "yes" if question.partial_credit else None,
        "code": question.code,
        "prerequisites": "; ".join(question.prerequisites or ()),
        "skills": "; ".join(question.skills or ()),
        "tags": "; ".join(question.tags or ()),
        "enemies": "; ".join(question.enemies or ()),
        "unscored": "yes" if question.unscored else None,
        **{f"partial {it}": o.credit for it, o in zip(LETTERS, question.options, strict=False)},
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
    order += ["skills", "tags", "enemies", "unscored", "feedback", "kind", "shuffle"]
    order += [
        "case sensitive",
        "passage",
        "partial credit",
        "feedback if right",
        "feedback if wrong",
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
