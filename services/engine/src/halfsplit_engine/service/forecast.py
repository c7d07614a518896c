"""How long a task will take and how precise it will be, from simulated people."""

from statistics import fmean

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tasks import TaskForecast, TaskOptions
from halfsplit_engine.contract.studies import ForecastRequest
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.instruments.tasks.plugin import TaskForm
from halfsplit_engine.instruments.tasks.redesign import design_of, offered_levels
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

_PEOPLE = 20


def forecast(request: ForecastRequest) -> TaskForecast:
    if not isinstance(form := compile_definition(request.definition), TaskForm):
        raise Refused("unknown_instrument", "Only a cognitive task has a design to set.")
    content, runs = form.begin(request.setup).content, []
    for person in range(_PEOPLE):
        session = Session(form, request.setup.model_copy(update={"seed": person}))
        log = take(session, form.simulate_taker("typical", np.random.default_rng(person)))
        result = session.result().result
        runs.append((len(result["records"]), log[-1].server_ms / 60_000, result["standard_error"]))
    trials, minutes, error = map(fmean, zip(*runs, strict=True))
    options = TaskOptions.model_validate(request.setup.options)
    curve = content.calibrations[options.scoring].ability
    return TaskForecast(
        usual=design_of(form.content),
        design=design_of(content),
        offered_levels=offered_levels(form.content),
        trials=round(trials),
        minutes=round(minutes, 1),
        standard_error=round(error, 2),
        extrapolated_levels=[level for level in options.levels or [] if not curve.covers(level)],
        own_scale=[*content.departures],
    )
