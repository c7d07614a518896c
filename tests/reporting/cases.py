"""Report requests for sessions that the real engine has run, and ways to read a report."""

from datetime import UTC, datetime
from functools import cache
from io import BytesIO

import numpy as np
from pypdf import PdfReader

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.tower import Move
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import make_step
from halfsplit_engine.instruments.matrices.skills import skills_of
from halfsplit_engine.instruments.matrices.templates import TEMPLATES
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tower import board
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from halfsplit_reporting.pdf import render_pdf
from halfsplit_reporting.printing import Printing, part_of
from halfsplit_reporting.schemas import ReportRequest, SessionFacts, TakerFacts
from tests.engine.instruments.matrices.sitting import Sitting as MatricesSitting
from tests.engine.instruments.tasks.sitting import Guesser
from tests.engine.instruments.tasks.sitting import Sitting as TaskSitting

_AGES = {"4-8": 6, "9-13": 11, "14+": 42}


@cache
def _form(name):
    definition = INSTRUMENTS["tower"].define(name)
    return definition, INSTRUMENTS["tower"].compile(definition)


class _Unwavering:
    """Always takes a shortest path, or never does where there is another move."""

    def __init__(self, solves):
        self._solves = solves

    def respond(self, shown):
        item = shown.item.tower
        distance = board.goal_space(tuple(item.goal)).distance
        moves = board.legal_moves(tuple(item.current))
        from_peg, to_peg = (min if self._solves else max)(moves, key=lambda m: distance[moves[m]])
        move = Move(from_peg=from_peg, to_peg=to_peg)
        return make_step(3000 + 1000 * item.moves_made, move=move, input="touch")


def _send(session, step):
    return session.apply(LoggedStep(shown=session.present(), step=step, server_ms=0))


def _answer(session, taker, problems):
    while problems:
        problems -= _send(session, taker.respond(session.present())).verdict != "in_progress"


def _misbehave(session, taker):
    _answer(session, taker, 1)
    _send(session, make_step(9000, skip="disturbed"))
    _send(session, make_step(12000, skip="unable"))
    _send(session, make_step(100, event="interruption"))
    pegs = session.present().item.tower.current
    tallest = max(range(3), key=lambda peg: len(pegs[peg]))
    move = (
        Move(from_peg=tallest, height=0) if len(pegs[tallest]) > 1 else Move(from_peg=0, to_peg=2)
    )
    for attempt in range(6):
        _send(session, make_step(200 + attempt, move=move, input="mouse"))


@cache
def _tower_outcome(case, form_name, policy):
    _, form = _form(form_name)
    session = Session(form, Setup(seed=7, policy=policy, tutorial=case in ("completed", "empty")))
    if case in ("floor", "ceiling"):
        taker = _Unwavering(solves=case == "ceiling")
    else:
        population = "graded" if case == "graded" else "typical"
        taker = form.simulate_taker(population, np.random.default_rng(1))
    if case == "eventful":
        _misbehave(session, taker)
    if case in ("stopped", "running"):
        _answer(session, taker, 3)
    if case in ("stopped", "empty"):
        _send(session, make_step(4000, stop="fatigue"))
    elif case != "running":
        take(session, taker)
    return session.result()


def request(case="completed", form="14+", policy="default", language="en"):
    status = {"stopped": "stopped", "empty": "stopped", "running": "running"}.get(case, "completed")
    return ReportRequest(
        language=language,
        time_zone="Europe/Rome",
        taker=TakerFacts(code="P-0042", age_years=_AGES[form], gender="female"),
        session=SessionFacts(
            id="7b0c5a52-3c1e-4d0b-9a55-0f6e1d2c3b4a",
            instrument="tower",
            form=form,
            form_suits_age=case != "eventful",
            policy=policy,
            instrument_version="1",
            definition_hash=_form(form)[0].content_hash(),
            status=status,
            started_at=datetime(2026, 3, 1, 23, 30, tzinfo=UTC),
            ended_at=None if case == "running" else datetime(2026, 3, 1, 23, 44, tzinfo=UTC),
            organisation="Example Clinic",
            examiner="examiner@example.org",
        ),
        outcome=_tower_outcome(case, form, policy),
    )


