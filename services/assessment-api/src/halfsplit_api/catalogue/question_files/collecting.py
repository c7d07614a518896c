"""What every format's reader fills in, and the rules that they share."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field, ValidationError

from halfsplit_api.catalogue.banks import review
from halfsplit_api.catalogue.banks.images import Raster, read_raster
from halfsplit_api.catalogue.question_files.markup import Rich, read_markup
from halfsplit_api.catalogue.question_files.notices import Notice, Place, Skip, WarningCode, notice
from halfsplit_api.catalogue.question_files.numbers import ends
from halfsplit_api.catalogue.question_files.parameter_columns import ParameterColumns, Reading
from halfsplit_api.catalogue.question_files.words import meaning, truth_labels
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel, QuizSettings
from halfsplit_engine.contract.instruments.quiz.models import model_called_for
from halfsplit_engine.contract.instruments.quiz.questions import (
    MAX_ACCEPTED,
    MAX_QUESTIONS,
    AcceptedNumber,
    Question,
)
from halfsplit_engine.contract.instruments.quiz.scales import scales_of
from halfsplit_engine.contract.instruments.quiz.unkeyed import (
    MAX_SCALES,
    QuestionnaireSettings,
    ScaleRule,
)
from halfsplit_engine.kit.spreadsheets.rows import HeaderTest

FileFormat = Literal["csv", "xlsx", "gift", "aiken", "moodle_xml", "qti", "redcap"]
FindFile = Callable[[str], bytes | None]

MAX_PIXELS_IN_FILE = 2_000_000_000
FULL_CREDIT = 100
BLANK = "_____"

_SCALING = re.compile(r"\bD ?= ?(1[.,]7[0-9]{0,3})\b")
_NAMES_FORMATTING = re.compile(
    r"\b(in (bold|italics?|red|blue|green)|bold(ed|face| word| text)|italici[sz]ed|underlined|"
    r"highlighted|grassetto|corsivo|sottolineat|evidenziat|підкреслен|виділен|курсив|жирн)",
    re.IGNORECASE,
)


def check_count(questions: int) -> None:
    if questions > MAX_QUESTIONS:
        raise Refused(
            "too_many_questions", f"The file has more than {MAX_QUESTIONS:,} questions. Split it."
        )


def cause_of(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])


def embedded(name: str, encoded: str) -> str:
    """The address of a picture whose bytes the document holds in base64."""
    return f"data:{name.rpartition('/')[2].replace(',', ' ')},{encoded}"


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError:
        return b""


@dataclass
class Answer:
    shown: Rich
    credit: float  # per cent
    feedback: str | None = None


class ParametersRead(Schema):
    """How a table's item parameters were understood."""

    columns: list[str]
    model: ItemModel
    intercepts: bool = Field(description="They were in slope-intercept form.")
    scaling: float = Field(description="D. Slopes were multiplied by it.")


class QuestionnaireRead(Schema):
    """What a file says about a questionnaire beside its items."""

    scales: dict[str, int] = Field(description="How many items each has.")
    forms: list[str] = Field(description="Of a REDCap dictionary. `form` reads one alone.")


