"""Making norms and retest data, and applying norms to a session."""

from typing import Any
from uuid import uuid4

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.calibrations.schemas import SubjectName
from halfsplit_api.analysis.norms import samples, scores, store, table_file
from halfsplit_api.analysis.norms.schemas import (
    Described,
    NewLocalNorms,
    NewNormTable,
    NewRetestData,
    Norms,
    RetestData,
    SampleChoice,
    SamplePreview,
    SampleTally,
    ScoreChoice,
    Scored,
    StoredNorms,
    TablePreview,
)
from halfsplit_api.analysis.norms.table_checks import check_bands
from halfsplit_api.analysis.norms.tables import members
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.base.web.uploads import read_file
from halfsplit_api.sessions import revisions
from halfsplit_api.sessions.stored import COLUMNS, Scoring, StoredSession
from halfsplit_api.sessions.tables import BEGUN, sessions
from halfsplit_engine.contract.norms import (
    FEWEST_PEOPLE,
    Band,
    Candidate,
    LocalSample,
    NormOutcome,
    PercentileBand,
    Person,
    Scope,
    StandingRequest,
)
from halfsplit_engine.contract.scores import MainScore, Measure

_FAULTS_SHOWN = 10


def heading(context: Context, new: Described, score: Scored) -> dict[str, Any]:
    made = {"id": uuid4(), "created_at": context.now(), "score": score}
    return made | {"name": new.name, "source": new.source}


async def preview_table(
    context: Context, actor: Actor, subject: SubjectName, data: bytes
) -> TablePreview:
    score = await scores.describe(context, actor, ScoreChoice(**dict(subject)))
    limits = score.limits or scores.OPEN_SCALE
    return await read_file(lambda file: table_file.read(file, limits), data, None)


async def add_table(context: Context, actor: Actor, new: NewNormTable) -> Norms:
    score = await scores.describe(context, actor, new.score)
    bands: list[Band | PercentileBand] = [*new.bands, *new.percentile_bands]
    problems = check_bands(dict(enumerate(bands, 1)), score.limits or scores.OPEN_SCALE)
    if faults := [each.message for each in problems if each.blocks]:
        raise ApiError(422, "bad_norm_table", " ".join(faults[:_FAULTS_SHOWN]))
    norms = StoredNorms(
        **heading(context, new, score),
        n=sum(band.n for band in bands),
        ages=(min(band.age_from for band in bands), max(band.age_to for band in bands)),
        bands=new.bands,
        percentile_bands=new.percentile_bands,
        fit=None,
        equipment=new.equipment,
    )
    return await store.add(context, actor, norms)


async def preview_sample(context: Context, actor: Actor, choice: SampleChoice) -> SamplePreview:
    score = await scores.describe(context, actor, choice.score)
    sample = await samples.gather(context, actor, score, choice.group)
    people, fit = list(sample.people.values()), None
    if len(people) >= FEWEST_PEOPLE:
        fit = (await context.engine.fit_norms(LocalSample(people=people))).fit
    await record_alone(context, actor, "norms.preview", people=len(people))
    return SamplePreview(tally=SampleTally(used=len(people), **sample.left_out), fit=fit)


async def add_local(context: Context, actor: Actor, new: NewLocalNorms) -> Norms:
    score = await scores.describe(context, actor, new.score)
    sample = await samples.gather(context, actor, score, new.group)
    norms = StoredNorms(**heading(context, new, score), **await fitted_fields(context, sample))
    return await store.add(context, actor, norms, sample.revisions)


async def fitted_fields(context: Context, sample: samples.Sample) -> dict[str, Any]:
    fitted = await context.engine.fit_norms(LocalSample(people=list(sample.people.values())))
    ages = min(fitted.sums.ages), max(fitted.sums.ages)
    people = {"n": len(sample.people), "ages": ages, "equipment": sample.equipment()}
    return {**people, "bands": [], **dict(fitted)}


async def add_retest(context: Context, actor: Actor, new: NewRetestData) -> RetestData:
    score, figures = await scores.describe(context, actor, new.score), new.figures
    lowest, highest = score.limits or scores.OPEN_SCALE
    if max(abs(figures.mean_change), figures.sd_change) > (highest - lowest) / 2:
        detail = "`mean_change` or `sd_change` is too large for this score. Check their unit."
        raise ApiError(422, "bad_retest_figures", detail)
    data = RetestData(**heading(context, new, score), figures=figures)
    return await store.add(context, actor, data)


async def standing_of(
    context: Context,
    actor: Actor,
    session: StoredSession,
    scoring: Scoring,
    score: MainScore | None,
) -> NormOutcome | None:
    """None where the reason is plain: no usable score, or no norms for such a score."""
    if score is None or not score.usable:
        return None
    row, of_speed = session.row, score.measure == "speed"
    in_use = await store.in_use(context, actor, StoredNorms, row["instrument"])
    in_use = [each for each in in_use if each.score.informant == session.pinned.informant]
    if not (in_use := [each for each in in_use if (each.score.measure == "speed") == of_speed]):
        return None
    begun = await context.database.all(
        select(*COLUMNS, members.c.norms_id, members.c.revision)
        .outerjoin_from(sessions, members)
        .where(sessions.c.test_taker_id == row["test_taker_id"], BEGUN)
        .where(sessions.c.instrument == row["instrument"])
    )
    own = {
        each["norms_id"]: await _as_member(context, each, score.measure)
        for each in begun
        if any(norms.id == each["norms_id"] for norms in in_use)
    }
    candidates = [
        Candidate(
            reference=norms.reference(),
            scope=await scores.scope_of(context, actor, norms.score),
            bands=norms.bands,
            percentile_bands=norms.percentile_bands,
            sums=norms.sums,
            sources=norms.sources,
            own=own.get(norms.id),
            equipment=norms.equipment,
        )
        for norms in in_use
    ]
    identity = await scores.identity_of(context, scoring)
    before = [each for each in begun if each["started_at"] < row["started_at"]]
    earlier = readable(before, lambda each: StoredSession.open(context, each))
    request = StandingRequest(
        score=score,
        scope=Scope(form=scores.form_of(session), scoring_identity=identity, scale=score.scale),
        age=session.pinned.age_years,
        months=session.pinned.age_months,
        accommodated=bool(session.pinned.accommodations),
        schooling=session.pinned.years_of_schooling,
        equipment=scores.equipment_of(session, scoring),
        repeated=any(each.pinned.informant == session.pinned.informant for each in earlier),
        candidates=candidates,
    )
    return await context.engine.standing(request)


async def _as_member(context: Context, row: RowMapping, measure: Measure) -> Person:
    """With the score that went into the norms, whatever it was rescored to since."""
    session = StoredSession.open(context, row)
    scoring, _ = (await revisions.scorings(session))[row["revision"] - 1]
    return samples.as_person(session, scoring, measure)
