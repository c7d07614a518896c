"""Gathering what the reporting service needs."""

from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Actor, language_of
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.analysis.norms.service import standing_of
from halfsplit_api.analysis.reports import informants
from halfsplit_api.analysis.reports.schemas import ReportQuery
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.delivery.classes.reporting import class_facts
from halfsplit_api.delivery.studies.access import was_cut_short_by_withdrawal
from halfsplit_api.delivery.training.between import training_before
from halfsplit_api.sessions import late, listing, renewal, revisions
from halfsplit_api.sessions.console import observations
from halfsplit_api.sessions.stored import Scoring, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_reporting.schemas import (
    ObservationFacts,
    ReportRequest,
    RevisionFacts,
    SessionFacts,
    TakerFacts,
)

_ORGANISATION = (
    select(organisations.c.name)
    .where(organisations.c.id == sessions.c.organisation_id)
    .label("organisation")
)


async def _facts(
    caller: Actor, session: StoredSession, scoring: Scoring, names: RowMapping
) -> SessionFacts:
    row, pinned = session.row, session.pinned
    release = select(definitions.c.version).filter_by(hash=scoring.definition_hash)
    [definition] = await session.context.database.all(release)
    late_answers = await late.tally(session, scoring.revision)
    # An app gets its own session, and nothing that staff have written or gathered beside it.
    notes = await observations.of_session(session) if caller.user_id else []
    return SessionFacts(
        id=str(session.id),
        instrument=session.kind,
        title=pinned.title,
        informant=pinned.informant,
        form=row["form"],
        form_suits_age=pinned.form_suits_age,
        policy=pinned.setup.policy,
        instrument_version=definition["version"],
        version=scoring.version,
        calibration=scoring.calibration,
        definition_hash=scoring.definition_hash,
        status=row["status"],
        # A link may be opened days after it was made.
        started_at=row["started_at"] or row["created_at"],
        ended_at=row["ended_at"],
        organisation=names["organisation"],
        examiner=names["examiner"],
        withdrew=await was_cut_short_by_withdrawal(session),
        credited_seconds=session.state.credited_seconds,
        late_counted=late_answers.counted,
        late_not_counted=late_answers.not_counted,
        at_home=pinned.at_home,
        accommodations=pinned.accommodations,
        extra_seconds=session.adjusted.extra_seconds,
        read_aloud=session.adjusted.read_aloud is not None,
        observations=[
            ObservationFacts.model_validate(dict(note), extra="ignore") for note in notes
        ],
    )


async def _taker(context: Context, caller: Actor, session: StoredSession) -> TakerFacts:
    if session.row["test_taker_id"] is None:
        return TakerFacts(code=None, age_years=None)
    taker = await test_takers.find(context, caller, session.row["test_taker_id"])
    return TakerFacts(
        code=taker.code,
        age_years=session.pinned.age_years,
        age_months=session.pinned.age_months,
        is_pupil=taker.origin == "pupil",
        gender=taker.gender,
        nationality=taker.nationality,
        years_of_schooling=session.pinned.years_of_schooling,
    )


async def prepare(
    context: Context,
    caller: Actor,
    session_id: UUID,
    query: ReportQuery,
    action: str,
    revision: int | None = None,
) -> ReportRequest:
    row = await context.database.first(
        listing.visible(caller).add_columns(_ORGANISATION).where(sessions.c.id == session_id)
    )
    if row is None:
        raise NotFound("session")
    session = await renewal.renewed(StoredSession.open(context, row))
    latest = session.scoring.revision
    if (number := revision or latest) > latest:
        raise NotFound("revision")
    scoring, author = (await revisions.scorings(session))[number - 1]
    request = ReportRequest(
        language=query.language or language_of(caller),
        time_zone=query.time_zone,
        taker=await _taker(context, caller, session),
        session=await _facts(caller, session, scoring, row),
        revision=RevisionFacts(
            number=number,
            latest=latest,
            earlier_rules=number == latest and await renewal.has_earlier_rules(session),
            author=author,
            **scoring.model_dump(include={"reason", "note", "made_at"}),
        ),
        school_class=await class_facts(caller, session),
        outcome=await session.outcome(number),
        others=await informants.beside(session) if caller.user_id else [],
        training=await training_before(context, row, query.time_zone),
        norms=await standing_of(context, caller, session, scoring, scoring.score),
        speed_norms=await standing_of(context, caller, session, scoring, scoring.speed),
    )
    await record_alone(context, caller, action, session_id)
    return request