@dataclass
class ImportedBank:
    language: Language = "en"
    format: FileFormat = "csv"
    questions: list[Question] = field(default_factory=list)
    skipped: list[Notice] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    pictures: dict[str, Raster] = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)
    parameters: ParametersRead | None = None
    is_questionnaire: bool = False  # as the bank is, until the file shows otherwise
    rules: list[ScaleRule] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    record_field: str | None = None
    stand_ins: int = 0  # rows of parameters alone, with those that were skipped
    names_items: bool = False
    places: list[Place] = field(default_factory=list)  # of the questions
    _seen: set[str] = field(default_factory=set)
    _rasters: dict[bytes, Raster | None] = field(default_factory=dict)
    _pixels: int = 0

    @contextmanager
    def entry(self, place: Place, label: str, find_file: FindFile) -> Iterator["Entry"]:
        """One question of the file, which ends up either imported or skipped."""
        check_count(len(self.questions) + len(self.skipped) + 1)
        entry = Entry(self, label, find_file)
        try:
            yield entry
            question = review.tidy({"id": str(len(self.questions) + 1), **entry.fields})
        except Skip as skip:
            self.skipped.append(notice(skip.code, place, entry.label, skip.value))
        except ValidationError as error:
            self.skipped.append(notice("invalid_question", place, entry.label, cause_of(error)))
        else:
            self._add(question, place, entry)

    def _add(self, question: Question, place: Place, entry: "Entry") -> None:
        entry.warnings.update(review.faults(question))
        if (mark := review.fingerprint(question)) in self._seen:
            entry.warn("duplicate_question")
        self._seen.add(mark)
        self.questions.append(question)
        self.places.append(place)
        self.pictures.update(entry.pictures)
        for code, value in sorted(entry.warnings.items()):
            self.warnings.append(notice(code, place, question.text, value))

    def noting_titles(self, is_header: HeaderTest) -> HeaderTest:
        """A title above a table may give the scaling constant of its parameters."""

        def test(cells: list[str]) -> bool:
            if not self.reading.scaling and (found := _SCALING.search(" ".join(cells)[:2000])):
                scaling = float(found[1].replace(",", "."))
                self.reading = self.reading.model_copy(update={"scaling": scaling})
            return is_header(cells)

        return test

    def note_parameters(self, columns: ParameterColumns) -> None:
        given = [dict(question.parameters) for question in self.questions if question.parameters]
        steps = [each["thresholds"] for each in given if each["thresholds"]]
        self.parameters = ParametersRead(
            columns=columns.headings,
            model=columns.model_of(steps) if steps else model_called_for(given),
            intercepts=columns.has_intercepts,
            scaling=columns.scaling,
        )

    def as_questionnaire(self) -> QuestionnaireRead | None:
        scales = scales_of(self.questions, QuestionnaireSettings())
        sizes = {rule.name: len(items) for rule, items in scales}
        return QuestionnaireRead(scales=sizes, forms=self.forms) if self.is_questionnaire else None

    def settings_for(self, settings: QuizSettings) -> QuizSettings:
        """Those of a bank that has taken this file. Its own rules stay."""
        changes: dict[str, object] = {}
        # Thresholds alone do not say which of their two models they are of.
        if self.parameters and self.parameters.model in ("graded", "gpcm"):
            changes["model"] = self.parameters.model
        if self.is_questionnaire:
            if settings.questionnaire is None:
                settings = QuizSettings(questionnaire=QuestionnaireSettings())
            changes["questionnaire"] = self._merged(
                settings.questionnaire or QuestionnaireSettings()
            )
        return settings.model_copy(update=changes)

    def _merged(self, own: QuestionnaireSettings) -> QuestionnaireSettings:
        known = {rule.name.casefold() for rule in own.scales}
        wordings = (it.asking.wordings for it in self.questions if it.asking and it.asking.wordings)
        worded = (name for each in wordings for name, text in each if text)
        new = [rule for rule in self.rules if rule.name.casefold() not in known]
        changes = {
            "adaptive": own.adaptive or self.parameters is not None,
            "scales": [*own.scales, *new][:MAX_SCALES],
            "respondents": list(dict.fromkeys([*own.respondents, *worded])),
            "record_field": self.record_field or own.record_field,
        }
        return own.model_copy(update=changes)

    def raster(self, data: bytes, name: str) -> Raster:
        if data not in self._rasters:
            self._rasters[data] = None
            with suppress(Refused):
                self._rasters[data] = raster = read_raster(data)
                self._pixels += raster.source_pixels
        if self._pixels > MAX_PIXELS_IN_FILE:
            limit = f"{MAX_PIXELS_IN_FILE // 10**6:,} megapixels"
            raise Refused("file_too_large", f"The pictures add up to over {limit}. Split it.")
        if (known := self._rasters[data]) is None:
            raise Skip("picture_unusable", name)
        return known


