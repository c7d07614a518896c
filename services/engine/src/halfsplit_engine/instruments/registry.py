"""Every folder beside this file whose `instrument` module has an INSTRUMENT."""

from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import Any

from halfsplit_engine import instruments
from halfsplit_engine.contract import large_json
from halfsplit_engine.contract.definitions import Column, Definition, InstrumentInfo, hash_of
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.service import DefinitionRequest, Renewal
from halfsplit_engine.instruments.plugin import Form, Instrument


def plug_ins(module: str, name: str) -> list[Any]:
    """`name` from that module of each instrument folder that has the module."""
    folders = (folder.name for folder in iter_modules(instruments.__path__) if folder.ispkg)
    paths = (f"{instruments.__name__}.{folder}.{module}" for folder in folders)
    return [getattr(import_module(path), name) for path in paths if find_spec(path)]


INSTRUMENTS: dict[str, Instrument] = {
    instrument.name: instrument for instrument in plug_ins("instrument", "INSTRUMENT")
}


def find_instrument(name: str) -> Instrument:
    check_choice("instrument", name, INSTRUMENTS)
    return INSTRUMENTS[name]


def compile_definition(definition: Definition) -> Form:
    return find_instrument(definition.instrument).compile(definition)


def renewal(definition: Definition) -> Renewal:
    instrument = find_instrument(definition.instrument)
    renewed = instrument.renewed(definition)
    scored = large_json.canonical(instrument.scored_content(renewed or definition))
    return Renewal(renewed=renewed, scoring_identity=hash_of(scored.encode())[:16])


def describe(instrument: Instrument) -> InstrumentInfo:
    return InstrumentInfo(
        name=instrument.name,
        family=instrument.family,
        forms=list(instrument.forms),
        policies=list(instrument.policies),
        columns=[
            Column(name=name, description=field.description or "")
            for name, field in instrument.record.model_fields.items()
        ],
    )


def define(request: DefinitionRequest) -> Definition:
    """The form asked for, or else the one for the age."""
    instrument = find_instrument(request.instrument)
    names = [form.name for form in instrument.forms]
    if not names:
        raise Refused("unknown_instrument", f"A {instrument.name} is started by its own name.")
    if request.form is not None:
        check_choice("form", request.form, names)
        return instrument.define(request.form)
    age = request.age_years
    for form in instrument.forms:
        if len(names) == 1 if age is None else form.suits(age):
            return instrument.define(form.name)
    whom = "an unknown age" if age is None else f"age {age}"
    raise Refused(
        "no_form_for_age",
        f"No form of {instrument.name} is meant for {whom}. Choose one of {', '.join(names)}.",
    )
