"""How the tower's default scoring fares on people who plan otherwise than it assumes."""

from itertools import product

import numpy as np

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tower.simulated import TowerTaker, draw_state
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

PEOPLE = 300


def measure(form, people_plan, scored_as, person):
    rng = np.random.default_rng([1, person])
    state = draw_state(form.model, "typical", rng)
    taker = TowerTaker(form.model, state, rng, people_plan)
    setup = Setup(seed=person, policy="default", tutorial=False, options={"planning": scored_as})
    take(session := Session(form, setup), taker)
    findings = session.run.findings()
    return taker.measure(findings) | {"bias": len(findings.result.mastered) - state.sum()}


if __name__ == "__main__":
    tower = INSTRUMENTS["tower"]
    form = tower.compile(tower.define("14+"))
    for people_plan, scored_as in product(["pre", "interim"], repeat=2):
        rows = [measure(form, people_plan, scored_as, person) for person in range(PEOPLE)]
        means = (f"{name} {np.mean([row[name] for row in rows]):.2f}" for name in rows[0])
        print(f"people plan {people_plan}, scored as {scored_as}:", ", ".join(means))
