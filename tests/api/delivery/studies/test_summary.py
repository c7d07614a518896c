import numpy as np

from halfsplit_api.sessions.tables import briefs
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from tests.api.clinic import stored_session
from tests.api.delivery.studies.lab import CONSENT, new_lab
from tests.engine.instruments.tasks.sitting import form_of


async def take_plt(link, person, follows_feedback):
    tablet = await link.task()
    setup, form = (
        (await stored_session(link.site.context, tablet.created["id"])).pinned.setup,
        form_of("plt"),
    )
    taker = form.simulate_taker("typical", np.random.default_rng(person))
    turns = iter(range(100))

    def choose(block, key, demand):
        is_wrong = next(turns) % (4 + person if follows_feedback else 2) == 0
        return max(demand.scores or demand.correct) ^ is_wrong

    taker.choose = choose
    await tablet.send([e.step.model_dump(mode="json") for e in take(Session(form, setup), taker)])


async def test_runs_at_chance_are_shown_in_and_out_and_plt_s_forms_are_not_subtracted(clinic):
    battery = [
        {"instrument": "plt", "policy": policy, "tutorial": False}
        for policy in ("fixed", "adaptive")
    ]
    visit = {"opens_day": 0, "closes_day": 10, "battery": battery}
    lab = await new_lab(clinic, {"language": "en", "consent": CONSENT, "visits": [visit]})
    for person in range(6):
        link = await (await lab.link(await lab.enrol(f"P{person}"))).consent()
        for _ in battery:
            await take_plt(link, person, follows_feedback=person > 0)

    [task] = (await lab.get("/summary"))["tasks"]
    async with clinic.site.context.database.write() as connection:  # as release 0.1 stored them
        await connection.execute(briefs.delete())
    assert [(await lab.get("/summary"))["tasks"] for _ in range(2)] == [[task]] * 2
    assert task["runs"] == {"used": 10, "partial": 0, "invalid": 2, "at_chance": 2, "repeated": 0}
    without, including = task["groups"][0], task["with_chance"]["groups"][0]
    assert (without["n"], including["n"]) == (5, 6)
    assert including["mean"] < without["mean"]
    forms = task["forms"]
    assert (forms["one_scale"], forms["estimate"]["test"]) == (False, None)
    assert forms["correlation"]["r"] > 0.5
