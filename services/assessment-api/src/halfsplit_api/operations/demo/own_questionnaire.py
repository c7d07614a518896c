"""A questionnaire as a clinic would import it, with an answer that is flagged on Today."""

from uuid import UUID

from halfsplit_api.catalogue.banks import importing, publishing
from halfsplit_api.catalogue.banks.schemas import NewBankFile
from halfsplit_api.operations.demo.room import PastRoom
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.schemas import NewSession

_SHEET = b"""code,question,options,scale,flag
awake,I lie awake for a long time.,Never | Sometimes | Often,Poor sleep,
early,I wake up earlier than I want to.,Never | Sometimes | Often,Poor sleep,
tired,I am tired when the day begins.,Never | Sometimes | Often,Poor sleep,
talk,I would like to talk to someone about it.,No | Yes,Poor sleep,Yes
"""


async def add_own_questionnaire(room: PastRoom, people: list[UUID]) -> None:
    context, caller = room.context, room.caller
    wanted = NewBankFile(title="Sleep (a model-written example)")
    bank = (await importing.commit_new(context, caller, _SHEET, wanted)).bank
    version = await publishing.publish(context, caller, bank.id)
    for person in people:
        new = NewSession(test_taker_id=person, instrument=version.instrument)
        await room.take((await creation.create(context, caller, new)).id, "high")
