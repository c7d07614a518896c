"""The definitions that a study keeps to, whatever is recalibrated or upgraded later."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.delivery.studies.protocol import COUNTERBALANCED, Protocol
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.batteries import BatteryTask, fits_a_battery
from halfsplit_api.sessions.schemas import SessionChoices
from halfsplit_engine.contract.base import JsonObject, Schema
from halfsplit_engine.contract.definitions import Definition, Family, FormInfo, InstrumentInfo
from halfsplit_engine.contract.instruments.tasks import TaskForecast, TaskOptions
from halfsplit_engine.contract.studies import ADAPTIVE, FIXED, ForecastRequest

_AN_ADULT = 30


class Pin(Schema):
    instrument: str
    family: Family
    form: FormInfo
    offer: Offer


class Pins(Schema):
    forms: list[Pin]

    def offer(self, task: BatteryTask, age_years: int | None) -> Offer | None:
        for pin in self.forms:
            suits = age_years is not None and pin.form.suits(age_years)
            is_wanted = pin.form.name == task.form if task.form else suits
            if pin.instrument == task.instrument and is_wanted:
                return replace(pin.offer, suits_age=suits)
        return None

    def titles(self, instruments: Collection[str]) -> dict[str, str]:
        named = (pin for pin in self.forms if pin.instrument in instruments)
        return {pin.instrument: pin.offer.title for pin in named if pin.offer.title}

    def cover(self, protocol: Protocol, age_years: int) -> bool:
        return all(self.offer(t, age_years) for visit in protocol.visits for t in visit.battery)


@dataclass(frozen=True)
class Pinning:
    pins: Pins
    unstored: list[Definition]


async def pin(context: Context, actor: Actor, protocol: Protocol) -> Pinning:
    """Today's definitions. The engine begins each task once, so that none fails at a visit."""
    known = {it.name: it for it in await in_use.instruments(context, actor) if fits_a_battery(it)}
    found: dict[tuple[str, str], Pin] = {}
    tried: list[BatteryTask] = []
    for number, visit in enumerate(protocol.visits, 1):
        for place, task in enumerate(visit.battery, 1):
            if task in tried:
                continue
            tried.append(task)
            try:
                for each in await _try_out(context, actor, protocol, task, known):
                    found[each.instrument, each.form.name] = each
            except ApiError as error:
                if error.status_code != 422:
                    raise
                detail = f"Visit {number}, task {place}: {error.problem.detail}"
                raise ApiError(422, error.problem.code, detail) from error
    _check_one_design(protocol, [it.name for it in known.values() if it.family == "task"])
    stored = [
        p.model_copy(update={"offer": replace(p.offer, unstored=None)}) for p in found.values()
    ]
    unstored = [p.offer.unstored for p in found.values() if p.offer.unstored]
    return Pinning(Pins(forms=stored), unstored)


async def _try_out(
    context: Context,
    actor: Actor,
    protocol: Protocol,
    task: BatteryTask,
    known: dict[str, InstrumentInfo],
) -> list[Pin]:
    if (info := known.get(task.instrument)) is None:
        raise ApiError(422, "unknown_instrument", f"A battery takes {', '.join(known)}.")
    forms = {form.name: form for form in info.forms}
    if task.form and is_bank(info.name):  # an earlier version
        forms = {task.form: info.forms[0].model_copy(update={"name": task.form})}
    pins = []
    for form in [task.form] if task.form else forms:
        for policy in (FIXED, ADAPTIVE) if task.policy == COUNTERBALANCED else (task.policy,):
            chosen = dict(task) | {"form": form, "policy": policy, "language": protocol.language}
            offer = await in_use.offer(context, actor, info.name, form)
            await creation.prepare(context, None, offer, SessionChoices(**chosen))
        pins.append(Pin(instrument=info.name, family=info.family, form=forms[form], offer=offer))
    return pins


async def forecast(context: Context, actor: Actor, task: BatteryTask) -> TaskForecast:
    offer = await in_use.offer(context, actor, task.instrument, task.form, age_years=_AN_ADULT)
    chosen = task.model_copy(update={"policy": FIXED}) if task.policy == COUNTERBALANCED else task
    prepared = await creation.prepare(context, None, offer, chosen.choices("en"))
    definition = await creation.Unbegun(context, offer).definition()
    request = ForecastRequest(definition=definition, setup=prepared.pinned.setup)
    return await context.engine.forecast(request)


def _check_one_design(protocol: Protocol, tasks: Collection[str]) -> None:
    """The summary pools a task's runs, which must therefore be on one scale."""
    designs: dict[str, JsonObject] = {}
    for number, visit in enumerate(protocol.visits, 1):
        for task in (it for it in visit.battery if it.instrument in tasks):
            options = TaskOptions.model_validate(task.options)
            design = options.model_dump(include={"durations_ms", "block_trials", "instructions"})
            if designs.setdefault(task.instrument, design) != design:
                detail = (
                    f"Visit {number}: give {task.instrument} the same durations, block length and "
                    "instructions each time, or its scores will be on different scales."
                )
                raise ApiError(422, "designs_differ", detail)
