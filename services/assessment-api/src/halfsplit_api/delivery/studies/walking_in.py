"""Those who come by the open link.

A panel's id is no secret: other researchers have it too. So it enrols a person once, and opens
nothing. They come back by a return code, which their browser keeps.
"""

from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.restores import holds
from halfsplit_api.access.test_takers import codes
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.delivery.studies import access, newcomers, open_link, panels, visiting
from halfsplit_api.delivery.studies.online_schemas import (
    Admission,
    ComingBack,
    StoredLink,
    StudyInvitation,
    WalkIn,
)
from halfsplit_api.delivery.studies.progress import visits_at
from halfsplit_api.delivery.studies.schemas import NewParticipant
from halfsplit_api.delivery.studies.stored import StoredStudy, lock_study
from halfsplit_api.delivery.studies.tables import participants, studies, visits, walk_ins
from halfsplit_api.sessions import passes, typed_codes


async def _study(context: Context, key: str) -> tuple[StoredStudy, StoredLink, Actor]:
    query = select(studies).filter_by(link_index=open_link.index(context, key), archived=False)
    study = StoredStudy.open(context.keys, await context.database.first(query))
    await holds.check(context, study.row["organisation_id"])
    assert study.link, "a link has its index"
    return study, study.link, Actor("anonymous", None, study.row["organisation_id"])


def _takes_newcomers(study: StoredStudy) -> bool:
    link = study.link
    return bool(
        link and link.open and study.enrolment.present < link.cap and not study.row["archived"]
    )


async def invitation(context: Context, key: str) -> StudyInvitation:
    study, link, _ = await _study(context, key)
    return StudyInvitation(
        title=study.row["title"],
        **study.protocol.model_dump(include={"language", "consent", "devices"}),
        id_parameter=panels.id_parameter(link),
        visit_count=len(study.protocol.visits),
        takes_newcomers=_takes_newcomers(study),
    )


def _panel_index(context: Context, study: StoredStudy, panel_id: str | None) -> str | None:
    return panel_id and context.keys.blind("panel id", study.id, panel_id.casefold())


def _return_index(context: Context, study: StoredStudy, code: str) -> str:
    return context.keys.blind("study return code", study.id, typed_codes.plain(code))


async def _admit(
    context: Context, connection: AsyncConnection, nobody: Actor, person: UUID, code: str
) -> Admission:
    """To the visit that they can take now, or else the last that they did, or else the next."""
    now = context.now()
    theirs = visits_at(now).where(participants.c.id == person, visits.c.closes_at > now)
    live = (await connection.execute(theirs.order_by(visits.c.visit))).mappings().all()
    if not live:
        raise tokens.expired_token()
    due = [it for it in live if it["state"] in ("due", "partial")]
    visit = (due or [it for it in reversed(live) if it["state"] == "done"] or live)[0]["visit"]
    await access.admit(context, connection, person, visit)
    subject = passes.Subject("visit", person, visit)
    held = await passes.issue(context, connection, nobody, subject, person)
    return Admission(token=held.token(context), return_code=code)


def _check_is_eligible(study: StoredStudy, link: StoredLink, new: WalkIn) -> None:
    if not _takes_newcomers(study):
        raise ApiError(409, "study_full", "This study takes no more people.")
    study.protocol.check_device(new.device)
    visiting.check_consent(study, new.consent_version)
    assert study.pins, "a study with a link is frozen"
    if not (
        link.min_age <= new.age_years <= link.max_age
        and study.pins.cover(study.protocol, new.age_years)
    ):
        raise ApiError(422, "not_eligible", "This study is for people of other ages.")


async def enrol(context: Context, new: WalkIn) -> Admission:
    study, link, nobody = await _study(context, new.key)
    panel_id = new.panel_id if link.panel != "none" else None
    if link.panel != "none" and panel_id is None:
        raise ApiError(422, "panel_id_missing", "Open this study from your panel's own page.")
    panel_index = _panel_index(context, study, panel_id)
    secret = context.keys.blind("walk-in", study.id, new.request_id, panel_index)
    code = typed_codes.spelled(int(secret, 16), 3)
    known = {"panel_index": panel_index, "return_index": _return_index(context, study, code)}
    async with context.database.write() as connection:
        study = await lock_study(context, connection, nobody, study.id)
        found = select(walk_ins.c.participant_id)
        if person := await connection.scalar(found.filter_by(return_index=known["return_index"])):
            await passes.take_turn(connection, [person])
            return await _admit(context, connection, nobody, person, code)
        if panel_index and await connection.scalar(found.filter_by(panel_index=panel_index)):
            detail = "This id is enrolled already. Come back with your return code."
            raise ApiError(409, "already_enrolled", detail)
        _check_is_eligible(study, link, new)
        unnamed = NewParticipant(code=codes.generate(), age_years=new.age_years)
        [newcomer] = newcomers.sealed(context.keys, nobody, [unnamed])
        await newcomers.insert(context, connection, nobody, study, [newcomer])
        person = newcomer.id
        sealed = panels.sealed_id(context.keys, person, panel_id)
        await connection.execute(
            walk_ins.insert(), {"participant_id": person, "member": sealed, **known}
        )
        participant = Actor("participant", person, nobody.organisation_id)
        await visiting.note_consent(context, connection, participant, new.consent_version)
        return await _admit(context, connection, nobody, person, code)


async def come_back(context: Context, back: ComingBack, network: str) -> Admission:
    study, link, nobody = await _study(context, back.key)
    query = select(walk_ins).filter_by(return_index=_return_index(context, study, back.return_code))
    if back.panel_id and panels.id_parameter(link):
        query = query.filter_by(panel_index=_panel_index(context, study, back.panel_id))
    row: RowMapping = await typed_codes.throttled(
        context, network, lambda: context.database.first(query)
    )
    async with context.database.write() as connection:
        await passes.take_turn(connection, [row["participant_id"]])
        if (await connection.execute(query)).first() is None:  # ended while this waited
            raise NotFound("participant")
        return await _admit(context, connection, nobody, row["participant_id"], back.return_code)
