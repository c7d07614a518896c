"""The moves that teachers and pupils make in tests."""

from dataclasses import dataclass

import httpx

from tests.api.clinic import Clinic, Tablet, ok

HAND_IN = {"elapsed_ms": 900, "sheet": {"hand_in": True}}


def sums(count, tagged=True):
    """A table whose every question says what its answer is: `7 + 1` is 8."""
    header = "question,A,B,C,answer" + (",topic,difficulty" if tagged else "")
    rows = (
        f"{n} + 1,{n + 1},{n + 2},{n + 3},A"
        + (f",{('Even', 'Odd')[n % 2]},{n % 3 + 1}" if tagged else "")
        for n in range(count)
    )
    return "\n".join([header, *rows])


async def add_bank(clinic, file=None, publish=True, **settings):
    bank = ok(await clinic.http.post("/banks", json={"title": "Sums", "settings": settings}))
    bank["path"] = f"/banks/{bank['id']}"
    ok(await clinic.http.post(f"{bank['path']}/imports", content=file or sums(12)))
    if publish:
        ok(await clinic.http.post(f"{bank['path']}/versions"))
    return bank


def answer(item, right=True):
    key = str(int(item["quiz"]["text"].split()[0]) + 1)
    texts = [option["text"] for option in item["quiz"]["options"]]
    choice = texts.index(key if right else str(int(key) + 1))
    return {"elapsed_ms": 4000, "choice": choice}


async def take(tablet, knows=lambda item: True, questions=99):
    """The receipts of the answers given."""
    receipts, current = [], await tablet.next_item()
    while (item := current["item"]) and len(receipts) < questions:
        sheet = item["quiz"].get("sheet")
        is_done = sheet and all(sheet["answered"])
        step = HAND_IN if is_done else answer(item, knows(item))
        receipts.append(ok(await tablet.put(current["seq"], step)))
        current = receipts[-1]["next"]
    return receipts


@dataclass
class Phone:
    clinic: Clinic
    joined: dict
    http: httpx.AsyncClient  # holds the pupil's token

    async def ask_to_open(self, assignment, **start):
        return await self.http.post(f"/pupil/assignments/{assignment['id']}/attempts", json=start)

    async def card(self, assignment):
        cards = ok(await self.http.get("/pupil"))["assignments"]
        return next((card for card in cards if card["id"] == assignment["id"]), None)

    async def sit(self, assignment, knows=lambda item: True):
        tablet = await self.open(assignment)
        await take(tablet, knows)
        return tablet

    async def open(self, assignment, **start):
        opened, site = ok(await self.ask_to_open(assignment, **start)), self.clinic.site
        return Tablet(site, {**opened, "id": opened["session_id"]}, site.browser(opened["token"]))


@dataclass
class Classroom:
    clinic: Clinic
    created: dict

    @classmethod
    async def add(cls, clinic, **fields):
        return cls(clinic, ok(await clinic.http.post("/classes", json={"name": "7B", **fields})))

    @property
    def path(self):
        return f"/classes/{self.created['id']}"

    async def assign(self, bank, mode="practice", **terms):
        body = {"bank_id": bank["id"], "mode": mode, "max_length": 4, **terms}
        assignment = ok(await self.clinic.http.post(f"{self.path}/assignments", json=body))
        return {**assignment, "path": f"{self.path}/assignments/{assignment['id']}"}

    async def enter(self, route, body, address=None):
        site = self.clinic.site
        joined = ok(await site.browser(address=address).post(route, json=body))
        return Phone(self.clinic, joined, site.browser(joined["token"]))

    async def join(self, nickname="", address=None):
        body = {"code": self.created["join_code"], "nickname": nickname}
        return await self.enter("/pupil/join", body, address)

    async def come_back(self, return_code):
        return await self.enter("/pupil/return", {"return_code": return_code})

    async def pupils(self):
        return ok(await self.clinic.http.get(f"{self.path}/pupils"))

    async def id_of(self, phone):
        return next(
            it["id"] for it in await self.pupils() if it["number"] == phone.joined["number"]
        )

    async def allow(self, assignment, *phones, **terms):
        body = {"pupil_ids": [await self.id_of(phone) for phone in phones], **terms}
        ok(await self.clinic.http.patch(f"{assignment['path']}/allowances", json=body))

    async def change(self, assignment, **terms):
        return ok(await self.clinic.http.patch(assignment["path"], json=terms))

    async def marks(self, assignment, **query):
        lines = (await self.results(assignment, **query))["pupils"]
        return [line["mark"] and line["mark"]["percent"] for line in lines]

    async def results(self, assignment, **query):
        return ok(await self.clinic.http.get(f"{assignment['path']}/results", params=query))
