"""What a teacher is told about a question. Codes are stable, so that clients can translate them."""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Schema

SkipCode = Literal[
    "unsupported_kind",
    "unsupported_content",
    "unsupported_scoring",
    "partial_credit",
    "wildcard_answer",
    "passage_lost",
    "hidden",
    "picture_missing",
    "picture_unusable",
    "picture_floating",
    "no_text",
    "no_answer",
    "too_few_options",
    "answer_not_found",
    "ambiguous_answer",
    "ambiguous_number",
    "not_a_number",
    "retyped_cell",
    "extra_cells",
    "unknown_value",
    "unescaped_sign",
    "malformed",
    "invalid_question",
    "bad_parameters",
    "repeated_item",
    "no_such_item",
    "identifier",
    "not_for_respondents",
    "calculation_not_kept",
    "bad_logic",
]
WarningCode = Literal[
    "identical_options",
    "duplicate_question",
    "several_keys",
    "order_matters",
    "two_keys",
    "partial_as_wrong",
    "wrong_picks_cost",
    "scoring_differs",
    "empty_option_dropped",
    "feedback_lost",
    "units_ignored",
    "unknown_level",
    "topic_respelled",
    "looks_like_date",
    "dollars_as_typed",
    "column_ignored",
    "sheet_ignored",
    "logic_not_kept",
    "scale_assumed",
    "points_assumed",
    "feature_not_kept",
]
LossCode = Literal[
    "picture_not_held",
    "feedback_not_held",
    "calibration_not_held",
    "structure_not_held",
    "design_not_held",
    "scores_not_held",
    "kind_not_held",
    "formatting_not_held",
    "moodle_misreads",
    "weights_not_held",
    "rules_not_held",
    "step_not_held",
]
NoticeCode = SkipCode | WarningCode | LossCode

MAX_EXCERPT = 120

