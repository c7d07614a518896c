import numpy as np
import pytest

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tasks.redesign import design_of, offered_levels
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from tests.engine.instruments.tasks.sitting import form_of


@pytest.mark.parametrize("name", [name for name, it in INSTRUMENTS.items() if it.family == "task"])
def test_any_design_that_is_accepted_can_be_taken_to_its_end(name):
    form, rng, taken = form_of(name), np.random.default_rng(19), 0
    usual = design_of(form.content)
    for seed in range(12):
        levels = rng.choice(
            offered_levels(form.content), rng.integers(1, 4), replace=False
        ).tolist()
        options = {
            "levels": levels,
            "rounds": int(rng.integers(1, 4)) * (1 if usual.block_trials else 4),
        }
        options["durations_ms"] = {it: int(rng.integers(500, 3000)) for it in usual.durations_ms}
        if usual.block_trials:
            options["block_trials"] = int(rng.integers(4, 20))
        policy = ("fixed", "adaptive", "top-up")[seed % 3]
        try:
            session = Session(form, Setup(seed=seed, policy=policy, options=options))
        except Refused:
            continue
        take(session, form.simulate_taker("typical", rng))
        records, taken = session.result().result["records"], taken + 1
        planned = options["rounds"] * sum(
            options.get("block_trials") or form.content.length_at(it) for it in levels
        )
        assert session.result().complete and len(records) >= planned
        assert policy != "fixed" or len(records) == planned
        slip = 10 if name == "cpt" else 0  # to the nearest frame
        assert all(min(abs(it["level"] - level) for level in levels) <= slip for it in records)
    assert taken >= 5


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cpt", {"durations_ms": {"mask": 400}}),
        ("cpt", {"durations_ms": {"stimulus": 400}}),
        ("sopt", {"block_trials": 10}),
        ("nback", {"block_trials": 5}),
        ("sternberg", {"levels": [2], "rounds": 1}),
        ("nback", {"rounds": 50}),
    ],
)
def test_a_design_that_cannot_work_is_refused_by_its_option(name, options):
    with pytest.raises(Refused, match=r"options\."):
        Session(form_of(name), Setup(seed=1, policy="fixed", options=options))
