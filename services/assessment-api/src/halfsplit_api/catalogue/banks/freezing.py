"""A quiz's next version: its author's questions, under the parameters of a calibration if any."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.catalogue.banks import limits, offers
from halfsplit_api.catalogue.banks.readiness import meaning_of
from halfsplit_api.catalogue.banks.schemas import BankVersion
from halfsplit_api.catalogue.banks.service import EditConflict
from halfsplit_api.catalogue.banks.tables import banks
from halfsplit_api.catalogue.instruments import renewal, versions
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments.schemas import InstrumentVersion, UsedCalibration
from halfsplit_api.catalogue.names import instrument_name
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.questions import Question

_AUTHORS_OWN = ("title", "settings", "network", "rules")


@dataclass(frozen=True)
class Frozen:
    outline: BankVersion
    definition: dict[str, Any]
    authored: dict[str, Any] | None  # kept beside a calibrated one, to go back to

    async def store(
        self,
        context: Context,
        connection: AsyncConnection,
        actor: Actor,
        locked_bank: RowMapping,
        **more: Any,
    ) -> None:
        outline, bank_id = self.outline, locked_bank["id"]
        if outline.number != _next_number(locked_bank):
            raise EditConflict("bank")
        for row in filter(None, (self.definition, self.authored)):
            await instruments.keep(context, connection, row)
        await versions.insert(
            connection,
            actor,
            outline.instrument,
            None,
            InstrumentVersion.model_validate(dict(outline), extra="ignore"),
            bank_id=bank_id,
            definition_hash=self.definition["hash"],
            authored_hash=self.authored and self.authored["hash"],
            outline=formats.text(outline),
        )
        update = banks.update().where(banks.c.id == bank_id)
        await connection.execute(update.values(published_version=outline.number, **more))


def _next_number(bank: RowMapping) -> int:
    return int(bank["published_version"] or 0) + 1


async def load_content(context: Context, definition_hash: str) -> QuizContent:
    """Under today's rules, since it goes into a new version."""
    current = await renewal.current_hash(context, definition_hash)
    definition = await instruments.load(context, current)
    return await in_bulk(QuizContent.model_validate, definition.content)


def with_fitted(questions: list[Question], fitted: QuizContent) -> list[Question] | None:
    """Only questions that still ask the same take their parameters. None if there is none."""
    known = {question.id: question for question in fitted.questions if question.parameters}
    carried = {
        question.id: known[question.id].parameters
        for question in questions
        if question.id in known and meaning_of(question) == meaning_of(known[question.id])
    }
    changed = [
        question.model_copy(update={"parameters": carried.get(question.id, question.parameters)})
        for question in questions
    ]
    return changed if carried else None


def _with_parameters(authored: QuizContent, fitted: QuizContent) -> QuizContent | None:
    if authored.settings.policy == "knowledge":
        return _with_rates(authored, fitted)
    if (questions := with_fitted(authored.questions, fitted)) is None:
        return None
    own = {name: getattr(authored, name) for name in _AUTHORS_OWN}
    return QuizContent(**{**dict(fitted), **own, "questions": questions})


def _with_rates(authored: QuizContent, fitted: QuizContent) -> QuizContent | None:
    """In a knowledge space, a question must also still stand in the same place."""

    def places(content: QuizContent) -> dict[str, object]:
        return {q.id: (meaning_of(q), q.prerequisites, q.skills) for q in content.questions}

    now, then = places(authored), places(fitted)
    rates = fitted.knowledge.questions if fitted.knowledge else {}
    carried = {name: rates[name] for name in rates if now.get(name) == then[name]}
    if not (carried and fitted.knowledge):
        return None
    knowledge = fitted.knowledge.model_copy(update={"questions": carried})
    return authored.model_copy(update={"knowledge": knowledge})


def _sealed(context: Context, definition: Definition) -> dict[str, Any]:
    row = instruments.sealed_row(context, definition)
    if len(row["definition"]) > limits.MAX_VERSION_BYTES:
        raise limits.TooLarge(limits.MAX_VERSION_BYTES)
    return row


async def calibrated(
    context: Context, authored: QuizContent, used: UsedCalibration | None
) -> QuizContent | None:
    if used is None:
        return None
    return await in_bulk(
        _with_parameters, authored, await load_content(context, used.definition_hash)
    )


async def freeze(
    context: Context,
    bank: RowMapping,
    authored: QuizContent,
    language: Language,
    used: UsedCalibration | None,
) -> Frozen:
    fitted, number = await calibrated(context, authored, used), _next_number(bank)
    outline = BankVersion(
        number=number,
        instrument=instrument_name(bank["id"], authored.settings.kind),
        form=offers.form_name(number),
        title=authored.title,
        language=language,
        question_count=len(authored.questions),
        topics=list(
            dict.fromkeys(q.topic for q in authored.questions if q.topic and not q.unscored)
        ),
        policies=authored.policies(any(question.enemies for question in authored.questions)),
        model=(fitted or authored).model,
        settings=authored.settings,
        published_at=context.now(),
        calibration=used if fitted else None,
    )

    def seal() -> Frozen:
        plain = _sealed(context, authored.definition(outline.form))
        if not (used and fitted):
            return Frozen(outline, plain, None)
        noted = fitted.definition(outline.form).model_copy(update={"calibration": used.note})
        return Frozen(outline, _sealed(context, noted), plain)

    frozen = await in_bulk(seal)
    size = sum(len(row["definition"]) for row in (frozen.definition, frozen.authored) if row)
    await limits.check_version_quota(context, bank["organisation_id"], size)
    return frozen
