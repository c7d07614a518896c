"""Banks that come with their item parameters."""

import json

import pytest

from halfsplit_api.catalogue.banks import design_faults
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.catalogue.question_files.parameter_columns import Reading
from halfsplit_api.catalogue.question_files.reading import read_bank
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.errors import Refused
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank, sums, take
from tests.needs import SHARED_DATA, need

AS_CATR = {"exposure": "none", "balance_topics": False, "precision": None, "max_length": 12}


def figures(text, **reading):
    bank = read_bank(text.encode(), reading=Reading(**reading))
    assert bank.skipped == []
    given = bank.questions[0].parameters
    steps = given.thresholds or [given.difficulty]
    return bank.parameters.model, [given.discrimination, *steps, given.guess, given.slip]


@pytest.mark.parametrize(
    ("text", "model", "expected"),
    [
        ("item,a,b,c,d\n1,2,-1,0.2,0.95", "4pl", [2, -1, 0.2, 0.05]),
        ('"","a","b","g","u"\n"Item.1",2,-1,0.2,1', "3pl", [2, -1, 0.2, 0]),
        ('"","a1","d","g","u"\n"Item.1",2,2,0,1', "2pl", [2, -1, 0, 0]),
        ("Item;Discrimination;Difficulty\nx;2,5;-1,5", "2pl", [2.5, -1.5, 0, 0]),
        ("item,b\n1,0.5", "rasch", [1, 0.5, 0, 0]),
        ("ITEM,A,B,C,GROUP\n1,2,0.5,0.2,x\nTotal,2,0.5,0.7,", "3pl", [2, 0.5, 0.2, 0]),
        ("item,a,b,c,D\n1,1,0.5,0.1,1.7", "3pl", [1.7, 0.5, 0.1, 0]),
        ("item,a,b,d,D\n1,2,0.5,1,1.702", "2pl", [3.404, 0.5, 0, 0]),
        ("Table 2 (D = 1.7)\nitem,a,b\n1,2,0.5", "2pl", [3.4, 0.5, 0, 0]),
        ("alphaj,betaj1,betaj2\n2,-1,1", "graded", [2, -1, 1, 0, 0]),
        ("alphaj,bj,c1,c2\n2,0.5,1,-1", "graded", [2, -0.5, 1.5, 0, 0]),
        ("deltaj1,deltaj2,deltaj3\n-1,1,NA", "gpcm", [1, -1, 1, 0, 0]),
        ("lambdaj,delta1,delta2\n0.5,-1,1", "gpcm", [1, -0.5, 1.5, 0, 0]),
        ("item,a,b1,b2\n1,2,1,-1", "gpcm", [2, 1, -1, 0, 0]),
        ("item,a1,d1,d2\n1,2,2,-1", "graded", [2, -1, 0.5, 0, 0]),
        ("item,a1,ak0,ak1,ak2,d0,d1,d2\n1,2,0,1,2,0,2,1", "gpcm", [2, -1, 0.5, 0, 0]),
        ("question,A,B,answer,a,b,c\nQ,x,y,A,2,-1,0.2", "3pl", [2, -1, 0.2, 0]),
        ("question,Option 1,Option 2,answer,a,b\nQ,x,y,x,2,-1", "2pl", [2, -1, 0, 0]),
        ("question,a,b,answer,IRT a,IRT b\nQ,1.5,0.5,a,2,-1", "2pl", [2, -1, 0, 0]),
        ("question,A,B,answer,discrimination,difficulty\nQ,x,y,A,2,-1", "2pl", [2, -1, 0, 0]),
    ],
)
def test_tables_are_read_as_catr_and_mirt_write_them(text, model, expected):
    assert figures(text) == (model, pytest.approx(expected))


def test_what_a_table_leaves_open_is_asked_and_never_guessed():
    letters, steps = "question,answer,a,b,c,d\nQ,b,1.2,0.5,0.2,1", "item,a,b1,b2\n1,2,-1,1"
    for text, code in [
        (letters, "letters_ambiguous"),
        (steps, "model_ambiguous"),
        ("item,a1,a2,d\n1,1,0.5,0", "unsupported_model"),
    ]:
        with pytest.raises(Refused) as refused:
            read_bank(text.encode())
        assert refused.value.code == code
    assert figures(letters, letters="parameters") == ("3pl", [1.2, 0.5, 0.2, 0])
    [question] = read_bank(letters.encode(), reading=Reading(letters="options")).questions
    assert (len(question.options), question.parameters) == (4, None)
    assert figures(steps, model="gpcm", scaling=1.7) == ("gpcm", [3.4, -1, 1, 0, 0])


