"""What a session's report says of the class that it was taken in."""

from sqlalchemy import select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.delivery.classes import marks, roster
from halfsplit_api.delivery.classes.tables import classes, pupils, quiz_attempts
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_reporting.schemas import ClassFacts, ClassPlace


async def class_facts(caller: Actor, session: StoredSession) -> ClassFacts | None:
    context = session.context
    query = (
        select(pupils, classes.c.name, quiz_attempts.c.assignment_id)
        .join_from(quiz_attempts, pupils)
        .join(classes)
    )
    row = await context.database.first(
        query.where(quiz_attempts.c.session_id == session.id, caller.sees(classes))
    )
    if row is None:
        return None
    pupil, assignment_id = roster.opened(context, row), row["assignment_id"]
    override = (
        (await marks.read(context, [assignment_id], pupil.id)).of(assignment_id, pupil.id).override
    )
    return ClassFacts(
        place=ClassPlace(class_id=str(row["class_id"]), assignment_id=str(assignment_id)),
        name=row["name"],
        pupil=" ".join(filter(None, [f"#{pupil.number}", pupil.nickname])),
        label=pupil.label if pupil.imported else "",
        teachers_percent=override.percent if override else None,
        teachers_reason=override.reason if override else None,
    )
