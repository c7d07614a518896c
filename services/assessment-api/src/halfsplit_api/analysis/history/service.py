"""A test-taker's scores over time."""

from collections import Counter, defaultdict
from collections.abc import Collection
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Actor, language_of
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.analysis.history.schemas import History
from halfsplit_api.analysis.norms import store
from halfsplit_api.analysis.norms.schemas import RetestData
from halfsplit_api.analysis.norms.scores import form_of, identity_of, scope_of
from halfsplit_api.analysis.reports.schemas import ReportQuery
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.training.between import training_starts
from halfsplit_api.sessions import renewal
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import BEGUN, sessions
from halfsplit_engine.contract.base import Respondent
from halfsplit_engine.contract.change import ChangeRequest, Occasion, Retest
from halfsplit_engine.contract.scores import MainScore
from halfsplit_reporting.schemas import HistoryRequest, Series

_Whose = tuple[str, Respondent | None]  # an instrument, and any informant
MAX_SHOWN = 40  # of each instrument, the latest


async def history(context: Context, caller: Actor, taker_id: UUID, query: ReportQuery) -> History:
    await test_takers.find(context, caller, taker_id)
    request = await gather(context, caller, taker_id, query)
    await record_alone(context, caller, "history.read", taker_id)
    compared = any(series.comparisons for series in request.series)
    sections = await context.reporting.history(request) if compared else []
    return History(
        series=[each for each in request.series if not each.of_speed],
        speed_series=[each for each in request.series if each.of_speed],
        sections=sections,
        unreadable=request.unreadable,
    )


async def gather(
    context: Context,
    caller: Actor,
    taker_id: UUID,
    query: ReportQuery,
    only: Collection[UUID] | None = None,
) -> HistoryRequest:
    rows = await context.database.all(
        select(*COLUMNS)
        .where(caller.sees(sessions), sessions.c.test_taker_id == taker_id, BEGUN)
        .order_by(sessions.c.started_at, sessions.c.id)
    )
    turns: Counter[_Whose] = Counter()
    # Those of its main score, and those of its speed.
    occasions: dict[_Whose, tuple[list[Occasion], list[Occasion]]] = defaultdict(lambda: ([], []))
    latest: dict[_Whose, StoredSession] = {}
    opened = {s.id: s for s in readable(rows, lambda row: StoredSession.open(context, row))}
    for row in rows:
        informant = opened[row["id"]].pinned.informant if row["id"] in opened else None
        turns[whose := (row["instrument"], informant)] += 1
        if row["id"] not in opened or (only is not None and row["id"] not in only):
            continue
        session = await renewal.renewed(opened[row["id"]])
        for place, score in enumerate((session.scoring.score, session.scoring.speed)):
            if occasion := await _occasion(session, turns[whose], score):
                occasions[whose][place].append(occasion)
                latest[whose] = session
    return HistoryRequest(
        unreadable=len(rows) - len(opened),
        language=query.language or language_of(caller),
        time_zone=query.time_zone,
        series=[
            await _series(caller, latest[name], own)
            for name, both in occasions.items()
            for own in both
            if own
        ],
    )


async def _occasion(session: StoredSession, turn: int, score: MainScore | None) -> Occasion | None:
    """None for a running session, an opinion and training, which have no such score."""
    scoring = session.scoring
    if score is None or score.standard_error is None:
        return None
    return Occasion(
        session_id=str(session.id),
        taken_at=session.row["started_at"],
        turn=turn,
        form=form_of(session),
        definition_hash=scoring.definition_hash,
        scoring_identity=await identity_of(session.context, scoring),
        revision=scoring.revision,
        version=scoring.version,
        policy=session.pinned.setup.policy,
        devices=session.state.devices,
        inputs=scoring.inputs,
        accommodations=session.pinned.accommodations,
        score=score,
    )


async def _series(caller: Actor, latest: StoredSession, occasions: list[Occasion]) -> Series:
    context, instrument, shown = latest.context, latest.row["instrument"], occasions[-MAX_SHOWN:]
    retests = [
        Retest(
            reference=data.reference(),
            definition_hash=data.score.definition_hash,
            **(await scope_of(context, caller, data.score)).model_dump(exclude={"form"}),
            figures=data.figures,
        )
        for data in await store.in_use(context, caller, RetestData, instrument)
        if (data.score.measure == "speed") == (shown[0].score.measure == "speed")
        and data.score.informant == latest.pinned.informant
    ]
    trained_at = await training_starts(context, latest.row["test_taker_id"], instrument)
    request = ChangeRequest(occasions=shown, retests=retests, trained_at=trained_at)
    return Series(
        instrument=instrument,
        engine_instrument=latest.kind,
        title=latest.pinned.title,
        informant=latest.pinned.informant,
        occasions=shown,
        not_shown=len(occasions) - len(shown),
        comparisons=await context.engine.compare(request),
    )
