"""The engine over HTTP, for every instrument that an examiner can start."""

import asyncio

import httpx
import pytest

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import NotCached
from halfsplit_engine.contract.service import SessionRequest
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.service.app import create_app
from halfsplit_engine.sessions.engine import Engine
from halfsplit_engine.sessions.simulation import simulated_log

STARTABLE = [name for name, instrument in INSTRUMENTS.items() if instrument.forms]


def new_engine(token="secret"):
    return httpx.AsyncClient(
        transport=httpx.ASGITransport(create_app("secret")),
        base_url="http://engine",
        headers={"Authorization": f"Bearer {token}"},
    )


class Caller:
    """Keeps the log, as the API does."""

    def __init__(self, name="tower", seed=5):
        instrument = INSTRUMENTS[name]
        definition = instrument.define(instrument.forms[0].name)
        setup = Setup(seed=seed, policy=instrument.policies[0])
        log = simulated_log(definition, setup, instrument.populations[0], seed)
        self.log = [entry.model_dump(mode="json") for entry in log]
        self.definition = definition.model_dump(mode="json")
        self.session = {
            "definition_hash": definition.content_hash(),
            "setup": setup.model_dump(mode="json"),
            "log_digest": None,
        }
        self.sent = 0

    def everything(self):
        return {"definition": self.definition, "history": self.log[: self.sent]}

    async def post(self, engine, path, **more):
        return await engine.post(path, json=self.session | more)

    async def begin(self, engine):
        return (await self.post(engine, "/next-item", **self.everything())).json()

    async def step(self, engine, **more):
        reply = await self.post(engine, "/submit-step", entry=self.log[self.sent], **more)
        return reply.raise_for_status().json()

    def commit(self, reply):
        self.session["log_digest"] = reply["log_digest"]
        self.sent += 1


@pytest.mark.parametrize("name", STARTABLE)
async def test_a_cold_engine_replies_exactly_as_a_warm_one(name):
    warm, cold, caller = new_engine(), new_engine(), Caller(name)
    reply = await caller.begin(warm)
    for index, entry in enumerate(caller.log):
        assert reply["next"] == entry["shown"]
        reply = await caller.step(warm)
        if index % 3 == 0 or index == len(caller.log) - 1:
            assert await caller.step(cold, **caller.everything()) == reply
        caller.commit(reply)
    assert reply["next"] is None
    assert reply["result"]["complete"]


async def test_the_engine_asks_for_what_it_has_not_cached():
    engine, caller = new_engine(), Caller()
    await caller.begin(engine)
    first = await caller.step(engine)
    # The step was not committed, so the caller sends it again.
    assert await caller.step(engine) == first
    caller.commit(first)
    await caller.step(engine)
    for asked, missing in ((engine, ["history"]), (new_engine(), ["definition", "history"])):
        reply = await caller.post(asked, "/submit-step", entry=caller.log[1])
        assert (reply.status_code, reply.json()["missing"]) == (409, missing)


async def test_interleaved_sessions_give_the_same_results_as_separate_ones():
    async def finish(callers, engine):
        results = {}
        for caller in callers:
            await caller.begin(engine)
        while running := [caller for caller in callers if caller.sent < len(caller.log)]:
            for caller in running:
                caller.commit(reply := await caller.step(engine))
                results[caller] = reply["result"]
        return [results[caller] for caller in callers]

    together = await finish([Caller(seed=1), Caller(seed=2)], new_engine())
    apart = [(await finish([Caller(seed=seed)], new_engine()))[0] for seed in (1, 2)]
    assert together == apart
    assert together[0] != together[1]


async def test_items_come_from_the_log_even_when_the_policy_would_now_choose_others():
    caller, engine = Caller(), new_engine()
    caller.sent = len(caller.log)
    caller.session |= {"log_digest": "any", "setup": caller.session["setup"] | {"policy": "fixed"}}
    result = (await caller.post(engine, "/result", **caller.everything())).json()["result"]
    items = [entry["shown"]["item"] for entry in caller.log]
    shown = list(dict.fromkeys(item["id"] for item in items if item["phase"] == "test"))
    assert [record["id"] for record in result["records"]] == shown


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"policy": "psychic"}, "unknown_policy"),
        ({"options": {"planning": "never"}}, "bad_option"),
        ({"options": {"stop_probability": 0.9}}, "bad_option"),
        ({"seed": -1}, "invalid_request"),
    ],
)
async def test_a_bad_set_up_is_refused_with_a_code(change, code):
    caller = Caller()
    caller.session["setup"] |= change
    problem = await caller.begin(new_engine())
    assert (problem["status"], problem["code"]) == (422, code)


async def test_a_session_that_cannot_be_rebuilt_is_not_blamed_on_its_step():
    caller = Caller()
    caller.session["setup"] |= {"policy": "dropped since"}
    reply = await caller.post(
        new_engine(), "/submit-step", entry=caller.log[0], **caller.everything()
    )
    assert reply.json()["code"] == "cannot_continue"


@pytest.mark.parametrize("name", STARTABLE)
async def test_rescoring_under_its_own_definition_gives_a_log_its_result(name):
    caller, engine = Caller(name), new_engine()
    caller.sent, caller.session["log_digest"] = len(caller.log), "any"
    first = await caller.post(engine, "/result", **caller.everything())
    again = await caller.post(engine, "/rescore", **caller.everything())
    assert again.raise_for_status().json() == first.json()


async def test_the_form_cache_holds_many_small_banks_but_few_large_ones():
    async def still_cached(padding):
        engine, requests = Engine(form_bytes=3 * 2**20), []
        for number in range(4):
            definition = INSTRUMENTS["quiz"].define(INSTRUMENTS["quiz"].simulated_forms[0])
            definition.content["title"] = f"Bank {number}"
            for question in definition.content["questions"][:100]:
                question["text"] += "x" * padding
            setup = Setup(seed=1, policy=INSTRUMENTS["quiz"].policies[0])
            request = {"definition_hash": definition.content_hash(), "log_digest": None}
            await engine.next_item(SessionRequest(definition=definition, setup=setup, **request))
            requests.append(SessionRequest(setup=setup.model_copy(update={"seed": 2}), **request))
        asked = await asyncio.gather(*map(engine.next_item, requests), return_exceptions=True)
        return [not isinstance(reply, NotCached) for reply in asked]

    assert await still_cached(padding=0) == [True] * 4
    assert await still_cached(padding=15_000) == [False, False, False, True]


async def test_only_the_probes_answer_without_the_service_token():
    stranger = new_engine(token="guess")
    assert (await stranger.get("/instruments")).status_code == 401
    assert (await Caller().post(stranger, "/next-item")).status_code == 401
    assert (await stranger.get("/readyz")).status_code == 200