def test_a_row_that_cannot_be_used_is_named():
    rows = ["1,1,0,0", "2,-1,0,0", "3,1,x,0", "4,1,,0", "5,1,0,0.9", "1,1,0,0"]
    bank = read_bank("\n".join(["item,a,b,c", *rows]).encode())
    assert [(it.place.number, it.code) for it in bank.skipped] == [
        (3, "bad_parameters"),
        (4, "not_a_number"),
        (5, "bad_parameters"),
        (6, "invalid_question"),
        (7, "repeated_item"),
    ]


@pytest.mark.parametrize(
    ("name", "model"), [("tcals_3pl", "3pl"), ("catpav_gpcm", "gpcm"), ("synth_grm", "graded")]
)
async def test_a_published_table_gives_catrs_items_and_estimates(clinic, name, model):
    need((file := SHARED_DATA / "irt" / f"bank_{name}.csv").exists(), "../shared")
    bank = ok(await clinic.http.post("/banks", json={"title": name, "settings": AS_CATR}))
    path = f"/banks/{bank['id']}"
    query = {"model": "graded"} if model == "graded" else {}
    outcome = ok(await clinic.http.post(f"{path}/imports", params=query, content=file.read_bytes()))
    assert (outcome["skipped"], outcome["matched"]) == ([], "stand_ins")
    assert ok(await clinic.http.post(f"{path}/versions"))["model"] == model

    for run in json.loads(file.with_name(f"ref_catR_{name}.json").read_text())["cat_runs"]:
        tablet = await clinic.start(instrument=bank["instrument"])
        state, asked = await tablet.next_item(), []
        while item := state["item"]:
            asked.append(int(item["quiz"]["text"].split()[1]))
            step = {"elapsed_ms": 4000, "choice": run["full_responses"][asked[-1] - 1]}
            state = ok(await tablet.put(state["seq"], step))["next"]
        result = ok(await clinic.http.get(f"{tablet.path}/report"))["result"]
        assert (asked, result["model"], result["calibrated"]) == (run["items"], model, True)
        for ours, theirs in (("estimate", "theta"), ("standard_error", "se")):
            assert [it[ours] for it in result["records"]] == pytest.approx(run[theirs], abs=1e-3)


async def problems_of(clinic, bank):
    page = ok(await clinic.http.get(f"{bank['path']}/problems"))
    return page["model"], [(it["code"], it["value"]) for it in page["items"]]


async def set_settings(clinic, bank, **settings):
    revision = ok(await clinic.http.get(bank["path"]))["revision"]
    ok(await clinic.http.patch(bank["path"], json={"revision": revision, "settings": settings}))


def table(items):
    return "\n".join(["item,a,b,c", *(f"{n},1.5,{n / 4 - 1},0.25" for n in items)])


async def test_the_model_follows_the_parameters_and_what_goes_unused_is_named(clinic):
    bank = await add_bank(clinic, publish=False)
    imports = f"{bank['path']}/imports"
    unnumbered = await clinic.http.post(imports, content="a,b\n1.5,0\n1.5,1")
    assert refusal(unnumbered) == (422, "items_differ")
    outcome = ok(await clinic.http.post(imports, content=table(range(1, 12))))
    assert (outcome["added"], outcome["updated"], outcome["matched"]) == (0, 11, "order")
    assert await problems_of(clinic, bank) == ("3pl", [("parameters_missing", "1")])
    assert ok(await clinic.http.post(imports, content=table(range(1, 13))))["updated"] == 1

    await set_settings(clinic, bank, model="2pl")
    assert await problems_of(clinic, bank) == ("2pl", [("parameters_unused", "guess")])
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    await take(tablet := await clinic.start(instrument=bank["instrument"]))
    result = ok(await clinic.http.get(f"{tablet.path}/report"))["result"]
    assert (result["model"], result["calibrated"]) == ("2pl", False)


