"""What a launch leads to: a pupil's quiz, a teacher's results, or the choice of a quiz."""

from datetime import timedelta
from typing import get_args

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.context import Context
from halfsplit_api.base.handshakes import new_secret
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks.offers import list_published
from halfsplit_api.catalogue.names import bank_id_of, engine_instrument
from halfsplit_api.delivery.classes import roster
from halfsplit_api.delivery.classes.lms import launching, places, scores
from halfsplit_api.delivery.classes.lms.claims import CORE, DEEP_LINKING, Launch
from halfsplit_api.delivery.classes.lms.schemas import (
    ChosenLink,
    Landing,
    LaunchTicket,
    OfferedQuiz,
    QuizChoice,
    QuizTerms,
)
from halfsplit_api.delivery.classes.lms.stored import StoredPlatform
from halfsplit_api.delivery.classes.lms.tables import marks
from halfsplit_api.delivery.classes.tables import classes
from halfsplit_api.sessions import passes
from halfsplit_engine.contract.base import Language

TOKEN_LIFETIME = timedelta(hours=8)


async def _language(platform: StoredPlatform, launch: Launch) -> Language:
    for language in get_args(Language):
        if (launch.presentation.locale or "").lower().startswith(language):
            return language  # type: ignore[no-any-return]
    owner = select(users.c.language).filter_by(id=platform.row["owner_id"])
    [row] = await platform.context.database.all(owner)
    return row["language"]  # type: ignore[no-any-return]


async def _quizzes(platform: StoredPlatform) -> list[OfferedQuiz]:
    return [
        OfferedQuiz(id=bank_id_of(it.name), title=it.title or it.name)
        for it in await list_published(platform.context, platform.actor)
        if engine_instrument(it.name) == "quiz"
    ]


async def _pupil_token(platform: StoredPlatform, launch: Launch, link: RowMapping) -> str:
    context, assignment_id = platform.context, link["assignment_id"]
    async with context.database.write() as connection:
        if await connection.scalar(select(classes.c.archived).filter_by(id=link["class_id"])):
            raise ApiError(409, "assignment_closed", "This quiz is closed.")
        pupil_id = await places.pupil_of(platform, connection, launch, link["class_id"])
        pupil = await roster.lock(connection, platform.actor, link["class_id"], pupil_id)
        await scores.follow(context, connection, assignment_id, pupil_id, launch.sub)
        await record(context, connection, platform.actor, "pupil.return", pupil_id)
        if (held := await passes.find(connection, passes.Subject("pupil", pupil_id))) is None:
            # It ended with a restore or its maker's access. The platform vouches for them anew.
            _, held = await roster.give_new_code(context, connection, platform.actor, pupil)
    return held.token(context, context.now() + TOKEN_LIFETIME, only=assignment_id.hex)


async def land(context: Context, ticket: LaunchTicket, origin: str) -> Landing:
    platform, launch = await launching.find(context, ticket)
    language = await _language(platform, launch)
    if launch.message_type == "LtiDeepLinkingRequest":
        return Landing(role="chooser", language=language, quizzes=await _quizzes(platform))
    await launching.spend(context, ticket)
    link = await places.link_of(platform, launch, language)
    if not launch.by_teacher:
        token = await _pupil_token(platform, launch, link)
        return Landing(role="pupil", language=language, token=token)
    async with context.database.write() as connection:
        its_own = marks.c.assignment_id == link["assignment_id"]
        failed = await scores.retry_failed(context, connection, its_own)
    results = f"{origin}/classes/{link['class_id']}"
    return Landing(role="teacher", language=language, results_link=results, marks_failed=failed)


async def choose(context: Context, choice: QuizChoice, origin: str) -> ChosenLink:
    platform, launch = await launching.find(context, choice)
    if launch.message_type != "LtiDeepLinkingRequest" or launch.choosing is None:
        raise ApiError(403, "no_role", "This launch did not ask for a quiz to be chosen.")
    if not (quiz := next((it for it in await _quizzes(platform) if it.id == choice.quiz), None)):
        raise NotFound("quiz")
    await launching.spend(context, choice)
    await record_alone(context, platform.actor, "lms.choose", quiz.id)
    terms = choice.model_dump(include=set(QuizTerms.model_fields), exclude_none=True)
    link = {
        "type": "ltiResourceLink",
        "title": quiz.title,
        "url": platform.address(origin, "launch"),
        "custom": {name: str(value) for name, value in terms.items()},
        "lineItem": {"scoreMaximum": 100, "label": quiz.title},
    }
    answer = {
        "aud": launch.iss,
        "nonce": new_secret(),
        CORE + "message_type": "LtiDeepLinkingResponse",
        CORE + "version": launch.version,
        CORE + "deployment_id": launch.deployment_id,
        DEEP_LINKING + "content_items": [link],
        **({DEEP_LINKING + "data": data} if (data := launch.choosing.data) is not None else {}),
    }
    return ChosenLink(return_url=launch.choosing.deep_link_return_url, jwt=platform.sign(answer))
