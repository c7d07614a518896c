"""What the spec tells an app developer is true."""

import json
import re

from halfsplit_engine.contract.steps import Item, Step
from tests.api.clinic import ok, refusal
from tests.api.spec_routes import filled


def operations(spec):
    return {
        operation["operationId"]: (method, path.removeprefix("/api/v1"), operation)
        for path, methods in spec["paths"].items()
        for method, operation in methods.items()
    }


def examples(operation):
    named = operation["requestBody"]["content"]["application/json"]["examples"]
    return {name: example["value"] for name, example in named.items()}


def test_the_introduction_names_real_routes_and_every_kind_of_item_token_and_step(app):
    spec = app.openapi()
    text, routes = spec["info"]["description"], operations(spec).values()
    known = {(method.upper(), re.sub(r"{\w+}", "{}", path)) for method, path, _ in routes}
    assert set(re.findall(r"`(GET|POST|PUT) (\S+)`", re.sub(r"{\w+}", "{}", text))) <= known
    names = {*Item.model_fields, *Step.model_fields, *spec["components"]["securitySchemes"]}
    unnamed = {name for name in names if not re.search(f'[`"]{name}[`"]', text)}
    assert unnamed == {"phase", "input", "device"}
    assert {tag["name"] for tag in spec["tags"]} == {route["tags"][0] for *_, route in routes}


async def test_the_examples_work_as_they_stand(clinic, site):
    routes, ids = operations(site.app.openapi()), {}

    async def send(name, http=clinic.http):
        method, path, operation = routes[name]
        for body in examples(operation).values():
            body = json.loads(re.sub(r"quiz-\w+", ids.get("quiz", ""), json.dumps(body)))
            body |= {field: ids[field] for field in ids.keys() & body.keys()}
            reply = ok(await http.request(method, filled(path, **ids), json=body))
        return reply

    bank = await send("add_bank")
    ids.update(bank_id=bank["id"], quiz=bank["instrument"])
    await send("add_question")
    ok(await clinic.http.post(f"/banks/{bank['id']}/versions"))
    ids["test_taker_id"] = (await send("add_test_taker"))["id"]
    await send("create_session")
    ids["class_id"] = (await send("add_class"))["id"]
    await send("add_assignment")
    await send("open_app_session", site.browser((await send("add_api_key"))["key"]))
    for step in examples(routes["submit_step"][2]).values():
        Step.model_validate(step)


async def test_the_routes_marked_for_administrators_refuse_an_examiner(clinic, site):
    _, examiner = await clinic.add_examiner()
    routes = operations(site.app.openapi())
    marked = [name for name, (*_, route) in routes.items() if "administrators" in route["summary"]]
    assert "add_api_key" in marked and "add_bank" not in marked
    for method, path, _ in map(routes.get, marked):
        assert refusal(await examiner.http.request(method, filled(path))) == (403, "forbidden")
