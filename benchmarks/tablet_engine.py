"""The engine under Pyodide in Chromium, beside CPython: do they agree, and how fast is a step?"""

import json
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np

from halfsplit_api.base.web.pages import SPA_FOLDER
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.instruments.registry import INSTRUMENTS, compile_definition
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from halfsplit_engine.sessions.tablet import TabletTest

_START = """async (script) => {
    const worker = new Worker(script, { type: "module" });
    window.call = (method, ...given) => new Promise((resolve, reject) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.value));
        worker.postMessage({ method, given }, [port2]);
    });
}"""
# Only the first item comes from CPython, as it does from the server.
_GIVE = """async ([definition, setup, shown, steps]) => {
    await call("open", definition, setup, []);
    const found = { opens: await call("would_show", shown), items: [], times: [] };
    for (const step of steps) {
        if (!shown) break;
        const began = performance.now();
        const taken = JSON.parse(await call("step", shown, step, 0, false));
        found.times.push(performance.now() - began);
        found.items.push(taken.item ?? null);
        shown = taken.shown;
    }
    return JSON.stringify({ ...found, result: JSON.parse(await call("result")) });
}"""


def _questionnaire():
    options = [{"text": str(value), "value": value} for value in range(4)]
    items = [
        {"id": f"q{n}", "kind": "rating", "text": f"Item {n}", "options": options, "asking": {}}
        | {
            "parameters": {
                "discrimination": 1 + n / 15,
                "difficulty": n / 10 - 1,
                "thresholds": [n / 10 - 2 + k for k in range(3)],
            }
        }
        for n in range(30)
    ]
    settings = {"questionnaire": {"adaptive": True}}
    return QuizContent(questions=items, model="graded", settings=settings).definition("1")


def definitions():
    """Of everything that can be given offline, by instrument."""
    built_in = {
        name: [each.define(form.name) for form in each.forms]
        for name, each in INSTRUMENTS.items()
        if each.forms
    }
    return built_in | {"questionnaire": [_questionnaire()]}


@dataclass
class Comparison:
    steps: int = 0
    differing: list = field(default_factory=list)
    tablet_ms: list = field(default_factory=list)
    server_ms: list = field(default_factory=list)


def start_engine(page):
    [script] = SPA_FOLDER.glob("assets/engine.worker-*.js")
    page.evaluate(_START, f"/assets/{script.name}")


def compare(page, forms, sessions):
    """Forms, policies and populations take turns, and every fourth person has the tutorial."""
    found, instrument = Comparison(), INSTRUMENTS[forms[0].instrument]
    compiled = [(each.stored().decode(), compile_definition(each)) for each in forms]
    for number in range(sessions):
        rng = np.random.default_rng([20, number])
        stored, form = compiled[number % len(compiled)]
        policy = instrument.policies[number // 2 % len(instrument.policies) * (number % 2)]
        seed = int.from_bytes(rng.bytes(16))
        setup = Setup(seed=seed, policy=policy, tutorial=number % 4 == 0)
        population = instrument.populations[rng.integers(len(instrument.populations))]
        log = take(Session(form, setup), form.simulate_taker(population, rng))
        given = [formats.text(setup), formats.text(log[0].shown)]
        steps = [entry.step.model_dump_json() for entry in log]

        here, shown, items = TabletTest(stored, given[0], []), given[1], []
        for step in steps:
            began = perf_counter()
            taken = json.loads(here.step(shown, step, 0, False))
            found.server_ms.append(1000 * (perf_counter() - began))
            items.append(taken["item"])
            shown = taken["shown"]
        there = json.loads(page.evaluate(_GIVE, [stored, *given, steps]))
        found.steps += len(steps)
        found.tablet_ms += there.pop("times")
        if there != {"opens": True, "items": items, "result": json.loads(here.result())}:
            found.differing.append(number)
    return found
