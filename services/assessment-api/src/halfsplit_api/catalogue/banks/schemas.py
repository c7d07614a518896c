from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool

from halfsplit_api.base.fields import Name, Page, Paging
from halfsplit_api.catalogue.banks.starter import StarterLanguage
from halfsplit_api.catalogue.instruments.schemas import UsedCalibration
from halfsplit_api.catalogue.question_files.collecting import (
    FileFormat,
    ParametersRead,
    QuestionnaireRead,
)
from halfsplit_api.catalogue.question_files.notices import Notice
from halfsplit_api.catalogue.question_files.parameter_columns import Reading
from halfsplit_api.catalogue.question_files.passages import PassageRead
from halfsplit_api.catalogue.question_files.writing import ExportFormat
from halfsplit_engine.contract.base import Language, Schema, optional
from halfsplit_engine.contract.instruments.quiz.bank import (
    BankPolicy,
    ItemModel,
    QuizSettings,
)
from halfsplit_engine.contract.instruments.quiz.hybrid import HeldOutComparison, TrainingVerdict
from halfsplit_engine.contract.instruments.quiz.knowledge import StructureFault
from halfsplit_engine.contract.instruments.quiz.questions import (
    Level,
    Passage,
    Question,
    QuestionKind,
)
from halfsplit_engine.contract.instruments.quiz.unkeyed import ItemKind

NO_NUL = r"^[^\x00]*$"

Revision = Annotated[
    int, Field(ge=1, le=2**31 - 1, description="As last read. If it is stale: `edit_conflict`.")
]
VersionNumber = Annotated[int, Field(ge=1, le=2**31 - 1)]


class NewBank(Schema):
    title: Name
    language: Language | None = Field(default=None, description="The caller's, unless given.")
    settings: QuizSettings = QuizSettings()


class NewStarterBank(Schema):
    language: StarterLanguage


class BankChange(Schema):
    """Fields that are left out stay as they are. `settings` is replaced whole."""

    revision: Revision
    title: Name | None = None
    language: Language | None = None
    settings: QuizSettings | None = None
    archived: StrictBool | None = Field(
        default=None, description="An archived quiz takes no new sessions. Its results stay."
    )


class Training(Schema):
    trained_at: datetime
    enabled: bool = Field(description="If so, the next published version offers `hybrid`.")
    verdict: TrainingVerdict
    people: int
    people_needed: int
    answers_needed: int
    questions: int
    answers_a_question: int | None = Field(default=None, description="Needed for it to count.")
    comparison: HeldOutComparison | None


class Bank(Schema):
    id: UUID
    instrument: str = Field(description="Its name in `POST /sessions`, once it is published.")
    title: str
    language: Language
    settings: QuizSettings
    model_written: bool = Field(
        description="It began as the starter bank: model-written, with model-labelled levels."
    )
    archived: bool
    revision: int
    question_count: int = Field(description="In the draft.")
    published_version: int | None
    has_unpublished_changes: bool
    training: Training | None
    updated_at: datetime


class BankPage(Page[Bank]):
    pass


class BankQuery(Paging):
    archived: bool = False


class TopicCount(Schema):
    topic: str | None
    low: int = 0
    medium: int = 0
    high: int = 0
    unlabelled: int = 0


class NewQuestion(Question):
    """A question whose id the server makes."""

    id: str = Field(default="new", description="Ignored.")
    passage_was: Passage | None = optional(
        "`passage` as last read. If someone has changed it since, their text stays, and a change "
        "of your own is refused: `passage_conflict`. Without this, only a question that is "
        "already about a passage can change it."
    )


class QuestionChange(Schema):
    revision: Revision
    question: NewQuestion


class NewPlace(Schema):
    before: str | None = Field(pattern=r"^[0-9a-f]{1,64}$", description="None puts it last.")


class DraftQuestion(Schema):
    revision: int
    question: Question


class DraftQuestionPage(Page[DraftQuestion]):
    pass


class QuestionQuery(Paging):
    search: str = Field(
        default="", max_length=200, pattern=NO_NUL, description="Words of its texts, in any case."
    )
    topic: str | None = Field(default=None, pattern=NO_NUL, description="Empty for those without.")
    level: Level | Literal["unlabelled"] | None = None
    kind: Literal[QuestionKind, ItemKind] | None = None


