"""Reading and editing a bank's draft."""

from tests.api.clinic import ok


async def questions(clinic, bank, **query):
    return ok(await clinic.http.get(f"{bank['path']}/questions", params=query))


async def drafts(clinic, bank):
    return (await questions(clinic, bank))["items"]


async def edit(clinic, bank, draft, **changes):
    body = {"revision": draft["revision"], "question": draft["question"] | changes}
    return await clinic.http.put(f"{bank['path']}/questions/{draft['question']['id']}", json=body)
