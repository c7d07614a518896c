"""Giving a test loads none of the code that fits one."""

import json
import re
import subprocess
import sys

from benchmarks.knowledge_truth import knowledge_quiz
from halfsplit_engine.instruments.registry import INSTRUMENTS
from tests.needs import ROOT

FITTING = re.compile(
    r"halfsplit_engine\.(calibration|marginal|instruments\.\w+\.(\w+_)?calibration"
    r"|.*\.(fitting|shrinkage|objective|held_out))\b"
)

# In a fresh interpreter, since other tests have loaded everything into this one.
GIVE_TESTS = """
import json, sys
import numpy as np
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.service.app import create_app
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

create_app("secret")
for stored, policy, population in json.load(sys.stdin):
    form = compile_definition(Definition.model_validate(stored))
    session = Session(form, Setup(seed=1, policy=policy))
    take(session, form.simulate_taker(population, np.random.default_rng(0)))
    session.result()
served = list(sys.modules)
import halfsplit_engine.instruments.quiz.calibration
print(json.dumps([served, list(sys.modules)]))
"""


def test_whole_sessions_of_every_instrument_import_no_fitting_code():
    tests = [
        (each.define(each.forms[0].name), each.policies[0], each.populations[0])
        for each in INSTRUMENTS.values()
        if each.forms
    ]
    quiz = INSTRUMENTS["quiz"]
    tests += [(quiz.define("labelled"), policy, "typical") for policy in quiz.policies]
    tests.append((knowledge_quiz(), "knowledge", "typical"))
    given = json.dumps([(definition.model_dump(mode="json"), *rest) for definition, *rest in tests])

    command = [sys.executable, "-c", GIVE_TESTS]
    printed = subprocess.check_output(command, input=given, text=True, cwd=ROOT)
    served, with_calibration = json.loads(printed.splitlines()[-1])
    assert [name for name in served if FITTING.match(name)] == []
    known = {"kst.fitting.mixture", "irt.fitting", "marginal", "instruments.quiz.calibration"}
    assert {f"halfsplit_engine.{name}" for name in known} <= set(
        filter(FITTING.match, with_calibration)
    )
