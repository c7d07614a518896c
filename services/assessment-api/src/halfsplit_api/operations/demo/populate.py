"""Simulated people and results, made through the same code as real ones."""

import secrets
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count, cycle
from uuid import UUID, uuid4

from halfsplit_api import wiring
from halfsplit_api.access.auth.callers import Staff, TokenHolder
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import NewTestTaker
from halfsplit_api.access.users import service as users
from halfsplit_api.access.users.schemas import NewUser
from halfsplit_api.base.context import Context
from halfsplit_api.delivery.classes.attempts import start_or_resume
from halfsplit_api.delivery.classes.schemas import AttemptRequest
from halfsplit_api.operations.demo.calibrations import queue_simulated_calibrations
from halfsplit_api.operations.demo.classes import add_simulated_class
from halfsplit_api.operations.demo.norms import add_norms_and_history
from halfsplit_api.operations.demo.questionnaires import add_opinions
from halfsplit_api.operations.demo.studies import add_simulated_study
from halfsplit_api.operations.demo.training import add_training
from halfsplit_api.sessions import creation, steps
from halfsplit_api.sessions.schemas import NewSession, StepReceipt
from halfsplit_engine.contract.definitions import FormInfo

EMAIL = "demo@example.org"

_AGES = (7, 11, 34, 72)
_ADULT = 18


class _Clock:
    """Simulated people take minutes over what is computed in a moment."""

    def __init__(self, time: datetime) -> None:
        self.time = time

    def __call__(self) -> datetime:
        return self.time

    def wait(self, interval: timedelta) -> None:
        self.time += interval


async def populate(context: Context) -> str:
    """Returns how to sign in."""
    password = secrets.token_urlsafe(12)
    account = NewUser(email=EMAIL, password=password, role="admin")
    user = await users.add_from_command_line(context, "Demonstration (simulated people)", account)
    assert user.id and user.organisation_id
    caller = Staff("user", user.id, user.organisation_id, "admin", "en", uuid4())
    clock = _Clock(context.now() - timedelta(days=30))
    past = replace(context, now=clock)
    people = {}
    for number, age in enumerate(_AGES, start=1):
        new = NewTestTaker(
            code=f"SIM-{number:02}", age_years=age, years_of_schooling=min(age - 6, 13)
        )
        people[age] = (await test_takers.add(past, caller, new)).id

    seeds = count(1)
    for instrument in await context.engine.instruments():
        if instrument.family == "questionnaire":
            continue
        populations = cycle(wiring.populations(instrument.name))
        planned = [
            NewSession(test_taker_id=person, instrument=instrument.name)
            for age, person in people.items()
            if _has_form(instrument.forms, age) and (age >= _ADULT or instrument.family != "task")
        ]
        for index, session in enumerate([*planned[:1], *planned]):
            session_id = (await creation.create(past, caller, session)).id
            await _take(past, clock, caller, session_id, next(populations), next(seeds), index == 0)
            clock.time += timedelta(hours=5)

    async def answer(session_id: UUID, population: str) -> None:
        await _take(past, clock, caller, session_id, population, next(seeds), stop_early=False)

    await add_opinions(past, caller, answer, clock.wait)
    await add_training(past, caller, answer, clock.wait)

    async def sit(new: NewSession, population: str, person: int) -> None:
        session_id = (await creation.create(past, caller, new)).id
        await _take(past, clock, caller, session_id, population, person, stop_early=False)

    await add_norms_and_history(past, caller, sit, clock.wait)
    join_code = await _add_class(past, clock, caller)
    await queue_simulated_calibrations(context, caller)
    await _add_study(context, caller)
    return (
        f"Sign in as {EMAIL} with the password {password}\n"
        f"Pupils join at /join with the code {join_code}\nEverything is deleted when it stops."
    )


async def _add_class(context: Context, clock: _Clock, caller: Staff) -> str:
    """Some practise, most take the exam, and two have not started."""
    simulated = await add_simulated_class(context, caller)
    populations = cycle(wiring.populations("quiz"))
    for seed, pupil in enumerate(simulated.pupils[:-2]):
        population = next(populations)
        for assignment_id in [simulated.practice, simulated.exam][seed % 2 :]:
            attempt = await start_or_resume(context, pupil, assignment_id, AttemptRequest(), "")
            await _take(context, clock, caller, attempt.session_id, population, seed, False)
    return simulated.join_code


async def _add_study(context: Context, caller: Staff) -> None:
    clock = _Clock(context.now() - timedelta(days=14))
    past = replace(context, now=clock)

    async def answer(session_id: UUID, population: str, seed: int, visit: int) -> None:
        await _take(past, clock, caller, session_id, population, seed, False, visit)

    await add_simulated_study(past, caller, answer, clock.wait)


def _has_form(forms: list[FormInfo], age: int) -> bool:
    return any(form.suits(age) for form in forms)


async def _take(
    context: Context,
    clock: _Clock,
    caller: Staff,
    session_id: UUID,
    population: str,
    seed: int,
    stop_early: bool,
    occasion: int = 0,
) -> None:
    session = await steps.read(context, caller, session_id)
    definition, setup = await session.definition(), session.pinned.setup
    answers = wiring.simulated_steps(definition, setup, population, seed, occasion)
    device, appeared = TokenHolder(generation=0, may_start=True), clock.time
    for seq, step in enumerate(answers[: len(answers) * 2 // 3] if stop_early else answers, 1):
        clock.time = appeared + timedelta(milliseconds=step.elapsed_ms)
        receipt = await steps.submit(context, device, session_id, seq, step)
        if StepReceipt.model_validate_json(receipt).outcome.verdict != "in_progress":
            appeared = clock.time + timedelta(seconds=1)
    if stop_early:
        await steps.stop(context, caller, session_id, "fatigue")
