import pytest

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import simulated_log
from tests.engine.instruments.training.trainee import Trainee, built_in

FORMS = [("tower", "14+"), ("matrices", "4-11"), ("matrices", "12+")]


def with_one_item_left(**progress):
    form = built_in("tower", "14+")
    return Trainee(form, known=form.subject.ids[:-1], **progress)


@pytest.mark.parametrize(("instrument", "form"), FORMS)
def test_a_plan_starts_on_the_assessments_own_fringe(instrument, form):
    definition, setup = INSTRUMENTS[instrument].define(form), Setup(seed=3, policy="default")
    for person in range(3):
        log = simulated_log(definition, setup, "impaired", person)
        found = Session(INSTRUMENTS[instrument].compile(definition), setup, log).result().result
        trainee = Trainee(built_in(instrument, form), known=found["mastered"])
        assert trainee.having("ready") == found["ready_to_learn"]
        assert trainee.item.id in found["ready_to_learn"]


@pytest.mark.parametrize(("instrument", "form"), FORMS)
def test_short_sessions_lead_through_every_item_and_give_only_ready_ones(instrument, form):
    trainee, problems = Trainee(built_in(instrument, form), length=8), 0
    while trainee.shown:
        while trainee.shown:
            assert trainee.item.id in trainee.having("ready")
            trainee.attempt()
        assert len(trainee.standing.records) <= 8
        problems += len(trainee.standing.records)
        trainee = trainee.next_session()
    assert trainee.having("learned") == list(trainee.form.subject.ids)
    assert problems == 2 * len(trainee.form.subject.ids)


def test_only_two_unaided_successes_in_a_row_make_an_item_learned():
    trainee = with_one_item_left(length=20)
    trainee.attempt()
    trainee.send(hint=True)
    trainee.attempt()
    trainee.attempt()
    trainee.attempt(right=False)
    trainee.attempt()
    trainee.attempt()
    trainee.ask_for_everything()
    trainee.send(proceed=True)
    trainee.attempt()
    trainee.send(skip="unable")
    trainee.attempt()
    assert trainee.having("learned") == []
    trainee.attempt()

    records = trainee.standing.records
    assert [record.ending for record in records] == [
        *("unaided", "helped") * 2,
        *("unaided", "shown", "unaided", "left", "unaided", "unaided"),
    ]
    assert [(record.hints_asked, record.errors) for record in records[:4]] == (
        [(0, 0), (1, 0), (0, 0), (0, 1)]
    )
    assert records[-1].learned
    assert trainee.shown is None


@pytest.mark.parametrize(("hints", "learned"), [(0, 1), (1, 0)])
@pytest.mark.parametrize("unseen", [False, True])
def test_a_streak_outlasts_a_stop_but_not_a_hint_taken_before_it(hints, learned, unseen):
    trainee = with_one_item_left()
    trainee.attempt()
    for _ in range(hints):
        trainee.send(hint=True)
    trainee.send(stop="fatigue", unseen=unseen)
    assert [record.ending for record in trainee.standing.records] == ["unaided", *["left"] * hints]
    trainee = trainee.next_session()
    trainee.attempt()
    assert len(trainee.having("learned")) == learned


def test_an_item_that_will_not_come_gives_way_to_others():
    form = built_in("matrices", "4-11")
    trainee = Trainee(form, length=12, known=["m01", "m02", "m06", "m07", "m13"])
    while trainee.shown:
        trainee.ask_for_everything()
        trainee.send(proceed=True)
    given = [record.id for record in trainee.standing.records]
    assert given[:7] == ["m03", "m04", "m05"] * 2 + ["m03"]
    assert "m03" not in given[7:]


def test_the_worked_solution_takes_no_answer():
    trainee = with_one_item_left()
    trainee.ask_for_everything()
    for action in ({"hint": True}, {"move": {"from_peg": 0, "to_peg": 1}}):
        with pytest.raises(Refused, match="proceed"):
            trainee.send(**action)


@pytest.mark.parametrize("instrument", ["tower", "matrices"])
def test_a_session_rebuilt_from_any_part_of_its_log_stands_where_it_stood(instrument):
    definition = INSTRUMENTS["training"].define(instrument)
    setup = Setup(seed=5, policy="default", options={"length": 5})
    form = INSTRUMENTS["training"].compile(definition)
    log = simulated_log(definition, setup, "struggling", 2)
    assert any(entry.step.hint for entry in log)
    for done, entry in enumerate(log):
        assert Session(form, setup, log[:done]).present() == entry.shown
