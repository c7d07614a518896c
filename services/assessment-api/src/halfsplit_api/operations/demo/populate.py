"""Fills a new installation with something to show on each screen."""

import secrets
from datetime import timedelta
from itertools import cycle
from uuid import uuid4

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import NewTestTaker
from halfsplit_api.access.users import service as users
from halfsplit_api.access.users.schemas import NewUser
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks.importing import add_starter
from halfsplit_api.delivery.classes.lms import platforms
from halfsplit_api.delivery.classes.lms.schemas import NewPlatform
from halfsplit_api.operations.demo.apps import add_app
from halfsplit_api.operations.demo.calibrations import queue_simulated_calibration
from halfsplit_api.operations.demo.classes import add_simulated_class
from halfsplit_api.operations.demo.norms import add_norms_and_history
from halfsplit_api.operations.demo.own_questionnaire import add_own_questionnaire
from halfsplit_api.operations.demo.questionnaires import add_opinions
from halfsplit_api.operations.demo.room import PastRoom, Simulation
from halfsplit_api.operations.demo.sittings import add_sittings
from halfsplit_api.operations.demo.studies import add_simulated_study
from halfsplit_api.operations.demo.training import add_training
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.schemas import NewSession

EMAIL = "demo@example.org"

_AGES = (7, 11, 34, 72)
_ADULT = 18


async def populate(context: Context, simulation: Simulation) -> str:
    """Returns how to sign in."""
    password = secrets.token_urlsafe(12)
    account = NewUser(email=EMAIL, password=password, name="Demo examiner", role="admin")
    user = await users.add_from_command_line(context, "Demonstration (simulated people)", account)
    assert user.id and user.organisation_id
    caller = Staff("user", user.id, user.organisation_id, "admin", "en", uuid4())
    room = PastRoom(context, caller, simulation, timedelta(days=30))
    past = room.context
    people = {}
    for number, age in enumerate(_AGES, start=1):
        new = NewTestTaker(
            code=f"SIM-{number:02}", age_years=age, years_of_schooling=min(age - 6, 13)
        )
        people[age] = (await test_takers.add(past, caller, new)).id

    for instrument in await context.engine.instruments():
        if instrument.family == "questionnaire":
            continue
        populations = cycle(simulation.populations(instrument.name))
        planned = [
            NewSession(test_taker_id=person, instrument=instrument.name)
            for age, person in people.items()
            if any(form.suits(age) for form in instrument.forms)
            and (age >= _ADULT or instrument.family != "task")
        ]
        for index, session in enumerate([*planned[:1], *planned]):
            session_id = (await creation.create(past, caller, session)).id
            await room.take(session_id, next(populations), stop_early=index == 0)
            room.wait(timedelta(hours=5))

    await add_opinions(room)
    await add_training(room)
    await add_sittings(room)
    await add_own_questionnaire(room, [*people.values()][1:])
    await add_norms_and_history(room)
    starter = await add_starter(past, caller, "en")
    join_code = await add_simulated_class(room, starter.id)
    key = await add_app(room)
    await queue_simulated_calibration(context, caller, starter.id)
    await add_simulated_study(PastRoom(context, caller, simulation, timedelta(days=14)))
    # Unregistered, it calls nobody. A webhook or a sign-on provider would need another server.
    await platforms.add(context, caller, NewPlatform(name="Example (not connected)"), "")
    return (
        f"Sign in as {EMAIL} with the password {password}\n"
        f"Pupils join at /join with the code {join_code}\n"
        f"An app can use the key {key}\nEverything is deleted when it stops."
    )
