"""A small two-visit study of simulated people, with someone at each stage and an open link."""

from datetime import timedelta

from halfsplit_api.base.fields import Paging
from halfsplit_api.delivery.studies import access, enrolment, grid, open_link, service, visiting
from halfsplit_api.delivery.studies.online_schemas import Ending, LinkSettings
from halfsplit_api.delivery.studies.protocol import Consent, template
from halfsplit_api.delivery.studies.roster_file import Roster
from halfsplit_api.delivery.studies.schemas import NewParticipant, NewStudy
from halfsplit_api.operations.demo.room import PastRoom

_TASKS = ("sternberg", "nback")  # the quickest to simulate
_POPULATIONS = ("typical", "impaired")
_TASKS_TAKEN = [*[(2, 2)] * 12, (2, 0), (1, 0), (0, 0), (0, 0)]  # by person, then visit
_CONSENT = Consent(
    text="This is a demonstration, and no real study. You will do two short memory tasks at each "
    "of two visits.\n\nYou can withdraw at any time. Everything is deleted when the server stops."
)


async def add_simulated_study(room: PastRoom) -> None:
    context, researcher = room.context, room.caller
    full = template("en")
    battery = [task for task in full.visits[0].battery if task.instrument in _TASKS]
    visits = [visit.model_copy(update={"battery": battery}) for visit in full.visits]
    protocol = full.model_copy(update={"visits": visits, "consent": _CONSENT})
    study = await service.add(
        context, researcher, NewStudy(title="Simulated study", protocol=protocol)
    )
    people = {
        n: NewParticipant(code=f"SIM-S{n + 1:02}", age_years=20 + 3 * n, group=_POPULATIONS[n % 2])
        for n in range(len(_TASKS_TAKEN))
    }
    await enrolment.enrol(context, researcher, study.id, Roster(people))
    slips = (await grid.slips(context, researcher, study.id, Paging(), "")).items

    async def arrive(person: int, visit: int) -> access.Visitor:
        return await access.visitor_with(context, slips[person].links[visit].link.partition("#")[2])

    for visit, planned in enumerate(visits):
        room.wait(timedelta(days=planned.opens_day))
        for person, taken in enumerate(_TASKS_TAKEN):
            for _ in range(taken[visit]):
                visitor = await arrive(person, visit)
                await visiting.consent(context, visitor, _CONSENT.version)
                ticket = await visiting.open_task(context, visitor, "")
                await room.take(ticket.id, _POPULATIONS[person % 2], person, visit)
    leaver = await arrive(len(people) - 1, 0)
    await access.withdraw(context, leaver, study.id, leaver.id)
    online = LinkSettings(cap=100, endings=[Ending(code="DEMO-DONE")])
    await open_link.put(context, researcher, study.id, online)
