"""The open link, as its researcher sets it."""

import secrets
from uuid import UUID

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.studies import enrolment, panels
from halfsplit_api.delivery.studies.online_schemas import LinkSettings, OpenLink, StoredLink
from halfsplit_api.delivery.studies.stored import find_study, lock_study, update_study
from halfsplit_api.delivery.studies.tables import studies


def index(context: Context, key: str) -> str:
    return context.keys.blind("open link", key)


async def get(context: Context, caller: Staff, study_id: UUID, origin: str) -> OpenLink:
    if (link := (await find_study(context, caller, study_id)).link) is None:
        return OpenLink(settings=None, link=None)
    settings = LinkSettings(**link.model_dump(exclude={"key"}))
    if caller.only_reads:
        return OpenLink(settings=settings.model_copy(update={"endings": []}), link=None)
    return OpenLink(settings=settings, link=f"{origin}/visit/{link.key}{panels.query(link)}")


async def put(context: Context, caller: Staff, study_id: UUID, settings: LinkSettings) -> None:
    """It freezes the protocol, since the first person may come at any moment."""
    seen = await find_study(context, caller, study_id)
    if len(settings.endings) > len(seen.protocol.visits):
        raise ApiError(422, "too_many_endings", "There are more endings than visits.")
    pinning = await enrolment.pinning_of(context, caller, seen)
    async with context.database.write() as connection:
        study = await lock_study(context, connection, caller, study_id)
        enrolment.check_is_unchanged(study, seen)
        if study.pins is None:
            await enrolment.freeze(context, connection, study_id, pinning)
        key = study.link.key if study.link else secrets.token_hex(16)
        sealed = context.keys.seal(studies.c.link, study_id, StoredLink(**dict(settings), key=key))
        await update_study(
            context, connection, study_id, link=sealed, link_index=index(context, key)
        )
        said = settings.model_dump(include={"open", "cap", "panel"})
        await record(context, connection, caller, "study.open_link", study_id, **said)
