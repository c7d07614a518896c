"""Bodies as the code of generated Dart and Kotlin clients writes them."""

import pytest

from halfsplit_engine.contract.instruments.quiz.questions import QuestionParameters
from halfsplit_engine.contract.steps import Step
from tests.api.clinic import ok, refusal


def unset_fields(spec, blanks):
    """Every optional field of a step, as such a client fills it: by its type, or else with null."""
    schema = spec["components"]["schemas"]["Step"]
    return {
        name: blanks.get(field["anyOf"][0].get("type"))
        for name, field in schema["properties"].items()
        if name not in schema["required"]
    }


@pytest.mark.parametrize(
    "blanks", [{"array": []}, {"boolean": False}, {"array": [], "boolean": False}], ids=str
)
@pytest.mark.parametrize(
    ("choices", "action"),
    [
        ({"tutorial": True}, {"proceed": True}),
        ({"instrument": "matrices"}, {"choice": 0}),
        ({"instrument": "cpt"}, {"trials": [{"response": None}]}),
    ],
    ids=["proceed", "choice", "trials"],
)
async def test_blank_fields_are_absent_in_a_step_and_in_its_repeat(
    clinic, app, blanks, choices, action
):
    tablet, plain = await clinic.start(**choices), {"elapsed_ms": 900, **action}
    padded = unset_fields(app.openapi(), blanks) | plain
    receipt = ok(await tablet.put(1, padded))
    assert ok(await tablet.put(1, plain)) == ok(await tablet.put(1, padded)) == receipt
    [entry] = await (await tablet.stored()).history()
    assert entry.step.model_dump() == Step(**plain).model_dump()


@pytest.mark.parametrize("field", [{"proceed": False}, {"proceed": "true"}, {"choices": []}])
async def test_a_blank_or_a_lookalike_is_no_answer(clinic, field):
    tablet = await clinic.start(tutorial=True)
    assert refusal(await tablet.put(1, {"elapsed_ms": 900, **field}))[0] == 422


def test_a_questions_empty_thresholds_are_absent():
    assert QuestionParameters(difficulty=1, thresholds=[]) == QuestionParameters(difficulty=1)


def fixed_values(node):
    if isinstance(node, list):
        for each in node:
            yield from fixed_values(each)
    elif isinstance(node, dict):
        yield from [node["const"]] if "const" in node else node.get("enum", [])
        yield from fixed_values(list(node.values()))


def test_the_spec_fixes_no_boolean_since_generators_turn_one_into_a_string(app):
    values = list(fixed_values(app.openapi()))
    assert "fatigue" in values
    assert [value for value in values if isinstance(value, bool)] == []
