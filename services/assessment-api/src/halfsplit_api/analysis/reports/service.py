"""Gathering what the reporting service needs."""

from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.analysis.norms.service import standing_of
from halfsplit_api.analysis.reports.schemas import ReportQuery
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.delivery.training.between import training_before
from halfsplit_api.sessions import listing
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_reporting.schemas import ReportRequest, SessionFacts, TakerFacts

_DEFINITION = select().where(definitions.c.hash == sessions.c.definition_hash)
_FOR_REPORTS = (
    sessions.c.result,
    _DEFINITION.add_columns(definitions.c.instrument).label("engine_instrument"),
    _DEFINITION.add_columns(definitions.c.version).label("version"),
    select(organisations.c.name)
    .where(organisations.c.id == sessions.c.organisation_id)
    .label("organisation"),
)


def _facts(session: StoredSession) -> SessionFacts:
    row, pinned = session.row, session.pinned
    return SessionFacts(
        id=str(session.id),
        instrument=row["engine_instrument"],
        title=pinned.title,
        form=row["form"],
        form_suits_age=pinned.form_suits_age,
        policy=pinned.setup.policy,
        instrument_version=row["version"],
        version=pinned.version,
        calibration=pinned.calibration,
        definition_hash=row["definition_hash"],
        status=row["status"],
        # A link may be opened days after it was made.
        started_at=row["started_at"] or row["created_at"],
        ended_at=row["ended_at"],
        organisation=row["organisation"],
        examiner=row["examiner"],
    )


async def _taker(context: Context, caller: Staff, session: StoredSession) -> TakerFacts:
    if session.row["test_taker_id"] is None:
        return TakerFacts(code=None, age_years=None)
    taker = await test_takers.find(context, caller, session.row["test_taker_id"])
    return TakerFacts(
        code=taker.code,
        age_years=session.pinned.age_years,
        gender=taker.gender,
        nationality=taker.nationality,
        years_of_schooling=session.pinned.years_of_schooling,
    )


async def prepare(
    context: Context, caller: Staff, session_id: UUID, query: ReportQuery, action: str
) -> ReportRequest:
    row = await context.database.first(
        listing.visible(caller).add_columns(*_FOR_REPORTS).where(sessions.c.id == session_id)
    )
    if row is None:
        raise NotFound("session")
    session = StoredSession.open(context, row)
    request = ReportRequest(
        language=query.language or caller.language,
        time_zone=query.time_zone,
        taker=await _taker(context, caller, session),
        session=_facts(session),
        outcome=await session.outcome(),
        training=await training_before(context, row, query.time_zone),
        norms=await standing_of(context, caller, session),
    )
    await record_alone(context, caller, action, session_id)
    return request


def file_name(request: ReportRequest) -> str:
    """Without the code, since file names linger in download lists and email subjects."""
    return f"halfsplit-report-{request.session.id[:8]}.pdf"
