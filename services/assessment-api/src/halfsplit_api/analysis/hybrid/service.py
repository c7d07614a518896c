"""Training the hybrid's network on the answers that a bank has collected."""

from collections.abc import Mapping
from uuid import UUID

from sqlalchemy import RowMapping, func, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.clients.jobs import EngineBusy, run_job
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks import drafts, offers, publishing, service
from halfsplit_api.catalogue.banks.readiness import TrainedNetwork, meaning_of
from halfsplit_api.catalogue.banks.schemas import Training
from halfsplit_api.catalogue.banks.tables import banks
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.instruments.quiz.hybrid import (
    MAX_TRAINING_ANSWERS,
    MAX_TRAINING_PEOPLE,
    TrainingRequest,
    TrainingResult,
)
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.jobs import Part

_BATCH = 500


async def _meanings(questions: list[Question]) -> dict[str, str]:
    return await in_background(lambda: {q.id: meaning_of(q) for q in questions})


def _answers(
    context: Context, rows: list[RowMapping], unchanged: Mapping[str, set[str]]
) -> list[dict[str, bool]]:
    """In the order asked: otherwise the network would learn the selection, and seem to gain."""
    return [
        {
            answer.id: answer.verdict == "correct"
            for answer in offers.open_result(context, row["id"], row["result"]).records
            if answer.score is not None and answer.id in unchanged[row["form"]]
        }
        for row in rows
    ]


async def collected_answers(
    context: Context, caller: Actor, bank_id: UUID, meanings: Mapping[str, str]
) -> list[dict[str, bool]]:
    """Each person's first session, since feedback teaches; and only questions as they are now."""
    turn = func.row_number().over(
        partition_by=sessions.c.test_taker_id, order_by=sessions.c.created_at
    )
    ended = (
        select(sessions.c.id, sessions.c.form, sessions.c.created_at, turn.label("turn"))
        .where(caller.sees(sessions), sessions.c.instrument == offers.instrument_name(bank_id))
        .where(sessions.c.result.is_not(None))
        .subquery()
    )
    newest = select(ended).where(ended.c.turn == 1).order_by(ended.c.created_at.desc())
    firsts = await context.database.all(newest.limit(MAX_TRAINING_PEOPLE))
    unchanged, forms = {}, {row["form"] for row in firsts}
    for version in await publishing.versions(context, caller, bank_id):
        if version.form in forms:
            asked = await publishing.questions_of(context, caller, bank_id, version.number)
            then = await _meanings(asked)
            unchanged[version.form] = {id for id in then if then[id] == meanings.get(id)}
    people: list[dict[str, bool]] = []
    room = MAX_TRAINING_ANSWERS
    for start in range(0, len(firsts), _BATCH):
        ids = [row["id"] for row in firsts[start : start + _BATCH]]
        query = select(sessions.c.id, sessions.c.form, sessions.c.result).order_by(sessions.c.id)
        rows = await context.database.all(query.where(sessions.c.id.in_(ids)))
        for person in filter(None, await in_background(_answers, context, rows, unchanged)):
            if (room := room - len(person)) < 0:
                return people
            people.append(person)
    return people


async def _ask_engine(context: Context, people: list[dict[str, bool]]) -> TrainingResult:
    request = await in_background(lambda: TrainingRequest(people=people).model_dump_json().encode())
    try:
        results = await run_job(context.engine, "train-hybrid", [Part("request", request)])
    except EngineBusy:
        detail = "Another bank is being trained. Try again soon."
        raise ApiError(409, "training_busy", detail) from None
    return formats.read(TrainingResult, results["result"])


async def train(context: Context, caller: Actor, bank_id: UUID) -> Training:
    await service.find_row(context, caller, bank_id)
    meanings = await _meanings(await drafts.everything(context, bank_id))
    people = await collected_answers(context, caller, bank_id, meanings)
    result = await _ask_engine(context, people)
    training = Training(trained_at=context.now(), **result.model_dump(exclude={"network"}))
    network = None
    if result.network:
        trained_on = {id: meanings[id] for id in result.network.question_ids}
        network = formats.text(TrainedNetwork(network=result.network, meanings=trained_on))
    async with context.database.write() as connection:
        if (await service.lock(connection, caller, bank_id))["network"] != network:
            await service.note_change(context, connection, bank_id, network=network)
        update = banks.update().where(banks.c.id == bank_id)
        await connection.execute(update.values(training=formats.text(training)))
        await record(context, connection, caller, "bank.train", bank_id, verdict=result.verdict)
    return training
