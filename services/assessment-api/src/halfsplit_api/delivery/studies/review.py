"""Whose visit can be approved unseen, and whose needs a look. A flag is no proof of bad faith."""

from collections import defaultdict
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.test_takers import codes
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.keys import Unreadable
from halfsplit_api.delivery.studies import panels
from halfsplit_api.delivery.studies.grid import people_of
from halfsplit_api.delivery.studies.online_schemas import Concern, Reviewed, ReviewPage, ReviewQuery
from halfsplit_api.delivery.studies.progress import visits_at
from halfsplit_api.delivery.studies.stored import find_study
from halfsplit_api.delivery.studies.tables import participants, slots, visits, walk_ins
from halfsplit_api.sessions.stored import COLUMNS, HAS_RESULT, StoredSession


async def _faults(context: Context, row: RowMapping) -> list[str]:
    try:
        session = StoredSession.open(context, row)
        if (score := session.scoring.score) and score.usable:
            return []
        result = await session.outcome()
    except Unreadable:
        return ["unreadable"]
    invalid = [flag.code for flag in result.flags if flag.severity == "invalid"]
    return invalid or ([] if result.complete else ["stopped"])


async def page(context: Context, caller: Staff, study_id: UUID, query: ReviewQuery) -> ReviewPage:
    people = people_of(await find_study(context, caller, study_id))
    people = people.add_columns(walk_ins.c.member).outerjoin_from(participants, walk_ins)
    rows, total = await context.database.page(people, query)
    ids = [row["id"] for row in rows]
    standing = visits_at(context.now()).where(
        participants.c.id.in_(ids), visits.c.visit == query.visit
    )
    states = {row["participant_id"]: row["state"] for row in await context.database.all(standing)}
    ended = select(*COLUMNS).join(slots).where(slots.c.participant_id.in_(ids), HAS_RESULT)
    concerns = defaultdict(list)
    for row in await context.database.all(
        ended.where(slots.c.visit == query.visit).order_by(slots.c.position)
    ):
        if flags := await _faults(context, row):
            concern = Concern(instrument=row["instrument"], session_id=row["id"], flags=flags)
            concerns[row["test_taker_id"]].append(concern)

    def reviewed(row: RowMapping) -> Reviewed:
        person, state = row["id"], states.get(row["id"])
        if_done = "review" if concerns[person] else "approve"
        return Reviewed(
            id=person,
            code=codes.read(context.keys, person, row["code"]),
            panel_id=panels.read_id(context.keys, person, row["member"]),
            advice={"done": if_done, "withdrawn": "withdrawn"}.get(str(state), "unfinished"),
            concerns=concerns[person],
        )

    await record_alone(context, caller, "participant.list", study_id, shown=len(rows))
    return ReviewPage(items=list(map(reviewed, rows)), total=total)