def _lacks_rotation_and_logic(name):
    return not {"rotation", "or"} & set(skills_of(TEMPLATES[name]))


@cache
def _matrices_outcome(case, form, policy):
    sitting = MatricesSitting(form, policy, tutorial=case == "eventful")
    if case == "eventful":
        while sitting.shown.item.phase != "test":
            sitting.answer(False) if sitting.shown.item.matrices else sitting.send(proceed=True)
        for action in ({"skip": "unable"}, {"skip": "disturbed"}, {"event": "interruption"}):
            sitting.send(**action)
        while sitting.shown:
            sitting.send(500, choice=0)
    elif case in ("stopped", "empty"):
        for right in [True, False, True] * (case == "stopped"):
            sitting.answer(right)
        sitting.send(stop="fatigue")
    else:
        solves = {"floor": lambda _: False, "ceiling": lambda _: True}
        sitting.finish(solves.get(case, _lacks_rotation_and_logic))
    return sitting.session.result()


def matrices_request(case="completed", form="4-11", policy="default", language="en"):
    base = request("stopped" if case in ("stopped", "empty") else "completed", language=language)
    facts = {"instrument": "matrices", "form": form, "policy": policy}
    return changed(base, session=facts, outcome=_matrices_outcome(case, form, policy))


@cache
def _task_outcome(name, case, policy):
    sitting = TaskSitting(name, policy, seed=5)
    if case == "eventful":
        sitting.send(device={"frame_ms": 1000 / 30, "late_share": 0.3})
        sitting.respond(sitting.right_responses()[:1], ms=20, lost_focus=True, dropped_frames=1)
        sitting.send(event="interruption")
        sitting.respond(sitting.right_responses(), lost_focus=True, dropped_frames=1)
        sitting.send(skip="disturbed")
        sitting.every_block()
    if case == "silent":
        sitting.every_block(lambda block: [None] * len(block.trials))
    if case == "empty":
        sitting.send(stop="refusal")
    elif case == "guessing":
        sitting.simulate(kind=Guesser)
    else:
        sitting.simulate()
    return sitting.session.result()


def task_request(name, case="completed", policy="fixed", language="en"):
    facts = {"instrument": name, "form": "standard", "policy": policy}
    return changed(
        request(language=language), session=facts, outcome=_task_outcome(name, case, policy)
    )


def changed(model, **parts):
    """`changed(request, taker={"code": "X"}, language="it")`"""
    update = {
        name: getattr(model, name).model_copy(update=value) if isinstance(value, dict) else value
        for name, value in parts.items()
    }
    return model.model_copy(update=update)


def pdf_of(report):
    return PdfReader(BytesIO(render_pdf(Printing([part_of(report)], report.language, "P-0042"))))


def section(report, section_id):
    return next(each for each in report.sections if each.id == section_id)


def tables(report, section_id):
    return [
        [[cell.text for cell in row] for row in block.table.rows]
        for block in section(report, section_id).blocks
        if block.table
    ]


def chart(report, section_id):
    return next(block.chart for block in section(report, section_id).blocks if block.chart)


def lead(report):
    blocks = report.sections[0].blocks
    return next(each.text.text for each in blocks if each.text and each.text.style == "lead")


def prose(report, section_id):
    return " ".join(texts(section(report, section_id)))


def rows(report, section_id):
    return tables(report, section_id)[0]


def texts(*sections):
    """Every piece of text that the screen shows, outside pictures."""
    for block in (block for each in sections for block in each.blocks):
        if block.table:
            yield block.table.caption
            yield from (column.title for column in block.table.columns)
            yield from (cell.text for row in block.table.rows for cell in row)
        else:
            yield block.chart.caption if block.chart else (block.text or block.flag).text