class UploadedPicture(Schema):
    id: str


Matching = Literal["code", "order", "stand_ins"]


class ImportOutcome(Schema):
    format: FileFormat
    added: int = Field(description="In a preview, those that would be.")
    already_in_bank: int = Field(description="Identical to one in the draft, so not added again.")
    updated: int = Field(default=0, description="Questions that a table of parameters changes.")
    parameters: ParametersRead | None = None
    matched: Matching | None = Field(
        default=None,
        description="Of parameters alone: to the draft's questions by `code` or in `order`, or in "
        "an empty bank to `stand_ins`, which show each item's name and its possible scores.",
    )
    questionnaire: QuestionnaireRead | None = Field(default=None, description="If it holds one.")
    changed: int = Field(default=0, description="Questions of the bank that the file has mended.")
    edits_kept: int = Field(
        default=0, description="Others that it would have, had they not been edited here."
    )
    passages: list[PassageRead] = []
    encoding: str | None = Field(default=None, description="As which a text file was read.")
    skipped: list[Notice]
    warnings: list[Notice]


class QuestionChanged(Schema):
    before: Question
    after: Question
    was_edited: bool


class NewBankFile(Reading):
    title: Name


class ImportedBankOutcome(ImportOutcome):
    bank: Bank


class DraftPassage(Schema):
    passage: Passage
    questions: int


class ImportPreview(ImportOutcome):
    changes: list[QuestionChanged] = Field(default=[], description="The first of them.")
    sample: list[Question] = Field(description="The first of those that would be added.")
    pictures: dict[str, str] = Field(description="The sample's smaller ones, as data URLs by id.")


class ExportQuery(BaseModel):
    format: ExportFormat
    version: VersionNumber | None = Field(default=None, description="The draft, unless given.")


class DownloadQuery(ExportQuery):
    accept_losses: bool = False


ProblemCode = Literal[
    "no_questions",
    "key_has_a_twin",
    "two_keys",
    "passages_apart",
    "unknown_topic_share",
    "no_topic_has_a_share",
    "hybrid_untrained",
    "network_outdated",
    "few_questions",
    "no_levels",
    "level_missing",
    "identical_options",
    "duplicate_question",
    "several_keys",
    "order_matters",
    "structure_unused",
    "model_unclear",
    "thresholds_must_rise",
    "parameters_unused",
    "parameters_missing",
    "parameters_replaced",
    "all_unscored",
    "unknown_enemy",
    "unknown_blueprint_name",
    "blueprint_unmet",
    "blueprint_unmet_at_exposure",
    "exposure_too_low",
    "rules_need_default_policy",
    "too_many_items",
    "nothing_to_answer",
    "repeated_code",
    "bad_logic",
    "scale_without_items",
    "adaptive_needs_parameters",
    "adaptive_with_logic",
    "flag_may_not_be_asked",
    "scale_not_scored",
    "rules_need_adapting",
    "wording_unused",
    "no_score",
    StructureFault,
]


class BankProblem(Schema):
    code: ProblemCode
    blocks_publishing: bool
    question_id: str | None
    text: str = Field(description="The start of the question.")
    value: str = Field(description="What the reason quotes, if anything.")
    reason: str = Field(description="In English.")


class BankProblemPage(Page[BankProblem]):
    """Those that block publishing come first."""

    can_publish: bool
    model: ItemModel | None = Field(default=None, description="That the next version would have.")
    scales: list[str] = Field(default=[], description="That a questionnaire's items name.")


class BankVersion(Schema):
    number: int
    instrument: str
    form: str
    title: str
    language: Language
    question_count: int
    topics: list[str]
    policies: list[BankPolicy] = Field(description="The first is the default.")
    settings: QuizSettings
    model: ItemModel | None = Field(default=None, description="None if release 0.1 published it.")
    published_at: datetime
    calibration: UsedCalibration | None = Field(
        default=None, description="Later versions keep it, for the questions that are unchanged."
    )
