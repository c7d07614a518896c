"""What every format's reader fills in, and the rules that they share."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field, ValidationError

from halfsplit_api.catalogue.banks import review
from halfsplit_api.catalogue.banks.formatting import Json
from halfsplit_api.catalogue.banks.images import Raster, read_media
from halfsplit_api.catalogue.question_files.entry import Entry, FindFile
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import (
    Notice,
    Place,
    Skip,
    excerpt,
    notice,
)
from halfsplit_api.catalogue.question_files.parameter_columns import ParameterColumns, Reading
from halfsplit_api.catalogue.question_files.passages import SHORTEST, OpenPassage, PassageRead
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel, QuizSettings
from halfsplit_engine.contract.instruments.quiz.models import model_called_for
from halfsplit_engine.contract.instruments.quiz.questions import MAX_QUESTIONS, Question
from halfsplit_engine.contract.instruments.quiz.rich import MAX_RUNS, MAX_TEXT
from halfsplit_engine.contract.instruments.quiz.scales import scales_of
from halfsplit_engine.contract.instruments.quiz.unkeyed import (
    MAX_SCALES,
    QuestionnaireSettings,
    ScaleRule,
)
from halfsplit_engine.kit.cell_types import name_key
from halfsplit_engine.kit.spreadsheets.rows import HeaderTest

FileFormat = Literal["csv", "xlsx", "gift", "aiken", "moodle_xml", "qti", "redcap"]

MAX_PIXELS_IN_FILE = 2_000_000_000
MAX_PASSAGE_BYTES = 64_000_000

_SCALING = re.compile(r"\bD ?= ?(1[.,]7[0-9]{0,3})\b")


def check_count(questions: int) -> None:
    if questions > MAX_QUESTIONS:
        raise Refused(
            "too_many_questions", f"The file has more than {MAX_QUESTIONS:,} questions. Split it."
        )


def cause_of(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])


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
    passages: list[PassageRead] = field(default_factory=list)
    encoding: str | None = None  # of a text file
    holds_copies: bool = False  # as a course does, of a question that several quizzes ask
    _passage: OpenPassage | None = None
    _descriptions: int = 0
    _passage_bytes: int = 0
    _stimuli: dict[bytes, Rich | Skip] = field(default_factory=dict)
    _seen: dict[str, Question] = field(default_factory=dict)
    _rasters: dict[bytes, Raster | None] = field(default_factory=dict)
    _pixels: int = 0

    @contextmanager
    def entry(self, place: Place, label: str, find_file: FindFile) -> Iterator[Entry]:
        """One question of the file, which ends up either imported or skipped."""
        check_count(len(self.questions) + len(self.skipped) + 1)
        entry = Entry(self.language, label, find_file, self.raster, self._stimuli)
        try:
            yield entry
            self._set_passage(entry)
            self._count_passage(entry.fields.get("passage"))
            question = review.tidy({"id": str(len(self.questions) + 1), **entry.fields})
        except Skip as skip:
            self.skipped.append(notice(skip.code, place, entry.label, skip.value))
        except ValidationError as error:
            self.skipped.append(notice("invalid_question", place, entry.label, cause_of(error)))
        else:
            self._add(question, place, entry)

    def describe(
        self,
        place: Place,
        find_file: FindFile,
        read: Callable[[Entry], Rich],
        is_sure: bool = False,
    ) -> None:
        """Two descriptions in a row are one passage."""
        self._descriptions += 1
        check_count(self._descriptions)
        earlier = self._passage if self._passage and not self._passage.followers else None
        entry, rich, fields = Entry(self.language, "", find_file, self.raster), Rich(""), None
        entry.pictures.update(earlier.pictures if earlier else {})
        try:
            rich = earlier.rich.then(read(entry)) if earlier else read(entry)
            if len(rich.text) > MAX_TEXT or len(rich.blocks or ()) > MAX_RUNS:
                rich = Rich(excerpt(rich.text))
                raise Skip("invalid_question", "the text is too long")
            fields = entry.shown(rich) if not earlier or earlier.fields else None
        except Skip as skip:
            self.skipped.append(notice(skip.code, place, rich.text, skip.value))
        if not earlier:
            self.end_passage()
        if fields and not (is_sure or rich.media or len(rich.text) >= SHORTEST):
            self.skipped.append(notice("unsupported_kind", place, rich.text, "description"))
            return
        number = earlier.read.number if earlier else len(self.passages) + 1
        is_used = number not in self.reading.without_passages
        noted = PassageRead(number=number, place=place, text=excerpt(rich.text), is_used=is_used)
        self._passage = OpenPassage(noted, rich, fields, entry.pictures)

    def end_passage(self) -> None:
        """At a new category or section, and at the end of the file."""
        passage, self._passage = self._passage, None
        if passage and passage.followers:
            self.passages.append(passage.read.model_copy(update={"questions": passage.followers}))
        elif passage and passage.fields:
            read = passage.read
            self.skipped.append(notice("unsupported_kind", read.place, read.text, "description"))

    def _set_passage(self, entry: Entry) -> None:
        if (passage := self._passage) is None or "passage" in entry.fields:
            return
        passage.followers += 1
        if not passage.read.is_used:
            return
        if passage.fields is None:
            raise Skip("passage_lost")
        entry.fields["passage"] = passage.fields
        entry.pictures.update(passage.pictures)

    def _count_passage(self, fields: Json | None) -> None:
        """Each question holds its own copy."""
        self._passage_bytes += len(repr(fields)) if fields else 0
        if self._passage_bytes > MAX_PASSAGE_BYTES:
            raise Refused("file_too_large", "Its passages have too many questions. Split it.")

    def _add(self, question: Question, place: Place, entry: Entry) -> None:
        entry.warnings.update(review.faults(question))
        if twin := self._seen.get(mark := review.fingerprint(question)):
            has_its_key = review.key_of(twin) == review.key_of(question)
            if has_its_key and self.holds_copies:
                return
            entry.warn("duplicate_question" if has_its_key else "two_keys")
        self._seen[mark] = question
        self.questions.append(question)
        self.places.append(place)
        self.pictures.update(entry.pictures)
        for code, value in sorted(entry.warnings.items()):
            self.warnings.append(notice(code, place, question.text, value))

    def match_topics(self, known: Collection[str]) -> None:
        """Spellings of one name are one topic, unless the bank already has a topic of each."""
        first, named = {name_key(topic): topic for topic in sorted(known, reverse=True)}, set()
        for at, question in enumerate(self.questions):
            if not (own := question.topic) or own in known:
                continue
            if (topic := first.setdefault(name_key(own), own)) == own:
                continue
            self.questions[at] = question.model_copy(update={"topic": topic})
            if own not in named:
                named.add(own)
                place = self.places[at]
                self.warnings.append(notice("topic_respelled", place, question.text, topic))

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
                self._rasters[data] = raster = read_media(data)
                self._pixels += raster.source_pixels
        if self._pixels > MAX_PIXELS_IN_FILE:
            limit = f"{MAX_PIXELS_IN_FILE // 10**6:,} megapixels"
            raise Refused("file_too_large", f"The pictures add up to over {limit}. Split it.")
        if (known := self._rasters[data]) is None:
            raise Skip("picture_unusable", name)
        return known
