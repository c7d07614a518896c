"""The class, assignment and pupil of a launch. Each is made the first time that it is named."""

from contextlib import suppress
from uuid import UUID

from pydantic import ValidationError
from sqlalchemy import RowMapping, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import on_behalf_of
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.classes import assigning, codes, joining, service
from halfsplit_api.delivery.classes.assignment_schemas import NewAssignment
from halfsplit_api.delivery.classes.lms.claims import Launch, Titled
from halfsplit_api.delivery.classes.lms.schemas import QuizTerms
from halfsplit_api.delivery.classes.lms.stored import StoredPlatform
from halfsplit_api.delivery.classes.lms.tables import courses, learners, links
from halfsplit_api.delivery.classes.roster import Identity
from halfsplit_api.delivery.classes.schemas import NewClass
from halfsplit_api.delivery.classes.tables import assignments, pupils
from halfsplit_engine.contract.base import Language


def _index(platform: StoredPlatform, launch: Launch, *more: str) -> str:
    assert launch.course, "a launch of a link has a course"
    course = platform.id, launch.iss, launch.deployment_id, launch.course.id
    return platform.context.keys.blind("lms", *course, *more)


def _name(of: Titled | None) -> str | None:
    title = of.title or "" if of else ""
    return " ".join("".join(c if c.isprintable() else " " for c in title).split())[:120] or None


async def _class_id(platform: StoredPlatform, launch: Launch, language: Language) -> UUID:
    context, index = platform.context, _index(platform, launch)
    while not (row := await context.database.first(select(courses).filter_by(course_index=index))):
        owner = await on_behalf_of(context, platform.row["owner_id"])
        name = _name(launch.course) or platform.row["name"]
        with suppress(IntegrityError):  # Another launch was first, or the platform is gone.
            async with context.database.write() as connection:
                new = NewClass(name=name, language=language)
                class_id = await service.insert(context, connection, platform.actor, owner, new)
                known = {"course_index": index, "platform_id": platform.id, "class_id": class_id}
                await connection.execute(courses.insert(), known)
        await StoredPlatform.find(context, platform.id)
    return UUID(str(row["class_id"]))


def _terms(launch: Launch) -> QuizTerms:
    try:
        return QuizTerms.model_validate(launch.custom, strict=False)
    except ValidationError:
        raise ApiError(422, "no_quiz_chosen", "Edit this link, and choose its quiz.") from None


async def _assign(
    platform: StoredPlatform, launch: Launch, terms: QuizTerms, language: Language, index: str
) -> None:
    new = NewAssignment(
        bank_id=terms.quiz,
        mode=terms.mode,
        attempts=terms.attempts,
        title=_name(launch.link),
    )

    async def link(connection: AsyncConnection, assignment_id: UUID) -> None:
        known = {"link_index": index, "platform_id": platform.id, "assignment_id": assignment_id}
        await connection.execute(links.insert().values(attempts=terms.attempts), known)

    await assigning.find_version(platform.context, platform.actor, terms.quiz, None)
    class_id = await _class_id(platform, launch, language)
    with suppress(IntegrityError):  # Another launch was first.
        await assigning.add(platform.context, platform.actor, class_id, new, along=link)


async def link_of(platform: StoredPlatform, launch: Launch, language: Language) -> RowMapping:
    """A copy of a course has the same quizzes, in a class of its own.

    A link that is given another quiz or mode is another assignment.
    """
    assert launch.link, "a launch of a link names it"
    terms = _terms(launch)
    chosen = terms.quiz.hex, terms.mode
    context, index = platform.context, _index(platform, launch, "link", launch.link.id, *chosen)
    query = (
        select(links, assignments.c.class_id).join(assignments).where(links.c.link_index == index)
    )
    while not (row := await context.database.first(query)):
        await _assign(platform, launch, terms, language, index)
    if terms.attempts != row["attempts"]:
        async with context.database.write() as connection:
            assignment_id, said = row["assignment_id"], {"attempts": terms.attempts}
            await connection.execute(assignments.update().filter_by(id=assignment_id).values(said))
            await connection.execute(links.update().filter_by(link_index=index).values(said))
            await record(
                context, connection, platform.actor, "assignment.change", assignment_id, **said
            )
    if launch.line_item and launch.line_item != row["line_item"]:
        async with context.database.write() as connection:
            # One column takes one assignment's marks.
            taken = links.update().filter_by(platform_id=platform.id, line_item=launch.line_item)
            await connection.execute(taken.values(line_item=None))
            ours = links.update().filter_by(link_index=index)
            await connection.execute(ours.values(line_item=launch.line_item))
    return row


async def pupil_of(
    platform: StoredPlatform, connection: AsyncConnection, launch: Launch, class_id: UUID
) -> UUID:
    context, index = platform.context, _index(platform, launch, "learner", launch.sub)
    known = select(pupils).join(learners).where(learners.c.learner_index == index)
    if (pupil := (await connection.execute(known)).first()) is None:
        await joining.lock_class(connection, class_id)
        pupil = (await connection.execute(known)).first()
    if pupil:
        if pupil.removed:
            raise ApiError(403, "pupil_removed", "Your teacher has removed you from this class.")
        return UUID(str(pupil.id))
    classmates = select(func.count()).where(pupils.c.class_id == class_id, ~pupils.c.removed)
    joining.check_size((await connection.execute(classmates)).scalar_one() + 1)
    identity = Identity(nickname="", return_code=codes.new_code("return"))
    [added] = await joining.add_pupils(context, connection, platform.actor, class_id, [identity])
    await connection.execute(learners.insert(), {"learner_index": index, "pupil_id": added})
    for action in ("test_taker.add", "pupil.join"):
        await record(context, connection, platform.actor, action, added)
    return added
