"""What an organisation can calibrate."""

from dataclasses import dataclass
from typing import get_args

from sqlalchemy import func, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.calibrations.schemas import (
    CalibrationSubject,
    SubjectName,
)
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.catalogue.instruments import versions
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.names import built_in_form, engine_instrument
from halfsplit_api.delivery.studies.records import NOT_WITHDRAWN
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.bank import QuizPolicy


@dataclass(frozen=True)
class Subject:
    instrument: str
    form: str | None  # None for a quiz
    takes_files: bool
    offer: Offer  # its version in use

    @property
    def takes_model(self) -> bool:
        return self.form is None and _is_scaled(self.offer.default_policy)


def _is_scaled(quiz_policy: str) -> bool:
    """Whether it has an item response model that a fit may change. A questionnaire's is fixed by
    its settings."""
    return quiz_policy in get_args(QuizPolicy) and quiz_policy != "knowledge"


async def find(context: Context, actor: Actor, name: SubjectName) -> Subject:
    instrument, takes_files = name.instrument, await context.engine.calibratable()
    kind, form = engine_instrument(instrument), built_in_form(instrument, name.form)
    offer = await in_use.offer(context, actor, instrument, form)
    if kind not in takes_files:
        raise ApiError(422, "cannot_calibrate", f"The {instrument} has no parameters to calibrate.")
    return Subject(instrument, built_in_form(instrument, offer.form), takes_files[kind], offer)


async def _people(context: Context, actor: Actor, *by: str) -> dict[tuple[str, ...], int]:
    columns = [sessions.c[name] for name in by]
    rows = await context.database.all(
        select(*columns, func.count(sessions.c.test_taker_id.distinct()).label("people"))
        .where(actor.sees(sessions), sessions.c.status == "completed", NOT_WITHDRAWN)
        .group_by(*columns)
    )
    return {tuple(row[name] for name in by): row["people"] for row in rows}


async def list_all(context: Context, actor: Actor) -> list[CalibrationSubject]:
    takes_files = await context.engine.calibratable()
    banks = await offers.latest_versions(context, actor)
    latest = await versions.in_use(context, actor)
    people = await _people(context, actor, "instrument", "form")
    people |= await _people(context, actor, "instrument")
    published = [
        CalibrationSubject(
            instrument=version.instrument,
            form=None,
            title=version.title,
            family=version.settings.kind,
            takes_files=takes_files[version.settings.kind],
            takes_model=_is_scaled(version.policies[0]),
            people=people.get((version.instrument,), 0),
            version=latest[version.instrument, ""],
        )
        for version in banks
    ]
    return published + [
        CalibrationSubject(
            instrument=info.name,
            form=form.name,
            title=None,
            family=info.family,
            takes_files=takes_files[info.name],
            takes_model=False,
            people=people.get((info.name, form.name), 0),
            version=latest.get((info.name, form.name), versions.DEFAULTS),
        )
        for info in await context.engine.instruments()
        if info.name in takes_files
        for form in info.forms
    ]
