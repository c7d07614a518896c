import pytest

from tests.api.clinic import ok


@pytest.mark.parametrize("shared_database_url", ["sqlite"], indirect=True)
async def test_a_quiz_of_long_questions_has_its_report(clinic):
    """Thirty such questions and their answers are over the reporting service's 8 MB."""
    whole = {"min_length": 30, "max_length": 30}
    options = [{"text": f"{n} {'語' * 3990}", "correct": True} for n in range(20)]
    bank = ok(await clinic.http.post("/banks", json={"title": "Long", "settings": whole}))
    for number in range(30):
        body = {"kind": "multiple", "text": f"{number} {'ї' * 19_990}", "options": options}
        ok(await clinic.http.post(f"/banks/{bank['id']}/questions", json=body))
    ok(await clinic.http.post(f"/banks/{bank['id']}/versions"))
    tablet = await clinic.start(instrument=bank["instrument"])
    await tablet.send([{"elapsed_ms": 4000, "choices": [*range(20)]}] * 30)
    report = ok(await clinic.http.get(f"{tablet.path}/report"))
    [table] = (each for each in report["sections"] if each["id"] == "questions")
    rows = table["blocks"][0]["table"]["rows"]
    assert len(rows) == 30
    assert all(len(cell["text"]) == 160 for row in rows for cell in row[1:3])