async def test_a_result_that_ignored_its_parameters_gets_a_revision(clinic, site, monkeypatch):
    bank = await add_bank(clinic, publish=False)
    ok(await clinic.http.post(f"{bank['path']}/imports", content=table(range(1, 13))))
    with monkeypatch.context() as as_released:
        as_released.setattr(design_faults, "model_of", lambda *_: "rasch")
        ok(await clinic.http.post(f"{bank['path']}/versions"))
    await take(tablet := await clinic.start(instrument=bank["instrument"]))
    stored = await tablet.stored()
    async with site.context.database.write() as connection:
        its_definition = definitions.update().filter_by(hash=stored.row["definition_hash"])
        await connection.execute(its_definition.values(format=1, examined_as=None))
        await connection.execute(sessions.update().filter_by(id=stored.id).values(rules_format=1))

    first, latest = [
        ok(await clinic.http.get(f"{tablet.path}/report", params=query))["result"]
        for query in ({"revision": 1}, {})
    ]
    assert (first["model"], latest["model"], latest["calibrated"]) == ("rasch", "3pl", True)
    assert latest["estimate"] != first["estimate"]
    await take(later := await clinic.start(instrument=bank["instrument"]))
    assert ok(await clinic.http.get(f"{later.path}/report"))["result"]["model"] == "3pl"


async def test_thresholds_that_fit_two_models_are_not_published_under_a_guess(clinic):
    bank = await add_bank(clinic, publish=False)
    options = [{"text": text, "correct": text != "c"} for text in "abc"]
    parameters = {"difficulty": 0, "thresholds": [-1, 1]}
    question = {"kind": "multiple", "text": "Q", "options": options, "parameters": parameters}
    ok(await clinic.http.post(f"{bank['path']}/questions", json=question))
    assert refusal(await clinic.http.post(f"{bank['path']}/versions")) == (409, "bank_has_problems")
    await set_settings(clinic, bank, model="gpcm")
    assert ok(await clinic.http.post(f"{bank['path']}/versions"))["model"] == "gpcm"


@pytest.mark.parametrize(
    "file",
    [
        "item,a,b,c,d\nx,1.1,-0.3,0.21,0.97\ny,0.7,2,0,1",
        "item,a,delta1,delta2\nx,1.1,-0.3,0.4\ny,0.7,2,NA",
        "item,a,beta1,beta2,beta3\nx,1.1,-0.3,0.4,1\ny,0.7,1,2,",
        "code,question,A,B,answer,irt_b,tags,enemies,unscored\n"
        "x,Q,1,2,A,0,t; u,y,\ny,R,1,2,B,,,,yes",
    ],
)
async def test_an_export_imports_again_whole(clinic, file):
    async def contents(bank):
        listed = ok(await clinic.http.get(f"{bank['path']}/questions"))["items"]
        return await problems_of(clinic, bank), [it["question"] | {"id": ""} for it in listed]

    first = await add_bank(clinic, file, publish=False)
    whole = await clinic.http.get(f"{first['path']}/export?format=csv")
    assert await contents(await add_bank(clinic, whole.content, publish=False)) == await contents(
        first
    )
    alone = await clinic.http.get(f"{first['path']}/export?format=parameters")
    again = ok(await clinic.http.post(f"{first['path']}/imports", content=alone.content))
    assert (again["matched"], again["updated"], again["skipped"]) == ("code", 0, [])


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"blueprint": [{"of": "tag", "name": "Prime"}]}, ("unknown_blueprint_name", "Prime")),
        (
            {"blueprint": [{"of": "topic", "name": it, "least": 3} for it in ("Even", "Odd")]},
            ("blueprint_unmet", "Odd"),
        ),
        (
            {"blueprint": [{"of": "topic", "name": "Odd", "least": 5}], "max_exposure": 0.5},
            ("blueprint_unmet_at_exposure", "Odd"),
        ),
        ({"max_exposure": 0.4}, ("exposure_too_low", "42%")),
        ({"max_exposure": 0.9, "policy": "stradaptive"}, ("rules_need_default_policy", "")),
    ],
)
async def test_rules_that_cannot_be_kept_block_publishing(clinic, settings, problem):
    bank = await add_bank(clinic, sums(12), publish=False, max_length=5, **settings)
    assert (await problems_of(clinic, bank))[1] == [problem]
    assert refusal(await clinic.http.post(f"{bank['path']}/versions")) == (409, "bank_has_problems")
