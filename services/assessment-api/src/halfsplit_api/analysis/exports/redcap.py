"""One questionnaire's answers, as REDCap's Data Import Tool takes them."""

import re
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import AsyncGenerator, Iterator
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.analysis.exports import selection
from halfsplit_api.analysis.exports.reading import Exported, Reader, aside
from halfsplit_api.analysis.exports.schemas import ExportRequest
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.keys import Unreadable
from halfsplit_api.catalogue.banks.freezing import load_content
from halfsplit_api.catalogue.question_files.redcap import form_of
from halfsplit_api.delivery.studies.tables import slots
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.questionnaire.results import QuestionnaireResult
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.kit.spreadsheets import write_csv

_BATCH = 100


@dataclass(frozen=True)
class _Place:
    event: str | None
    instance: int


@dataclass(frozen=True)
class Plan:
    record_field: str
    forms: dict[str, list[str]]  # the columns of each
    places: dict[UUID, _Place]
    request: ExportRequest

    @property
    def header(self) -> list[str]:
        keys = [self.record_field, *["redcap_event_name"] * bool(self.request.redcap_events)]
        keys += ["redcap_repeat_instrument", "redcap_repeat_instance"] * self.request.redcap_repeats
        return keys + [it for form, own in self.forms.items() for it in (*own, f"{form}_complete")]


def _tick_column(variable: str, code: str) -> str:
    return f"{variable}___{re.sub('[^a-z0-9]', '_', code.lower())}"


def _columns(item: Question) -> list[str]:
    if item.kind == "checklist":
        return [_tick_column(item.variable, code) for code in item.option_codes]
    return [] if item.kind == "instruction" else [item.variable]


def _opened(context: Context, row: RowMapping) -> StoredSession:
    """The file has no place for a flag, and leaving one out would renumber the later instances."""
    try:
        codes.read(context.keys, row["test_taker_id"], row["code"])  # It is the record's id.
        return StoredSession.open(context, row)
    except Unreadable:
        detail = f"Session {row['id']} or its person's code is damaged. Export others, or CSV."
        raise ApiError(422, "redcap_unreadable", detail) from None


async def plan(context: Context, caller: Staff, request: ExportRequest) -> Plan:
    """Instances count all of a person's sessions, so that no later export overwrites this one."""
    chosen = await selection.choose(context, caller, request)
    wanted, people = {it.id for it in chosen}, list(dict.fromkeys(it.person for it in chosen))
    every = (
        select(*COLUMNS, slots.c.visit, test_takers.c.code)
        .join_from(sessions, test_takers, test_takers.c.id == sessions.c.test_taker_id)
        .outerjoin(slots, slots.c.session_id == sessions.c.id)
    )
    every = every.where(sessions.c.instrument == request.instrument).order_by(sessions.c.created_at)
    places, hashes, in_file = {}, dict[str, None](), Counter[object]()
    for start in range(0, len(people), _BATCH):
        rows = await context.database.all(
            every.where(sessions.c.test_taker_id.in_(people[start : start + _BATCH]))
        )
        so_far = Counter[object]()
        for session in map(partial(_opened, context), rows):
            if (session.pinned.informant or "self") != request.redcap_respondent:
                continue
            event = _event(request, session.row["visit"])
            so_far[record := (session.row["test_taker_id"], event)] += 1
            if session.id in wanted and session.seq > 1:
                places[session.id] = _Place(event, so_far[record])
                hashes[session.scoring.definition_hash] = None
                in_file[record] += 1
    _check(request, places, max(in_file.values(), default=0))
    forms, record_field = defaultdict[str, dict[str, None]](dict), ""
    for content in [await load_content(context, each) for each in hashes]:
        assert content.settings.questionnaire
        record_field = content.settings.questionnaire.record_field
        for item in content.questions:
            forms[form_of(item, content.title)] |= dict.fromkeys(_columns(item))
    return Plan(record_field, {form: [*own] for form, own in forms.items() if own}, places, request)


def _event(request: ExportRequest, visit: int | None) -> str | None:
    if len(events := request.redcap_events) < 2:
        return next(iter(events), None)
    return events[visit - 1] if visit and visit <= len(events) else None


def _check(request: ExportRequest, places: dict[UUID, _Place], most_of_one_record: int) -> None:
    if not places:
        raise ApiError(422, "no_sessions", "This respondent has begun none of these sessions.")
    if request.redcap_events and any(place.event is None for place in places.values()):
        raise ApiError(422, "redcap_events", "Name one event for all, or one for each visit.")
    if most_of_one_record > 1 and not request.redcap_repeats:
        detail = (
            "Someone has answered more than once, and REDCap would keep only the last. Set "
            "`redcap_repeats`, name an event for each visit, or choose fewer sessions."
        )
        raise ApiError(422, "redcap_repeats", detail)


def _rows(planned: Plan, session: Exported) -> Iterator[dict[str, str]]:
    """A checklist that was never answered stays blank, and is not a row of zeros."""
    if session.outcome is None:
        raise RuntimeError("A session could not be read for its export.")
    cells = {}
    for record in QuestionnaireResult.model_validate(session.outcome.result).records:
        if record.kind != "checklist":
            cells[record.variable] = record.raw or ""
        elif record.status in ("answered", "skipped"):
            boxes = (it for own in planned.forms.values() for it in own)
            cells |= {it: "0" for it in boxes if it.startswith(f"{record.variable}___")}
            cells |= {_tick_column(record.variable, code): "1" for code in record.ticked}
    place = planned.places[session.row["id"]]
    keys = {planned.record_field: session.code or "", "redcap_event_name": place.event or ""}
    done = {f"{form}_complete": "2" if session.outcome.complete else "0" for form in planned.forms}
    cells |= done
    if not planned.request.redcap_repeats:
        yield keys | cells
        return
    for form, own in planned.forms.items():
        repeat = {"redcap_repeat_instrument": form, "redcap_repeat_instance": str(place.instance)}
        yield keys | repeat | {it: cells.get(it, "") for it in (*own, f"{form}_complete")}


async def write(planned: Plan, reader: Reader) -> AsyncGenerator[bytes]:
    def lines(batch: list[Exported]) -> bytes:
        rows = (row for session in batch for row in _rows(planned, session))
        return write_csv([row.get(name) for name in header] for row in rows).removeprefix(BOM_UTF8)

    ids, header = list(planned.places), planned.header
    yield write_csv([header])
    for start in range(0, len(ids), _BATCH):
        yield await aside(lines, await reader.read(ids[start : start + _BATCH]))