MESSAGES: dict[str, str] = {
    "unsupported_kind": "Questions of the kind “{}” cannot be marked here.",
    "unsupported_scoring": "It is marked by a rule that cannot be kept ({}).",
    "wildcard_answer": "The answer “{}” has a wildcard. List the accepted answers.",
    "picture_floating": "A picture lies over this row. Name its file in a `picture` column and "
    "import a ZIP file with both.",
    "no_text": "The question has no text.",
    "no_answer": "No right answer is given.",
    "too_few_options": "A choice question needs two options or more.",
    "answer_not_found": "The answer “{}” is neither an option's letter nor its text.",
    "ambiguous_answer": "The answer “{}” could mean different options. Write the right option's "
    "letter with a bracket, such as B).",
    "ambiguous_number": "The separator in “{}” could mark decimals or thousands. Write thousands "
    "without it (1250), or add a 0 to the decimals (1.2500).",
    "not_a_number": "“{}” is not a number.",
    "retyped_cell": "The spreadsheet holds the cell under “{}” as a date, a formatted value or an "
    "error. Format it as Text and type it again.",
    "extra_cells": "The row has more cells than the header. Put quotation marks around text that "
    "holds the separator.",
    "unknown_value": "“{}” is not a value that its column takes.",
    "unescaped_sign": "“{}” stands inside a text. Put a backslash before it.",
    "malformed": "It does not follow the format ({}).",
    "invalid_question": "It is not a valid question ({}).",
    "bad_parameters": "The parameter “{}” is missing, or has a value that cannot be used.",
    "repeated_item": "The item “{}” has an earlier row.",
    "no_such_item": "The item “{}” is the code of no question, or of several.",
    "identifier": "It asks for something that identifies a person, which is never stored.",
    "not_for_respondents": "It is hidden or read-only ({}), so no respondent would fill it in.",
    "calculation_not_kept": "Only a sum or a mean of earlier items can be kept, not “{}”.",
    "bad_logic": "Its condition cannot be read at “{}”.",
    "logic_not_kept": "Its branching cannot be kept at “{}”, so it is optional and always asked.",
    "scale_assumed": "Its matrix became the scale “{}”, a sum. Check that against the manual.",
    "points_assumed": "Its options have no numbers, so they score 0, 1, 2 and so on.",
    "feature_not_kept": "“{}” is not kept.",
    "rules_not_held": "This format does not hold scales, flags, other points or others' wordings.",
    "step_not_held": "This format does not hold its step: a slider will move by 1, and a number "
    "will take any decimals.",
    "identical_options": "The option “{}” appears more than once.",
    "duplicate_question": "The same question appears earlier.",
    "unsupported_content": "It holds something that cannot be shown here ({}).",
    "partial_credit": "No answer earns the whole mark.",
    "picture_missing": "The picture or recording “{}” is not in the file. Import a ZIP with both.",
    "picture_unusable": "“{}” is not a picture or recording of a kind and size that can be kept.",
    "passage_lost": "The passage before it could not be read, and it may need that.",
    "hidden": "It is hidden in the file, as a deleted question is.",
    "partial_as_wrong": "“{}” has a wildcard, so it counts as wrong and earns no part.",
    "two_keys": "The same question appears earlier, with another key.",
    "wrong_picks_cost": "Wrong picks cost nothing in the file. Here each cancels a right one.",
    "scoring_differs": "It earns the share of its parts that is right, and not as “{}” says.",
    "picture_not_held": "This format holds no pictures or recordings, so the question is left out.",
    "feedback_not_held": "This format does not hold all of its feedback.",
    "scores_not_held": "This format does not hold its partial credit.",
    "kind_not_held": "This format cannot hold this kind of question, so it is left out.",
    "formatting_not_held": "This format holds its text without the formatting.",
    "moodle_misreads": "Moodle would take its “->” for a matching question. Moodle XML is safe.",
    "weights_not_held": "Moodle does not list one of its weights. There, match the nearest grade.",
    "several_keys": "Several options are right, and picking any one of them counts as right.",
    "order_matters": "The option “{}” refers to the others' order, but options are shuffled.",
    "empty_option_dropped": "Options with no text were left out.",
    "feedback_lost": "Part of its feedback could not be kept.",
    "units_ignored": "The answer is a bare number. Name the unit ({}) in the question.",
    "unknown_level": "The difficulty “{}” is not low, medium or high, so it was left out.",
    "topic_respelled": "Its topic was taken to be “{}”, here and wherever it is spelled this way.",
    "dollars_as_typed": "Beside a `kind` column, dollar signs are shown as typed. Write a formula "
    "as \\(x^2\\).",
    "looks_like_date": "“{}” may be a number that a spreadsheet turned into a date.",
    "column_ignored": "The column “{}” was not read.",
    "sheet_ignored": "The sheet “{}” was not read: it has no headings “question” and “answer”.",
    "calibration_not_held": "This format does not hold calibrated parameters.",
    "structure_not_held": "This format does not hold codes, prerequisites or skills.",
    "design_not_held": "This format does not hold tags, enemies or which questions are unscored.",
}


class Place(Schema):
    unit: Literal["row", "line", "question"]
    number: int = Field(description="From 1.")
    part: str | None = Field(default=None, description="The sheet, or the file in an archive.")

    def __str__(self) -> str:
        return f"{self.part + ', ' if self.part else ''}{self.unit} {self.number}"


class Notice(Schema):
    code: NoticeCode
    place: Place
    text: str = Field(description="The start of the question.")
    value: str = Field(description="What the reason quotes, if anything.")
    reason: str = Field(description="In English.")


class Skip(Exception):
    """This question cannot be imported as its author meant it."""

    def __init__(self, code: SkipCode, value: str = "") -> None:
        self.code = code
        self.value = value


def excerpt(text: str) -> str:
    line = " ".join(text[: 10 * MAX_EXCERPT].replace("\0", "").split())
    return line if len(line) <= MAX_EXCERPT else line[: MAX_EXCERPT - 1] + "…"


def notice(code: NoticeCode, place: Place, text: str, value: str = "") -> Notice:
    value = excerpt(value)
    reason = MESSAGES[code].format(value)
    return Notice(code=code, place=place, text=excerpt(text), value=value, reason=reason)
