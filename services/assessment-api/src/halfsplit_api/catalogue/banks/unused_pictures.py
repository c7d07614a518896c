"""Deletes the pictures that no draft or version holds."""

from datetime import timedelta
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.catalogue.banks import review
from halfsplit_api.catalogue.banks.tables import banks, draft_questions, pictures
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.instruments.quiz.questions import Question

# An upload may wait this long in an editor's unsaved question.
GRACE = timedelta(days=30)
SWEEP_SECONDS = 6 * 3600


async def _in_drafts(context: Context, organisation_id: UUID) -> set[str]:
    stored = draft_questions.c.question
    query = select(stored).join(banks).where(banks.c.organisation_id == organisation_id)
    rows = await context.database.all(query.where(stored.contains('"picture":{')))
    questions = (formats.read(Question, row["question"]) for row in rows)
    return await in_background(lambda: {one for q in questions for one in review.picture_ids(q)})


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
