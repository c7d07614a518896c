"""Which score a session has, and which one new norms are for."""

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.norms.schemas import ScoreChoice, Scored
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks import offers as quizzes
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments import versions
from halfsplit_api.sessions.creation import Unbegun
from halfsplit_api.sessions.schemas import SessionChoices
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.service import SessionRequest

# No gain or SD on an open scale comes near this. A table of T-scores or percentages does.
OPEN_SCALE = (-10.0, 10.0)


def form_of(session: StoredSession) -> str | None:
    """A quiz has only versions."""
    return None if quizzes.is_quiz(session.row["instrument"]) else str(session.row["form"])


async def describe(context: Context, actor: Actor, choice: ScoreChoice) -> Scored:
    """From the result of a session that has not begun, as only the engine knows the scale."""
    name, is_quiz = choice.instrument, quizzes.is_quiz(choice.instrument)
    if is_quiz:
        offer = await quizzes.offer(context, actor, SessionChoices(instrument=name))
    else:
        default = await instruments.built_in(context, name, choice.form, None)
        offer = await versions.current_offer(context, actor, name, default)
    setup = Setup(seed=0, policy=choice.policy or offer.default_policy, options=choice.options)
    request = SessionRequest(definition_hash=offer.definition_hash, setup=setup, log_digest=None)
    score = (await context.engine.result(request, Unbegun(context, offer))).score
    if score is None or score.standard_error is None:
        raise ApiError(422, "no_main_score", f"The {name} gives no score with a standard error.")
    return Scored(
        instrument=name,
        title=offer.title,
        form=None if is_quiz else offer.form,
        version=offer.version,
        definition_hash=offer.definition_hash,
        policy=setup.policy,
        scale=score.scale,
        measure=score.measure,
        limits=score.limits,
    )
