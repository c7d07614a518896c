"""Who has regraded an assignment, and what each regrade changed."""

from uuid import UUID

from sqlalchemy import RowMapping, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.users.tables import examiner_name, users
from halfsplit_api.base.context import Context
from halfsplit_api.delivery.classes.result_schemas import PastRegrade, RegradeChanges
from halfsplit_api.delivery.classes.tables import regrades


async def add(
    context: Context,
    connection: AsyncConnection,
    caller: Staff,
    assignment_id: UUID,
    changes: RegradeChanges,
) -> None:
    earlier = select(func.count()).where(regrades.c.assignment_id == assignment_id)
    number = (await connection.execute(earlier)).scalar_one() + 1
    sealed = context.keys.seal(regrades.c.changes, f"{assignment_id}/{number}", changes)
    made = {"number": number, "created_by": caller.id, "created_at": context.now()}
    await connection.execute(
        regrades.insert().values(assignment_id=assignment_id, changes=sealed, **made)
    )
    await record(context, connection, caller, "assignment.regrade", assignment_id, number=number)


async def read(context: Context, assignment_id: UUID) -> list[PastRegrade]:
    author = select(examiner_name).where(users.c.id == regrades.c.created_by).label("author")
    query = select(regrades, author).where(regrades.c.assignment_id == assignment_id)

    def past(row: RowMapping) -> PastRegrade:
        place = f"{assignment_id}/{row['number']}"
        changes = context.keys.open(regrades.c.changes, place, row["changes"], RegradeChanges)
        return PastRegrade(**dict(changes), author=row["author"], made_at=row["created_at"])

    return list(map(past, await context.database.all(query.order_by(regrades.c.number))))
