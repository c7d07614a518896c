"""Each user has one run of each kind for a bank, which a new one replaces."""

from dataclasses import dataclass
from typing import Generic, TypeVar
from uuid import UUID, uuid5

from sqlalchemy import func, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.analysis.bank_checks.schemas import Check
from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs import queue
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.base.jobs.tables import IS_UNFINISHED, jobs
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks import service as banks
from halfsplit_engine.contract.base import JsonObject, Schema

Shown = TypeVar("Shown", bound=Check)

MAX_UNFINISHED = 3  # of one user and kind


class Terms(Schema):
    bank_id: UUID
    request: JsonObject


@dataclass(frozen=True)
class Runs(Generic[Shown]):
    kind: str
    shown: type[Shown]
    result: type[Schema]

    async def _id(self, context: Context, caller: Staff, bank_id: UUID) -> UUID:
        await banks.find_row(context, caller, bank_id)
        return uuid5(bank_id, f"{self.kind} {caller.id}")

    async def start(self, context: Context, caller: Staff, bank_id: UUID, request: Schema) -> Shown:
        job_id = await self._id(context, caller, bank_id)
        terms = Terms(bank_id=bank_id, request=request.model_dump(mode="json"))
        theirs = select(func.count()).where(IS_UNFINISHED, jobs.c.kind == self.kind)
        async with context.database.write() as connection:
            await queue.end(context, connection, job_id, "cancelled")
            waiting = await connection.execute(theirs.where(jobs.c.created_by == caller.id))
            if waiting.scalar_one() >= MAX_UNFINISHED:
                detail = f"You have {MAX_UNFINISHED} waiting already. Wait for one to end."
                raise ApiError(409, "too_many_runs", detail)
            await queue.add(context, connection, self.kind, job_id, caller.id, terms)
            await record(context, connection, caller, "bank.check", bank_id, kind=self.kind)
        return await self.get(context, caller, bank_id)

    async def get(self, context: Context, caller: Staff, bank_id: UUID) -> Shown:
        job_id, keys = await self._id(context, caller, bank_id), context.keys
        if (row := await context.database.first(select(jobs).filter_by(id=job_id))) is None:
            return self.shown()
        opened = {
            "request": keys.open(jobs.c.terms, job_id, row["terms"], Terms).request,
            "result": row["result"]
            and keys.open(jobs.c.result, job_id, row["result"], self.result),
            "error": queue.error_of(context, row),
        }
        return self.shown.model_validate({**row, **opened}, extra="ignore")

    async def cancel(self, context: Context, caller: Staff, bank_id: UUID) -> None:
        job_id = await self._id(context, caller, bank_id)
        async with context.database.write() as connection:
            await queue.end(context, connection, job_id, "cancelled")


async def store(job: Attempt, result: bytes) -> None:
    sealed = job.context.keys.seal_bytes(jobs.c.result, job.id, result)
    async with job.finishing() as connection:
        await connection.execute(jobs.update().filter_by(id=job.id).values(result=sealed))
