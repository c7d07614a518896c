import secrets

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.restores.tables import restore_holds
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.batteries.offline.tables import tablets
from halfsplit_api.delivery.classes.service import fresh_code
from halfsplit_api.delivery.classes.tables import classes
from halfsplit_api.delivery.studies.tables import participants, studies, walk_ins
from halfsplit_api.operations.restores.schemas import FinishedReview, RestoreHold, RestoreReview
from halfsplit_api.sessions.passes import revoke
from halfsplit_api.sessions.tables import passes, sessions


async def get(context: Context, caller: Staff) -> RestoreReview:
    row = await context.database.first(select(restore_holds).where(caller.sees(restore_holds)))
    hold = RestoreHold.model_validate(dict(row), extra="ignore") if row else None
    return RestoreReview(hold=hold)


async def _end_links(context: Context, connection: AsyncConnection, caller: Staff) -> None:
    await revoke(connection, caller.sees(passes))
    # Tokens of the next few generations may have been made, and revoked, after the backup.
    leap = sessions.c.token_generation + 1000 + secrets.randbelow(2**20)
    theirs = sessions.update().where(caller.sees(sessions))
    await connection.execute(theirs.values(token_generation=leap))
    prepared = tablets.update().where(caller.sees(tablets), tablets.c.revoked_at.is_(None))
    await connection.execute(prepared.values(revoked_at=context.now()))
    enrolled = select(participants.c.id).join(studies).where(caller.sees(studies))
    returning = walk_ins.update().where(walk_ins.c.participant_id.in_(enrolled))
    await connection.execute(returning.values(return_index=None))
    for class_id in await connection.scalars(select(classes.c.id).where(caller.sees(classes))):
        this_class = classes.update().where(classes.c.id == class_id)
        await connection.execute(this_class.values(fresh_code(context, class_id)))


async def finish(context: Context, caller: Staff, review: FinishedReview) -> None:
    async with context.database.write() as connection:
        lifted = await connection.execute(restore_holds.delete().where(caller.sees(restore_holds)))
        if not lifted.rowcount:
            raise ApiError(409, "nothing_to_review", "No restore is waiting for review.")
        if not review.keep_links:
            await _end_links(context, connection, caller)
        action = "restore.keep_links" if review.keep_links else "restore.end_links"
        await record(context, connection, caller, action)
