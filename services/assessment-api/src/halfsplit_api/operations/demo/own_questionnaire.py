"""A questionnaire as a clinic would import it, with an answer that is flagged on Today."""

from collections.abc import Awaitable, Callable
from uuid import UUID

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks import importing, publishing
from halfsplit_api.catalogue.banks.schemas import NewBankFile
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.schemas import NewSession

_SHEET = b"""question,options,scale,flag
I lie awake for a long time.,Never | Sometimes | Often,Poor sleep,
I wake up earlier than I want to.,Never | Sometimes | Often,Poor sleep,
I am tired when the day begins.,Never | Sometimes | Often,Poor sleep,
I would like to talk to someone about it.,No | Yes,Poor sleep,Yes
"""


async def add_own_questionnaire(
    context: Context,
    caller: Staff,
    people: list[UUID],
    answer: Callable[[UUID, str], Awaitable[None]],
) -> None:
    """`answer` takes a session as someone from the population named."""
    wanted = NewBankFile(title="Sleep (a model-written example)")
    bank = (await importing.commit_new(context, caller, _SHEET, wanted)).bank
    version = await publishing.publish(context, caller, bank.id)
    for person in people:
        new = NewSession(test_taker_id=person, instrument=version.instrument)
        await answer((await creation.create(context, caller, new)).id, "high")
