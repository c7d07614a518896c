import json
from typing import get_args

import pytest

from halfsplit_engine.contract.calibration import CalibrationPhase, FitStatistic, ParameterName
from halfsplit_engine.contract.fit import FindingCode
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel
from halfsplit_engine.contract.jobs import Concern
from tests.needs import ROOT

WORDS = json.loads((ROOT / "frontend/src/locales/en/calibration.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("group", "values"),
    [
        ("findings", set(get_args(FindingCode)) - {"not_converged"}),  # worded as a concern
        ("flags", [code for code in get_args(FindingCode) if code.startswith("item_")]),
        ("concerns", get_args(Concern)),
        ("parameters", get_args(ParameterName)),
        ("phases", get_args(CalibrationPhase)),
        ("models", get_args(ItemModel)),
        ("statistics", get_args(FitStatistic.model_fields["name"].annotation)),
    ],
)
def test_the_screens_have_words_for_all_that_a_fit_can_say(group, values):
    assert set(values) <= WORDS[group].keys()
