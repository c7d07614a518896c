"""Which score a session has, and which one new norms are for."""

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.norms.schemas import ScoreChoice, Scored
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.instruments import renewal
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.names import built_in_form
from halfsplit_api.sessions.creation import Unbegun
from halfsplit_api.sessions.stored import Scoring, StoredSession, informant_in
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.norms import Equipment, Scope
from halfsplit_engine.contract.scores import SPEED_SCALE
from halfsplit_engine.contract.service import SessionRequest

# No gain or SD on an open scale comes near this. A table of T-scores or percentages does.
OPEN_SCALE = (-10.0, 10.0)
_T_SCORES = (0.0, 100.0)


def form_of(session: StoredSession) -> str | None:
    return built_in_form(session.row["instrument"], session.row["form"])


def equipment_of(session: StoredSession, scoring: Scoring) -> Equipment:
    return Equipment.model_validate({"devices": session.state.devices, "inputs": scoring.inputs})


async def describe(context: Context, actor: Actor, choice: ScoreChoice) -> Scored:
    """From the result of a session that has not begun, as only the engine knows the scale."""
    name = choice.instrument
    offer = await in_use.offer(context, actor, name, built_in_form(name, choice.form))
    options = offer.default_options | choice.options
    setup = Setup(seed=0, policy=choice.policy or offer.default_policy, options=options)
    request = SessionRequest(definition_hash=offer.definition_hash, setup=setup, log_digest=None)
    outcome = await context.engine.result(request, Unbegun(context, offer))
    if (score := outcome.score) is None or score.standard_error is None:
        raise ApiError(422, "no_main_score", f"The {name} gives no score with a standard error.")
    if choice.speed and "speed_level" not in outcome.result:
        raise ApiError(422, "no_speed", f"The {name} gives no speed. Only the six tasks do.")
    async with context.database.write() as connection:  # so that its identity can be looked up
        await instruments.keep_offered(context, connection, offer)
    return Scored(
        instrument=name,
        title=offer.title,
        form=built_in_form(name, offer.form),
        version=offer.version,
        definition_hash=offer.definition_hash,
        policy=setup.policy,
        scale=SPEED_SCALE if choice.speed else score.scale,
        measure="speed" if choice.speed else score.measure,
        limits=_T_SCORES if score.measure == "t_score" else score.limits,
        informant=informant_in(options),
    )


async def scope_of(context: Context, actor: Actor, score: Scored) -> Scope:
    identity = await renewal.scoring_identity(context, score.definition_hash)
    if identity is None:  # An earlier release's defaults, under which no session was ever given.
        offer = await in_use.offer(
            context, actor, score.instrument, score.form, version=score.version
        )
        assert offer.unstored
        identity = (await context.engine.renewal(offer.unstored)).scoring_identity
        is_earlier = True
    else:
        current = await renewal.current_hash(context, score.definition_hash)
        is_earlier = current != score.definition_hash
    return Scope(
        form=score.form, scoring_identity=identity, scale=score.scale, earlier_rules=is_earlier
    )


async def identity_of(context: Context, scoring: Scoring) -> str:
    identity = await renewal.scoring_identity(context, scoring.definition_hash)
    assert identity
    return identity
