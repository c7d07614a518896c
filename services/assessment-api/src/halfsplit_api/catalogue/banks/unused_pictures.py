"""Deletes the pictures that no draft or version holds."""

from datetime import timedelta
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.catalogue.banks import review
from halfsplit_api.catalogue.banks.tables import banks, draft_questions, pictures
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.instruments.quiz.questions import Question

# An upload may wait this long in an editor's unsaved question.
GRACE = timedelta(days=30)
SWEEP_SECONDS = 6 * 3600


async def _in_drafts(context: Context, organisation_id: UUID) -> set[str]:
    held: set[str] = set()
    own = select(banks.c.id).filter_by(organisation_id=organisation_id)
    for bank in await context.database.all(own):
        stored = draft_questions.c.question
        shows_one = stored.contains('"picture":{') | stored.contains('"audio":{')
        query = select(stored).filter_by(bank_id=bank["id"]).where(shows_one)
        held |= await in_bulk(_shown_in, await context.database.all(query))
    return held


def _shown_in(rows: list[RowMapping]) -> set[str]:
    questions = (formats.read(Question, row["question"]) for row in rows)
    return {one for question in questions for one in review.picture_ids(question)}


async def sweep(context: Context) -> None:
    is_stale = pictures.c.needed_at < context.now() - GRACE
    stale = await context.database.all(select(*pictures.primary_key).where(is_stale))
    owners = {row["organisation_id"] for row in stale}
    held = {owner: await _in_drafts(context, owner) for owner in owners}
    for row in stale:
        is_held = row["id"] in held[row["organisation_id"]]
        change = pictures.update().values(needed_at=context.now()) if is_held else pictures.delete()
        # It may have been saved, imported or published since it was read.
        async with context.database.write() as connection:
            await connection.execute(change.filter_by(**row).where(is_stale))
