"""Norm packs: a site's local norms as a file, and norms pooled from such files."""

from itertools import combinations
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.analysis.norms import scores, service, store
from halfsplit_api.analysis.norms.schemas import (
    NewPooledNorms,
    NormPack,
    Norms,
    Pooling,
    PoolPreview,
    ScoreChoice,
    Scored,
    StoredNorms,
)
from halfsplit_api.analysis.norms.tables import members, references
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_engine.contract.norms import (
    FEWEST_IN_A_PACK,
    FEWEST_PEOPLE,
    Equipment,
    FittedSample,
    LocalSample,
    NormSource,
)

_EXPORTED = "norms.pack"


async def _members(context: Context, norms_id: UUID) -> dict[UUID, int]:
    rows = await context.database.all(select(members).filter_by(norms_id=norms_id))
    return {row["session_id"]: row["revision"] for row in rows}


async def _check_unlike_earlier(context: Context, caller: Staff, norms: StoredNorms) -> None:
    """The difference between two packs is the sums of the people who are in only one."""
    exported = select(audit_log.c.subject_id).filter_by(action=_EXPORTED)
    earlier = select(references).filter_by(instrument=norms.score.instrument)
    earlier = earlier.where(caller.sees(references), references.c.id.in_(exported))
    ours = await _members(context, norms.id)
    for row in await context.database.all(earlier):
        other = store.opened(context, StoredNorms, row)
        if other.score.scale != norms.score.scale:
            continue
        theirs = await _members(context, other.id)
        # A member who was rescored between the two is still one person.
        differing = {session_id for session_id, _ in ours.items() ^ theirs.items()}
        our_erased, their_erased = norms.n - len(ours), other.n - len(theirs)
        # Who was erased is no longer known, so only the sums tell whether they were the same.
        fewest_apart = len(differing) + abs(our_erased - their_erased)
        if fewest_apart < FEWEST_PEOPLE and (fewest_apart or norms.sums != other.sums):
            detail = (
                f"A pack was made of “{other.name}”, which may differ by under {FEWEST_PEOPLE} "
                "people. Their scores could be worked out from the two."
            )
            raise ApiError(409, "pack_too_alike", detail)


async def _site(context: Context, caller: Staff) -> str:
    [row] = await context.database.all(select(organisations).filter_by(id=caller.organisation_id))
    return str(row["name"])


async def export(context: Context, caller: Staff, norms_id: UUID) -> NormPack:
    norms = await store.find(context, caller, StoredNorms, norms_id)
    score = norms.score
    if norms.sums is None or norms.sources or score.form is None:
        raise ApiError(409, "not_packable", "Only local norms of a built-in test make a pack.")
    if norms.shareable is None:
        detail = (
            f"A pack needs {FEWEST_IN_A_PACK} people, and nobody so far from the others in age "
            "that their score could be worked out. Build the norms again, on another group."
        )
        raise ApiError(409, "pack_would_reveal", detail)
    await _check_unlike_earlier(context, caller, norms)
    scope = await scores.scope_of(context, caller, score)
    await record_alone(context, caller, _EXPORTED, norms_id)
    return NormPack(
        format="halfsplit-norm-pack-1",
        site=await _site(context, caller),
        site_id=caller.organisation_id,
        scoring_identity=scope.scoring_identity,
        sums=norms.shareable,
        **score.model_dump(include={"instrument", "form", "policy", "measure", "scale"}),
        **norms.model_dump(include={"name", "source", "equipment"}),
    )


def _check_apart(caller: Staff, packs: list[NormPack]) -> None:
    for place, pack in enumerate(packs, 1):
        if pack.site_id == caller.organisation_id:
            detail = f"Pack {place} is your own. Choose your local norms in its place."
            raise ApiError(422, "own_pack", detail)
    for (one, first), (other, second) in combinations(enumerate(packs, 1), 2):
        if first.site_id == second.site_id and first.sums.ages.keys() & second.sums.ages.keys():
            detail = f"Packs {one} and {other} are from one site, and may hold the same people."
            raise ApiError(422, "packs_overlap", detail)


async def _score_of(context: Context, caller: Staff, packs: list[NormPack]) -> Scored:
    first = packs[0]
    choice = ScoreChoice(
        instrument=first.instrument, form=first.form, speed=first.measure == "speed"
    )
    score = await scores.describe(context, caller, choice)
    identity = (await scores.scope_of(context, caller, score)).scoring_identity
    for place, pack in enumerate(packs, 1):
        what = pack.instrument, pack.form, pack.measure, pack.scale
        if what != (score.instrument, score.form, score.measure, first.scale):
            raise ApiError(422, "other_scale", f"Pack {place} is for another score than the first.")
        if pack.scoring_identity != identity:
            detail = f"Pack {place} is for other items or parameters than the version in use here."
            raise ApiError(422, "other_version", detail)
    return score.model_copy(update={"scale": first.scale, "policy": first.policy})


async def _own(context: Context, caller: Staff, norms_id: UUID, score: Scored) -> StoredNorms:
    own = await store.find(context, caller, StoredNorms, norms_id)
    if own.sums is None or own.sources:
        raise ApiError(422, "not_local", "Only local norms can be pooled with packs.")
    if await scores.scope_of(context, caller, own.score) != await scores.scope_of(
        context, caller, score
    ):
        raise ApiError(422, "other_scale", "Your local norms are for another score than the packs.")
    return own


async def _pool(
    context: Context, caller: Staff, wanted: Pooling
) -> tuple[PoolPreview, FittedSample, Equipment]:
    _check_apart(caller, wanted.packs)
    score = await _score_of(context, caller, wanted.packs)
    samples: list[tuple[str, NormPack | StoredNorms]] = [(it.site, it) for it in wanted.packs]
    if wanted.local_norms_id:
        own = await _own(context, caller, wanted.local_norms_id, score)
        samples.append((await _site(context, caller), own))
    sums = [it.sums for _, it in samples if it.sums]
    fitted = await context.engine.fit_norms(LocalSample(pooled=sums))
    sources = [
        NormSource(site=site, name=it.name, source=it.source, n=own_sums.n)
        for (site, it), own_sums in zip(samples, sums, strict=True)
    ]
    used = {}
    for kind in ("devices", "inputs"):  # What one site does not know, the pool does not.
        lists = [getattr(it.equipment, kind) for _, it in samples]
        used[kind] = sorted(set().union(*lists)) if all(lists) else []
    return PoolPreview(score=score, sources=sources, fit=fitted.fit), fitted, Equipment(**used)


async def preview(context: Context, caller: Staff, wanted: Pooling) -> PoolPreview:
    return (await _pool(context, caller, wanted))[0]


async def add_pooled(context: Context, caller: Staff, new: NewPooledNorms) -> Norms:
    shown, fitted, equipment = await _pool(context, caller, new)
    norms = StoredNorms(
        **service.heading(context, new, shown.score),
        **dict(fitted),
        n=fitted.sums.n,
        ages=(min(fitted.sums.ages), max(fitted.sums.ages)),
        bands=[],
        sources=shown.sources,
        equipment=equipment,
    )
    own_members = await _members(context, new.local_norms_id) if new.local_norms_id else None
    return await store.add(context, caller, norms, own_members)
