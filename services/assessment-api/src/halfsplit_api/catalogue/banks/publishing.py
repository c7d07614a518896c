"""A draft becomes a version, which never changes."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks import (
    design_faults,
    drafts,
    limits,
    offers,
    pictures,
    readiness,
    review,
    service,
)
from halfsplit_api.catalogue.banks.design_faults import Fault
from halfsplit_api.catalogue.banks.freezing import calibrated, freeze, load_content, with_fitted
from halfsplit_api.catalogue.banks.readiness import TrainedNetwork
from halfsplit_api.catalogue.banks.schemas import BankProblem, BankProblemPage, BankVersion
from halfsplit_api.catalogue.instruments.schemas import UsedCalibration
from halfsplit_api.catalogue.instruments.versions import newest_first
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent, QuizSettings
from halfsplit_engine.contract.instruments.quiz.knowledge import StructureProblem
from halfsplit_engine.contract.instruments.quiz.models import USES
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.scales import scales_of
from halfsplit_engine.contract.instruments.quiz.unkeyed import QuestionnaireSettings


@dataclass(frozen=True)
class _Draft:
    bank: RowMapping
    questions: list[Question]
    settings: QuizSettings
    trained: TrainedNetwork | None
    of_structure: list[StructureProblem]
    faults: list[Fault]
    used: UsedCalibration | None
    # A questionnaire's checks depend on which items will have parameters.
    as_calibrated: list[Question] | None = None

    def problems(self) -> list[BankProblem]:
        found = self.of_structure, self.faults
        return readiness.problems(
            self.as_calibrated or self.questions, self._settings(), self.trained, *found
        )

    def _settings(self) -> QuizSettings:
        model = self.model() if self.as_calibrated else self.settings.model
        return self.settings.model_copy(update={"model": model})

    def model(self) -> str | None:
        if self.used and self.settings.policy not in ("knowledge", "hybrid"):
            return self.used.note.method if self.used.note.method in USES else None
        return design_faults.model_of(self.questions, self.settings)


async def _draft(
    context: Context, caller: Actor, bank: RowMapping, other: QuizSettings | None = None
) -> _Draft:
    trained = formats.read(TrainedNetwork, bank["network"]) if bank["network"] else None
    settings = other or service.settings_of(bank)
    if settings.kind != service.settings_of(bank).kind:
        raise service.WrongKind(bank)
    questions = await drafts.everything(context, bank["id"])
    of_structure = await readiness.structure_problems(context, questions, settings)
    faults = await design_faults.of_blueprint(context, questions, settings)
    latest = await _latest(context, caller, bank)
    used = offers.outline(latest).calibration if latest else None
    if used and (settings.model or any(question.parameters for question in questions)):
        faults.append(Fault("parameters_replaced"))
    fitted = None
    if used and settings.questionnaire:
        fitted = with_fitted(questions, await load_content(context, used.definition_hash))
    return _Draft(bank, questions, settings, trained, of_structure, faults, used, fitted)


async def problems(
    context: Context, caller: Actor, bank_id: UUID, paging: Paging
) -> BankProblemPage:
    bank = await service.find_row(context, caller, bank_id)
    async with drafts.turn(context, bank_id):
        draft = await _draft(context, caller, bank)
        found, model = await in_bulk(lambda: (draft.problems(), draft.model()))
    return BankProblemPage(
        items=found[paging.offset : paging.offset + paging.limit],
        total=len(found),
        can_publish=not any(problem.blocks_publishing for problem in found),
        model=model,
        scales=[rule.name for rule, _ in scales_of(draft.questions, QuestionnaireSettings())],
    )


def _refuse_for(found: list[BankProblem]) -> None:
    try:
        readiness.check(found)
    except Refused as error:
        raise ApiError(409, error.code, str(error)) from None


def _authored(draft: _Draft) -> QuizContent:
    _refuse_for(draft.problems())
    trained = draft.trained
    return QuizContent(
        title=draft.bank["title"],
        model=design_faults.model_of(draft.questions, draft.settings),
        questions=draft.questions,
        settings=draft.settings,
        network=trained.network if trained and trained.suits(draft.questions) else None,
    )


async def next_content(
    context: Context, caller: Actor, bank_id: UUID, settings: QuizSettings | None = None
) -> QuizContent:
    """What publishing the draft would give, under its own settings or these."""
    draft = await _draft(
        context, caller, await service.find_row(context, caller, bank_id), settings
    )
    authored = await in_bulk(_authored, draft)
    return await calibrated(context, authored, draft.used) or authored


async def publish(context: Context, caller: Actor, bank_id: UUID) -> BankVersion:
    await service.find_row(context, caller, bank_id)
    async with drafts.turn(context, bank_id):
        bank = await service.find_row(context, caller, bank_id)  # as it is after the wait
        if bank["changes"] != bank["published_changes"]:
            await _add_version(context, caller, await _draft(context, caller, bank))
    return (await versions(context, caller, bank_id))[0]


async def _add_version(context: Context, caller: Actor, draft: _Draft) -> None:
    bank, authored = draft.bank, await in_bulk(_authored, draft)
    bank_id, changes = bank["id"], bank["changes"]
    frozen = await freeze(context, bank, authored, bank["language"], draft.used)
    shown = {one for question in draft.questions for one in review.picture_ids(question)}
    async with context.database.write() as connection:
        now = await service.lock(connection, caller, bank_id)
        if now["changes"] != changes:
            raise service.EditConflict("bank")
        if now["published_changes"] == changes:  # a second click got here first
            return
        await frozen.store(context, connection, caller, now, published_changes=changes)
        await pictures.note_need(connection, caller, shown, at=None)
        number = frozen.outline.number
        await record(context, connection, caller, "bank.publish", bank_id, version=number)


async def _latest(context: Context, caller: Actor, bank: RowMapping) -> RowMapping | None:
    query = newest_first(caller, service.instrument_of(bank))
    return await context.database.first(query.filter_by(number=bank["published_version"]))


def _check_items(content: QuizContent) -> None:
    """Other parameters change which of a questionnaire's items are chosen adaptively."""
    settings = content.settings.model_copy(update={"model": content.model})
    _refuse_for(readiness.problems(content.questions, settings, None))


