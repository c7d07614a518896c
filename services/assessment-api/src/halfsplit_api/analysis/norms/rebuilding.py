"""After an upgrade, local norms are made again from their members' renewed results."""

import logging
from uuid import uuid4

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.restores import holds
from halfsplit_api.analysis.norms import service, store
from halfsplit_api.analysis.norms.samples import Sample
from halfsplit_api.analysis.norms.schemas import StoredNorms
from halfsplit_api.analysis.norms.tables import members, references
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.keys import Unreadable
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.catalogue.instruments.renewal import current_hash, scoring_identity
from halfsplit_api.delivery.studies.records import NOT_WITHDRAWN
from halfsplit_api.sessions import renewal
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.formats import FORMAT

logger = logging.getLogger(__name__)

IS_DUE = (
    (references.c.rules_format < FORMAT)
    & (references.c.kind == StoredNorms.kind)
    & references.c.retired_at.is_(None)
    & holds.is_clear(references)  # A member may have withdrawn since the backup.
)


async def rebuild_due(context: Context) -> None:
    for row in await context.database.all(select(references).where(IS_DUE)):
        rebuilt = None
        try:
            rebuilt = await _rebuilt(context, store.opened(context, StoredNorms, row))
        except Unreadable as error:
            logger.error("Not rebuilt: %s", error)
        except ApiError as error:
            if error.status_code != 422:
                raise
            logger.warning("Norms %s cannot be rebuilt: %s", row["id"], error.problem.code)
        await _replace(context, row, rebuilt)


async def _rebuilt(context: Context, old: StoredNorms) -> tuple[StoredNorms, Sample] | None:
    """None for imported or pooled norms, and where no member's score has moved."""
    if old.sums is None or old.sources:
        return None
    rows = await context.database.all(
        select(*COLUMNS, members.c.revision)
        .join_from(sessions, members)
        .where(members.c.norms_id == old.id, NOT_WITHDRAWN)
    )
    definition_hash = await current_hash(context, old.score.definition_hash)
    identity = await scoring_identity(context, definition_hash)
    sample, has_moved, scale = Sample(old.score.measure), False, old.score.scale
    for member in readable(rows, lambda row: StoredSession.open(context, row)):
        latest = await renewal.renewed(member)
        has_moved |= latest.scoring.revision != member.row["revision"]
        score = latest.scoring.measured(sample.measure)
        is_alike = await scoring_identity(context, latest.scoring.definition_hash) == identity
        if score and score.usable and is_alike and not await renewal.has_earlier_rules(latest):
            sample.add(latest)
            scale = score.scale
    if not has_moved:
        return None
    changed = {
        "id": uuid4(),
        "rebuilt_from": old.id,
        "score": old.score.model_copy(update={"definition_hash": definition_hash, "scale": scale}),
    }
    return old.model_copy(update=changed | await service.fitted_fields(context, sample)), sample


async def _replace(
    context: Context, old: RowMapping, rebuilt: tuple[StoredNorms, Sample] | None
) -> None:
    server = Actor("server", None, old["organisation_id"])
    done = references.update().where(references.c.id == old["id"], IS_DUE)
    done = done.values(rules_format=FORMAT, retired_at=context.now() if rebuilt else None)
    async with context.database.write() as connection:
        if (await connection.execute(done)).rowcount and rebuilt:
            new, sample = rebuilt
            await store.insert(context, connection, server, new, sample.revisions)
            await record(context, connection, server, "norms.rebuild", new.id, of=str(old["id"]))