@dataclass
class Entry:
    bank: ImportedBank
    label: str
    find_file: FindFile
    fields: dict[str, Any] = field(default_factory=dict)
    warnings: dict[WarningCode, str] = field(default_factory=dict)
    pictures: dict[str, Raster] = field(default_factory=dict)

    def warn(self, code: WarningCode, value: str = "") -> None:
        self.warnings[code] = value

    def ask(self, stem: Rich) -> None:
        self.label = stem.text or self.label
        if not stem.text and not stem.pictures:
            raise Skip("no_text")
        if stem.emphasised and _NAMES_FORMATTING.search(stem.text):
            raise Skip("relies_on_formatting")
        self.fields.update(self._shown(stem))

    def feedback(self, source: str, markup: str) -> str:
        """Feedback does not bear on the key, so what it cannot keep is only a warning."""
        try:
            rich = read_markup(source, markup)
        except Skip:
            self.warn("feedback_lost")
            return ""
        if rich.pictures:
            self.warn("feedback_lost")
        return rich.text

    def choice(self, answers: Sequence[Answer], several: bool, shuffle: bool | None = None) -> None:
        """With `several`, the right options' credits add up to the full mark."""
        kept = [answer for answer in answers if answer.shown.text or answer.shown.pictures]
        if len(kept) < len(answers):
            self.warn("empty_option_dropped")
        if len(kept) < 2:
            raise Skip("too_few_options")
        credits = [answer.credit for answer in kept if answer.credit > 0]
        if not credits or len(credits) < sum(answer.credit > 0 for answer in answers):
            raise Skip("no_answer")
        if abs((sum(credits) if several else min(credits)) - FULL_CREDIT) > 1.01:
            raise Skip("partial_credit")
        texts = [answer.shown.text for answer in kept]
        if any(answer.shown.emphasised for answer in kept) and (
            len(set(texts)) < len(texts) or _NAMES_FORMATTING.search(self.fields["text"])
        ):
            raise Skip("relies_on_formatting")
        self.fields.update(
            kind="multiple" if several else "single",
            shuffle=not review.option_that_refers_to_order(texts) if shuffle is None else shuffle,
            options=[
                {**self._shown(one.shown), "correct": one.credit > 0, "feedback": one.feedback}
                for one in kept
            ],
        )

    def notice_true_false(self) -> None:
        """For formats in which such a question is a choice like any other."""
        options = self.fields["options"]
        is_pair = [meaning("truth", option["text"]) for option in options] == ["true", "false"]
        if is_pair and self.fields["kind"] == "single" and not all(o["correct"] for o in options):
            self.fields["kind"] = "true_false"

    def true_false(self, is_true: bool, on_true: str = "", on_false: str = "") -> None:
        true, false = truth_labels(self.bank.language)
        answers = [
            Answer(Rich(true), FULL_CREDIT * is_true, on_true),
            Answer(Rich(false), FULL_CREDIT * (not is_true), on_false),
        ]
        self.choice(answers, several=False)
        self.fields["kind"] = "true_false"

    def short_answer(self, answers: Sequence[Answer]) -> None:
        accepted = [{"text": a.shown.text, "feedback": a.feedback} for a in self._right(answers)]
        self.fields.update(kind="short_answer", accepted=accepted)

    def numerical(self, answers: Sequence[tuple[Answer, AcceptedNumber | None]]) -> None:
        """None stands for any number. The first answer that matches decides the mark."""
        self._right([answer for answer, _ in answers])
        numbers: list[dict[str, Any]] = []
        wrong: list[AcceptedNumber | None] = []
        for answer, number in answers:
            if answer.credit <= 0:
                wrong.append(number)
            elif number is None:
                raise Skip("wildcard_answer", "*")
            elif any(earlier is None or _overlap(earlier, number) for earlier in wrong):
                raise Skip("unsupported_scoring", "a wrong answer inside the accepted range")
            else:
                numbers.append({**number.model_dump(), "feedback": answer.feedback})
        self.fields.update(kind="numerical", numbers=numbers)

    def _right(self, answers: Sequence[Answer]) -> list[Answer]:
        if len(answers) > 2 * MAX_ACCEPTED:
            raise Skip("invalid_question", "too many answers")
        right = [answer for answer in answers if answer.credit > 0]
        if not right:
            raise Skip("no_answer")
        if min(answer.credit for answer in right) < FULL_CREDIT:
            raise Skip("partial_credit")
        if any(answer.feedback for answer in answers if answer.credit <= 0):
            self.warn("feedback_lost")
        return right

    def _shown(self, rich: Rich) -> dict[str, Any]:
        self.warnings.update(dict.fromkeys(rich.warnings, ""))
        if not rich.pictures:
            return {"text": rich.text}
        if len(rich.pictures) > 1:
            raise Skip("several_pictures")
        [(address, description)] = rich.pictures
        if address.startswith("data:"):
            name, _, encoded = address.removeprefix("data:").partition(",")
            data: bytes | None = _from_base64(encoded)
        else:
            name, data = address.removeprefix("@@PLUGINFILE@@/"), self.find_file(address)
        if data is None:
            raise Skip("picture_missing", name)
        raster = self.bank.raster(data, name)
        self.pictures[raster.id] = raster
        return {"text": rich.text, "picture": {"id": raster.id, "alt": description}}


def _overlap(one: AcceptedNumber, other: AcceptedNumber) -> bool:
    return ends(one)[0] <= ends(other)[1] and ends(other)[0] <= ends(one)[1]
