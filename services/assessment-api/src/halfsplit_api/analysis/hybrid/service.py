"""Training the hybrid's network on the answers that a bank has collected."""

from collections.abc import Mapping
from uuid import UUID

from sqlalchemy import RowMapping, func, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, on_behalf_of
from halfsplit_api.base.clients.jobs import run_job
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.jobs import queue, running
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.catalogue.banks import drafts, publishing, service
from halfsplit_api.catalogue.banks.readiness import TrainedNetwork, meaning_of
from halfsplit_api.catalogue.banks.schemas import Training
from halfsplit_api.catalogue.banks.tables import banks
from halfsplit_api.catalogue.names import instrument_name
from halfsplit_api.delivery.studies.records import NOT_WITHDRAWN
from halfsplit_api.sessions.quizzes import quiz_result
from halfsplit_api.sessions.stored import HAS_RESULT, WITH_RESULT, StoredSession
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

JOB = "train-hybrid"
_BATCH = 500


async def _meanings(questions: list[Question]) -> dict[str, str]:
    return await in_bulk(lambda: {q.id: meaning_of(q) for q in questions})


def _answers(
    context: Context, rows: list[RowMapping], unchanged: Mapping[str, set[str]]
) -> list[dict[str, bool]]:
    """In the order asked: otherwise the network would learn the selection, and seem to gain."""

    def answers(row: RowMapping) -> dict[str, bool]:
        return {
            answer.id: answer.verdict == "correct"
            for answer in quiz_result(StoredSession.open(context, row).result()).records
            if answer.score is not None and answer.id in unchanged[row["form"]]
        }

    return readable(rows, answers)


async def _collected_answers(
    context: Context, caller: Actor, bank_id: UUID, meanings: Mapping[str, str]
) -> list[dict[str, bool]]:
    """Each person's first session, since feedback teaches; and only questions as they are now."""
    turn = func.row_number().over(
        partition_by=sessions.c.test_taker_id, order_by=sessions.c.created_at
    )
    ended = (
        select(sessions.c.id, sessions.c.form, sessions.c.created_at, turn.label("turn"))
        .where(caller.sees(sessions), sessions.c.instrument == instrument_name(bank_id))
        .where(HAS_RESULT, NOT_WITHDRAWN)
        .subquery()
    )
    newest = select(ended).where(ended.c.turn == 1).order_by(ended.c.created_at.desc())
    firsts = await context.database.all(newest.limit(MAX_TRAINING_PEOPLE))
    unchanged, forms = {}, {row["form"] for row in firsts}
    for version in await publishing.versions(context, caller, bank_id):
        if version.form in forms:
            asked = await publishing.content_of(context, caller, bank_id, version.number)
            then = await _meanings(asked.questions)
            unchanged[version.form] = {id for id in then if then[id] == meanings.get(id)}
    people: list[dict[str, bool]] = []
    room = MAX_TRAINING_ANSWERS
    for start in range(0, len(firsts), _BATCH):
        ids = [row["id"] for row in firsts[start : start + _BATCH]]
        query = select(*WITH_RESULT).order_by(sessions.c.id)
        rows = await context.database.all(query.where(sessions.c.id.in_(ids)))
        for person in filter(None, await in_bulk(_answers, context, rows, unchanged)):
            if (room := room - len(person)) < 0:
                return people
            people.append(person)
    return people


async def train(context: Context, caller: Actor, bank_id: UUID) -> Training:
    """The job has the bank's id, so that asking again joins the one under way."""
    await service.find_row(context, caller, bank_id)
    async with context.database.write() as connection:
        await queue.add(context, connection, JOB, bank_id, caller.user_id)
    await running.wait_for(context, bank_id)
    return formats.read(Training, (await service.find_row(context, caller, bank_id))["training"])


async def fit(job: running.Attempt) -> None:
    context, bank_id = job.context, job.id
    caller = await on_behalf_of(context, job.row["created_by"])
    meanings = await _meanings(await drafts.everything(context, bank_id))
    people = await _collected_answers(context, caller, bank_id, meanings)
    request = await in_bulk(lambda: TrainingRequest(people=people).model_dump_json().encode())
    results = await run_job(context.engine, "train-hybrid", [Part("request", request)])
    result = formats.read(TrainingResult, results["result"])

    training = Training(trained_at=context.now(), **result.model_dump(exclude={"network"}))
    network = None
    if result.network:
        trained_on = {id: meanings[id] for id in result.network.question_ids}
        network = formats.text(TrainedNetwork(network=result.network, meanings=trained_on))
    async with job.finishing() as connection:
        if (await service.lock(connection, caller, bank_id))["network"] != network:
            await service.note_change(context, connection, bank_id, network=network)
        update = banks.update().where(banks.c.id == bank_id)
        await connection.execute(update.values(training=formats.text(training)))
        await record(context, connection, caller, "bank.train", bank_id, verdict=result.verdict)