async def recalibrate(
    context: Context,
    caller: Actor,
    bank_id: UUID,
    used: UsedCalibration | None,
    on_added: Callable[[AsyncConnection, int], Awaitable[None]],
) -> None:
    """Add a version with the latest one's questions under other parameters. The draft stays."""
    bank = await service.find_row(context, caller, bank_id)
    latest = await _latest(context, caller, bank)
    assert latest
    outline = offers.outline(latest)
    if outline.calibration == used:
        return
    size = await limits.version_bytes(context, bank, outline.number)
    async with context.rooms.banks.take(size):
        authored = await load_content(context, latest["authored_hash"] or latest["definition_hash"])
        if authored.settings.questionnaire:
            _check_items(await calibrated(context, authored, used) or authored)
        frozen = await freeze(context, bank, authored, outline.language, used)
        if frozen.outline.calibration != used:
            detail = "Every question has changed since this calibration. Calibrate again."
            raise ApiError(409, "calibration_outdated", detail)
        async with context.database.write() as connection:
            locked = await service.lock(connection, caller, bank_id)
            await frozen.store(context, connection, caller, locked)
            await on_added(connection, frozen.outline.number)


async def versions(context: Context, caller: Actor, bank_id: UUID) -> list[BankVersion]:
    bank = await service.find_row(context, caller, bank_id)
    rows = await context.database.all(newest_first(caller, service.instrument_of(bank)))
    return [offers.outline(row) for row in rows]


async def content_of(context: Context, caller: Actor, bank_id: UUID, number: int) -> QuizContent:
    instrument = service.instrument_of(await service.find_row(context, caller, bank_id))
    query = newest_first(caller, instrument).filter_by(number=number)
    if (row := await context.database.first(query)) is None:
        raise NotFound("version")
    return await load_content(context, row["definition_hash"])
