"""Published quizzes as instruments."""

import re
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks.schemas import BankVersion
from halfsplit_api.catalogue.banks.tables import bank_versions, banks
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.sessions.schemas import SessionChoices
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Column, FormInfo, InstrumentInfo
from halfsplit_engine.contract.instruments.quiz.results import QuestionRecord, QuizResult
from halfsplit_engine.contract.results import SessionResult

_INSTRUMENT = re.compile(r"quiz-([0-9a-f]{32})")
_FORM = re.compile(r"v([1-9][0-9]{0,8})")
_COLUMNS = [
    Column(name=name, description=field.description or "")
    for name, field in QuestionRecord.model_fields.items()
]
_UNDECIDED = {"passed": None, "pass_is_clear": None}
_VERSIONS = select(bank_versions).join(banks).where(~banks.c.archived)
_IS_LATEST = bank_versions.c.number == banks.c.published_version


def instrument_name(bank_id: UUID) -> str:
    return f"quiz-{bank_id.hex}"


def bank_id_of(instrument: str) -> UUID:
    return UUID(instrument.removeprefix("quiz-"))


def form_name(version: int) -> str:
    return f"v{version}"


def is_quiz(instrument: str) -> bool:
    return _INSTRUMENT.fullmatch(instrument) is not None


def outline(row: RowMapping) -> BankVersion:
    return formats.read(BankVersion, row["outline"])


async def latest_versions(context: Context, caller: Actor) -> list[BankVersion]:
    query = _VERSIONS.where(caller.sees(banks), _IS_LATEST).order_by(banks.c.title, banks.c.id)
    return [outline(row) for row in await context.database.all(query)]


async def list_quizzes(context: Context, caller: Actor) -> list[InstrumentInfo]:
    return [
        InstrumentInfo(
            name=version.instrument,
            title=version.title,
            family="quiz",
            forms=[FormInfo(name=version.form, item_count=version.question_count)],
            policies=list(version.policies),
            columns=_COLUMNS,
        )
        for version in await latest_versions(context, caller)
    ]


async def find_version(
    context: Context, actor: Actor, instrument: str, form: str | None
) -> RowMapping:
    """The latest, unless `form` names another."""
    query = _VERSIONS.where(actor.sees(banks), banks.c.id == bank_id_of(instrument))
    number = _FORM.fullmatch(form or "")
    chosen = bank_versions.c.number == (int(number[1]) if number else 0) if form else _IS_LATEST
    if row := await context.database.first(query.where(chosen)):
        return row
    if form and await context.database.first(query.limit(1)):
        raise ApiError(422, "unknown_form", f"This quiz has no version {form}.")
    raise ApiError(422, "unknown_instrument", f"There is no published quiz {instrument}.")


async def offer(context: Context, actor: Actor, choices: SessionChoices) -> Offer:
    row = await find_version(context, actor, choices.instrument, choices.form)
    version = outline(row)
    return Offer(
        definition_hash=row["definition_hash"],
        form=version.form,
        default_policy=version.policies[0],
        title=version.title,
        time_limit_seconds=version.settings.time_limit_seconds,
        version=version.number,
        calibration=version.calibration.note if version.calibration else None,
    )


def open_result(context: Context, session_id: UUID, sealed: bytes) -> QuizResult:
    ended = context.keys.open(sessions.c.result, session_id, sealed, SessionResult, "quiz")
    result = QuizResult.model_validate(ended.result)
    # Whoever stops at a lucky moment has not passed.
    return result if ended.complete else result.model_copy(update=_UNDECIDED)


async def from_earlier_results(
    context: Context, test_taker_id: UUID, choices: SessionChoices
) -> SessionChoices:
    """The quiz starts where this person last ended it, unless `choices` say where."""
    rows = await context.database.all(
        select(sessions.c.id, sessions.c.result)
        .where(sessions.c.test_taker_id == test_taker_id)
        .where(sessions.c.instrument == choices.instrument, sessions.c.result.is_not(None))
        .order_by(sessions.c.ended_at.desc())
        .limit(3)
    )
    for result in (open_result(context, row["id"], row["result"]) for row in rows):
        if result.answered:
            options = {"earlier_estimate": result.estimate, **choices.options}
            return choices.model_copy(update={"options": options})
    return choices
